"""Stream Load, called as the users of StarRocks and Doris call it."""

import base64
import gzip
import http.client
import io
import json
import os
import re
import shutil
import socket
from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import pyarrow as pa
import pytest
from adbc_driver_manager.dbapi import Cursor
from harness import PASSWORD, ROOT, Server, connect, eventually, output, serve
from pyarrow import parquet

LOGIN = "Basic " + base64.b64encode(f"root:{PASSWORD}".encode()).decode()


def call(
    server: Server, method: str, path: str, body: bytes | Iterable[bytes] = b"", /, **headers: str
) -> tuple[int, str]:
    connection = http.client.HTTPConnection(urlsplit(server.http).netloc)
    try:
        encoded = {name: value.encode() for name, value in headers.items()}
        connection.request(method, path, body, {"Authorization": LOGIN, **encoded})
        response = connection.getresponse()
        return response.status, response.read().decode()
    finally:
        connection.close()


def put(server: Server, path: str, body: str | bytes = b"", /, **headers: str) -> Any:
    content = body.encode() if isinstance(body, str) else body
    status, text = call(server, "PUT", f"/api/{path}", content, **headers)
    assert status == 200, text
    return json.loads(text)


def load(server: Server, body: str | bytes, /, **headers: str) -> Any:
    return put(server, "main/streamed/_stream_load", body, **headers)


def loaded(server: Server, body: str | bytes, /, **headers: str) -> int:
    reply = load(server, body, **headers)
    assert reply["Status"] == "Success", reply
    return int(reply["NumberLoadedRows"])


def create(cursor: Cursor) -> None:
    cursor.executescript("""DROP TABLE IF EXISTS streamed;
        CREATE TABLE streamed (id INT NOT NULL, name VARCHAR, score DECIMAL(6,1) DEFAULT '9')
        PRIMARY KEY (id)""")


@pytest.fixture
def table(cursor: Cursor) -> Cursor:
    create(cursor)
    return cursor


def content(cursor: Cursor) -> list[tuple[Any, ...]]:
    return cursor.execute("SELECT * FROM streamed ORDER BY id").fetchall()


def test_the_defaults_and_the_reply_are_the_peers(server: Server, table: Cursor) -> None:
    body = '1\t"é, b\t1.25\n2\t\t\\N\r\n3\t\\N\t'
    reply = load(server, body, label="defaults")
    assert reply | {"TxnId": 0, "LoadTimeMs": 0} == {
        "TxnId": 0, "Label": "defaults", "Status": "Success", "Message": "OK",
        "TwoPhaseCommit": "false", "NumberTotalRows": 3, "NumberLoadedRows": 3,
        "NumberFilteredRows": 0, "NumberUnselectedRows": 0, "LoadBytes": len(body.encode()),
        "LoadTimeMs": 0,
    }  # fmt: skip
    expected = [(1, '"é, b', Decimal("1.3")), (2, "", None), (3, None, None)]
    assert content(table) == expected
    again = load(server, "4\tx\t1\n" * 500_000, label="defaults")
    assert (again["Status"], again["ExistingJobStatus"]) == ("Label Already Exists", "FINISHED")
    assert loaded(server, "") == loaded(server, "[]", format="json") == 0
    assert content(table) == expected


def as_parquet() -> bytes:
    file = io.BytesIO()
    parquet.write_table(pa.table({"name": ["a|b"], "id": [1], "score": [2]}), file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        ("1|||a|b|||2", {"column_separator": "|||"}),
        ("1\x01a|b\x012\x02", {"column_separator": "\\x01", "line_delimiter": "\\x02"}),
        ("1| 'a|b' |2", {"column_separator": "|", "enclose": "'", "trim_space": "true"}),
        ("1|a\\|b|2", {"column_separator": "|", "escape": "\\"}),
        ("a\nb,c\n1\ta|b\t2", {"skip_header": "2"}),
        ("score,id,name\n2,1,a|b", {"format": "csv_with_names", "column_separator": ","}),
        ("a\tb\tc\nINT\tTEXT\tINT\n1\ta|b\t2", {"format": "csv_with_names_and_types"}),
        ("1\tx\ta\n9\tx\tz", {"columns": "id, unused, s, name = concat(s, '|b'), score = id * 2",
                              "where": "score < 5 AND s <> 'é'"}),
        ("10\ta|b", {"columns": "id, name, score = id / 5, id = id - 9"}),
        ('{"id": 1, "name": "a|b", "score": "2", "other": 0}', {"format": "json"}),
        ('[{"id": 1, "name": "a|b", "score": 2}]', {"format": "JSON", "strip_outer_array": "true"}),
        ('{"k": 1, "name": "a|b"}', {"format": "json", "columns": "k, name, id = k, score = 2"}),
        ('{"d": [{"k": [1, 2], "u": {"n": "a|b"}}]}',
         {"format": "json", "json_root": "$.d", "jsonpaths": '["$.k[0]", "$.u.n", "$.k[1]"]'}),
        (gzip.compress(b"1\ta|b\t2"), {"compress_type": "gz"}),
        (as_parquet(), {"format": "parquet"}),
    ],
    ids=range(15),
)  # fmt: skip
def test_each_option(
    server: Server, table: Cursor, body: str | bytes, headers: dict[str, str]
) -> None:
    assert loaded(server, body, **headers) == 1
    assert content(table) == [(1, "a|b", 2)]


