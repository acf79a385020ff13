"""Growing, shrinking and repairing a cluster."""

import signal
import time
from collections import Counter
from pathlib import Path

import pyarrow as pa
import pytest
from clusters import EXPECTED, NUMBERS, ROWS, TOTALS, Client, Cluster, Node, repeating
from harness import SHEAF, eventually, output, run
from histories import History
from web import Caller


def has_three_replicas(client: Client, *tables: str) -> bool:
    for table in tables:
        replicas = client.rows(f"ADMIN SHOW REPLICA STATUS FROM {table}")
        sound = Counter(tablet for tablet, *_, status in replicas if status == "OK")
        if len(replicas) != sum(sound.values()) or set(sound.values()) != {3}:
            return False
    return True


def refusal(node: Node, *options: str, secret: str | None) -> str:
    node.launch(*options, secret=secret)
    printed = node.await_banner()
    assert node.process
    assert node.process.wait() == 1
    node.stop()
    return printed


def contents(folder: Path) -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_lone_node_grows_into_three_and_can_then_be_destroyed(tmp_path: Path) -> None:
    with Cluster(tmp_path, 4) as cluster:
        first, second, third, stranger = cluster.nodes
        first.start(secret=None)
        first.client().rows(NUMBERS)
        first.client().rows("CREATE TABLE few AS SELECT 'in the log' AS place")
        statuses = first.client().column("SHOW REPLICA STATUS FROM numbers", "Status")
        assert Counter(statuses) == {"OK": 12, "MISSING": 24}
        first.stop(signal.SIGTERM)
        first.start()

        join = ["--join", f"{first.host}:{first.port}"]
        assert "does not have this SHEAF_CLUSTER_SECRET" in refusal(stranger, *join, secret="guess")
        assert list(contents(stranger.data)) == [stranger.data / "lock"]
        assert "--join needs" in refusal(stranger, *join, secret=None)
        output(SHEAF, "sql", "--data", stranger.data, "-c", "CREATE TABLE mine AS SELECT 1 AS n")
        before = contents(stranger.data)
        stranger.launch(*join)
        assert "holds the data of another cluster" in stranger.await_banner()
        assert contents(stranger.data) == before

        second.start(*join)
        third.start(*join)
        client = third.client()
        assert Counter(client.column("SHOW FRONTENDS", "Role")) == {"LEADER": 1, "FOLLOWER": 2}
        eventually(lambda: has_three_replicas(client, "numbers"))
        first.wipe()
        assert client.rows(TOTALS) == EXPECTED
        assert client.rows("SELECT * FROM few") == [("in the log",)]
        client.rows("INSERT INTO numbers SELECT -n, word FROM numbers")
        assert second.client().rows("SELECT count(*), sum(n) FROM numbers") == [(2 * ROWS, 0)]

        second.stop(signal.SIGTERM)
        assert "all sound" in output(SHEAF, "check", "--data", second.data)
        alone = run(SHEAF, "sql", "--data", second.data, "-c", "SELECT 1")
        assert "belongs to a cluster" in alone.stderr
        with pytest.raises(pa.ArrowException, match=r"reaches 1 of 3; the statement had no effect"):
            client.rows("INSERT INTO few VALUES ('by a minority')")
        assert Counter(client.column("SHOW BACKENDS", "Alive")) == {"true": 1, "false": 2}

        # It comes back at another address.
        second.number = 9
        second.start()
        eventually(lambda: "LEADER" in second.client().column("SHOW FRONTENDS", "Role"))
        assert second.client().rows("SELECT count(*) FROM few") == [(1,)]


def test_a_leader_that_lost_its_majority_stands_again(tmp_path: Path) -> None:
    with Cluster(tmp_path, 3) as cluster:
        leader = cluster.leader(cluster.start().nodes[0])
        client = leader.client()
        eventually(lambda: client.column("SHOW FRONTENDS", "Role").count("FOLLOWER") == 2)
        others = [node for node in cluster.nodes if node is not leader]
        for node in others:
            node.stop()
        # This leaves an entry in its log alone, so that it votes for no other.
        with pytest.raises(pa.ArrowException, match="majority"):
            client.rows("CREATE DATABASE alone")
        probe = Caller(f"http://{leader.host}:{leader.port + 1}")
        eventually(lambda: probe.call("/api/ready").status == 503)
        assert probe.call("/api/health").status == 200
        others[0].start()
        eventually(lambda: "LEADER" in client.column("SHOW FRONTENDS", "Role"))
        client.rows("CREATE DATABASE together")
        assert probe.call("/api/ready").status == 200


