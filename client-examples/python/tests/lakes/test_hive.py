"""Tables that a Hive metastore lists."""

import datetime as dt
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pytest
from adbc_driver_manager import Error
from deltalake import write_deltalake
from hive_metastore import ThriftHiveMetastore, ttypes
from programs import HOST, metastore_server
from pyarrow import orc, parquet
from pyiceberg.catalog.hive import HiveCatalog
from pyiceberg.catalog.memory import InMemoryCatalog
from reading import Sheaf
from thrift.protocol.TBinaryProtocol import TBinaryProtocol
from thrift.transport import TSocket, TTransport

FORMATS = {
    "parquet": "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat",
    "orc": "org.apache.hadoop.hive.ql.io.orc.OrcInputFormat",
    "text": "org.apache.hadoop.mapred.TextInputFormat",
}
COLUMNS = {"id": "bigint", "price": "decimal(9,2)", "tags": "array<string>", "added": "string"}
ROWS = pa.table(
    {
        "ID": pa.array([1, None], pa.int32()),
        "tags": [["a", None], None],
        "price": pa.array([Decimal("1.25"), None], pa.decimal128(9, 2)),
    }
)


class Hive:
    def __init__(self, port: int, folder: Path) -> None:
        self.uri = f"thrift://{HOST}:{port}"
        self.folder = folder
        self.transport = TTransport.TBufferedTransport(TSocket.TSocket(HOST, port))
        self.transport.open()
        self.client = ThriftHiveMetastore.Client(TBinaryProtocol(self.transport))
        self.client.create_database(ttypes.Database("shop"))

    def storage(self, path: str, kind: str) -> ttypes.StorageDescriptor:
        location, serde = (self.folder / path).as_uri(), ttypes.SerDeInfo(parameters={})
        return ttypes.StorageDescriptor(fields(COLUMNS), location, FORMATS[kind], serdeInfo=serde)

    def create(self, name: str, kind: str, keys: dict[str, str], more: dict[str, str]) -> None:
        table = ttypes.Table(name, "shop", sd=self.storage(name, kind), partitionKeys=fields(keys))
        table.tableType, table.parameters = "EXTERNAL_TABLE", {"EXTERNAL": "TRUE", **more}
        self.client.create_table(table)


def fields(types: dict[str, str]) -> list[ttypes.FieldSchema]:
    return [ttypes.FieldSchema(name, kind) for name, kind in types.items()]


@pytest.fixture(scope="module")
def metastore(files: Path, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Hive]:
    with metastore_server(tmp_path_factory.mktemp("hive"), files / "hive") as server:
        hive = Hive(server.port, files / "hive")
        yield hive
        hive.transport.close()


@pytest.fixture
def hive(sheaf: Sheaf, metastore: Hive) -> Iterator[Hive]:
    # No server listens at the first address.
    sheaf.mount("hive", "hive", {"hive.metastore.uris": f"thrift://{HOST}:9, {metastore.uri}"})
    yield metastore
    sheaf.run("DROP CATALOG hive")


def test_partitions_in_parquet_and_orc(sheaf: Sheaf, hive: Hive) -> None:
    hive.create("sales", "parquet", {"day": "date"}, {})
    for day, kind, write in [
        ("2026-01-01", "parquet", parquet.write_table),
        ("2026-01-02", "orc", orc.write_table),
        ("__HIVE_DEFAULT_PARTITION__", "parquet", parquet.write_table),
    ]:
        stored = hive.storage(f"elsewhere/{day}", kind)
        hive.client.add_partition(ttypes.Partition([day], "shop", "sales", sd=stored))
        write(ROWS, hive.folder / "elsewhere" / day / "000000_0")
        (hive.folder / "elsewhere" / day / "_SUCCESS").write_text("done")
    days = [dt.date(2026, 1, 1), dt.date(2026, 1, 2), None]
    rows = ROWS.rename_columns({"ID": "id"}).to_pylist()
    expected = [row | {"added": None, "day": day} for day in days for row in rows]
    sheaf.assert_reads("hive.shop.sales", pa.Table.from_pylist(expected))
    sheaf.assert_filters_lose_nothing("hive.shop.sales")
    one_day = "SELECT count(*) FROM hive.SHOP.Sales WHERE day = '2026-01-02'"
    assert "files=1/3" in sheaf.text("EXPLAIN " + one_day)
    orc.write_table(ROWS, hive.folder / "elsewhere" / "2026-01-02" / "000001_0")
    assert sheaf.column(one_day) == [4]


def test_iceberg_and_delta_lake_are_read_as_such(sheaf: Sheaf, hive: Hive) -> None:
    # A commit through the metastore would need the tables of its lock manager.
    with InMemoryCatalog("writer", warehouse=hive.folder.as_uri()) as writer:
        writer.create_namespace("shop")
        table = writer.create_table("shop.ice", ROWS.schema)
        table.append(ROWS)
        table.overwrite(ROWS.slice(1))
    HiveCatalog("hive", uri=hive.uri).register_table("shop.ice", table.metadata_location)
    sheaf.assert_reads("hive.shop.ice", table.scan().to_arrow())

    for mode in ("error", "overwrite"):
        write_deltalake(hive.folder / "delta", ROWS, mode=mode)
    hive.create("delta", "parquet", {}, {"spark.sql.sources.provider": "delta"})
    sheaf.assert_reads("hive.shop.delta", ROWS)


@pytest.mark.parametrize(
    ("kind", "more", "message"),
    [("text", {}, "TextInputFormat"), ("orc", {"storage_handler": "HBase"}, "handler HBase")],
)
def test_what_is_not_supported_is_named(
    sheaf: Sheaf, hive: Hive, kind: str, more: dict[str, str], message: str
) -> None:
    hive.create(kind, kind, {}, more)
    with pytest.raises(Error, match=f"NOT_SUPPORTED.*{message}"):
        sheaf.run(f"SELECT * FROM hive.shop.`{kind}`")
