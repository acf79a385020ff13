"""Names, rights, pruning and caches, on tables that deltalake and pyiceberg write."""

import json
from pathlib import Path

import pyarrow as pa
import pytest
from adbc_driver_flightsql import dbapi
from adbc_driver_manager import Error
from deltalake import DeltaTable, write_deltalake
from harness import PASSWORD, Server, eventually
from programs import rest_server
from pyarrow import parquet
from pyiceberg.catalog.rest import RestCatalog
from reading import Sheaf, properties


@pytest.fixture
def shop(sheaf: Sheaf, request: pytest.FixtureRequest) -> Path:
    """The folder of `lake.shop`, which has the tables `orders` and `secrets`."""
    folder = sheaf.files / request.node.name / "shop"
    orders = pa.table({"id": [1, 2, 3], "city": ["Oslo", "Lima", None]})
    write_deltalake(folder / "orders", orders, partition_by="city")
    write_deltalake(folder / "secrets", pa.table({"word": ["sesame"]}))
    sheaf.mount("lake", "deltalake", {"warehouse": folder.parent})
    return folder


def test_a_catalog_is_listed_chosen_and_dropped(sheaf: Sheaf, shop: Path) -> None:
    assert {"default_catalog", "lake"} <= set(sheaf.column("SHOW CATALOGS"))
    assert sheaf.column("SHOW DATABASES FROM lake") == ["shop"]
    assert sheaf.column("SHOW TABLES FROM lake.shop") == ["orders", "secrets"]
    assert sheaf.column("DESCRIBE LAKE.Shop.Orders") == ["id", "city"]
    sheaf.run("CREATE TABLE cities AS SELECT id, city FROM lake.shop.orders WHERE id < 3")
    sheaf.run("SET CATALOG lake", "USE shop", "REFRESH EXTERNAL TABLE orders")
    joined = "SELECT sum(o.id) FROM orders o JOIN default_catalog.main.cities USING (city)"
    assert sheaf.column(joined) == [3]
    with pytest.raises(Error, match="NOT_SUPPORTED"):
        sheaf.run("DELETE FROM orders")
    with pytest.raises(Error, match="no table lake.shop.ordres.*orders"):
        sheaf.run("SELECT * FROM ordres")
    sheaf.run("SWITCH internal", "DROP TABLE cities", "DROP CATALOG lake")
    with pytest.raises(Error, match="no catalog lake"):
        sheaf.run("SELECT * FROM lake.shop.orders")


def test_clients_list_its_tables(sheaf: Sheaf, shop: Path) -> None:
    connection = sheaf.cursor.connection
    connection.adbc_current_catalog = "lake"
    [lake] = connection.adbc_get_objects(catalog_filter="lake").read_all().to_pylist()
    [database] = lake["catalog_db_schemas"]
    tables = {each["table_name"]: each["table_columns"] for each in database["db_schema_tables"]}
    assert [column["column_name"] for column in tables["orders"]] == ["id", "city"]


def test_a_user_sees_only_what_was_granted(sheaf: Sheaf, node: Server, shop: Path) -> None:
    sheaf.run(f"CREATE USER guest IDENTIFIED BY '{PASSWORD}'")
    login = {"username": "guest", "password": PASSWORD}
    with dbapi.connect(node.url, db_kwargs=login, autocommit=True) as own, own.cursor() as cursor:
        guest = Sheaf(cursor, sheaf.files)
        assert guest.column("SHOW CATALOGS") == ["default_catalog"]
        with pytest.raises(Error, match="no catalog lake"):
            guest.run("SELECT * FROM lake.shop.orders")
        sheaf.run("GRANT SELECT (id) ON lake.shop.orders TO guest")
        assert guest.column("SHOW TABLES FROM lake.shop") == ["orders"]
        assert guest.column("SELECT sum(id) FROM lake.shop.orders") == [6]
        assert "secrets" not in str(own.adbc_get_objects().read_all().to_pylist())
        for refused, code in {
            "SELECT id FROM lake.shop.orders WHERE city = 'Oslo'": "PERMISSION_DENIED|NOT_FOUND",
            "SELECT * FROM lake.shop.secrets": "NOT_FOUND",
            "SELECT * FROM lake.`shop/../shop`.secrets": "NOT_FOUND",
            "SHOW CREATE CATALOG lake": "PERMISSION_DENIED",
            "DROP CATALOG lake": "PERMISSION_DENIED",
        }.items():
            with pytest.raises(Error, match=code):
                guest.run(refused)
        # A new catalog of that name does not inherit the old one's grants.
        sheaf.mount("lake", "deltalake", {"warehouse": shop.parent})
        assert guest.column("SHOW CATALOGS") == ["default_catalog"]

        sheaf.run("GRANT FILE ON *.* TO guest")
        lent = {"aws.s3.endpoint": "http://127.0.0.1:9", "aws.s3.use_instance_profile": "true"}
        for statement in ("SELECT * FROM {}", "INSERT INTO {} SELECT 1"):
            with pytest.raises(Error, match="lacks the ADMIN privilege"):
                guest.run(statement.format(f"FILES('s3://a/b.csv', {properties(lent)})"))


