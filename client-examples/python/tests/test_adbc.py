import datetime as dt
import threading
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import pyarrow as pa
import pytest
from adbc_driver_manager import Error, OperationalError, ProgrammingError
from adbc_driver_manager.dbapi import Cursor
from harness import PASSWORD, Server, connect
from pyarrow import flight


def rows(cursor: Cursor, sql: str, *parameters: object) -> list[Any]:
    cursor.execute(sql, parameters or None)
    return cursor.fetchall()


def test_a_wrong_password_is_refused(server: Server) -> None:
    with pytest.raises(ProgrammingError, match="UNAUTHENTICATED: The user name or password"):
        connect(server, "guess")


def test_statements_run_exactly_once_and_count_their_rows(cursor: Cursor) -> None:
    cursor.executescript(
        "CREATE TABLE notes (id INT, body VARCHAR); INSERT INTO notes VALUES (0, ';')"
    )
    cursor.execute("INSERT INTO notes VALUES (?, ?)", [1, None])
    assert cursor.rowcount == 1
    cursor.executemany("INSERT INTO notes VALUES (?, ?)", [(n, f"n'{n}") for n in range(2, 20_000)])
    assert cursor.rowcount == 19_998
    assert rows(cursor, "SELECT count(*), count(body) FROM notes") == [(20_000, 19_999)]
    assert rows(cursor, "SELECT id FROM notes WHERE body = ?", "n'77") == [(77,)]
    assert rows(cursor, "SELECT id FROM notes WHERE body = ?", ";") == [(0,)]


def test_bad_statements_get_their_code(cursor: Cursor) -> None:
    with pytest.raises(ProgrammingError, match="SYNTAX_ERROR: "):
        cursor.execute("SELECT FROM")
    with pytest.raises(ProgrammingError, match="NOT_FOUND: .*nowhere"):
        cursor.execute("SELECT * FROM nowhere")
    with pytest.raises(ProgrammingError, match="parameter"):
        cursor.execute("SELECT 1 + ?")


def test_a_failure_after_many_rows_is_not_a_short_result(cursor: Cursor) -> None:
    sql = "SELECT CAST(n * 1000 AS INT) FROM generate_series(1, 3000000) AS t(n)"
    with pytest.raises((Error, pa.ArrowException), match="NUMERIC_OVERFLOW|INVALID_VALUE"):
        rows(cursor, sql)


def test_the_four_ingest_modes(cursor: Cursor) -> None:
    def ingest(mode: Any, *values: int) -> list[int]:
        assert cursor.adbc_ingest("Modes", pa.table({"n": values}), mode=mode) == len(values)
        return [n for (n,) in rows(cursor, "SELECT n FROM modes ORDER BY n")]

    with pytest.raises(ProgrammingError, match="NOT_FOUND"):
        ingest("append", 0)
    assert ingest("create", 1) == [1]
    with pytest.raises(ProgrammingError, match="ALREADY_EXISTS"):
        ingest("create", 0)
    assert ingest("append", 2, 3) == [1, 2, 3]
    assert ingest("create_append", 4) == [1, 2, 3, 4]
    assert ingest("replace", 5) == [5]
    cursor.execute("DROP TABLE modes")
    assert ingest("create_append", 6) == [6]


def test_a_labelled_change_feed_commits_once(cursor: Cursor) -> None:
    def ingest(label: str, **columns: list[Any]) -> int:
        cursor.adbc_statement.set_options(**{"adbc.flight.sql.rpc.call_header.label": label})
        return cursor.adbc_ingest("stock", pa.table(columns), mode="append")

    cursor.execute("CREATE TABLE stock (id INT PRIMARY KEY, n INT, note VARCHAR)")
    assert ingest("first", id=[1, 2, 3], n=[1, 2, 3], note=["a", "b", "c"]) == 3
    assert ingest("second", id=[1, 2], n=[10, None], __op=[0, 1]) == 2
    assert ingest("first", id=[1, 2, 3], n=[1, 2, 3], note=["a", "b", "c"]) == 0
    assert rows(cursor, "SELECT * FROM stock ORDER BY id") == [(1, 10, "a"), (3, 3, "c")]


