"""Catalogs, FILES, exports and backups in an S3 store."""

import re
import signal
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import product
from pathlib import Path

import pyarrow as pa
import pytest
from adbc_driver_manager import Error
from clusters import Client, Cluster
from deltalake import write_deltalake
from harness import Server, blocks
from programs import ACCESS_KEY, HOST, REGION, SECRET_KEY, Store
from pyarrow import orc
from pyiceberg.catalog.memory import InMemoryCatalog
from reading import Sheaf, properties

NUMBERS = "SELECT n, md5(CAST(n AS STRING)) AS word FROM generate_series(1, {}) AS t(n)"


def files(store: Store, path: str, **more: str) -> str:
    return f"FILES('s3://lake/{path}', {properties(store.properties | more)})"


def test_iceberg_in_a_bucket(sheaf: Sheaf, store: Store) -> None:
    keys = {"s3.access-key-id": ACCESS_KEY, "s3.secret-access-key": SECRET_KEY, "s3.region": REGION}
    place = {"warehouse": "s3://lake/iceberg", "s3.endpoint": store.endpoint}
    rows = pa.table({"id": range(20_000), "word": [f"word {n}" for n in range(20_000)]})
    with InMemoryCatalog("test", **keys, **place) as catalog:
        catalog.create_namespace("shop")
        catalog.create_table("shop.words", rows.schema).append(rows)
    sheaf.mount("lake", "iceberg", {"warehouse": place["warehouse"], **store.properties})
    sheaf.assert_reads("lake.shop.words", rows)
    assert sheaf.count("SELECT max(word) FROM lake.shop.words", "bytes fetched") == 0

    shown = str(sheaf.rows("SHOW CREATE CATALOG lake"))
    assert store.endpoint in shown
    assert SECRET_KEY not in shown
    if store.checks_keys:
        wrong = store.properties | {"aws.s3.secret_key": "guess"}
        sheaf.mount("lake", "iceberg", {"warehouse": place["warehouse"], **wrong})
        with pytest.raises(Error, match="PERMISSION_DENIED.*403"):
            sheaf.run("SELECT * FROM lake.shop.words")


def test_a_cluster_shares_the_files_of_a_bucket(store: Store, tmp_path: Path) -> None:
    ids = range(4000)
    rows = pa.table({"id": ids, "part": [n % 40 for n in ids], "tags": [[n] for n in ids]})
    write_deltalake(tmp_path / "lake" / "shop" / "orders", rows, partition_by="part")
    store.upload(tmp_path / "lake", "spread")
    with Cluster(tmp_path, 2, "--files", str(tmp_path / "lake")) as cluster:
        first, second = (node.client() for node in cluster.start().nodes)
        for name, place in {"far": "s3://lake/spread", "near": "."}.items():
            given = {"type": "deltalake", "warehouse": place, **store.properties}
            first.rows(f"CREATE CATALOG {name} PROPERTIES ({properties(given)})")
        first.rows("CREATE TABLE few (n BIGINT) DISTRIBUTED BY HASH (n) BUCKETS 4")
        first.rows("INSERT INTO few SELECT * FROM generate_series(1, 100)")
        first.rows("ALTER TABLE few COMPACT")
        second.rows("SET distribution_threshold = 0")

        some = "SELECT count(*), sum(part), max(tags[1]) FROM far.shop.orders WHERE part > 9"
        assert second.rows(some) == [(3000, 100 * sum(range(10, 40)), 3999)]
        plan = "\n".join(line for (line,) in second.rows("EXPLAIN ANALYZE " + some))
        assert "files read: 30" in plan
        shares = re.findall(r"on 127\S+ (\d+) rows", plan[plan.index("SCAN far") :])
        assert sorted(int(rows) > 0 for rows in shares) == [True, True], plan

        for joins, lake in product(("auto", "broadcast", "shuffle"), ("far", "near")):
            second.rows(f"SET join_distribution = '{joins}'")
            orders = f"{lake}.shop.orders"
            assert second.rows(f"SELECT sum(id) FROM {orders} JOIN few ON n = id") == [(5050,)]
            twice = f"{orders} a JOIN far.shop.orders b ON a.id = b.id + 1 AND b.part = 3"
            assert second.rows(f"SELECT count(*), min(a.part) FROM {twice}") == [(100, 4)]


def test_a_listing_has_many_pages(sheaf: Sheaf, store: Store) -> None:
    client = store.client()
    with ThreadPoolExecutor(4) as threads:
        keys = [f"many/{n:04}.{'csv' if n % 100 == 99 else 'txt'}" for n in range(1100)]
        list(threads.map(lambda key: client.put_object(Bucket="lake", Key=key, Body="n\n2"), keys))
    assert sheaf.column(f"SELECT sum(n) FROM {files(store, 'many/*.csv')}") == [22]


@pytest.mark.parametrize(
    ("name", "rows"), [("a.csv", 500_000), ("a.parquet", 100_000), ("a.arrow", 9), ("a.json.gz", 9)]
)
def test_an_export_is_read_back(sheaf: Sheaf, store: Store, name: str, rows: int) -> None:
    place, numbers = files(store, "out/" + name), NUMBERS.format(rows)
    sheaf.run(f"INSERT INTO {place} {numbers}")
    summary = "SELECT count(*), sum(n), max(word) FROM "
    assert sheaf.rows(summary + place) == sheaf.rows(f"{summary} ({numbers}) AS t")
    assert len(sheaf.rows(f"SELECT * FROM {place} LIMIT 3")) == 3
    with pytest.raises(Error, match="ALREADY_EXISTS"):
        sheaf.run(f"INSERT INTO {place} SELECT 1 AS n")
    sheaf.run(f"INSERT INTO {files(store, 'out/' + name, overwrite='true')} SELECT 7 AS n")
    assert sheaf.rows(f"SELECT * FROM {place}") == [(7,)]