def test_lost_and_damaged_replicas_come_back_unaided(tmp_path: Path) -> None:
    with Cluster(tmp_path, 4, "--replace-after", "3") as cluster:
        cluster.start()
        cluster.nodes[0].client().rows(NUMBERS)
        history = History(list(cluster.nodes), seed=1)
        tables = ("numbers", "entries", "accounts", "latest")
        with repeating(*history.steps(), pause=0.1):
            eventually(lambda: history.has_resumed(0))
            leader = cluster.leader(cluster.nodes[0])
            rest = [node for node in cluster.nodes if node is not leader]
            client = rest[1].client()
            leader.wipe()
            killed = time.monotonic()
            eventually(lambda: history.has_resumed(killed))
            print(f"Reads and writes resumed after {time.monotonic() - killed:.1f} s")
            eventually(lambda: has_three_replicas(client, *tables))

            leader.start(*cluster.seeds(leader))
            eventually(lambda: len(client.rows("SHOW BACKENDS")) == 4 and bool(leader.segments()))
            eventually(lambda: has_three_replicas(client, *tables))
        for node in cluster.nodes:
            assert history.check(node)

        # Those of the first write, which nothing rewrites.
        oldest = min(int(path.name.split("-")[0]) for path in rest[0].segments())
        flipped, cut, lost, *_ = sound = [
            path for path in rest[0].segments() if path.name.startswith(f"{oldest}-")
        ]
        before = [path.read_bytes() for path in sound]
        rest[0].stop()
        flipped.write_bytes(before[0][:100] + bytes(5000) + before[0][5100:])
        cut.write_bytes(before[1][:-7])
        lost.unlink()
        rest[0].start()

        def is_repaired() -> bool:
            assert rest[0].client().rows(TOTALS) == EXPECTED
            is_there = [path.read_bytes() if path.exists() else None for path in sound]
            # Balancing may have moved a replica meanwhile.
            return all(now in (then, None) for now, then in zip(is_there, before, strict=True))

        eventually(lambda: is_repaired() and has_three_replicas(client, "numbers"))


def test_nodes_join_and_leave_under_load_with_no_failed_statement(tmp_path: Path) -> None:
    with Cluster(tmp_path, 4) as cluster:
        cluster.start(3)
        leaving = cluster.leader(cluster.nodes[0])
        newcomer = cluster.nodes[3]
        client = next(node for node in cluster.nodes if node is not leaving).client()
        client.rows(NUMBERS)
        history = History(cluster.nodes[:3], seed=2)

        def is_even() -> bool:
            skews = client.column("SHOW REPLICA DISTRIBUTION FROM numbers", "Skew")
            return len(skews) == 4 and all(0.7 < skew < 1.3 for skew in skews)

        with repeating(*history.steps(), pause=0.1):
            newcomer.start(*cluster.seeds(newcomer))
            eventually(lambda: has_three_replicas(client, "numbers") and is_even())
            client.rows(f"ALTER SYSTEM DECOMMISSION BACKEND '{leaving.host}:{leaving.port}'")
            eventually(lambda: leaving.host not in client.column("SHOW BACKENDS", "Host"))
            assert leaving.client().rows(TOTALS) == EXPECTED
        assert history.errors == []
        eventually(lambda: not leaving.segments())
        leaving.stop(signal.SIGTERM)
        eventually(lambda: len(client.rows("SHOW FRONTENDS")) == 3)
        assert has_three_replicas(client, "numbers", "entries")
        assert history.check(newcomer)
        leaving.start()
        with pytest.raises(pa.ArrowException, match="has been decommissioned"):
            leaving.client().rows(TOTALS)
