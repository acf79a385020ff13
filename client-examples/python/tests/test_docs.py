"""The manual's examples do what it says."""

import re
import sys
from pathlib import Path

import pytest
from harness import ROOT, Server, output, run

EXAMPLES = ROOT / "client-examples"


def blocks(page: str, language: str) -> list[str]:
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    found = re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    assert found
    return found


def test_the_adbc_example_runs(server: Server) -> None:
    printed = output(sys.executable, EXAMPLES / "python" / "adbc_example.py", server.url)
    assert printed == "[{'high': 23}]\n"


@pytest.mark.parametrize(
    ("language", "example"),
    [
        ("python", "python/adbc_example.py"),
        ("java", "src/main/java/dev/sheaf/examples/JdbcExample.java"),
    ],
)
def test_the_clients_page_quotes_the_examples(language: str, example: str) -> None:
    source = (EXAMPLES / example).read_text(encoding="utf-8")
    for block in blocks("clients.md", language):
        assert " ".join(block.split()) in " ".join(source.split())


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
