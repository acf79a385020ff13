"""Loads and exports through the command line and FILES, with pyarrow and DuckDB as oracles."""

import datetime as dt
import gzip
import json
import math
import os
import subprocess
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
import pytest
from adbc_driver_manager.dbapi import Cursor, Error
from harness import ROOT, SHEAF, Server, connect, environment, output, run, serve
from pyarrow import csv, feather, orc, parquet
from pyarrow import json as arrow_json

SHARED = ROOT.parent / "shared" / "data"
NOON = dt.datetime(2026, 3, 29, 12, 30, 15, 250_001)
FLAT = pa.table(
    {
        "id": [1, 2, None, 4],
        "flag": [True, False, None, True],
        "small": pa.array([-128, 127, None, 0], pa.int8()),
        "real": [0.1, -1e300, None, 5e-324],
        "price": pa.array([Decimal("1.25"), Decimal("-0.01"), None, 0], pa.decimal128(9, 2)),
        "vast": pa.array([Decimal(10**30), Decimal("-0.5"), None, 0], pa.decimal128(38, 4)),
        "words": ['a,"b"\r\nc', "", None, "\\N"],
        "code": ["007", "1,234", None, "NA"],
        "day": [dt.date(1500, 1, 1), dt.date(9999, 12, 31), None, dt.date(1970, 1, 1)],
        "wall": [NOON, dt.datetime(1969, 12, 30, 23, 59, 58, 500_007), None, NOON],
        "instant": pa.array([NOON, NOON, None, NOON], pa.timestamp("us", "UTC")),
    }
)
NESTED = pa.table(
    {
        "list": [[[1, None], [], None], [], None, [[2]]],
        "pairs": pa.array([[("a", 1), ("b\n", None)], [], None, []], pa.map_("str", pa.int64())),
        "record": [{"x": 1, "tags": ["é"]}, {"x": None, "tags": None}, None, {"x": 2, "tags": []}],
        "blob": [b"\x00\xff", b"", None, b"\\x"],
    }
)
EVERY = pa.table(
    dict(zip(FLAT.column_names + NESTED.column_names, FLAT.columns + NESTED.columns, strict=True))
)


