"""Runs the real bin/sheaf."""

import os
import re
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
from adbc_driver_manager.dbapi import Connection

import connecting

ROOT = Path(__file__).resolve().parents[3]
SHEAF = ROOT / "bin" / "sheaf"
CONNECTOR = ROOT / "spark-connector" / "target" / "sheaf-spark.jar"
JDBC_DRIVER = ROOT / "client-examples" / "target" / "flight-sql-jdbc-driver.jar"
PASSWORD = "open: sesame"


def environment(password: str | None = PASSWORD) -> dict[str, str]:
    variables = {name: value for name, value in os.environ.items() if not name.startswith("SHEAF_")}
    # Only a soak lives long enough to repay its optimizing compiler.
    if "SOAK_SECONDS" not in variables:
        variables["SHEAF_JAVA_OPTIONS"] = "-XX:TieredStopAtLevel=1"
    return variables if password is None else {**variables, "SHEAF_PASSWORD": password}


def run(
    *command: str | Path, stdin: str = "", password: str | None = PASSWORD, cwd: Path | None = None
) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command,
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        env=environment(password),
        cwd=cwd,
    )


def output(*command: str | Path, stdin: str = "", password: str | None = PASSWORD) -> str:
    """What a command prints, which must succeed without a word on standard error."""
    result = run(*command, stdin=stdin, password=password)
    assert (result.returncode, result.stderr) == (0, ""), result.stderr
    return result.stdout


@dataclass
class Server:
    process: subprocess.Popen[str]
    data: Path
    url: str
    banner: str

    @property
    def jdbc(self) -> str:
        return re.findall(r"jdbc:\S+", self.banner)[0]

    @property
    def http(self) -> str:
        return re.findall(r"https?://\S+", self.banner)[0]

    @property
    def certificate(self) -> Path | None:
        return self.data / "access" / "certificate.pem" if "+tls" in self.url else None


@contextmanager
def serve(
    data: Path, *options: str | Path, password: str | None = PASSWORD, memory: str = "1g"
) -> Iterator[Server]:
    command = [
        SHEAF,
        "server",
        "--data",
        data,
        "--port",
        "0",
        "--memory",
        memory,
        "--no-warm-up",
        *options,
    ]
    with subprocess.Popen(
        list(map(str, command)), stdout=subprocess.PIPE, encoding="utf-8", env=environment(password)
    ) as process:
        try:
            assert process.stdout
            banner = ""
            for line in process.stdout:
                banner += line
                if "Warnings" in line:
                    break
            url = re.search(r"grpc\S*://\S+", banner)
            assert url, banner
            yield Server(process, data, url.group(), banner)
        finally:
            process.kill()


def connect(server: Server, password: str = PASSWORD) -> Connection:
    return connecting.connect(server.url, password, server.certificate)


def program(name: str) -> str:
    """The path of an outside program, without which the test is skipped, unless this is CI."""
    found = shutil.which(name, path=os.environ["PATH"] + ":/usr/sbin")
    if not found:
        assert not os.getenv("CI"), f"{name} is absent"
        pytest.skip(f"{name} is absent")
    return found


def eventually(condition: Callable[[], bool]) -> None:
    """The test's timeout ends the wait."""
    while not condition():
        time.sleep(0.1)


def blocks(page: str, language: str) -> list[str]:
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    found = re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    assert found
    return found
