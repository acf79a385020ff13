"""The manual's examples do what it says."""

import re
import sys
from pathlib import Path

import nbclient
import nbformat
import pytest
from harness import CONNECTOR, PASSWORD, ROOT, Server, blocks, output, run

EXAMPLES = ROOT / "client-examples"


@pytest.mark.parametrize(
    ("example", "printed"),
    [
        ("adbc", [{"high": 23}]),
        ("pandas", [{"city": "Lima", "km": 20.0}, {"city": "Oslo", "km": 3.0}]),
        ("polars", [{"id": 1, "tags": 2}, {"id": 2, "tags": 1}]),
        ("pyarrow", [{"tank": "b"}]),
    ],
)
def test_a_python_example_runs(server: Server, example: str, printed: object) -> None:
    script = EXAMPLES / "python" / f"{example}_example.py"
    assert output(sys.executable, script, server.url) == f"{printed}\n"


def test_the_spark_example_runs(server: Server, tmp_path: Path) -> None:
    submit = ["env", f"PYSPARK_PYTHON={sys.executable}", "SPARK_LOCAL_IP=127.0.0.1"]
    submit += [Path(sys.executable).with_name("spark-submit"), "--jars", CONNECTOR]
    result = run(*submit, EXAMPLES / "python" / "spark_example.py", server.url, cwd=tmp_path)
    assert "[(0, 330), (1, 330), (2, 330)]" in result.stdout, result.stderr


def test_each_step_of_the_notebook_reads_less(
    server: Server, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("SHEAF_URL", server.url)
    monkeypatch.setenv("SHEAF_PASSWORD", PASSWORD)
    notebook = nbformat.read(EXAMPLES / "python" / "scan_less.ipynb", 4)
    check = "counts = list(rows_read.values()); assert counts == sorted(set(counts))[::-1], counts"
    notebook.cells.append(nbformat.v4.new_code_cell(check))
    nbclient.execute(notebook, cwd=str(EXAMPLES / "python"))
    assert any(
        "image/png" in shown.get("data", {})
        for cell in notebook.cells
        for shown in cell.get("outputs", [])
    )


@pytest.mark.parametrize(("language", "suffix"), [("python", "py"), ("java", "java")])
def test_the_clients_page_quotes_the_examples(language: str, suffix: str) -> None:
    files = [*EXAMPLES.glob(f"python/*.{suffix}"), *EXAMPLES.glob(f"src/main/**/*.{suffix}")]
    sources = " ".join(word for file in files for word in file.read_text("utf-8").split())
    for block in blocks("clients.md", language) + (
        blocks("spark.md", language) if suffix == "py" else []
    ):
        assert " ".join(block.split()) in sources


def test_the_command_line_page_runs_through_a_link_in_a_path_with_spaces(tmp_path: Path) -> None:
    folder = tmp_path / "a folder"
    (folder / "bin").mkdir(parents=True)
    (folder / "bin" / "sheaf").symlink_to(ROOT / "bin" / "sheaf")
    for block in blocks("command-line.md", "console"):
        for command, expected in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", block, re.MULTILINE):
            result = run("bash", "-c", command, password=None, cwd=folder)
            assert (result.returncode, result.stderr) == (0, "")
            assert re.fullmatch(re.escape(expected).replace("…", ".*"), result.stdout), (
                result.stdout
            )