@pytest.fixture(scope="module")
def files(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return tmp_path_factory.mktemp("files")


@pytest.fixture(scope="module")
def node(files: Path, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    with serve(tmp_path_factory.mktemp("node"), "--files", files, memory="512m") as running:
        yield running


@pytest.fixture
def sql(node: Server) -> Iterator[Cursor]:
    with connect(node) as connection, connection.cursor() as cursor:
        yield cursor


def rows(sql: Cursor, query: str) -> list[dict[str, Any]]:
    return sql.execute(query).fetch_arrow_table().to_pylist()


def load(node: Server, table: str, *arguments: str | Path, stdin: str = "") -> str:
    return output(SHEAF, "load", "--url", node.url, "--table", table, *arguments, stdin=stdin)


def refusal(node: Server, table: str, *arguments: str | Path) -> str:
    result = run(SHEAF, "load", "--url", node.url, "--table", table, *arguments)
    assert result.returncode == 1
    return result.stderr


def plain(value: Any) -> Any:
    """Makes NaN equal to itself, and takes the order out of maps."""
    if isinstance(value, dict):
        return {key: plain(part) for key, part in value.items()}
    if isinstance(value, list) and value and isinstance(value[0], tuple):
        return {key: plain(part) for key, part in value}
    if isinstance(value, list):
        return [plain(part) for part in value]
    return "NaN" if isinstance(value, float) and math.isnan(value) else value


@pytest.mark.skipif(not SHARED.is_dir(), reason="The shared data is absent")
def test_parquet_from_other_writers_reads_as_pyarrow_reads_it(sql: Cursor, files: Path) -> None:
    unheld = {
        "int96_from_spark.parquet": "outside the range of DATETIME",
        "nested_structs.rust.parquet": "outside the range of TIMESTAMPTZ",
    }
    sources = sorted((SHARED / "parquet").glob("*.parquet"))
    assert len(sources) > 50
    for source in sources:
        (files / source.name).write_bytes(source.read_bytes())
        query = f"SELECT * FROM FILES('{source.name}')"
        if source.name in unheld:
            with pytest.raises(Exception, match=unheld[source.name]):
                rows(sql, query)
        elif source.name == "incorrect_map_schema.parquet":  # Which pyarrow refuses.
            assert plain(rows(sql, query)) == [{"my_map": {"parent": "another", "name": "report"}}]
        else:
            expected = parquet.read_table(source).to_pylist()
            assert plain(rows(sql, query)) == plain(expected), source.name


def write_stream(table: pa.Table, path: Path) -> None:
    with pa.ipc.new_stream(path, table.schema) as stream:
        stream.write_table(table, max_chunksize=3000)


WRITERS = {
    "a.parquet": lambda table, path: parquet.write_table(table, path, row_group_size=9000),
    "b.parquet": lambda table, path: parquet.write_table(
        table, path, data_page_version="2.0", data_page_size=200, use_dictionary=False
    ),
    "a.orc": lambda table, path: orc.write_table(table, path, stripe_size=50_000),
    "zstd.orc": lambda table, path: orc.write_table(table, path, compression="zstd"),
    "snappy.orc": lambda table, path: orc.write_table(table, path, compression="snappy"),
    "lz4.feather": lambda table, path: feather.write_feather(table, path, chunksize=7000),
    "zstd.arrow": lambda table, path: feather.write_feather(table, path, compression="zstd"),
    "stream": write_stream,
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_binary_file_is_read_whole_or_not_at_all(sql: Cursor, files: Path, name: str) -> None:
    table = pa.concat_tables([EVERY] * 5000).combine_chunks()
    WRITERS[name](table, files / name)
    assert sql.execute(f"SELECT * FROM FILES('{name}')").fetch_arrow_table().to_pylist() == (
        table.to_pylist()
    )
    assert rows(sql, f"SELECT count(*) n, sum(id) s FROM FILES('{name}')") == [
        {"n": 20_000, "s": 35_000}
    ]
    whole = (files / name).read_bytes()
    for length in (5, len(whole) // 2, len(whole) - 1):
        (files / name).write_bytes(whole[:length])
        with pytest.raises(Exception, match=f"INVALID_INPUT: {name}"):
            rows(sql, f"SELECT * FROM FILES('{name}')")


def test_each_batch_of_an_arrow_stream_has_its_own_dictionary(sql: Cursor, files: Path) -> None:
    batches = [pa.table({"s": pa.array([f"v{i}", None]).dictionary_encode()}) for i in range(40)]
    write_stream(pa.concat_tables(batches), files / "words.arrows")
    assert rows(sql, "SELECT * FROM FILES('words.arrows')") == pa.concat_tables(batches).to_pylist()


EXPORTS = ["parquet", "arrow", "arrows", "csv", "tsv.gz", "jsonl", "json.zst"]


@pytest.mark.parametrize("extension", EXPORTS)
def test_an_export_loads_back_to_the_same_values(
    node: Server, sql: Cursor, files: Path, extension: str
) -> None:
    with sql.connection.cursor() as other:
        other.adbc_ingest("source", EVERY, mode="replace")
    sql.executescript("""
        DROP TABLE IF EXISTS whole; DROP TABLE IF EXISTS back;
        CREATE TABLE whole AS SELECT *, CAST(id AS LARGEINT) * 1000000000000000000000 AS large,
          CAST(wall AS TIME) AS clock, CAST(id AS FLOAT) / 10 AS tenth, to_bitmap(id) AS bits,
          CAST(concat('{"a": [', id, ']}') AS JSON) AS document,
          CASE id WHEN 1 THEN '=1+1' WHEN 2 THEN '''-2' WHEN 4 THEN '@x' END AS `+formula`
        FROM source;
        CREATE TABLE back LIKE whole
    """)
    sql.execute(f"INSERT INTO FILES('out/whole.{extension}') SELECT * FROM whole")
    assert sql.rowcount == 4
    load(node, "back", files / "out" / f"whole.{extension}")
    assert rows(sql, "SELECT * FROM back") == rows(sql, "SELECT * FROM whole")
    some = "id, flag, price, vast, words, code, day, wall, instant, `+formula`"
    assert rows(sql, f"SELECT {some} FROM FILES('out/whole.{extension}')") == rows(
        sql, f"SELECT {some} FROM whole"
    )


def test_other_programs_read_exports_back_equal(node: Server, sql: Cursor, tmp_path: Path) -> None:
    sql.adbc_ingest("every", EVERY, mode="replace")
    sql.adbc_ingest("flat", FLAT, mode="replace")
    for table, name in [("every", "a.parquet"), ("every", "a.arrow"), ("flat", "a.csv")]:
        exported = output(SHEAF, "export", "--url", node.url, "--table", table, tmp_path / name)
        assert "Exported 4 rows" in exported
    output(SHEAF, "export", "--url", node.url, "-c", "SELECT * FROM flat", tmp_path / "a.jsonl")
    assert parquet.read_table(tmp_path / "a.parquet").to_pylist() == EVERY.to_pylist()
    assert feather.read_table(tmp_path / "a.arrow").to_pylist() == EVERY.to_pylist()
    typed = csv.ConvertOptions(
        column_types=FLAT.schema, strings_can_be_null=True, quoted_strings_can_be_null=False
    )
    lines = csv.ParseOptions(newlines_in_values=True)
    assert csv.read_csv(tmp_path / "a.csv", parse_options=lines, convert_options=typed) == FLAT
    texts = ["id", "flag", "real", "words", "code"]
    assert arrow_json.read_json(tmp_path / "a.jsonl").select(texts) == FLAT.select(texts)
    with duckdb.connect() as duck:
        duck.execute("SET TimeZone = 'UTC'")
        duck.register("flat", FLAT)
        types = {name: kind for name, kind, *_ in duck.sql("DESCRIBE flat").fetchall()}
        for reader in (
            f"read_csv('{tmp_path}/a.csv', columns={types}, header=true, allow_quoted_nulls=false)",
            f"read_json('{tmp_path}/a.jsonl', columns={types})",
        ):
            assert duck.sql(f"FROM {reader}").to_arrow_table().to_pylist() == FLAT.to_pylist()
        back = duck.sql(f"FROM '{tmp_path}/a.parquet'").to_arrow_table()
        assert back.to_pylist() == EVERY.to_pylist()


@pytest.mark.parametrize("name", ["a.parquet", "a.csv.gz", "a.csv.zst", "a.jsonl"])
def test_a_large_export_keeps_its_order(sql: Cursor, files: Path, name: str) -> None:
    words = "concat('w', repeat('x', CASE WHEN n % 50000 < 3 THEN 700000 ELSE n % 7 END))"
    query = f"SELECT n, {words} AS words FROM generate_series(1, 200000) t(n)"
    sql.execute(f"INSERT INTO FILES('large/{name}') {query}")
    expected = duckdb.sql(query).to_arrow_table()
    assert duckdb.sql(f"FROM '{files}/large/{name}'").to_arrow_table() == expected
    if "csv" in name:
        assert csv.read_csv(files / "large" / name) == expected


def test_one_large_stripe_is_read_by_several_threads_in_order(sql: Cursor, files: Path) -> None:
    numbers = range(123_457)
    table = pa.table(
        {
            "n": numbers,
            "words": [f"é{n}" if n > 100_000 else str(n % 1000) * (n % 5) for n in numbers],
            "list": [None if n % 3 == 0 else [n] * (n % 4) for n in numbers],
        }
    )
    orc.write_table(table, files / "stripe.orc", compression="zstd")
    assert orc.ORCFile(files / "stripe.orc").nstripes == 1
    assert rows(sql, "SELECT * FROM FILES('stripe.orc')") == table.to_pylist()


def test_csv_text_stays_text_in_a_spreadsheet(sql: Cursor, files: Path) -> None:
    query = "SELECT '=HYPERLINK(\"x\")' AS `@name`, -1 AS n"
    sql.execute(f"INSERT INTO FILES('guarded.csv') {query}")
    assert (files / "guarded.csv").read_text() == '"\'@name","n"\n"\'=HYPERLINK(""x"")",-1\n'
    sql.execute(f"INSERT INTO FILES('bare.csv', 'formula_guard' = 'false') {query}")
    assert (files / "bare.csv").read_text() == '"@name","n"\n"=HYPERLINK(""x"")",-1\n'


def test_an_export_is_whole_and_overwrites_nothing_unasked(sql: Cursor, files: Path) -> None:
    sql.execute("INSERT INTO FILES('kept/a.csv') SELECT 1 AS n")
    with pytest.raises(Error, match=r"ALREADY_EXISTS: kept/a\.csv exists"):
        sql.execute("INSERT INTO FILES('kept/a.csv') SELECT 2 AS n")
    failing = "SELECT CAST(n / 10000 AS TINYINT) AS n FROM generate_series(1, 2000000) t(n)"
    for name in ("a.csv", "b.parquet"):
        with pytest.raises(Error, match="TINYINT"):
            sql.execute(f"INSERT INTO FILES('kept/{name}', 'overwrite' = 'true') {failing}")
    assert {path.name: path.read_text() for path in (files / "kept").iterdir()} == {
        "a.csv": '"n"\n1\n'
    }
    sql.execute("INSERT INTO FILES('kept/a.csv', 'overwrite' = 'true') SELECT 2 AS n")
    sql.execute("INSERT INTO FILES('path' = 'kept/', 'format' = 'csv') SELECT 3 AS n")
    assert rows(sql, "SELECT * FROM FILES('kept')") == [{"n": 2}, {"n": 3}]
    (files / "away").symlink_to(files.parent)
    for path in ("../a.csv", "away/a.csv", "new/../../a.csv", f"{files.parent}/a.csv"):
        with pytest.raises(Error, match="PERMISSION_DENIED"):
            sql.execute(f"INSERT INTO FILES('{path}') SELECT 1 AS n")


def test_folders_give_columns(node: Server, sql: Cursor, files: Path) -> None:
    table = pa.table({"n": [1, 2, 3], "year": [2025, 2026, 2026], "city": ["a/b é", None, "007"]})
    parquet.write_to_dataset(table, files / "lake", partition_cols=["year", "city"])
    (files / "lake" / "_SUCCESS").touch()
    assert rows(sql, "SELECT * FROM FILES('lake') ORDER BY n") == table.to_pylist()
    sql.execute("CREATE TABLE yearly (n INT, year SMALLINT)")
    load(node, "yearly", files / "lake")
    assert rows(sql, "SELECT * FROM yearly ORDER BY n") == table.drop(["city"]).to_pylist()
    (files / "lake" / "_delta_log").mkdir()
    with pytest.raises(Error, match="is a lake table"):
        rows(sql, "SELECT * FROM FILES('lake')")


@pytest.mark.parametrize("last", ["C536379,1,,1", "1,0.125,,1", "1,1,x,1", '1,1,,"1,234.5"'])
def test_the_last_row_counts_as_much_as_the_first(
    node: Server, sql: Cursor, files: Path, last: str
) -> None:
    text = "invoice,price,note,amount\n" + "536365,2.55,,7\n" * 60_000 + last
    (files / "late.csv.gz").write_bytes(gzip.compress(text.encode()))
    sql.execute("DROP TABLE IF EXISTS late")
    assert "Loaded 60,001 rows" in load(node, "late", files / "late.csv.gz")
    summary = "SELECT *, count(*) AS n FROM {} GROUP BY 1, 2, 3, 4 ORDER BY n"
    loaded = sql.execute(summary.format("late")).fetch_arrow_table()
    assert loaded == sql.execute(summary.format("FILES('late.csv.gz')")).fetch_arrow_table()
    assert len(loaded) == 2
    sql.execute("DROP TABLE late")
    sql.execute("CREATE TABLE late AS SELECT * FROM FILES('late.csv.gz')")
    assert loaded == sql.execute(summary.format("late")).fetch_arrow_table()


def test_standard_input_and_a_late_member(node: Server, sql: Cursor) -> None:
    lines = [{"id": i} for i in range(40_000)] + [{"id": -1, "tags": ["a"]}]
    printed = load(node, "piped", stdin="\n".join(map(json.dumps, lines)))
    assert printed.split()[:6] == ["Created", "piped:", "id", "BIGINT", "tags", "JSON"]
    assert rows(sql, "SELECT * FROM piped WHERE tags IS NOT NULL") == [{"id": -1, "tags": '["a"]'}]


def test_bad_rows_are_reported_or_skipped_and_kept(node: Server, sql: Cursor, files: Path) -> None:
    sql.execute("""CREATE TABLE strict (id INT NOT NULL, unit_price DECIMAL(5,2))
        PARTITION BY RANGE (id) (PARTITION low VALUES LESS THAN (100))""")
    path = files / "strict.csv"
    path.write_text("ID,Unit Price\n1,1.5\n2,x\n,2\n3,1.005\n500,1\n4\n5,NA\n")
    message = refusal(node, "strict", "--label", "monday", path)
    for part in (
        "strict.csv, line 3, column 'unit_price': 'x' is not a value of type DECIMAL(5,2)",
        "line 4, column 'id': Cannot store NULL",
        "line 5, column 'unit_price': '1.005' has more decimal places",
        "line 6: ",
        "line 7: the row has 1 field",
    ):
        assert part in message
    assert "5 of 7 rows are bad" in refusal(node, "strict", "--max-filter-ratio", "0.5", path)
    assert rows(sql, "SELECT * FROM strict") == []
    again = ("--label", "monday", "--max-filter-ratio", "0.8", path)
    assert "Skipped 5 bad rows" in load(node, "strict", *again)
    assert "has already committed" in load(node, "strict", *again)
    assert sql.execute("SELECT * FROM strict").fetchall() == [(1, Decimal("1.5")), (5, None)]
    assert sql.execute("SELECT line, text FROM rejected_rows('monday')").fetchall() == [
        (3, "2,x"), (4, ",2"), (5, "3,1.005"), (6, "500,1"), (7, "4"),
    ]  # fmt: skip
    listed = rows(sql, "SHOW LOAD WHERE label = 'monday'")
    assert [(row["State"], row["SinkRows"]) for row in listed] == [
        ("CANCELLED", 0),
        ("FINISHED", 2),
    ]


def test_a_typed_file_names_its_bad_row(node: Server, sql: Cursor, files: Path) -> None:
    sql.execute("CREATE TABLE narrow (n TINYINT)")
    numbers = pa.table({"n": [1] * 20_000 + [300, 2]})
    parquet.write_table(numbers, files / "wide.parquet", row_group_size=9000)
    assert "wide.parquet, row 20001, column 'n'" in refusal(node, "narrow", files / "wide.parquet")
    assert "20,001 rows" in load(node, "narrow", "--max-filter-ratio=0.1", files / "wide.parquet")


def test_a_query_that_skips_rows_keeps_them(sql: Cursor, files: Path) -> None:
    (files / "ragged.csv").write_text("a,b\n1,2\n3,4,5\n6,7\n")
    with pytest.raises(Exception, match="line 3: the row has 3 fields"):
        rows(sql, "SELECT count(*) FROM FILES('ragged.csv')")
    assert len(rows(sql, "SELECT * FROM FILES('ragged.csv', 'max_filter_ratio' = '0.5')")) == 2
    [job] = rows(sql, "SHOW LOAD WHERE TableName = 'ragged.csv' AND State = 'FINISHED'")
    assert rows(sql, f"SELECT text FROM rejected_rows({job['JobId']})") == [{"text": "3,4,5"}]


def test_a_load_that_breaks_off_leaves_nothing(node: Server, sql: Cursor, files: Path) -> None:
    sql.execute("CREATE TABLE broken (n BIGINT)")
    text = ("n\n" + "".join(f"{n}\n" for n in range(600_000))).encode()
    (files / "cut.csv.gz").write_bytes(gzip.compress(text, 1)[:-100])
    assert "cut short" in refusal(node, "broken", "--label", "again", files / "cut.csv.gz")
    command = [str(SHEAF), "load", "--url", node.url, "--table", "broken", "--label", "again"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=environment()) as client:
        assert client.stdin
        client.stdin.write(text)
        client.kill()
    while rows(sql, "SHOW LOAD WHERE State = 'LOADING'"):
        pass
    assert rows(sql, "SELECT * FROM broken") == []
    assert "Loaded 1 row" in load(node, "broken", "--label", "again", stdin="n\n1\n")
    assert not [path for path in (node.data / "loads").iterdir() if path.is_dir()]


def test_a_command_with_its_own_node_keeps_its_history(tmp_path: Path) -> None:
    (tmp_path / "a.csv").write_bytes("name;price\nZoë Müller;1,5\nRené;2;3\n".encode("cp1252"))
    data = ("--data", tmp_path / "data")
    options = ("--table", "t", "--label", "first", "--max-filter-ratio", "0.5")
    assert "read as windows-1252" in output(SHEAF, "load", *data, *options, tmp_path / "a.csv")
    script = "SELECT * FROM t; SELECT text FROM rejected_rows('first')"
    assert output(SHEAF, "sql", *data, "--format", "csv", "-c", script).split(os.linesep) == [
        "name,price", "Zoë Müller,1.5", "text", "René;2;3", "",
    ]  # fmt: skip
