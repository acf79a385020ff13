"""Asks Sheaf, and compares its rows with another reader's."""

import datetime as dt
import math
import re
import uuid
from pathlib import Path
from typing import Any

import pyarrow as pa
import pytest
from adbc_driver_manager.dbapi import Cursor
from harness import ROOT

SHARED = ROOT.parent / "shared" / "data" / "lake"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="The shared data is absent")


def properties(given: dict[str, Any]) -> str:
    return ", ".join(f"'{name}' = '{value}'" for name, value in given.items())


class Sheaf:
    def __init__(self, cursor: Cursor, files: Path) -> None:
        self.cursor = cursor
        self.files = files

    def table(self, sql: str) -> pa.Table:
        return self.cursor.execute(sql).fetch_arrow_table()

    def run(self, *statements: str) -> None:
        for sql in statements:
            self.table(sql)

    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        return [tuple(row.values()) for row in self.table(sql).to_pylist()]

    def column(self, sql: str) -> list[Any]:
        return self.table(sql).column(0).to_pylist()

    def text(self, sql: str) -> str:
        return "\n".join(self.column(sql))

    def count(self, sql: str, counter: str) -> int:
        """What the query's profile says."""
        profile = self.text("EXPLAIN ANALYZE " + sql)
        return sum(int(n.replace(",", "")) for n in re.findall(rf"{counter}\W+([\d,]+)", profile))

    def mount(self, name: str, kind: str, more: dict[str, Any]) -> None:
        given = properties({"type": kind, **more})
        self.run(f"DROP CATALOG IF EXISTS {name}")
        self.run(f"CREATE EXTERNAL CATALOG {name} PROPERTIES ({given})")

    def assert_reads(self, source: str, expected: pa.Table) -> None:
        """From the files, into the cache, and out of it."""
        self.run("SET enable_scan_datacache = false")
        found = self.table(f"SELECT * FROM {source}")
        assert sorted(found.column_names) == sorted(expected.column_names)
        rows = in_order(found)
        assert rows == in_order(expected.select(found.column_names))
        self.run("SET enable_scan_datacache = true")
        for _ in range(2):
            again = self.table(f"SELECT * FROM {source}")
            assert again.equals(found) or in_order(again) == rows

    def assert_filters_lose_nothing(self, table: str) -> None:
        """Compares filters on a table's own values with the same on a native copy."""
        self.run("DROP TABLE IF EXISTS copy", f"CREATE TABLE copy AS SELECT * FROM {table}")
        for field in self.table("SELECT * FROM copy LIMIT 0").schema:
            if pa.types.is_nested(field.type) or pa.types.is_binary(field.type):
                continue
            name = "`" + field.name.replace("`", "``") + "`"
            ends = self.rows(
                f"SELECT CAST(min({name}) AS STRING), CAST(max({name}) AS STRING) FROM copy"
            )
            tests = ["IS NULL", "IS NOT NULL"]
            for end in {text for text in ends[0] if text is not None}:
                literal = "'" + end.replace("\\", "\\\\").replace("'", "''") + "'"
                tests += [f"{sign} {literal}" for sign in ("=", "<=", ">=", "<>")]
            asked = "SELECT {} AS n, count(*) FROM {} WHERE " + name + " {}"
            counts = [
                sorted(
                    self.rows(
                        " UNION ALL ".join(
                            asked.format(n, each, test) for n, test in enumerate(tests)
                        )
                    )
                )
                for each in (table, "copy")
            ]
            assert counts[0] == counts[1], (field.name, tests)


def in_order(table: pa.Table) -> list[str]:
    return sorted(repr(plain(row)) for row in table.to_pylist())


def plain(value: Any) -> Any:
    """Takes the order out of maps, and the spelling out of zones."""
    if isinstance(value, dict):
        return {key: plain(part) for key, part in value.items()}
    if isinstance(value, list) and value and isinstance(value[0], tuple):
        return sorted((key, plain(part)) for key, part in value)
    if isinstance(value, list):
        return [plain(part) for part in value]
    if isinstance(value, uuid.UUID):
        return str(value)
    if isinstance(value, dt.datetime):
        return value.astimezone(dt.UTC).isoformat() if value.tzinfo else value.isoformat()
    return "NaN" if isinstance(value, float) and math.isnan(value) else value
