"""A MariaDB server's tables."""

import datetime as dt
import signal
from collections.abc import Iterator
from decimal import Decimal

import pymysql
import pytest
from adbc_driver_manager import Error
from programs import HOST, Listener, mariadb_server
from reading import Sheaf

SETUP = (
    "CREATE DATABASE shop",
    "CREATE USER reader@'127.0.0.1' IDENTIFIED BY 'sesame'",
    "GRANT SELECT ON shop.* TO reader@'127.0.0.1'",
    "SET sql_mode = '', time_zone = '+02:00'",
    """CREATE TABLE shop.kinds (id BIGINT UNSIGNED, small TINYINT, flag BIT(1), price DECIMAL(9,2),
         single FLOAT, `odd ``name` VARCHAR(20) CHARSET utf8mb4, latin CHAR(5) CHARSET latin1,
         day DATE, wall DATETIME(6), instant TIMESTAMP(6) NULL, bytes BLOB)""",
    """INSERT INTO shop.kinds VALUES
         (18446744073709551615, -128, 1, -0.01, 0.1, 'é☃😀', 'é', '1500-01-01',
          '2026-03-29 02:30:00.000001', '2026-03-29 02:30:00.000001', x'00ff'),
         (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)""",
    "CREATE TABLE shop.words (id INT, word VARCHAR(20) COLLATE utf8mb4_general_ci)",
    """INSERT INTO shop.words VALUES
         (1, 'a'), (2, 'A'), (3, 'a '), (4, 'ä'), (5, 'B'), (6, ''' OR 1=1 -- ')""",
    "CREATE TABLE shop.many AS SELECT seq AS n FROM shop.seq_1_to_100000",
    "CREATE TABLE shop.zeros AS SELECT CAST('0000-00-00' AS DATE) AS day",
)


@pytest.fixture(scope="module")
def mariadb(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Listener]:
    with mariadb_server(tmp_path_factory.mktemp("mariadb")) as server:
        with pymysql.connect(host=HOST, port=server.port, user="root", autocommit=True) as root:
            for statement in SETUP:
                root.cursor().execute(statement)
        yield server


@pytest.fixture
def my(sheaf: Sheaf, mariadb: Listener) -> Iterator[Sheaf]:
    mount(sheaf, mariadb)
    yield sheaf
    sheaf.run("DROP CATALOG my")


def mount(sheaf: Sheaf, server: Listener, **more: str) -> None:
    login = {"jdbc_uri": f"jdbc:mysql://{HOST}:{server.port}", "user": "reader"}
    sheaf.mount("my", "jdbc", {**login, "password": "sesame", **more})


def test_each_type_arrives_whole(my: Sheaf) -> None:
    assert my.column("SHOW DATABASES FROM my") == ["shop"]
    wall = dt.datetime(2026, 3, 29, 2, 30, 0, 1)
    assert my.rows("SELECT * FROM my.shop.kinds ORDER BY id NULLS LAST") == [
        (
            *(2**64 - 1, -128, True, Decimal("-0.01"), pytest.approx(0.1), "é☃😀", "é"),
            *(dt.date(1500, 1, 1), wall, wall.replace(hour=0, tzinfo=dt.UTC), b"\x00\xff"),
        ),
        (None,) * 11,
    ]
    my.assert_filters_lose_nothing("my.shop.kinds")
    with pytest.raises(Error, match="Column day has '0000-00-00'"):
        my.run("SELECT * FROM my.shop.zeros")


@pytest.mark.parametrize(
    ("condition", "ids"),
    [
        ("word = 'a'", [1]),
        ("word <> 'a'", [2, 3, 4, 5, 6]),
        ("word < 'a'", [2, 5, 6]),
        ("word IN ('ä', 'b')", [4]),
        ("word = ''' OR 1=1 -- '", [6]),
        ("word = 'A' LIMIT 1", [2]),
    ],
)
def test_the_sources_collation_changes_no_answer(my: Sheaf, condition: str, ids: list[int]) -> None:
    assert sorted(my.column("SELECT id FROM my.shop.words WHERE " + condition)) == ids


def test_columns_filters_and_limits_are_sent(my: Sheaf) -> None:
    plan = my.text("EXPLAIN SELECT word FROM my.shop.words WHERE id > 4 LIMIT 1")
    assert "SELECT `word` FROM `shop`.`words` WHERE (`id` >= ?) LIMIT 1" in plan
    assert my.column("SELECT sum(n) FROM my.shop.many") == [100_000 * 100_001 // 2]
    assert my.column("SELECT sum(n) FROM my.shop.many JOIN my.shop.words ON n = id") == [21]


def test_nothing_is_kept_of_a_table_that_has_no_snapshots(my: Sheaf) -> None:
    with pytest.raises(Error, match="does not tell when it changes"):
        my.run("CREATE MATERIALIZED VIEW v REFRESH MANUAL AS SELECT count(*) FROM my.shop.words")


def test_a_wrong_password_and_a_stopped_server_are_named(my: Sheaf, mariadb: Listener) -> None:
    mount(my, mariadb, password="guess")
    with pytest.raises(Error, match="PERMISSION_DENIED.*catalog my"):
        my.run("SELECT * FROM my.shop.words")
    mount(my, mariadb, timeout_seconds="1")
    mariadb.process.send_signal(signal.SIGSTOP)
    try:
        with pytest.raises(Error, match="The server of catalog my failed"):
            my.run("SELECT * FROM my.shop.words")
    finally:
        mariadb.process.send_signal(signal.SIGCONT)
