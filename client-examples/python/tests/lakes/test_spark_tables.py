"""Tables that Spark has written and changed give the rows that Spark gives."""

import datetime as dt

import pytest
from adbc_driver_manager import Error
from reading import Sheaf, properties
from spark_shell import Spark

ROWS = """
  SELECT id, INT(id % 5) AS kind, nullif(concat('é ', id % 11), 'é 3') AS name, id % 2 = 0 AS flag,
    CAST(id / 8 AS DECIMAL(9,3)) AS price, FLOAT(id / 4) AS single,
    DATE'1969-12-30' + INT(id % 3) AS day,
    TIMESTAMP'2026-03-29 00:30:00.000001Z' + make_dt_interval(0, INT(id % 50)) AS instant,
    array(id, NULL) AS list, map('k', id) AS pairs, named_struct('x', INT(id), 'y', 'z') AS record
  FROM range({}, {}, 1, 1)
"""


@pytest.mark.parametrize("version", [2, 3], ids=["position deletes", "deletion vectors"])
def test_iceberg_after_deletes_and_evolution(sheaf: Sheaf, spark: Spark, version: int) -> None:
    table = f"ice.db.v{version}"
    modes = ", ".join(f"'write.{verb}.mode' = 'merge-on-read'" for verb in ("delete", "update"))
    spark.run(
        f"CREATE TABLE {table} USING iceberg PARTITIONED BY (day, bucket(2, kind))"
        f" TBLPROPERTIES ('format-version' = '{version}', {modes}) AS {ROWS.format(0, 30_000)}"
    )
    first = spark.table(table)
    [snapshot] = spark.table(f"{table}.snapshots").to_pylist()
    spark.run(
        f"DELETE FROM {table} WHERE id % 7 = 0",
        f"ALTER TABLE {table} DROP PARTITION FIELD day",
        f"ALTER TABLE {table} ADD PARTITION FIELD days(instant)",
        f"INSERT INTO {table} {ROWS.format(30_000, 30_100)}",
        f"ALTER TABLE {table} RENAME COLUMN name TO title",
        f"ALTER TABLE {table} DROP COLUMN flag",
        f"ALTER TABLE {table} ADD COLUMNS (flag STRING FIRST, record.w DOUBLE)",
        f"ALTER TABLE {table} ALTER COLUMN single TYPE DOUBLE",
        f"ALTER TABLE {table} ALTER COLUMN price TYPE DECIMAL(30,3)",
        f"ALTER TABLE {table} ALTER COLUMN record.x TYPE BIGINT",
        f"UPDATE {table} SET flag = 'set', price = price * 1e20BD WHERE id % 13 = 0",
    )
    sheaf.mount("ice", "iceberg", {"warehouse": sheaf.files / "spark-iceberg"})
    sheaf.assert_reads(table, spark.table(table))
    sheaf.assert_filters_lose_nothing(table)
    assert sheaf.count(f"SELECT count(*) FROM {table}", "rows deleted") > 30_000 / 7
    assert sheaf.count(f"SELECT id FROM {table} WHERE kind = 1", "files skipped") >= 3

    sheaf.assert_reads(f"{table} FOR VERSION AS OF {snapshot['snapshot_id']}", first)
    then = snapshot["committed_at"].replace(tzinfo=None)
    sheaf.assert_reads(f"{table} FOR TIMESTAMP AS OF '{then}'", first)
    with pytest.raises(Error, match="Cannot find a snapshot older than"):
        sheaf.run(f"SELECT 1 FROM {table} FOR TIMESTAMP AS OF '{then - dt.timedelta(hours=1)}'")


def test_iceberg_files_of_another_format_are_refused(sheaf: Sheaf, spark: Spark) -> None:
    avro = "TBLPROPERTIES ('write.format.default' = 'avro')"
    spark.run(f"CREATE TABLE ice.db.avro USING iceberg {avro} AS SELECT 1 AS id")
    sheaf.mount("ice", "iceberg", {"warehouse": "spark-iceberg"})
    with pytest.raises(Error, match="NOT_SUPPORTED.*AVRO files"):
        sheaf.run("SELECT * FROM ice.db.avro")


def test_delta_lake_after_deletes_and_renames(sheaf: Sheaf, spark: Spark) -> None:
    table = "delta.changed"
    spark.run(
        "CREATE DATABASE IF NOT EXISTS delta",
        f"CREATE TABLE {table} USING delta PARTITIONED BY (day) TBLPROPERTIES ("
        "'delta.columnMapping.mode' = 'id', 'delta.enableDeletionVectors' = 'true',"
        f" 'delta.checkpointInterval' = '2') AS {ROWS.format(0, 30_000)}",
    )
    first = spark.table(table)
    spark.run(
        f"DELETE FROM {table} WHERE id % 7 = 0",
        f"ALTER TABLE {table} RENAME COLUMN name TO title",
        f"ALTER TABLE {table} ADD COLUMNS (name INT, record.w DOUBLE)",
    )
    sheaf.mount("lake", "deltalake", {"warehouse": "spark"})
    sheaf.assert_reads(f"lake.{table}", spark.table(table))
    sheaf.assert_filters_lose_nothing(f"lake.{table}")
    sheaf.assert_reads(f"lake.{table} FOR VERSION AS OF 0", first)


@pytest.mark.parametrize(("version", "blocks"), [(6, "parquet"), (9, "avro")])
def test_hudi_logs_are_merged(sheaf: Sheaf, spark: Spark, version: int, blocks: str) -> None:
    table = f"hudi.v{version}"
    options = {
        "type": "mor",
        "primaryKey": "id",
        "preCombineField": "price",
        "hoodie.write.table.version": version,
        "hoodie.logfile.data.block.format": blocks,
        "hoodie.metadata.enable": "false",
        "hoodie.embed.timeline.server": "false",
    }
    spark.run(
        "CREATE DATABASE IF NOT EXISTS hudi",
        f"CREATE TABLE {table} USING hudi PARTITIONED BY (flag)"
        f" TBLPROPERTIES ({properties(options)}) AS {ROWS.format(0, 2000)}",
        f"UPDATE {table} SET name = 'new', price = price + 1 WHERE id % 13 = 0",
    )
    sheaf.mount("lake", "hudi", {"warehouse": "spark"})
    assert sheaf.rows(f"SELECT count(*) FROM lake.{table} WHERE name = 'new'") == [(154,)]
    spark.run(f"DELETE FROM {table} WHERE id % 7 = 0")
    sheaf.assert_reads(f"lake.{table}", spark.table(table))
    sheaf.assert_filters_lose_nothing(f"lake.{table}")
    # Rows that no log touches are read where they lie.
    touched = sum(n % 7 == 0 or n % 13 == 0 for n in range(2000))
    assert sheaf.count(f"SELECT id FROM lake.{table}", "rows deleted") == touched
