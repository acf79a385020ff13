"""Sessions, tickets and queries that span the nodes of one cluster, over TLS."""

import signal
import time
from collections import Counter
from collections.abc import Iterator

import pyarrow as pa
import pytest
from clusters import EXPECTED, NUMBERS, ROWS, TOTALS, Client, Cluster, Node
from harness import PASSWORD, eventually
from pyarrow import flight
from web import Caller

ENDLESS = "SELECT count(*) FROM numbers a JOIN numbers b ON a.n * b.n % 1000003 = a.n + b.n"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Cluster]:
    with Cluster(tmp_path_factory.mktemp("cluster"), 4, "--tls") as nodes:
        for node, zone in zip(nodes.nodes, "aabc", strict=True):
            node.options += ["--zone", zone]
        nodes.nodes[0].options += ["--files", str(tmp_path_factory.mktemp("files"))]
        connect(nodes.start(), nodes.nodes[0]).rows(NUMBERS)
        yield nodes


def connect(cluster: Cluster, node: Node, user: str = "root") -> Client:
    """Every node is trusted by the first one's file."""
    authority = (cluster.nodes[0].data / "access" / "authority.pem").read_bytes()
    return Client(node.url.replace("grpc", "grpc+tls"), user=user, tls_root_certs=authority)


def plan(client: Client, sql: str, *headers: tuple[bytes, bytes]) -> flight.FlightInfo:
    options = flight.FlightCallOptions(headers=[client.token, *headers])
    return client.flight.get_flight_info(flight.FlightDescriptor.for_command(sql), options)


def is_busy(node: Node) -> bool:
    before = node.cpu_seconds()
    time.sleep(0.5)
    return node.cpu_seconds() - before > 0.1


def test_any_node_shows_the_profiles_advice_and_measures_of_all(cluster: Cluster) -> None:
    authority = cluster.nodes[0].data / "access" / "authority.pem"
    callers = [
        Caller(f"https://{node.host}:{node.port + 1}", None, authority).logged_in()
        for node in cluster.nodes
    ]
    callers[0].run("CREATE TABLE advised AS SELECT * FROM numbers")
    for caller in callers[1:]:
        query = caller.run("SELECT max(n) FROM advised WHERE word = md5('7')")["queryId"]

    first = callers[0]
    scan = first.call(f"/api/profile?format=json&query_id={query}").json()["operators"][-1]
    assert (scan["funnel"]["rows"], scan["funnel"]["passed"]) == (ROWS, 6)
    assert first.records(f"SHOW QUERY PROFILE WHERE QueryId = '{query}'")
    (finding,) = first.records("ADVISE TABLE advised")
    assert finding["Evidence"].startswith("3 scans with a filter on word")
    assert len(first.call("/api/timeline?seconds=60").json()) == len(cluster.nodes)
    assert first.call("/api/ready").status == 200
    first.run("DROP TABLE advised FORCE")


def test_replicas_are_spread_over_zones(cluster: Cluster) -> None:
    client = connect(cluster, cluster.nodes[3])
    backends = "SHOW BACKENDS"
    zones = dict(
        zip(client.column(backends, "BackendId"), client.column(backends, "Zone"), strict=True)
    )
    holders = client.column("SHOW REPLICA STATUS FROM numbers WHERE Status = 'OK'", "BackendId")
    assert Counter(zones[node] for node in holders) == {"a": 12, "b": 12, "c": 12}


def test_a_session_and_its_tickets_hold_on_every_node(cluster: Cluster) -> None:
    first, second = (connect(cluster, node) for node in cluster.nodes[:2])
    second.token, second.options = first.token, first.options
    first.rows("SET time_zone = 'Europe/Oslo'")
    assert second.rows("SELECT @@time_zone") == [("Europe/Oslo",)]
    second.rows("SET max_threads = 1")
    assert first.rows("SELECT @@max_threads") == [("1",)]

    (endpoint,) = plan(first, TOTALS).endpoints
    answer = second.flight.do_get(endpoint.ticket, second.options).read_all()
    assert [tuple(row.values()) for row in answer.to_pylist()] == EXPECTED
    with pytest.raises(pa.ArrowException, match="has been used"):
        first.flight.do_get(endpoint.ticket, first.options).read_all()

    name, token = first.token
    second.options = flight.FlightCallOptions(headers=[(name, token[:-8] + b"00000000")])
    with pytest.raises(flight.FlightUnauthenticatedError):
        second.rows("SELECT 1")


