"""The connector and the JDBC dialect, in a Spark cluster of two executor processes, over TLS."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from pathlib import Path

import pytest
from adbc_driver_manager.dbapi import Cursor
from clusters import NUMBERS, ROWS, Cluster
from harness import CONNECTOR, JDBC_DRIVER, PASSWORD, Server, connect, eventually
from pyspark import TaskContext
from pyspark.sql import DataFrame, SparkSession

ALL_TYPES = """
  SELECT id, id % 2 = 0 AS flag, CAST(id AS TINYINT) AS tiny, CAST(-id AS SMALLINT) AS small,
    CAST(id AS INT) AS whole, CAST(id / 10 AS FLOAT) AS single,
    CASE id WHEN 3 THEN DOUBLE('NaN') WHEN 4 THEN -0.0D ELSE id / 4 END AS real,
    CAST(id / 8 AS DECIMAL(9,3)) AS price, CAST(id * 1e25 AS DECIMAL(38,4)) AS vast,
    get(array('', 'a''b', 'a\\\\b', '50%', 'é☃', 'Z'), INT(id % 6)) AS `odd ``name`,
    unhex(hex(id)) AS blob, DATE'2026-03-28' + INT(id) AS day,
    TIMESTAMP_NTZ'2026-03-29 02:30:00.000001' + make_dt_interval(0, INT(id)) AS wall,
    TIMESTAMP'2026-03-29 00:30:00Z' + make_dt_interval(0, INT(id)) AS instant,
    array(array(id, NULL), NULL) AS list, map('k', id, 'l', NULL) AS pairs,
    named_struct('x', id, 'tags', array('a')) AS record
  FROM (SELECT nullif(id, 7) AS id FROM range(0, 24, 1, 3))
