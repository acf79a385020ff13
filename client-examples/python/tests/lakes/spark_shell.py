"""Spark, which writes the tables of each format and says what is in them."""

import subprocess
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
from programs import HERE, HOST, java
from pyarrow import parquet

OPENED = ("lang", "lang.invoke", "net", "nio", "util", "util.concurrent.atomic")
EXTENSIONS = (
    "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
    "io.delta.sql.DeltaSparkSessionExtension",
    "org.apache.spark.sql.hudi.HoodieSparkSessionExtension",
)


class Spark:
    def __init__(self, process: subprocess.Popen[str], folder: Path) -> None:
        self.process = process
        self.folder = folder

    def run(self, *statements: str) -> None:
        for sql in statements:
            print(" ".join(sql.splitlines()), file=self.process.stdin, flush=True)
            assert self.process.stdout.readline() == "\n", f"{sql}; see {self.folder}"

    def table(self, source: str) -> pa.Table:
        answer = self.folder / str(uuid.uuid4())
        self.run(f"SELECT * FROM {source}\t{answer}")
        return parquet.read_table(answer)


@contextmanager
def spark_shell(folder: Path, files: Path) -> Iterator[Spark]:
    settings = {
        "master": "local[1]",
        "driver.bindAddress": HOST,
        "driver.host": HOST,
        "local.dir": folder,
        "log.level": "ERROR",
        "ui.enabled": "false",
        "serializer": "org.apache.spark.serializer.KryoSerializer",
        "databricks.delta.snapshotPartitions": 1,
        "sql.shuffle.partitions": 1,
        "sql.codegen.wholeStage": "false",
        "sql.session.timeZone": "UTC",
        "sql.parquet.outputTimestampType": "TIMESTAMP_MICROS",
        "sql.iceberg.vectorization.enabled": "false",
        "hadoop.parquet.avro.write-old-list-structure": "false",
        "sql.extensions": ",".join(EXTENSIONS),
        "sql.warehouse.dir": files / "spark",
        "sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
        "sql.catalog.ice": "org.apache.iceberg.spark.SparkCatalog",
        "sql.catalog.ice.type": "hadoop",
        "sql.catalog.ice.warehouse": files / "spark-iceberg",
    }
    flags = [f"-Dspark.{name}={value}" for name, value in settings.items()]
    flags += [f"--add-opens=java.base/java.{package}=ALL-UNNAMED" for package in OPENED]
    flags += [f"--add-opens=java.base/sun.{p}=ALL-UNNAMED" for p in ("nio.ch", "util.calendar")]
    command = [*java("spark"), *flags, HERE / "SparkShell.java"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with (
        (folder / "output.log").open("w") as log,
        subprocess.Popen(command, cwd=files, stderr=log, **pipes) as process,
    ):
        try:
            yield Spark(process, folder)
        finally:
            process.kill()
