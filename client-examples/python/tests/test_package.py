"""The archive that the build makes, unpacked elsewhere, and the options that come from a file."""

import os
import re
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pytest
from harness import JDBC_DRIVER, ROOT, SHEAF, blocks, environment, output, run
from web import Caller

NOBODY = 65534
USER = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}


@pytest.fixture(scope="module")
def home() -> Iterator[Path]:
    """Not among pytest's folders, which only their owner may enter."""
    archives = list((ROOT / "flight-server" / "target").glob("sheaf-*.tar.gz"))
    if not archives:
        assert not os.getenv("CI"), "The archive is absent"
        pytest.skip("bin/test makes the archive")
    with tempfile.TemporaryDirectory(prefix="with spaces ") as folder:
        os.chmod(folder, 0o755)
        subprocess.run(["tar", "-xzf", archives[0], "-C", folder], check=True)
        with tarfile.open(archives[0]) as archive:
            first = archive.next()
        assert first
        yield Path(folder, first.name.split("/")[0])


@pytest.fixture
def work(home: Path) -> Path:
    folder = Path(tempfile.mkdtemp(dir=home.parent))
    folder.chmod(0o777)
    return folder


def start(work: Path, *command: str | Path) -> subprocess.Popen[str]:
    return subprocess.Popen(
        command,
        cwd=work,
        env=environment() | {"HOME": str(work)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        **USER,
    )


def finish(work: Path, *command: str | Path) -> str:
    with start(work, *command) as process:
        try:
            printed, _ = process.communicate(timeout=200)
        finally:
            process.kill()
    assert process.returncode == 0, printed
    return printed


def test_it_has_what_a_user_needs_and_no_more(home: Path) -> None:
    jars = [jar.name for jar in (home / "lib").iterdir()]
    unwanted = re.compile("junit|assertj|jqwik|duckdb|jmh|archunit|logic-test|tpch|spark|jazzer")
    assert [jar for jar in jars if unwanted.search(jar)] == []
    notices = (home / "THIRD-PARTY.txt").read_text()
    assert "Unknown license" not in notices
    named = [f"{name}-{version}" for name, version in re.findall(r":([\w.-]+):(\S+) - ", notices)]
    unnamed = [jar for jar in jars if not jar.startswith(tuple(named))]
    assert len(unnamed) == 5, f"Sheaf has five jars of its own, not {unnamed}"
    assert (home / "spark" / "sheaf-spark.jar").is_file()
    assert "bin/sheaf server" in (home / "systemd" / "sheaf.service").read_text()


def test_a_user_who_is_not_root_runs_the_demo_and_a_server(home: Path, work: Path) -> None:
    sheaf = home / "bin" / "sheaf"
    (work / "options").write_text(blocks("options.md", "properties")[0])
    assert "skipped by partitions" in finish(work, sheaf, "demo", "--rows", "20000")

    with start(work, sheaf, "server", "--config", "options", "--port", "0") as server:
        try:
            assert server.stdout
            url = next(line.split()[1] for line in server.stdout if "Console" in line)
            assert Caller(url).call("/main.js").status == 200
            assert "sheaf_tablets 260" in Caller(url).with_password().call("/metrics").text
            assert "-Xmx512m" in Path(f"/proc/{server.pid}/cmdline").read_text()
            count = "SELECT count(*) AS n FROM events"
            assert finish(work, sheaf, "sql", "--config=options", "-c", count).split()[1] == "20000"
        finally:
            server.terminate()
    assert server.returncode == 0


def test_a_java_program_starts_a_node(home: Path, work: Path) -> None:
    (work / "Main.java").write_text(blocks("installing.md", "java")[0])
    shutil.copy(JDBC_DRIVER, work)
    jdk = output(
        "bash", "-c", 'source "$0"; find_jdk; echo "$JAVA_HOME"', home / "bin/toolchain.sh"
    )
    java = [Path(jdk.strip(), "bin", "java"), f"@{home}/bin/jvm.options", "-XX:TieredStopAtLevel=1"]
    printed = finish(work, *java, "-cp", f"{home}/lib/*:{JDBC_DRIVER.name}", "Main.java")
    assert printed.splitlines()[-1] == "385"
    assert "ratis" not in printed


def test_the_command_line_wins_over_a_file_as_windows_saves_it(tmp_path: Path) -> None:
    config = tmp_path / "options"
    lines = f"format = json \r\nsql.format=csv\r\n# größe\r\ndata: {tmp_path}/größe\r\nport = 1\r\n"
    config.write_bytes(lines.encode("utf-8-sig"))
    sql = [SHEAF, "sql", "--config", config, "-c", "SELECT 1 AS n"]
    assert output(*sql).split()[-1] == "1"
    assert '{"n":1}' in output(*sql, "--format", "json")
    assert (tmp_path / "größe" / "node").is_file()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"memroy = 1g", "sets 'memroy', which is no option; did you mean memory?"),
        (b"memory = lots", "'lots' is not a size"),
        ("data = größe".encode("cp1252"), "cannot be read as UTF-8"),
    ],
)
def test_a_bad_file_of_options_is_refused(tmp_path: Path, text: bytes, message: str) -> None:
    (tmp_path / "options").write_bytes(text)
    result = run(SHEAF, "server", "--config", "options", cwd=tmp_path)
    assert (result.returncode, message in result.stderr) == (2, True), result.stderr