"""


@pytest.fixture(scope="module")
def spark(secure: Server, tmp_path_factory: pytest.TempPathFactory) -> Iterator[SparkSession]:
    folder = tmp_path_factory.mktemp("spark")
    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    settings = {
        "spark.jars": f"{CONNECTOR},{JDBC_DRIVER}",
        "spark.executor.memory": "512m",
        "spark.local.dir": str(folder),
        "spark.log.level": "OFF",
        "spark.ui.enabled": "false",
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.session.timeZone": "Europe/Oslo",
        "spark.sql.warehouse.dir": str(folder),
        "spark.sql.catalog.sheaf": "dev.sheaf.spark.SheafCatalog",
        **{f"spark.sql.catalog.sheaf.{name}": value for name, value in options(secure).items()},
        # These JVMs live too briefly for the optimizing compiler to pay.
        **{
            f"spark.{role}.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
            for role in ("driver", "executor")
        },
    }
    with (
        SparkSession.builder.master("local-cluster[2,1,512]")
        .config(map=settings)
        .getOrCreate() as session
    ):
        session.sql(ALL_TYPES).createTempView("source")
        session.table("source").writeTo("sheaf.main.kinds").create()
        yield session


@pytest.fixture
def sheaf(secure: Server) -> Iterator[Cursor]:
    with connect(secure) as connection, connection.cursor() as cursor:
        yield cursor


def options(server: Server) -> dict[str, str]:
    return {"url": server.url, "certificate": str(server.certificate), "password": PASSWORD}


def rows(frame: DataFrame) -> list[str]:
    return sorted(map(repr, frame.collect()))


def plan(frame: DataFrame) -> str:
    return frame._jdf.queryExecution().executedPlan().toString()


def segment_files(server: Server) -> set[Path]:
    return set(server.data.rglob("*.seg"))


@pytest.mark.parametrize(
    ("query", "pushed"),
    [
        ("SELECT * FROM {}", "SELECT `id`, `flag`"),
        ("SELECT record.x, 1 FROM {} WHERE record.x > 20", "SELECT `record` FROM"),
        ("SELECT 1 FROM {} WHERE flag AND NOT (tiny > 9 OR small IS NULL)", "SELECT TRUE"),
        ("SELECT id FROM {} WHERE real > 5 OR real = 0 OR single = 0.1F", "'0.1' AS FLOAT"),
        ("SELECT id FROM {} WHERE `odd ``name` IN ('a''b', 'a\\\\b', NULL)", "'a''b', 'a\\\\b'"),
        ("SELECT id FROM {} WHERE contains(`odd ``name`, '%') OR `odd ``name` > 'a'", "instr("),
        ("SELECT id FROM {} WHERE price <= 0.25 OR vast > 2e26BD OR blob = x'05'", "x'05'"),
        ("SELECT id FROM {} WHERE day < DATE'2026-04-01' AND wall > '2026-03-29 03:00'",
         "DATETIME"),
        ("SELECT id FROM {} WHERE instant <=> TIMESTAMP'2026-03-29 03:30:00'",
         "01:30:00.000000+00:00"),
        ("SELECT id FROM {} WHERE day < DATE'+12026-01-01' AND id < 3", "(`id` < 3)"),
        ("SELECT id FROM {} ORDER BY id DESC NULLS FIRST LIMIT 3", "DESC NULLS FIRST LIMIT 3"),
        ("SELECT count(*) FROM (SELECT * FROM {} LIMIT 5)", "LIMIT 5"),
        ("SELECT flag, count(*), count(id), sum(tiny), avg(id), max(instant) FROM {} GROUP BY 1",
         "GROUP BY `flag`"),
        ("SELECT count(DISTINCT flag), sum(vast), min(real), max(real) FROM {}", "count(DISTINCT"),
        ("SELECT avg(price), sum(id) FROM {} WHERE id < 4", "sum(`price`)"),
        ("SELECT sum(id), count(*) FROM {} WHERE id < 0", "count(*)"),
        ("SELECT flag, sum(id) AS s FROM {} GROUP BY 1 ORDER BY s DESC LIMIT 1", "LIMIT 1"),
    ],
)  # fmt: skip
def test_what_is_pushed_down_gives_sparks_own_answer(
    spark: SparkSession, query: str, pushed: str
) -> None:
    spark.conf.set("spark.sql.maxMetadataStringLength", 10_000)
    remote = spark.sql(query.format("sheaf.main.kinds"))
    assert pushed in plan(remote)
    assert rows(remote) == rows(spark.sql(query.format("source")))


def test_a_failed_write_leaves_nothing(spark: SparkSession, sheaf: Cursor, secure: Server) -> None:
    sheaf.execute("CREATE TABLE kept (id BIGINT NOT NULL)")
    sheaf.execute("INSERT INTO kept VALUES (-1)")
    sheaf.execute("ALTER TABLE kept COMPACT")
    before = segment_files(secure)
    numbers = spark.range(0, 900_000, 1, 3)
    failing = numbers.selectExpr("CASE WHEN id < 899999 THEN id ELSE raise_error('late') END AS id")
    with pytest.raises(Exception, match="late"):
        failing.writeTo("sheaf.main.kept").createOrReplace()
    with pytest.raises(Exception, match="INVALID_VALUE: .*id"):
        numbers.selectExpr("nullif(id, 899999) AS id").write.format("sheaf").options(
            **options(secure)
        ).mode("overwrite").save("kept")
    assert sheaf.execute("SELECT * FROM kept").fetchall() == [(-1,)]
    eventually(lambda: segment_files(secure) <= before)


def test_types_that_spark_lacks_are_text_and_are_compared_there(
    spark: SparkSession, sheaf: Cursor
) -> None:
    sheaf.execute("CREATE TABLE texts (big LARGEINT, at TIME, doc JSON)")
    spark.sql(
        """INSERT INTO sheaf.main.texts VALUES ('10', '09:30:00.5', '[1]'), ('9', NULL, NULL)"""
    )
    found = spark.sql("SELECT * FROM sheaf.main.texts WHERE big < '2'").collect()
    assert [tuple(row) for row in found] == [("10", "09:30:00.5", "[1]")]


def test_a_small_table_is_broadcast(spark: SparkSession) -> None:
    joined = spark.range(10**9).join(spark.table("sheaf.main.kinds"), "id")
    assert "BroadcastHashJoin" in plan(joined)


def test_a_read_is_of_one_snapshot_through_writes_compaction_and_a_killed_executor(
    spark: SparkSession, sheaf: Cursor, secure: Server, tmp_path: Path
) -> None:
    count = 200_000
    sheaf.execute(
        "CREATE TABLE live (id BIGINT PRIMARY KEY, n BIGINT) DISTRIBUTED BY HASH (id) BUCKETS 8"
    )
    sheaf.execute(f"INSERT INTO live SELECT id, id FROM generate_series(1, {count}) AS t(id)")
    frame = spark.read.format("sheaf").options(**options(secure), partitions=4).load("live")
    mark = str(tmp_path / "killed")

    def kill_once(batches):
        for batch in batches:
            task = TaskContext.get()
            if (task.partitionId(), task.attemptNumber()) == (2, 0):
                Path(mark).touch()
                # This worker's parent forks it for the executor.
                status = Path(f"/proc/{os.getppid()}/stat").read_text()
                os.kill(int(status.rsplit(")", 1)[1].split()[1]), signal.SIGKILL)
            yield batch

    copied = frame.mapInArrow(kill_once, frame.schema)
    assert copied._jdf.queryExecution().toRdd().getNumPartitions() == 4
    stop = threading.Event()

    def churn() -> None:
        sheaf.execute("UPDATE live SET n = -1 WHERE id % 3 = 0")
        sheaf.execute("DELETE FROM live WHERE id % 5 = 0")
        sheaf.execute("INSERT INTO live SELECT max(id) + 1, 0 FROM live")
        sheaf.execute("ALTER TABLE live COMPACT")

    def churn_on() -> None:
        while not stop.wait(1):
            churn()

    churn()
    writer = threading.Thread(target=churn_on)
    writer.start()
    try:
        found = copied.toArrow().sort_by("id")
    finally:
        stop.set()
        writer.join()
    assert Path(mark).exists()
    assert found["id"].to_pylist() == found["n"].to_pylist() == [*range(1, count + 1)]


def test_a_write_whose_task_is_retried_has_each_row_once(
    spark: SparkSession, sheaf: Cursor, secure: Server
) -> None:
    def fail_once(batches):
        yield from batches
        if TaskContext.get().attemptNumber() == 0:
            raise RuntimeError("the first attempt")

    frame = spark.range(0, 800_000, 1, 2).mapInArrow(fail_once, "id long")
    frame.write.format("sheaf").options(**options(secure)).mode("append").save("once")
    sheaf.execute("SELECT count(*), count(DISTINCT id) FROM once")
    assert sheaf.fetchall() == [(800_000, 800_000)]


def test_the_catalog(spark: SparkSession, sheaf: Cursor) -> None:
    for statement in [
        "CREATE NAMESPACE sheaf.shop",
        """CREATE TABLE sheaf.shop.t (id INT NOT NULL, day DATE NOT NULL, n INT COMMENT 'a\\'b')
           PARTITIONED BY (months(day), bucket(3, id))
           TBLPROPERTIES ('clauses' = 'PRIMARY KEY (id, day)')""",
        "INSERT INTO sheaf.shop.t VALUES (9, DATE'2026-01-01', 0)",
        "INSERT OVERWRITE sheaf.shop.t SELECT id % 3, DATE'2026-01-01', id FROM range(0, 9, 1, 3)",
        "DELETE FROM sheaf.shop.t WHERE n = 7",
        "ALTER TABLE sheaf.shop.t ADD COLUMN note STRING",
        "ALTER TABLE sheaf.shop.t RENAME COLUMN n TO m",
        "ALTER TABLE sheaf.shop.t RENAME TO shop.u",
    ]:
        spark.sql(statement)
    assert [row.tableName for row in spark.sql("SHOW TABLES IN sheaf.shop").collect()] == ["u"]
    sheaf.execute("SELECT id, m, note FROM shop.u ORDER BY id")
    assert sheaf.fetchall() == [(0, 6, None), (2, 8, None)]
    [(_, definition)] = sheaf.execute("SHOW CREATE TABLE shop.u").fetchall()
    assert all(part in definition for part in ("'month'", "BUCKETS 3", "PRIMARY KEY"))
    with pytest.raises(Exception, match="SCHEMA_NOT_EMPTY"):
        spark.sql("DROP NAMESPACE sheaf.shop")
    spark.sql("DROP TABLE sheaf.shop.u")
    with pytest.raises(Exception, match="TABLE_OR_VIEW_NOT_FOUND"):
        spark.table("sheaf.shop.u").collect()


def test_a_certificate_that_is_not_trusted_is_refused(spark: SparkSession, secure: Server) -> None:
    with pytest.raises(Exception, match="certification path"):
        spark.read.format("sheaf").options(url=secure.url, password=PASSWORD).load("kinds")


def test_the_jdbc_source_keeps_types_and_values(spark: SparkSession, secure: Server) -> None:
    source = spark.table("source").drop("list", "pairs", "record", "wall")
    login = {
        "user": "root",
        "password": PASSWORD,
        "driver": "org.apache.arrow.driver.jdbc.ArrowFlightJdbcDriver",
    }
    source.write.jdbc(secure.jdbc, "by_jdbc", "append", login)
    back = spark.read.jdbc(secure.jdbc, "by_jdbc", properties=login)
    assert back.dtypes == source.dtypes
    assert rows(back) == rows(spark.table("sheaf.main.by_jdbc")) == rows(source)
    for condition in [
        "`odd ``name` IN ('a''b', 'a\\\\b')",
        "endswith(`odd ``name`, '%')",
        "instant > '2026-03-29 12:00'",
    ]:
        assert rows(back.where(condition)) == rows(source.where(condition))


def test_tasks_read_from_the_nodes_that_hold_the_rows(spark: SparkSession, tmp_path: Path) -> None:
    with Cluster(tmp_path, 2) as cluster:
        first, second = cluster.start().nodes
        first.client().rows(NUMBERS)
        reader = spark.read.format("sheaf").options(url=first.url, password=PASSWORD, partitions=4)
        numbers = reader.load("numbers")
        parts = numbers._jdf.queryExecution().toRdd()
        wishes = spark._jsc.sc().getPreferredLocs
        homes = {wishes(parts, each).head().host() for each in range(parts.getNumPartitions())}
        assert homes == {first.host, second.host}
        totals = numbers.selectExpr("sum(n + crc32(word) * 0) AS total")
        assert totals.collect()[0].total == ROWS * (ROWS + 1) // 2
        # The plan is kept, so its tasks now find only the node that made it.
        second.stop()
        assert parts.count() == ROWS
