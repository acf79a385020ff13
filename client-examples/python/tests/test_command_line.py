import json
import stat
from decimal import Decimal
from pathlib import Path

from harness import SHEAF, Server, output, run, serve

AWKWARD = """SELECT 1.50 AS n, NULL AS nothing, '' AS blank, 'a,"é"' AS s, true AS yes"""


def test_the_three_formats(server: Server) -> None:
    def printed(style: str) -> str:
        return output(SHEAF, "sql", "--url", server.url, "--format", style, stdin=AWKWARD)

    assert printed("csv") == 'n,nothing,blank,s,yes\n1.50,,"","a,""é""",true\n'
    assert json.loads(printed("json"), parse_float=Decimal) == [
        {"n": Decimal("1.50"), "nothing": None, "blank": "", "s": 'a,"é"', "yes": True}
    ]
    assert printed("table").startswith(
        "+------+---------+-------+-------+------+\n"
        "|    n | nothing | blank | s     | yes  |\n"
        "+------+---------+-------+-------+------+\n"
        '| 1.50 | NULL    |       | a,"é" | true |\n'
        "+------+---------+-------+-------+------+\n"
        "1 row ("
    )


def test_a_script_stops_at_its_first_error(server: Server, tmp_path: Path) -> None:
    script = tmp_path / "script.sql"
    script.write_text("SELECT ';' AS s; -- a comment;\nSELECT * FROM nowhere;\nSELECT 2;")
    result = run(SHEAF, "sql", "--data", server.data, "--format", "csv", "-f", script)
    assert (result.returncode, result.stdout) == (1, "s\n;\n")
    message, *pointer = result.stderr.splitlines()
    assert message.startswith("Error NOT_FOUND: ")
    assert message.endswith("(line 2, column 15)")
    assert pointer == ["  SELECT * FROM nowhere;", "                ^^^^^^^"]


def test_a_wrong_or_missing_password_is_refused(server: Server) -> None:
    for password in ("guess", None):
        result = run(SHEAF, "sql", "--data", server.data, "-c", "SELECT 1", password=password)
        assert (result.returncode, result.stdout) == (1, "")
        assert result.stderr.startswith("Error UNAUTHENTICATED: ")


def test_load_creates_then_appends_by_name_all_or_nothing(server: Server, tmp_path: Path) -> None:
    def file(name: str, text: str) -> Path:
        (tmp_path / name).write_text(text)
        return tmp_path / name

    load = (SHEAF, "load", "--url", server.url, "--table", "main.my stock")
    created = output(*load, file("first[1].csv", "code,price\nA1,1.25\n"))
    assert "DECIMAL" in created
    assert "Loaded 1 row into main.my stock" in created
    output(*load, file("second.csv", "price,code\n2,1.50\n"))
    failed = run(
        *load,
        file("good.csv", "code,price\n" + "B,3\n" * 500_000),
        file("bad.csv", "code,price\nC,x\n"),
    )
    assert failed.returncode == 1
    assert "bad.csv" in failed.stderr
    query = "SELECT * FROM `my stock` ORDER BY price"
    assert output(SHEAF, "sql", "--url", server.url, "--format", "csv", "-c", query) == (
        "code,price\nA1,1.25\n1.50,2.00\n"
    )


def test_a_server_makes_a_password_holds_its_folder_and_stops_cleanly(tmp_path: Path) -> None:
    data = tmp_path / "my data"
    with serve(data, password=None) as server:
        secret = data / "access" / "root.password"
        assert str(secret) in server.banner
        assert stat.S_IMODE(secret.stat().st_mode) == 0o600
        create = "CREATE TABLE t AS SELECT 42 AS n; ALTER TABLE t COMPACT"
        output(SHEAF, "sql", "--data", data, "-c", create, password=None)
        second = run(SHEAF, "server", "--data", data, "--port", "0")
        assert (second.returncode, second.stderr[:16]) == (1, "Error CONFLICT: ")
        server.process.terminate()
        assert server.process.wait() == 0
    assert "1 row" in output(SHEAF, "check", "--data", data)
    query = ("--format", "csv", "-c", "SELECT n FROM t")
    assert output(SHEAF, "sql", "--data", data, *query, password=None) == "n\n42\n"


def test_arguments_are_utf8_without_a_locale(server: Server) -> None:
    command = ("env", "LC_ALL=C", SHEAF, "sql", "--url", server.url, "--format", "csv")
    assert output(*command, "-c", "SELECT 'né ☃' AS s") == "s\nné ☃\n"


def test_the_demo_shows_what_was_skipped_and_reuses_its_table(server: Server) -> None:
    demo = (SHEAF, "demo", "--url", server.url, "--rows", "200000")
    first = output(*demo)
    assert "Loaded 200,000 rows into events" in first
    assert "Scanned 1 of 26 partitions and 1 of 10 tablets" in first
    assert "skipped by buckets" in first
    assert "Using the 200,000 rows already in events" in output(*demo)
