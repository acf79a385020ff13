"""The public tables of each format give the rows that the format's own reader gives."""

import shutil
from pathlib import Path

import pyarrow as pa
import pytest
from deltalake import DeltaTable, QueryBuilder
from pyiceberg.table import StaticTable
from reading import SHARED, Sheaf, needs_shared

pytestmark = needs_shared


def copied(source: Path, warehouse: Path) -> Path:
    return shutil.copytree(source, warehouse / "public" / source.name)


@pytest.mark.parametrize(
    "log", sorted(SHARED.glob("delta/*/_delta_log")), ids=lambda log: log.parent.name
)
def test_delta_lake(sheaf: Sheaf, log: Path) -> None:
    folder = copied(log.parent, sheaf.files / "shared-delta")
    sheaf.mount("lake", "deltalake", {"warehouse": "shared-delta"})
    expected = QueryBuilder().register("t", DeltaTable(folder)).execute("SELECT * FROM t")
    sheaf.assert_reads(f"lake.public.`{folder.name}`", pa.table(expected.read_all()))
    sheaf.assert_filters_lose_nothing(f"lake.public.`{folder.name}`")


@pytest.mark.parametrize(
    "metadata", sorted(SHARED.glob("iceberg/**/metadata")), ids=lambda path: path.parent.name
)
def test_iceberg(
    sheaf: Sheaf, metadata: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    folder = copied(metadata.parent, sheaf.files / "shared-iceberg")
    sheaf.mount("lake", "iceberg", {"warehouse": "shared-iceberg"})
    latest = max(
        (StaticTable.from_metadata(str(file)) for file in metadata.glob("*.metadata.json")),
        key=lambda table: table.metadata.last_updated_ms,
    )
    # They name their files from the folder in which they were written.
    shutil.copytree(folder, tmp_path / latest.location())
    monkeypatch.chdir(tmp_path)
    sheaf.assert_reads(f"lake.public.{folder.name}", latest.scan().to_arrow())
    sheaf.assert_filters_lose_nothing(f"lake.public.{folder.name}")
