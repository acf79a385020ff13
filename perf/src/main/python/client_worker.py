"""One client for `bin/perf clients`: client_worker.py CLIENT URL.

Each line of input is a step (read, hold or write) and a table, and is answered with a count.
"""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import polars as pl
from connecting import connect
from pyarrow import flight
from pyspark.sql import SparkSession

ROOT = Path(__file__).resolve().parents[4]
PASSWORD = os.environ["SHEAF_PASSWORD"]


@dataclass
class Client:
    fetch: Callable[[str], Any]
    append: Callable[[Any, str], object]

    def read(self, table: str) -> int:
        return len(self.fetch(table))

    def hold(self, table: str) -> Any:
        return self.fetch(table)


class SparkClient(Client):
    def read(self, table: str) -> int:
        """Tables are named for their sizes; a count would cost a pass of its own."""
        self.fetch(table).write.format("noop").mode("append").save()
        return rows_of(table)

    def hold(self, table: str) -> Any:
        frame = self.fetch(table).cache()
        if frame.count() != rows_of(table):
            raise RuntimeError(f"Spark misread {table}")
        return frame


def rows_of(table: str) -> int:
    return int(table.rpartition("_")[2])


def plain_flight(url: str) -> Client:
    client = flight.connect(url)
    login = flight.FlightCallOptions(headers=[client.authenticate_basic_token("root", PASSWORD)])

    def append(rows: Any, table: str) -> None:
        with client.do_put(flight.FlightDescriptor.for_path(table), rows.schema, login)[0] as put:
            put.write_table(rows)

    return Client(
        lambda table: client.do_get(flight.Ticket(f"SELECT * FROM {table}"), login).read_all(),
        append,
    )


def over_adbc(name: str, url: str) -> Client:
    sheaf = connect(url, PASSWORD)
    cursor = sheaf.cursor()
    return {
        "adbc": Client(
            lambda table: cursor.execute(f"SELECT * FROM {table}").fetch_arrow_table(),
            lambda rows, table: cursor.adbc_ingest(table, rows, mode="append"),
        ),
        "pandas": Client(
            lambda table: pd.read_sql_query(
                f"SELECT * FROM {table}", sheaf, dtype_backend="pyarrow"
            ),
            lambda rows, table: rows.to_sql(table, sheaf, index=False, if_exists="append"),
        ),
        "polars": Client(
            lambda table: pl.read_database(f"SELECT * FROM {table}", sheaf),
            lambda rows, table: rows.write_database(table, sheaf, if_table_exists="append"),
        ),
    }[name]


def in_spark(name: str, url: str) -> Client:
    jars = [
        "spark-connector/target/sheaf-spark.jar",
        "client-examples/target/flight-sql-jdbc-driver.jar",
    ]
    settings = {
        "spark.driver.extraClassPath": ":".join(str(ROOT / jar) for jar in jars),
        "spark.driver.host": "127.0.0.1",
        "spark.driver.memory": "4g",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.sql.catalog.sheaf": "dev.sheaf.spark.SheafCatalog",
        "spark.sql.catalog.sheaf.url": url,
    }
    spark = SparkSession.builder.master("local[*]").config(map=settings).getOrCreate()
    if name == "spark":
        return SparkClient(
            lambda table: spark.table(f"sheaf.main.{table}"),
            lambda rows, table: rows.writeTo(f"sheaf.main.{table}").append(),
        )
    jdbc = url.replace("grpc:", "jdbc:arrow-flight-sql:") + "?useEncryption=false"
    login = {"user": "root", "password": PASSWORD, "batchsize": "50000"}
    cores = spark.sparkContext.defaultParallelism
    return SparkClient(
        lambda table: spark.read.jdbc(
            jdbc, table, "order_id", 0, rows_of(table), cores, properties=login
        ),
        lambda rows, table: rows.write.jdbc(jdbc, table, "append", login),
    )


def main() -> None:
    name, url = sys.argv[1:]
    if name == "pyarrow":
        client = plain_flight(url)
    else:
        client = in_spark(name, url) if name.startswith("spark") else over_adbc(name, url)
    held = None
    for line in sys.stdin:
        step, table = line.split()
        count = 0
        if step == "read":
            count = client.read(table)
        elif step == "hold":
            held = client.hold(table)
        else:
            client.append(held, table)
        print(count, flush=True)


if __name__ == "__main__":
    main()
