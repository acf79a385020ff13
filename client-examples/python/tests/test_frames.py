"""pandas and polars, through the documented connection."""

import datetime as dt
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from adbc_driver_manager.dbapi import Connection
from harness import Server, connect, serve
from polars.testing import assert_frame_equal

NOON = dt.datetime(2026, 3, 29, 12, 30, 15, 250_001)
ODD_NAMES = ["select", "two words", 'a"b', "a`b", "a.b", "Ünï ☃", "1", "%", "a'b; --", "a\\b"]


@pytest.fixture
def sheaf(server: Server) -> Iterator[Connection]:
    with connect(server) as connection:
        yield connection


def through_pandas(sheaf: Connection, frame: pd.DataFrame) -> pd.DataFrame:
    assert frame.to_sql("Of pandas", sheaf, index=False, if_exists="replace") == len(frame)
    return pd.read_sql('SELECT * FROM "Of pandas"', sheaf, dtype_backend="pyarrow")


def through_polars(sheaf: Connection, frame: pl.DataFrame) -> pl.DataFrame:
    assert frame.write_database("of_polars", sheaf, if_table_exists="replace") == len(frame)
    return pl.read_database("SELECT * FROM of_polars", sheaf)


def test_every_pandas_type_keeps_its_values(sheaf: Connection) -> None:
    widths = (8, 16, 32, 64)
    frame = pd.DataFrame(
        {
            **{f"i{n}": pd.array([-(2 ** (n - 1)), None], f"Int{n}") for n in widths},
            **{f"u{n}": pd.array([2**n - 1, None], f"UInt{n}") for n in widths},
            **{f"f{n}": np.array([1.5, np.nan], f"float{n}") for n in widths[1:]},
            **{
                f"at_{unit}": pd.Series([NOON.replace(microsecond=0), None]).dt.as_unit(unit)
                for unit in ("s", "ms", "us", "ns")
            },
            "flag": pd.array([True, None], "boolean"),
            "text": ["naïve ☃", None],
            "objects": pd.Series(["", None], dtype=object),
            "blob": [b"\x00\xff", None],
            "money": [Decimal("-12.50"), None],
            "day": [dt.date(1, 1, 1), None],
            "time": [NOON.time(), None],
            "zoned": pd.Series([NOON, None]).dt.tz_localize("Europe/Oslo"),
            "kind": pd.Categorical(["b", None], ["a", "b"], ordered=True),
            "code": pd.Categorical([7, None]),
            "nothing": [None, None],
            "list": [[1, None], None],
            "record": [{"x": 1.5, "tags": ["a"]}, None],
            "map": pd.array([[("k", 1)], None], pd.ArrowDtype(pa.map_(pa.string(), pa.int8()))),
        }
    )
    sent = pa.Table.from_pandas(frame).to_pylist()
    assert pa.Table.from_pandas(through_pandas(sheaf, frame)).to_pylist() == sent


def test_usual_pandas_types_come_back_as_they_went(sheaf: Connection) -> None:
    frame = pd.DataFrame(
        {"n": [1, 2], "x": [0.1, None], "s": ["a", None], "b": [True, False], "t": [NOON, None]}
    )
    frame["z"] = frame["t"].dt.tz_localize("UTC")
    frame.to_sql("usual", sheaf, index=False)
    pd.testing.assert_frame_equal(pd.read_sql("usual", sheaf), frame)


def test_pandas_types_that_sql_lacks_come_back_as_their_parts(sheaf: Connection) -> None:
    frame = pd.DataFrame(
        {
            "span": pd.to_timedelta(["-1.5s", None]),
            "month": pd.PeriodIndex(["1970-03", None], freq="M"),
            "range": pd.arrays.IntervalArray.from_tuples([(0.0, 1.0), None]),
        }
    )
    assert pa.Table.from_pandas(through_pandas(sheaf, frame)).to_pydict() == {
        "span": [-1_500_000, None],
        "month": [2, None],
        "range": [{"left": 0.0, "right": 1.0}, None],
    }


def test_the_modes_and_the_index_of_pandas(sheaf: Connection) -> None:
    frame = pd.DataFrame({"n": [5, 6]}, index=pd.Index(["a", "b"], name="key"))
    frame.to_sql("modes_of_pandas", sheaf)
    with pytest.raises(ValueError, match="already exists"):
        frame.to_sql("modes_of_pandas", sheaf)
    frame.to_sql("modes_of_pandas", sheaf, if_exists="append")
    assert len(pd.read_sql("modes_of_pandas", sheaf)) == 4
    frame.to_sql("modes_of_pandas", sheaf, if_exists="delete_rows")
    pd.testing.assert_frame_equal(pd.read_sql("modes_of_pandas", sheaf, index_col="key"), frame)