def test_updates_and_deletes(server: Server, table: Cursor) -> None:
    loaded(server, "".join(f"{i}\told\t1\n" for i in range(1, 8)))
    loaded(server, "1\tnew", columns="id, name", partial_update="true")
    loaded(server, "2\tnew", columns="id, name")
    loaded(server, '{"id": 3, "__op": 1}\n{"id": 8}', format="json")
    loaded(server, "4", columns="id, __op = 'delete'")
    loaded(server, "5\tx\t0\n9\tx\t1", merge_type="MERGE", delete="score = 0")
    loaded(server, "6\tx\t0\t1", hidden_columns="__DORIS_DELETE_SIGN__")
    loaded(server, "7\tx\t0", merge_type="DELETE")
    assert content(table) == [(1, "new", 1), (2, "new", 9), (8, None, 9), (9, "x", 1)]


def test_bad_rows_fail_the_load_or_are_kept(server: Server, table: Cursor) -> None:
    body = "1\ta\t1\n2\tb\t<b>\n3\tc\t3\n4\td\t4"
    failed = load(server, body, label="bad")
    assert (failed["Status"], failed["NumberLoadedRows"]) == ("Fail", 0)
    assert "line 2, column 'score': '<b>' is not" in failed["Message"]
    assert content(table) == []
    reply = load(server, body, label="bad", max_filter_ratio="0.4", where="id < 4")
    counts = ("Total", "Loaded", "Filtered", "Unselected")
    assert [reply[f"Number{count}Rows"] for count in counts] == [4, 2, 1, 1]
    path = reply["ErrorURL"].removeprefix(server.http)
    assert json.loads(call(server, "GET", path)[1])["text"] == "2\tb\t<b>"
    assert call(server, "GET", path, Authorization="")[0] == 401


@pytest.mark.parametrize(
    ("headers", "cause"),
    [
        ({"merge_condition": "score"}, "does not take the header merge_condition"),
        ({"max_filter_ratio": "2"}, "from 0 to 1"),
        ({"columns": "id; DROP TABLE streamed"}, "SYNTAX_ERROR"),
        ({"where": "id IN (SELECT 1)"}, "a load"),
        ({"partitions": "nowhere"}, "nowhere"),
        ({"column_separator": ","}, "has 1 field, but should have 3, separated by ','"),
        ({"format": "json"}, "JSON object"),
    ],
)
def test_a_bad_request_names_its_cause(
    server: Server, table: Cursor, headers: dict[str, str], cause: str
) -> None:
    reply = load(server, "1\ta\t1", **headers)
    assert reply["Status"] == "Fail"
    assert cause in reply["Message"]
    assert content(table) == []


def begin(server: Server, table: str, *headers: str) -> socket.socket:
    address = urlsplit(server.http)
    connection = socket.create_connection((address.hostname, address.port))
    lines = [f"PUT /api/main/{table}/_stream_load HTTP/1.1", "Host: x", "Expect: 100-continue"]
    connection.sendall("\r\n".join([*lines, "Content-Length: 100", *headers, "", ""]).encode())
    return connection