def test_split_reads_go_to_the_holders_or_through_any_node(cluster: Cluster) -> None:
    clients = {node.host: connect(cluster, node) for node in cluster.nodes}
    origin = clients[cluster.nodes[0].host]
    origin.rows("CREATE TABLE copy DISTRIBUTED BY HASH(n) BUCKETS 12 AS SELECT * FROM numbers")
    endpoints = plan(origin, "SELECT n FROM copy", (b"max_endpoints", b"12")).endpoints
    origin.rows("DROP TABLE copy FORCE")
    homes = [each.locations[0].uri.decode().split("//")[1].split(":")[0] for each in endpoints]
    assert set(homes) == set(clients)
    assert {each.locations[1].uri for each in endpoints} == {b"arrow-flight-reuse-connection://?"}
    for readers in ([clients[home] for home in homes], [origin] * len(homes)):
        parts = [
            reader.flight.do_get(each.ticket, origin.options).read_all()
            for reader, each in zip(readers, endpoints, strict=True)
        ]
        assert sorted(pa.concat_tables(parts)["n"].to_pylist()) == list(range(1, ROWS + 1))


def test_cancelling_stops_every_node(cluster: Cluster) -> None:
    client = connect(cluster, cluster.nodes[0])
    client.rows("SET distribution_threshold = 0")
    reader = client.flight.do_get(flight.Ticket(ENDLESS), client.options)
    eventually(lambda: is_busy(cluster.nodes[3]))
    reader.cancel()
    for node in cluster.nodes:
        eventually(lambda node=node: not is_busy(node))


def test_rights_and_kill_reach_every_node(cluster: Cluster) -> None:
    root = connect(cluster, cluster.nodes[0])
    root.rows(f"CREATE USER ann IDENTIFIED BY '{PASSWORD}'")
    root.rows("GRANT SELECT ON numbers TO ann")
    ann, elsewhere = (connect(cluster, node, "ann") for node in cluster.nodes[1:3])
    assert ann.rows(TOTALS) == EXPECTED
    split = plan(ann, "SELECT n FROM numbers", (b"max_endpoints", b"2")).endpoints[0].ticket
    for ticket in (plan(ann, TOTALS).endpoints[0].ticket, split):
        with pytest.raises(pa.ArrowException, match="NOT_FOUND"):
            root.flight.do_get(ticket, root.options).read_all()
        assert elsewhere.flight.do_get(ticket, elsewhere.options).read_all().num_rows > 0

    reader = ann.flight.do_get(flight.Ticket(ENDLESS), ann.options)
    hers = "SHOW PROCESSLIST WHERE User = 'ann'"
    eventually(lambda: len(root.rows(hers)) == 1)
    root.rows(f"KILL {root.column(hers, 'Id')[0]}")
    with pytest.raises(pa.ArrowException, match="killed by root"):
        reader.read_chunk()

    root.rows("REVOKE SELECT ON numbers FROM ann")
    with pytest.raises(pa.ArrowException, match="no right in"):
        elsewhere.rows(TOTALS)
    with pytest.raises(flight.FlightUnauthorizedError, match="revoked"):
        elsewhere.flight.do_get(split, elsewhere.options).read_all()


def test_a_backup_gathers_what_other_nodes_hold(cluster: Cluster) -> None:
    client = connect(cluster, cluster.nodes[0])
    client.rows("BACKUP TABLE numbers TO 'kept'")
    client.rows("RESTORE TABLE numbers AS restored FROM 'kept'")
    other = connect(cluster, cluster.nodes[1])
    assert other.rows(TOTALS.replace("numbers", "restored")) == EXPECTED
    eventually(
        lambda: len(other.rows("SHOW REPLICA STATUS FROM restored WHERE Status = 'OK'")) == 36
    )


def test_a_read_that_loses_a_node_is_retried_or_fails(cluster: Cluster) -> None:
    client = connect(cluster, cluster.nodes[0])
    paused, killed = cluster.nodes[3], cluster.nodes[2]
    client.rows("SET distribution_threshold = 0")
    assert "on 4 nodes" in str(client.rows(f"EXPLAIN {TOTALS}"))
    paused.send(signal.SIGSTOP)
    assert client.rows(TOTALS) == EXPECTED
    paused.send(signal.SIGCONT)
    eventually(lambda: "on 4 nodes" in str(client.rows(f"EXPLAIN {TOTALS}")))

    many = "SELECT word FROM numbers, generate_series(1, 1000)"
    reader = client.flight.do_get(flight.Ticket(many), client.options)
    assert reader.read_chunk().data.num_rows > 0
    killed.stop()
    with pytest.raises(pa.ArrowException, match="cannot be reached"):
        for _ in reader:
            pass
    assert client.rows(TOTALS) == EXPECTED