MOMENT = dt.datetime(2026, 9, 1, 12, 30, 1)
TEXT = "longer than a view holds: ☃"
TYPES = [
    (True, pa.bool_(), pa.bool_()),
    (-128, pa.int8(), pa.int8()),
    (255, pa.uint8(), pa.int16()),
    (2**32 - 1, pa.uint32(), pa.int64()),
    (2**64 - 1, pa.uint64(), pa.decimal128(20, 0)),
    (1.5, pa.float16(), pa.float32()),
    (0.1, pa.float64(), pa.float64()),
    (Decimal("-12.34"), pa.decimal128(4, 2), pa.decimal128(4, 2)),
    (Decimal("9" * 38), pa.decimal256(38, 0), pa.decimal128(38, 0)),
    (TEXT, pa.large_string(), pa.string()),
    (TEXT, pa.string_view(), pa.string()),
    (TEXT, pa.dictionary(pa.uint32(), pa.string()), pa.string()),
    (b"\0\xff", pa.binary(2), pa.binary()),
    (TEXT.encode(), pa.binary_view(), pa.binary()),
    (MOMENT.date(), pa.date64(), pa.date32()),
    (MOMENT.time(), pa.time64("ns"), pa.time64("us")),
    (MOMENT, pa.timestamp("ns"), pa.timestamp("us")),
    (MOMENT.replace(tzinfo=dt.UTC), pa.timestamp("s", "+09:00"), pa.timestamp("us", "UTC")),
    (None, pa.null(), pa.string()),
]


def test_every_arrow_type_comes_back_as_its_plain_type(cursor: Cursor) -> None:
    sent = {f"c{i}": pa.array([value, None], kind) for i, (value, kind, _) in enumerate(TYPES)}
    cursor.adbc_ingest("kinds", pa.table({"id": [1, 2], **sent}))
    cursor.execute("SELECT * FROM kinds ORDER BY id")
    received = cursor.fetch_arrow_table().columns[1:]
    assert [(column.to_pylist(), column.type) for column in received] == [
        ([value, None], plain) for value, _, plain in TYPES
    ]


def test_other_arrow_types_are_refused(cursor: Cursor) -> None:
    with pytest.raises(ProgrammingError, match="NOT_SUPPORTED: Column 'span'"):
        cursor.adbc_ingest("refused", pa.table({"span": [pa.MonthDayNano([1, 2, 3])]}))
    with pytest.raises(ProgrammingError, match="INVALID_INPUT: .*decimal"):
        cursor.adbc_ingest("refused", pa.table({"d": pa.array([1], pa.decimal32(4, 2))}))


def test_a_reader_that_fails_part_way_loads_nothing(cursor: Cursor) -> None:
    batch = pa.record_batch({"n": [1, 2]})

    def batches() -> Iterator[Any]:
        yield batch
        raise OSError("The disk failed")

    cursor.adbc_ingest("halves", batch)
    with pytest.raises((Error, OSError), match="The disk failed"):
        cursor.adbc_ingest(
            "halves", pa.RecordBatchReader.from_batches(batch.schema, batches()), mode="append"
        )
    assert rows(cursor, "SELECT count(*) FROM halves") == [(2,)]


def test_a_dictionary_may_change_between_batches(cursor: Cursor) -> None:
    batches = [pa.record_batch({"s": pa.array(s).dictionary_encode()}) for s in (["a", "b"], ["c"])]
    cursor.adbc_ingest("changing", pa.Table.from_batches(batches))
    assert rows(cursor, "SELECT s FROM changing ORDER BY s") == [("a",), ("b",), ("c",)]