def test_no_statement_is_served_what_has_changed(sheaf: Sheaf, shop: Path) -> None:
    total = "SELECT sum(id) FROM lake.shop.orders"
    sheaf.run("SET enable_sql_cache = true")
    assert [sheaf.column(total) for _ in range(3)] == [[6]] * 3
    write_deltalake(shop / "orders", pa.table({"id": [10], "city": ["Oslo"]}), mode="append")
    assert sheaf.column(total) == [16]
    DeltaTable(shop / "orders").delete("id = 2")
    assert sheaf.column(total) == [14]
    assert sheaf.column(total + " FOR VERSION AS OF 1") == [16]

    sheaf.run("SET enable_sql_cache = false")
    assert sheaf.count(total, "column chunks cached") == 3
    [file] = (shop / "secrets").glob("*.parquet")
    assert sheaf.column("SELECT word FROM lake.shop.secrets") == ["sesame"]
    parquet.write_table(pa.table({"word": ["barley"]}), file)
    assert sheaf.column("SELECT word FROM lake.shop.secrets") == ["barley"]


def test_a_materialized_view_answers_only_for_its_snapshot(sheaf: Sheaf, shop: Path) -> None:
    def append(more: dict[str, list[object]]) -> None:
        rows = pa.table({"id": [1] * 100, "city": ["Oslo"] * 100, **more})
        write_deltalake(shop / "orders", rows, mode="append", schema_mode="merge")

    def check(total: int, verdict: str) -> None:
        for query in (f"SELECT sum(id) FROM {joined}", "SELECT sum(total) FROM by_land"):
            assert sheaf.column(query) == [total]
            assert verdict in sheaf.text("EXPLAIN " + query)

    append({})
    joined = "lake.shop.orders JOIN lands USING (city)"
    sheaf.run(
        "CREATE TABLE lands AS SELECT 'Oslo' AS city, 'Norway' AS land",
        "CREATE MATERIALIZED VIEW by_land REFRESH MANUAL AS"
        f" SELECT land, sum(id) AS total FROM {joined} GROUP BY land",
    )
    check(101, "by_land is used")
    append({"added": ["new"] * 100})
    check(201, "by_land is not used: it is stale")
    sheaf.run("REFRESH MATERIALIZED VIEW by_land")
    check(201, "by_land is used")
    sheaf.run("INSERT INTO lands VALUES ('Lima', 'Peru')")
    check(203, "by_land is not used: it is stale")

    swapped = pa.table({"city": ["Lima"], "id": [7]})
    write_deltalake(shop / "orders", swapped, mode="overwrite", schema_mode="overwrite")
    check(7, "by_land is not used")
    with pytest.raises(Error, match="its columns have changed"):
        sheaf.run("REFRESH MATERIALIZED VIEW by_land")

    sheaf.run(
        "DROP MATERIALIZED VIEW by_land",
        "CREATE MATERIALIZED VIEW totals REFRESH ASYNC EVERY (INTERVAL 1 SECOND) AS"
        " SELECT sum(id) AS total FROM lake.shop.orders",
    )
    append({})
    eventually(lambda: "totals is used" in sheaf.text("EXPLAIN SELECT * FROM totals"))
    assert sheaf.column("SELECT * FROM totals") == [107]
    sheaf.run("DROP CATALOG lake")
    assert sheaf.table("SHOW MATERIALIZED VIEWS")["state"].to_pylist() == ["INACTIVE"]
    sheaf.run("DROP MATERIALIZED VIEW totals")


