"""bin/sheaf sql at a terminal."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pexpect
import pytest
from adbc_driver_manager.dbapi import Cursor
from harness import SHEAF, Server, environment

ESCAPES = re.compile(r"\x1b(\[[0-9;?>]*[$ ]?[a-zA-Z]|[=>]|\(B)|\r")
ENDLESS = "SELECT sum(n % 7) FROM generate_series(1, 1000000000000000) AS t(n)"
TIME = r"\([0-9.]+ m?s\)"


@contextmanager
def open_shell(server: Server, history: Path) -> Iterator[pexpect.spawn]:
    variables = {**environment(), "TERM": "xterm", "SHEAF_HISTORY": str(history)}
    arguments = ["sql", "--url", server.url]
    with pexpect.spawn(
        str(SHEAF), arguments, env=variables, encoding="utf-8", timeout=60, dimensions=(24, 60)
    ) as shell:
        shell.expect("sheaf>")
        yield shell
        shell.sendline("exit")
        shell.expect(pexpect.EOF)
    assert shell.exitstatus == 0


@pytest.fixture(scope="module")
def shell(server: Server, tmp_path_factory: pytest.TempPathFactory) -> Iterator[pexpect.spawn]:
    with open_shell(server, tmp_path_factory.mktemp("home") / "history") as running:
        yield running


def answer(shell: pexpect.spawn, typed: str, end: str = TIME) -> str:
    """What the screen gets up to the end of a statement, without its colours."""
    shell.sendline(typed)
    shell.expect(end)
    shown = shell.before + shell.after
    shell.expect("sheaf>")
    return ESCAPES.sub("", shown + shell.before)


def test_a_statement_runs_on_to_a_semicolon_outside_any_string(shell: pexpect.spawn) -> None:
    shell.sendline("SELECT upper('a;\\\\G")
    assert re.search(r"\| A;\\G +\|\n\| B!! +\|", answer(shell, "b!!') AS s;"))


def test_words_are_coloured_as_they_are_typed(shell: pexpect.spawn) -> None:
    shell.send("SELECT 'text'")
    shell.expect(r"\x1b\[[0-9;]*34[0-9;]*mSELECT")
    shell.expect(r"\x1b\[32m'")
    answer(shell, ";")


def test_tab_completes_keywords_tables_and_columns(shell: pexpect.spawn, cursor: Cursor) -> None:
    cursor.execute("CREATE TABLE orchards AS SELECT 7 AS hectares, 8 AS `tree count`")
    assert "|        7 |" in answer(shell, "sele\thecta\tFROM orcha\t;")
    assert "|          8 |" in answer(
        shell, "SELECT 8 AS eight_then FROM main.orcha\to WHERE o.tree\t= 8;"
    )


def test_a_table_fits_the_terminal(shell: pexpect.spawn) -> None:
    lines = answer(shell, "SELECT 12345 AS n, repeat('語', 60) AS wide;").splitlines()
    table = [line for line in lines if line.startswith(("|", "+"))]
    assert {len(line) + line.count("語") for line in table} == {60}
    assert "".join(table).count("語") == 60

    many = ", ".join(f"{10**12 + i} AS c{i}" for i in range(5))
    assert "--- row 1 ---\nc0: 1000000000000\n" in answer(shell, f"SELECT {many};")


def test_backslash_g_gives_each_value_a_line(shell: pexpect.spawn) -> None:
    assert "   a: 1\nlong: NULL\n" in answer(shell, "SELECT 1 AS a, NULL AS long\\G")


def test_an_error_points_at_its_word(shell: pexpect.spawn) -> None:
    shell.sendline("SELECT 1,")
    shown = answer(shell, "  '語', nowhere + 2;", "Error NOT_FOUND")
    assert "(line 2, column 8)\n    '語', nowhere + 2;\n          ^^^^^^^" in shown


def test_a_long_statement_shows_progress_and_ctrl_c_stops_only_it(shell: pexpect.spawn) -> None:
    answer(shell, "SET max_threads = 1;")
    shell.sendline(f"{ENDLESS}; SET max_threads = 2;")
    shell.expect(r"\[-+\] +0% +[0-9,]+ rows +[0-9.]+ s")
    shell.sendintr()
    shell.expect("Error CANCELLED")
    shell.expect("sheaf>")
    shell.sendline("SELECT * FROM generate_series(1, 1000000000000);")
    shell.expect(r" 2000 \|")
    shell.sendintr()
    shell.expect("Error CANCELLED")
    shell.expect("sheaf>")
    assert "| max_threads   | 1 " in answer(shell, "SHOW VARIABLES LIKE 'max_threads';")


def test_history_outlasts_the_shell_and_is_private(server: Server, tmp_path: Path) -> None:
    history = tmp_path / "history"
    with open_shell(server, history) as shell:
        shell.sendline("SELECT 6 *")
        answer(shell, "7 AS n;")
    assert history.stat().st_mode & 0o077 == 0
    with open_shell(server, history) as shell:
        assert "| 42 |" in answer(shell, "\x12AS n")