def test_a_body_is_asked_for_only_if_it_can_be_loaded(server: Server, table: Cursor) -> None:
    login = f"Authorization: {LOGIN}"
    with begin(server, "streamed", "Authorization: Basic cm9vdDp4") as connection:
        assert connection.recv(4096).startswith(b"HTTP/1.1 401")
    with begin(server, "nowhere", login) as connection:
        assert re.match(rb"(?s)HTTP/1.1 200.*NOT_FOUND", connection.recv(4096))
    with begin(server, "streamed", login, "label: dropped") as connection:
        assert connection.recv(4096).startswith(b"HTTP/1.1 100")
        connection.sendall(b"1\ta\t1\n")
        assert load(server, "", label="dropped")["ExistingJobStatus"] == "RUNNING"
    eventually(lambda: not table.execute("SHOW LOAD WHERE State = 'LOADING'").fetchall())
    assert content(table) == []
    assert loaded(server, "1\ta\t1\n", label="dropped") == 1


def test_input_past_a_limit_is_refused(server: Server, table: Cursor) -> None:
    pieces = (b"x" * (1 << 20) for _ in range(100))
    _, text = call(server, "PUT", "/api/main/streamed/_stream_load", pieces)
    assert "LIMIT_EXCEEDED: the body, line 1: the row is over 16 MiB" in text
    assert loaded(server, "1\ta\t1") == 1


def test_a_prepared_load_outlasts_a_crash_and_commits_once(tmp_path: Path) -> None:
    def decide(server: Server, operation: str, **name: str) -> str:
        return str(put(server, "main/_stream_load_2pc", txn_operation=operation, **name)["status"])

    with serve(tmp_path) as server, connect(server) as connection, connection.cursor() as cursor:
        create(cursor)
        assert load(server, "x\ta\t1", two_phase_commit="true")["Status"] == "Fail"
        kept = str(load(server, "1\ta\t1", two_phase_commit="true")["TxnId"])
        assert loaded(server, "2\tb\t2", two_phase_commit="true", label="undone") == 1
        assert content(cursor) == []
    with serve(tmp_path) as server, connect(server) as connection, connection.cursor() as cursor:
        assert load(server, "", label="undone")["ExistingJobStatus"] == "PRECOMMITTED"
        assert decide(server, "abort", label="undone") == "Success"
        assert decide(server, "commit", label="undone") == "Fail"
        assert decide(server, "commit", txn_id=kept) == "Success"
        cursor.execute("UPDATE streamed SET score = 5")
        assert decide(server, "commit", txn_id=kept) == "Success"
        assert (
            decide(server, "abort", txn_id=kept) == decide(server, "commit", txn_id="7") == "Fail"
        )
        assert content(cursor) == [(1, "a", 5)]
        assert not [path for path in (tmp_path / "loads").iterdir() if path.is_dir()]


def test_a_transaction_has_several_bodies(server: Server, table: Cursor) -> None:
    def step(name: str, label: str, body: str = "", **headers: str) -> str:
        options = {"label": label, "db": "main", "table": "streamed", **headers}
        return str(put(server, f"transaction/{name}", body, **options)["Status"])

    for label in ("both", "neither"):
        assert step("begin", label) == "OK"
        assert step("load", label, f"1,{label},1", column_separator=",") == "OK"
        assert step("load", label, f"2,{label},2", column_separator=",") == "OK"
    assert step("begin", "both") == "LABEL_ALREADY_EXISTS"
    assert step("prepare", "both") == "OK"
    assert content(table) == []
    assert step("commit", "both") == step("rollback", "neither") == "OK"
    assert step("commit", "neither") == step("load", "both") == "FAILED"
    assert content(table) == [(1, "both", 1), (2, "both", 2)]


@pytest.mark.skipif(not (shutil.which("curl") or os.getenv("CI")), reason="curl is absent")
def test_the_manuals_examples_run(server: Server, cursor: Cursor) -> None:
    page = (ROOT / "docs" / "stream-load.md").read_text()
    cursor.executescript(re.findall(r"(?s)```sql\n(.*?)```", page)[0])
    script = "".join(re.findall(r"(?s)```sh\n(.*?)```", page))
    replies = output("bash", "-euc", script.replace("http://127.0.0.1:9409", server.http))
    assert len(re.findall(r'(?i)"status":"Success"', replies)) == script.count("curl") == 4
    assert cursor.execute("SELECT * FROM visits ORDER BY id").fetchall() == [
        (1, "Oslo", 1500), (2, "Lima", 250), (3, "Pune", 40),
    ]  # fmt: skip