def test_files_row_groups_and_pages_are_skipped(sheaf: Sheaf, shop: Path) -> None:
    for part in range(4):
        ids = range(part * 50_000, (part + 1) * 50_000)
        notes = [None if n % 3 == 0 else f"note {n}" for n in ids]
        rows = pa.table({"id": ids, "note": notes, "list": [[n] * (n % 3) for n in ids]})
        write_deltalake(shop / "many", rows, mode="append")
    for file in (shop / "many").glob("*.parquet"):
        layout = {"row_group_size": 25_000, "data_page_size": 4000, "write_batch_size": 100}
        parquet.write_table(parquet.read_table(file), file, write_page_index=True, **layout)

    few = "SELECT id, note, list FROM lake.shop.many WHERE id IN (60001, 60002, 72999)"
    assert "files=1/4" in sheaf.text("EXPLAIN " + few)
    assert sheaf.rows(few + " ORDER BY id") == [
        (60_001, "note 60001", [60_001]),
        (60_002, "note 60002", [60_002] * 2),
        (72_999, None, []),
    ]
    assert sheaf.count(few, "files skipped") == 3
    assert sheaf.count(few, "row groups skipped") == 1
    assert sheaf.count(few, "rows removed by page zone maps") > 20_000

    joined = "SELECT count(*) FROM lake.shop.many JOIN lake.shop.orders USING (id)"
    assert sheaf.column(joined) == [3]
    assert sheaf.count(joined, "files skipped") == 3


def test_an_unknown_feature_is_named(sheaf: Sheaf, shop: Path) -> None:
    features = {"readerFeatures": ["foldedRows"], "writerFeatures": ["foldedRows"]}
    protocol = {"protocol": {"minReaderVersion": 3, "minWriterVersion": 7, **features}}
    (shop / "orders" / "_delta_log" / f"{1:020}.json").write_text(json.dumps(protocol))
    with pytest.raises(Error, match="foldedRows"):
        sheaf.run("SELECT * FROM lake.shop.orders")


@pytest.mark.parametrize(
    ("kind", "given", "message"),
    [
        ("paimon", {}, "no catalogs of type paimon"),
        ("hudi", {}, "warehouse is needed"),
        ("hudi", {"warehouse": "w", "aws.s3.regoin": "x"}, "regoin.*aws.s3.region"),
        ("hive", {"hive.metastore.uris": "localhost"}, "thrift://host:9083"),
        ("jdbc", {"jdbc_uri": "jdbc:mysql://h?allowLocalInfile=true", "user": "u"}, "only the"),
    ],
)
def test_wrong_properties_are_refused(
    sheaf: Sheaf, kind: str, given: dict[str, str], message: str
) -> None:
    with pytest.raises(Error, match=message):
        sheaf.mount("wrong", kind, given)


def test_a_warehouse_cannot_leave_the_files_folder(sheaf: Sheaf) -> None:
    sheaf.mount("lake", "deltalake", {"warehouse": ".."})
    with pytest.raises(Error, match="leads outside"):
        sheaf.run("SHOW DATABASES FROM lake")


def test_an_iceberg_rest_catalog(sheaf: Sheaf, tmp_path: Path) -> None:
    rows = pa.table({"id": range(1000), "tags": [[str(n)] for n in range(1000)]})
    with rest_server(tmp_path, sheaf.files / "rest") as server:
        uri = f"http://127.0.0.1:{server.port}"
        catalog = RestCatalog("rest", uri=uri)
        catalog.create_namespace("shop")
        table = catalog.create_table("shop.orders", rows.schema)
        sheaf.mount("rest", "iceberg", {"iceberg.catalog.type": "rest", "iceberg.catalog.uri": uri})
        assert sheaf.column("SELECT count(*) FROM rest.shop.orders") == [0]
        table.append(rows)
        table.delete("id < 100")
        assert sheaf.column("SHOW TABLES FROM rest.shop") == ["orders"]
        sheaf.assert_reads("rest.shop.orders", table.scan().to_arrow())
    with pytest.raises(Error, match="Catalog rest cannot be read.*refused"):
        sheaf.run("SELECT * FROM rest.shop.orders")
    sheaf.run("DROP CATALOG rest")
