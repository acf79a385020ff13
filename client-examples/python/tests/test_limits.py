"""Input past each limit is refused, and a node with little memory goes on.

With -s, it prints how long each refusal took.
"""

import contextlib
import resource
import time
from collections.abc import Callable, Iterator

import pyarrow as pa
import pytest
from clusters import Client
from harness import serve
from pyarrow import flight

MIB = 1 << 20
PARTITIONS = "PARTITION BY RANGE (n) (START ('0') END ('{}') EVERY (1))"


def listed(count: int, item: str, separator: str = ", ") -> str:
    return separator.join(item.format(number) for number in range(count))


STATEMENTS: dict[str, Callable[[], str]] = {
    "request": lambda: "SELECT 1" + " " * (56 * MIB),
    "characters": lambda: "SELECT 1" + " " * (32 * MIB),
    "tokens": lambda: f"SELECT 1 IN ({listed(500_000, '{}')})",
    "parentheses": lambda: "SELECT " + "(" * 100_000 + "1" + ")" * 100_000,
    "operators": lambda: "SELECT " + listed(100_000, "{}", " + "),
    "subqueries": lambda: "SELECT * FROM (" * 40 + "SELECT 1" + ") t" * 40,
    "joins": lambda: "SELECT 1 FROM " + listed(300, "words t{}"),
    "doubling": lambda: (
        "WITH c0 AS (SELECT 1 AS n)"
        + "".join(f", c{n + 1} AS (SELECT n + 1 AS n FROM c{n})" for n in range(1000))
        + " SELECT * FROM c1000"
    ),
    "grouping sets": lambda: f"SELECT 1 FROM words GROUP BY CUBE ({listed(30, 'length(s) + {}')})",
    "columns of a table": lambda: f"CREATE TABLE t ({listed(4097, 'c{} INT')})",
    "columns of a result": lambda: f"SELECT {listed(4097, '{}')}",
    "name": lambda: f"CREATE TABLE {'t' * 257} (n INT)",
    "built value": lambda: "SELECT repeat('ab', 1000000000)",
    "literal": lambda: f"INSERT INTO words VALUES ('{'x' * (16 * MIB + 1)}')",
    "buckets": lambda: "CREATE TABLE t (n INT) DISTRIBUTED BY HASH (n) BUCKETS 1025",
    "partitions": lambda: "CREATE TABLE t (n INT) " + PARTITIONS.format(100_000_000),
    "tablets": lambda: (
        f"CREATE TABLE t (n INT) {PARTITIONS.format(9000)} DISTRIBUTED BY HASH (n) BUCKETS 1024"
    ),
    "partitions of a load": lambda: "INSERT INTO days SELECT * FROM generate_series(1, 100000000)",
}
UPLOADS: dict[str, tuple[str, Callable[[], pa.Table]]] = {
    "uploaded value": ("words", lambda: pa.table({"s": ["x" * (16 * MIB + 1)]})),
    "uploaded columns": ("t", lambda: pa.table({f"c{n}": [1] for n in range(4097)})),
}


@pytest.fixture(scope="module")
def url(tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    with serve(tmp_path_factory.mktemp("limits"), memory="512m") as server:
        client = Client(server.url)
        client.rows("CREATE TABLE words (s STRING)")
        client.rows("CREATE TABLE days (n BIGINT NOT NULL) PARTITION BY (n)")
        client.rows(f"INSERT INTO words VALUES (repeat('x', {16 * MIB}))")
        yield server.url


@contextlib.contextmanager
def refused(client: Client, name: str) -> Iterator[None]:
    start = time.monotonic()
    with pytest.raises(pa.ArrowInvalid, match=r"LIMIT_EXCEEDED|INVALID_STATEMENT: .* 1 to \d+"):
        yield
    print(f"{name}: {1000 * (time.monotonic() - start):.0f} ms")
    assert client.rows("SELECT length(s), (SELECT count(*) FROM days) FROM words") == [
        (16 * MIB, 0)
    ]
    assert client.rows("SHOW TABLES") == [("days",), ("words",)]


@pytest.mark.parametrize("name", STATEMENTS)
def test_a_statement_past_a_limit_is_refused(url: str, name: str) -> None:
    client, statement = Client(url), STATEMENTS[name]()
    with refused(client, name):
        client.rows(statement)


@pytest.mark.parametrize("name", UPLOADS)
def test_an_upload_past_a_limit_is_refused(url: str, name: str) -> None:
    client, rows = Client(url), UPLOADS[name][1]()
    path = flight.FlightDescriptor.for_path(UPLOADS[name][0])
    with refused(client, name), client.flight.do_put(path, rows.schema, client.options)[0] as put:
        put.write_table(rows)


def test_connections_past_the_limit_are_refused_until_others_close(url: str) -> None:
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    client = Client(url)
    apart = {"generic_options": [("grpc.use_local_subchannel_pool", 1)]}
    others = []
    with pytest.raises(pa.ArrowInvalid, match="2048 from this address"):
        others.extend(Client(url, 60, "root", **apart) for _ in range(2049))
    assert len(others) > 2000
    with refused(client, "connections"):
        Client(url, 60, "root", **apart)
    for other in others:
        other.flight.close()
    others.clear()
    for _ in range(100):
        with contextlib.suppress(pa.ArrowInvalid):
            others.append(Client(url, 60, "root", **apart))
        if others:
            return
        time.sleep(0.1)
    pytest.fail("No connection was let in again")