def test_every_polars_type_keeps_its_values(sheaf: Connection) -> None:
    record = pl.Struct({"x": pl.Float64, "tags": pl.List(pl.String)})
    # A value, its type, and the type that it comes back in if that is another.
    columns = [
        *[(-5, kind, None) for kind in (pl.Int8, pl.Int16, pl.Int32, pl.Int64)],
        (255, pl.UInt8, pl.Int16),
        (2**16 - 1, pl.UInt16, pl.Int32),
        (2**32 - 1, pl.UInt32, pl.Int64),
        (2**64 - 1, pl.UInt64, pl.Decimal(20, 0)),
        (0.5, pl.Float16, pl.Float32),
        (0.1, pl.Float32, None),
        (float("nan"), pl.Float64, None),
        (Decimal("1234567890123456789012345.67"), pl.Decimal(38, 2), None),
        (True, pl.Boolean, None),
        ("longer than a view holds ☃", pl.String, None),
        (b"\x00\xff" * 9, pl.Binary, None),
        (NOON.date(), pl.Date, None),
        (NOON.time(), pl.Time, None),
        (NOON, pl.Datetime("us"), None),
        (NOON, pl.Datetime("ns"), pl.Datetime("us")),
        (NOON, pl.Datetime("ms", "Asia/Kolkata"), pl.Datetime("us", "UTC")),
        (dt.timedelta(days=-3, microseconds=1), pl.Duration("us"), pl.Int64),
        ("b", pl.Categorical, pl.String),
        ("b", pl.Enum(["a", "b"]), pl.String),
        ([[1], None, []], pl.List(pl.List(pl.Int32)), None),
        (["b", None], pl.List(pl.Categorical), pl.List(pl.String)),
        ([1, 2], pl.Array(pl.Int8, 2), pl.List(pl.Int8)),
        ({"x": 1.5, "tags": ["a"]}, record, None),
    ]
    frame = pl.DataFrame(
        [pl.Series(f"c{i}", [value, None], kind) for i, (value, kind, _) in enumerate(columns)]
    )
    plain = {f"c{i}": kind for i, (_, _, kind) in enumerate(columns) if kind is not None}
    assert_frame_equal(through_polars(sheaf, frame), frame.cast(plain))


def test_the_modes_of_polars(sheaf: Connection) -> None:
    frame = pl.DataFrame({"n": [1, 2]})
    frame.write_database("main.modes_of_polars", sheaf, if_table_exists="append")
    frame.write_database("modes_of_polars", sheaf, if_table_exists="append")
    with pytest.raises(sheaf.ProgrammingError, match="ALREADY_EXISTS"):
        frame.write_database("modes_of_polars", sheaf)
    query = "SELECT sum(n) FROM modes_of_polars WHERE n >= ?"
    assert pl.read_database(query, sheaf, execute_options={"parameters": [2]}).item() == 4


def test_odd_column_names_stay(sheaf: Connection) -> None:
    columns = {name: [i] for i, name in enumerate(ODD_NAMES)}
    assert through_pandas(sheaf, pd.DataFrame(columns)).to_dict("list") == columns
    assert through_polars(sheaf, pl.DataFrame(columns)).to_dict(as_series=False) == columns


def test_empty_frames_keep_their_columns(sheaf: Connection) -> None:
    frame = pl.DataFrame(schema={"n": pl.Int32, "s": pl.String, "l": pl.List(pl.Date)})
    assert_frame_equal(through_polars(sheaf, frame), frame)
    empty = pd.read_sql("of_polars", sheaf, dtype_backend="pyarrow")
    # For an empty table the driver sends nothing, not even a name.
    with pytest.raises(pd.errors.DatabaseError) as refusal:
        empty.to_sql("empty", sheaf, index=False)
    assert "send a batch, even one of no rows" in str(refusal.value.__cause__)
    with sheaf.cursor() as cursor:
        cursor.adbc_ingest("empty", pa.RecordBatch.from_pylist([], pa.Schema.from_pandas(empty)))
    assert_frame_equal(pl.read_database("SELECT * FROM empty", sheaf), frame)


def test_a_frame_of_500_mb_goes_and_comes_back(sheaf: Connection, tmp_path: Path) -> None:
    numbers = np.arange(4_000_000)
    columns = {f"x{i}": numbers % (100 + i) for i in range(13)}
    frame = pl.DataFrame({"id": numbers, **columns}).with_columns(s=pl.col("x0").cast(pl.String))
    assert frame.to_arrow(compat_level=pl.CompatLevel.newest()).nbytes >= 500_000_000
    with serve(tmp_path, memory="2g") as roomy, connect(roomy) as large:
        assert_frame_equal(through_polars(large, frame).sort("id"), frame)
    with pytest.raises(sheaf.DatabaseError, match="OUT_OF_MEMORY: A record batch is larger"):
        frame.write_database("too_large", sheaf)
    assert_frame_equal(through_polars(sheaf, frame.head()), frame.head())
