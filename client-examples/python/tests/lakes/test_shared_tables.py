"""The public tables of each format give the rows that the format's own reader gives."""

import contextlib
import json
import shutil
from pathlib import Path

import duckdb
import pyarrow as pa
import pytest
from deltalake import DeltaTable, QueryBuilder
from hudi import HudiTable
from pyiceberg.table import StaticTable
from reading import SHARED, Sheaf, needs_shared
from spark_shell import Spark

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
def test_iceberg(sheaf: Sheaf, spark: Spark, metadata: Path) -> None:
    # They name their files by relative paths, from the folder in which they were written.
    shutil.copytree(SHARED / "iceberg", sheaf.files / "data" / "persistent", dirs_exist_ok=True)
    folder = copied(metadata.parent, sheaf.files / "shared-iceberg")
    versions = {file: json.loads(file.read_text()) for file in metadata.glob("*.metadata.json")}
    latest = max(versions, key=lambda file: versions[file]["last-updated-ms"])
    shutil.copytree(folder, sheaf.files / versions[latest]["location"], dirs_exist_ok=True)
    if folder.name == "partition_timestamp":  # Its files lack a column, and neither reader copes.
        paths = str(folder / "data" / "*" / "*.parquet")
        expected = duckdb.read_parquet(paths, hive_partitioning=True).to_arrow_table()
    elif "equality_deletes" in metadata.parts:  # Which pyiceberg does not read.
        spark.run(f"CREATE OR REPLACE TEMP VIEW public USING iceberg OPTIONS (path '{latest}')")
        expected = spark.table("public")
    else:
        with contextlib.chdir(sheaf.files):
            expected = StaticTable.from_metadata(str(latest)).scan().to_arrow()
    sheaf.mount("lake", "iceberg", {"warehouse": "shared-iceberg"})
    sheaf.assert_reads(f"lake.public.{folder.name}", expected)
    sheaf.assert_filters_lose_nothing(f"lake.public.{folder.name}")


@pytest.mark.parametrize(
    "archive",
    sorted(SHARED.glob("hudi/**/*.zip")),
    ids=lambda path: f"{path.parent.name} {path.stem}",
)
def test_hudi(sheaf: Sheaf, archive: Path) -> None:
    database = sheaf.files / "shared-hudi" / archive.parent.name
    shutil.unpack_archive(archive, database)
    sheaf.mount("lake", "hudi", {"warehouse": "shared-hudi"})
    table = f"lake.{database.name}.{archive.stem}"
    batches = HudiTable(str(database / archive.stem)).read()
    if batches:
        sheaf.assert_reads(table, pa.Table.from_batches(batches))
        sheaf.assert_filters_lose_nothing(table)
    else:
        assert sheaf.rows(f"SELECT count(id) FROM {table}") == [(0,)]
