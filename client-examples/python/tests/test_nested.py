import datetime as dt
from decimal import Decimal
from typing import Any

import pyarrow as pa
import pytest
from adbc_driver_manager import Error
from adbc_driver_manager.dbapi import Cursor

POINT = pa.struct([("x", pa.decimal128(5, 2)), ("days", pa.list_(pa.date32()))])
WORDS = pa.list_(pa.string())
TEXTS = [["a", None, "\0\1 and a longer one"], [], None]

# What is sent, the type that it comes back as if that is another, and the values.
COLUMNS: list[tuple[Any, Any, list[Any]]] = [
    (WORDS, None, TEXTS),
    (pa.large_list(pa.string_view()), WORDS, TEXTS),
    (pa.list_(pa.dictionary(pa.int8(), pa.string())), WORDS, TEXTS),
    (pa.list_(pa.float32(), 2), pa.list_(pa.float32()), [[0.5, None], None, [1.0, 2.0]]),
    (pa.list_(pa.list_(pa.bool_())), None, [[[True, None], [], None], [], [[False]]]),
    (pa.map_(pa.string(), WORDS), None, [[("a", ["b"]), ("c", None)], [], None]),
    (
        pa.list_(POINT),
        None,
        [[{"x": Decimal("1.25"), "days": [dt.date(2031, 1, 9)]}, None], [], None],
    ),
    (POINT, None, [None, {"x": None, "days": None}, {"x": Decimal("-1.00"), "days": []}]),
    (pa.json_(), None, ['{"a": [1, null]}', "null", None]),
]


def fetch(cursor: Cursor, sql: str) -> Any:
    cursor.execute(sql)
    table = cursor.fetch_arrow_table()
    table.validate(full=True)
    return table


@pytest.mark.parametrize(("sent", "returned", "values"), COLUMNS, ids=str)
def test_nested_values_come_back(
    cursor: Cursor, sent: Any, returned: Any, values: list[Any]
) -> None:
    many = values * 7000
    table = pa.table({"id": range(len(many)), "c": pa.array(many, sent)})
    cursor.adbc_ingest("nested", table.slice(1), mode="replace")
    column = fetch(cursor, "SELECT c FROM nested ORDER BY id")["c"]
    assert column.type == (returned or sent)
    assert column.to_pylist() == many[1:]


def test_values_without_elements_or_an_arrow_type(cursor: Cursor) -> None:
    sql = """SELECT [] a, [NULL] b, map() c, row(NULL) d, CAST(NULL AS MAP<INT, ARRAY<JSON>>) e,
             [18446744073709551616] f"""
    assert list(fetch(cursor, sql).to_pylist()[0].values()) == [
        [],
        [None],
        [],
        {"col1": None},
        None,
        ["18446744073709551616"],
    ]


def test_an_array_is_a_parameter(cursor: Cursor) -> None:
    cursor.execute("SELECT array_sum(?)", [[1, 2, 3]])
    assert cursor.fetchall() == [(6,)]


@pytest.mark.parametrize(
    ("values", "problem"),
    [
        (pa.array([[1]], pa.list_(pa.timestamp("ns"))), "finer"),
        (pa.array([[(1, 2, 3)]], pa.list_(pa.month_day_nano_interval())), "no SQL type holds"),
        (pa.array(["{"], pa.json_()), "not JSON"),
    ],
)
def test_a_bad_part_names_its_column(cursor: Cursor, values: Any, problem: str) -> None:
    with pytest.raises(Error, match=f"Column 'bad' .*{problem}"):
        cursor.adbc_ingest("refused", pa.table({"bad": values}), mode="replace")