def test_a_dictionary_delta_is_refused_rather_than_misread(server: Server, cursor: Cursor) -> None:
    def batch(index: int, entries: str) -> Any:
        return pa.record_batch({"s": pa.DictionaryArray.from_arrays([index], list(entries))})

    def field(number: int, content: bytes) -> bytes:
        return bytes([number << 3 | 2, len(content)]) + content

    # pyarrow has no Flight SQL client, so this is a CommandStatementIngest by hand, in create mode.
    name = b"type.googleapis.com/arrow.flight.protocol.sql.CommandStatementIngest"
    command = field(1, name) + field(2, field(1, b"\x08\x01\x10\x01") + field(2, b"deltas"))
    with flight.connect(server.url) as client:
        options = flight.FlightCallOptions(
            headers=[client.authenticate_basic_token("root", PASSWORD)],
            write_options=pa.ipc.IpcWriteOptions(emit_dictionary_deltas=True),
        )
        table = pa.Table.from_batches([batch(0, "a"), batch(1, "abc")])
        writer, _ = client.do_put(
            flight.FlightDescriptor.for_command(command), table.schema, options
        )
        with pytest.raises(pa.ArrowInvalid, match="Dictionary deltas"), writer:
            writer.write_table(table)
    with pytest.raises(ProgrammingError, match="NOT_FOUND"):
        cursor.execute("SELECT * FROM deltas")


def test_a_stray_nanosecond_in_a_late_batch_loads_nothing(cursor: Cursor) -> None:
    good = pa.record_batch({"at": pa.array(range(0, 10**8, 1000), pa.timestamp("ns"))})
    bad = pa.record_batch({"at": pa.array([1], pa.timestamp("ns"))})
    cursor.adbc_ingest("times", good.slice(0, 1))
    for mode in ("append", "replace"):
        with pytest.raises(ProgrammingError, match="INVALID_VALUE: Column 'at'"):
            cursor.adbc_ingest("times", pa.Table.from_batches([good] * 5 + [bad]), mode=mode)
    assert rows(cursor, "SELECT count(*) FROM times") == [(1,)]


def test_a_batch_of_no_rows_creates_the_table(cursor: Cursor) -> None:
    assert cursor.adbc_ingest("vacant", pa.record_batch({"n": pa.array([], pa.int32())})) == 0
    assert rows(cursor, "SELECT n FROM vacant") == []


def test_long_strings_are_cut_into_messages_that_the_driver_accepts(cursor: Cursor) -> None:
    cursor.execute("SELECT repeat('x', 50000) AS s FROM generate_series(1, 1000)")
    table = cursor.fetch_arrow_table()
    assert table["s"].unique().to_pylist() == ["x" * 50_000]
    assert table.num_rows == 1000
    assert max(batch.nbytes for batch in table.to_batches()) < 4 << 20


def test_a_query_can_be_cancelled(cursor: Cursor) -> None:
    timer = threading.Timer(1, cursor.adbc_cancel)
    timer.start()
    with pytest.raises((OperationalError, OSError), match="(?i)cancel"):
        rows(cursor, "SELECT sum(n % 7) FROM generate_series(1, 1000000000000000) AS t(n)")
    timer.join()


def test_the_catalog_is_listed(cursor: Cursor) -> None:
    connection = cursor.connection
    cursor.execute("CREATE DATABASE listed")
    cursor.adbc_ingest("A_b", pa.table({"n": [1]}), db_schema_name="listed")
    cursor.adbc_ingest("Axb", pa.table({"s": ["x"]}), db_schema_name="listed")
    assert connection.adbc_get_info()["vendor_name"] == "Sheaf"
    assert connection.adbc_get_table_schema("A_b", db_schema_filter="listed").names == ["n"]

    def tables(pattern: str) -> list[str]:
        objects = connection.adbc_get_objects(db_schema_filter="listed", table_name_filter=pattern)
        (catalog,) = objects.read_all().to_pylist()
        return [
            table["table_name"] for table in catalog["catalog_db_schemas"][0]["db_schema_tables"]
        ]

    assert tables("A_b") == ["A_b", "Axb"]
    assert tables(r"A\_b") == ["A_b"]
    assert tables("SELECT (* FROM [t WHERE s LIKE '%%%\\") == []
    connection.adbc_current_db_schema = "listed"
    assert rows(cursor, "SELECT s FROM axb") == [("x",)]
    assert connection.adbc_current_db_schema == "listed"