def test_folders_and_globs(sheaf: Sheaf, store: Store, tmp_path: Path) -> None:
    for year in (2025, 2026):
        (tmp_path / "sales" / f"year={year}").mkdir(parents=True)
        orc.write_table(pa.table({"n": [1, 2]}), tmp_path / "sales" / f"year={year}" / "a b.orc")
    (tmp_path / "sales" / "_SUCCESS").touch()
    write_deltalake(tmp_path / "delta", pa.table({"n": [1]}))
    store.upload(tmp_path, "tree")
    for pattern, total in {"sales": 8102, "**/*.orc": 8102, "sales/*6/a b.orc": 4052}.items():
        assert sheaf.column(f"SELECT sum(year) FROM {files(store, 'tree/' + pattern)}") == [total]
    for pattern, message in {"delta/": "is a lake table", "none*": "No file matches"}.items():
        with pytest.raises(Error, match=message):
            sheaf.run(f"SELECT * FROM {files(store, 'tree/' + pattern)}")

    sheaf.run(f"CREATE VIEW sales AS SELECT * FROM {files(store, 'tree/sales')}")
    assert sheaf.column("SELECT count(*) FROM sales") == [4]
    for question in ("SHOW CREATE VIEW sales", "SELECT * FROM information_schema.views"):
        assert SECRET_KEY not in str(sheaf.rows(question))
    assert SECRET_KEY not in sheaf.text(f"EXPLAIN SELECT * FROM {files(store, 'tree/sales')}")


def test_backups_are_incremental_and_verified(sheaf: Sheaf, store: Store) -> None:
    place = f"'s3://lake/backups' PROPERTIES ({properties(store.properties)})"
    client = store.client()

    def segments() -> dict[str, object]:
        listed = client.list_objects_v2(Bucket="lake", Prefix="backups/segments/")["Contents"]
        return {each["Key"]: each["LastModified"] for each in listed}

    sheaf.run("CREATE DATABASE kept", f"CREATE TABLE kept.t AS {NUMBERS.format(300_000)}")
    sheaf.run("ALTER TABLE kept.t COMPACT", f"BACKUP DATABASE kept TO {place}")
    first = segments()
    sheaf.run("INSERT INTO kept.t VALUES (0, 'more')", f"BACKUP DATABASE kept TO {place}")
    assert first.items() <= segments().items()
    assert sheaf.column(f"SHOW BACKUPS FROM {place}") == [1, 2]
    sheaf.run(f"RESTORE DATABASE kept AS again FROM {place}")
    summary = "SELECT count(*), sum(n), min(word) FROM {}.t"
    assert sheaf.rows(summary.format("again")) == sheaf.rows(summary.format("kept"))

    key = next(iter(first))
    damaged = bytearray(client.get_object(Bucket="lake", Key=key)["Body"].read())
    damaged[len(damaged) // 2] ^= 1
    client.put_object(Bucket="lake", Key=key, Body=bytes(damaged))
    with pytest.raises(Error, match=f"{key} is damaged"):
        sheaf.run(f"RESTORE DATABASE kept AS third FROM {place}")


def test_the_manual_runs(sheaf: Sheaf, store: Store) -> None:
    orders = pa.table({"id": [1, 2, 3], "city": ["Oslo", "Lima", "Oslo"]})
    write_deltalake(sheaf.files / "warehouse" / "shop" / "orders", orders)
    text = "".join(blocks("catalogs.md", "sql lake"))
    text = text.replace("https://s3.example.com", store.endpoint)
    text = text.replace("'name'", f"'{ACCESS_KEY}'").replace("'secret'", f"'{SECRET_KEY}'")
    sheaf.run("DROP CATALOG IF EXISTS lake", *text.split(";")[:-1])
    assert sheaf.rows(f"SELECT * FROM {files(store, 'out/recent.parquet')}") == [(3, "Oslo")]


def test_a_store_that_stops_holds_up_no_other_query(node: Server, store: Store) -> None:
    place = files(store, "slow.csv", timeout_seconds="2")
    native = Client(node.url)
    native.rows(f"INSERT INTO {place} {NUMBERS.format(10)}")
    store.process.send_signal(signal.SIGSTOP)
    try:
        with ThreadPoolExecutor(8) as threads:
            stuck = [
                threads.submit(Client(node.url).rows, f"SELECT * FROM {place}") for _ in "12345678"
            ]
            assert native.rows(f"SELECT count(*) FROM ({NUMBERS.format(99)}) AS t") == [(99,)]
            assert not any(each.done() for each in stuck)
            assert all("the store did not answer" in str(each.exception()) for each in stuck)
    finally:
        store.process.send_signal(signal.SIGCONT)


def test_a_store_that_throttles_is_asked_again_and_then_named(sheaf: Sheaf) -> None:
    requests = []

    class Throttling(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            requests.append(self.path)
            self.send_response(503)
            self.end_headers()
            self.wfile.write(b"<Error><Code>SlowDown</Code></Error>")

    with ThreadingHTTPServer((HOST, 0), Throttling) as server, ThreadPoolExecutor() as threads:
        threads.submit(server.serve_forever)
        try:
            endpoint = {"aws.s3.endpoint": f"http://{HOST}:{server.server_port}"}
            sheaf.mount("busy", "deltalake", {"warehouse": "s3://lake/w", **endpoint})
            with pytest.raises(Error, match="the store answered 503 SlowDown"):
                sheaf.run("SHOW DATABASES FROM busy")
            assert len(requests) > 1
        finally:
            server.shutdown()
            sheaf.run("DROP CATALOG busy")
