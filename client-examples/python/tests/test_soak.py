"""64 connections load, update, read, cancel and overreach, on a node with little memory.

SOAK_SECONDS makes a long run, which also checks that nothing grows.
"""

import itertools
import os
import random
import re
import statistics
import subprocess
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import pyarrow as pa
import pytest
from clusters import Client, repeating
from harness import PASSWORD, Server, serve
from pyarrow import flight

SECONDS = float(os.environ.get("SOAK_SECONDS", "0"))
SAMPLES = 60
ACCOUNTS, BATCH, KEPT_BATCHES, GROUPS = 1000, 40_000, 5, 3_000_000
ENDLESS = "SELECT sum(n % 7) FROM generate_series(1, 1000000000000000) AS t(n)"
SETUP = (
    "CREATE TABLE accounts (id BIGINT NOT NULL, balance BIGINT, moves BIGINT) PRIMARY KEY (id)",
    f"INSERT INTO accounts SELECT n, 100, 0 FROM generate_series(1, {ACCOUNTS}) AS t(n)",
    "CREATE TABLE batches (loader BIGINT, batch BIGINT, n BIGINT, x DOUBLE)",
    "CREATE WORKLOAD GROUP large PROPERTIES ('memory_limit' = '25%', 'max_concurrency' = '2',"
    " 'cpu_share' = '256', 'queue_timeout' = '600000')",
    f"CREATE USER analyst IDENTIFIED BY '{PASSWORD}'",
    "SET PROPERTY FOR analyst 'default_workload_group' = 'large'",
)


class Work:
    """Each method makes the step of one connection."""

    def __init__(self, server: Server) -> None:
        self.server = server
        self.done: list[str] = []
        self.loaders = itertools.count()

    def client(self, user: str = "root") -> Client:
        apart = [("grpc.use_local_subchannel_pool", 1)]
        return Client(self.server.url, 900, user, generic_options=apart)

    def counted(self, make: Callable[[], Callable[[], None]], rest: float) -> Callable[[], None]:
        step = make()

        def counting() -> None:
            step()
            self.done.append(make.__name__)
            time.sleep(random.uniform(0, 2 * rest))

        return counting

    def loads(self) -> Callable[[], None]:
        client, loader, batches = self.client(), next(self.loaders), itertools.count()
        noise = pa.array(random.random() for _ in range(BATCH))

        def step() -> None:
            batch = next(batches)
            columns = {"loader": [loader] * BATCH, "batch": [batch] * BATCH, "n": range(BATCH)}
            rows = pa.table({**columns, "x": noise})
            path = flight.FlightDescriptor.for_path("batches")
            with client.flight.do_put(path, rows.schema, client.options)[0] as writer:
                writer.write_table(rows)
            own = f"FROM batches WHERE loader = {loader}"
            client.rows(f"DELETE {own} AND batch <= {batch - KEPT_BATCHES}")
            assert client.rows(f"SELECT count(*), max(batch) {own}") == [
                (BATCH * min(batch + 1, KEPT_BATCHES), batch)
            ]

        return step

    def updates(self) -> Callable[[], None]:
        client = self.client()

        def step() -> None:
            payer, payee = random.sample(range(1, ACCOUNTS + 1), 2)
            client.rows(
                f"UPDATE accounts SET balance = balance + if(id = {payer}, -3, 3),"
                f" moves = moves + 1 WHERE id IN ({payer}, {payee})"
            )

        return step

    def reads(self) -> Callable[[], None]:
        client = self.client()

        def step() -> None:
            assert client.rows("SELECT count(*), sum(balance) FROM accounts") == [
                (ACCOUNTS, 100 * ACCOUNTS)
            ]
            sums = client.rows(
                "SELECT DISTINCT count(*), sum(n) FROM batches GROUP BY loader, batch"
            )
            assert sums in ([], [(BATCH, BATCH * (BATCH - 1) // 2)])

        return step

    def cancellations(self) -> Callable[[], None]:
        def step() -> None:
            client = self.client()
            hasty = flight.FlightCallOptions(headers=[client.token], timeout=random.uniform(0, 0.1))
            with pytest.raises((flight.FlightTimedOutError, flight.FlightCancelledError)):
                client.flight.do_get(flight.Ticket(ENDLESS), hasty).read_all()
            unread = flight.Ticket("SELECT * FROM batches")
            client.flight.do_get(unread, client.options).cancel()
            list(client.flight.do_action("CloseSession", client.options))
            client.flight.close()

        return step

    def spills(self) -> Callable[[], None]:
        client = self.client("analyst")

        def step() -> None:
            assert client.rows(
                "SELECT count(*), sum(c) FROM (SELECT n * 7919, count(*) AS c"
                f" FROM generate_series(1, {GROUPS}) AS t(n) GROUP BY 1) AS g"
            ) == [(GROUPS, GROUPS)]

        return step

    def overreaches(self) -> Callable[[], None]:
        client = self.client("analyst")

        def step() -> None:
            with pytest.raises(pa.ArrowException, match="OUT_OF_MEMORY"):
                client.rows(
                    "SELECT repeat(CAST(n AS STRING), 1000000)"
                    " FROM generate_series(1, 9999) AS t(n)"
                )

        return step


def footprint(server: Server) -> dict[str, float]:
    process = Path(f"/proc/{server.process.pid}")
    jcmd = [process.joinpath("exe").resolve().with_name("jcmd"), str(server.process.pid)]
    subprocess.run([*jcmd, "GC.run"], capture_output=True, check=True)
    heap = subprocess.run([*jcmd, "GC.heap_info"], capture_output=True, text=True).stdout
    status = process.joinpath("status").read_text()
    disk = subprocess.run(["du", "-sk", "--exclude=audit", server.data], capture_output=True).stdout
    return {
        "heap MiB": sum(map(int, re.findall(r"used (\d+)K", heap))) / 1024,
        "resident MiB": int(re.findall(r"RssAnon:\s+(\d+)", status)[0]) / 1024,
        "threads": int(re.findall(r"Threads:\s+(\d+)", status)[0]),
        "file handles": len(os.listdir(process / "fd")),
        "disk MiB": int(disk.split()[0]) / 1024,
    }


@pytest.mark.timeout(300 + 2 * SECONDS)
def test_answers_stay_right_and_nothing_grows(tmp_path: Path) -> None:
    with serve(tmp_path, memory="1g") as server:
        work = Work(server)
        root = work.client()
        for statement in SETUP:
            root.rows(statement)
        mix = {
            work.loads: (8, 4.0),
            work.updates: (20, 0.5),
            work.reads: (24, 3.0),
            work.cancellations: (8, 4.0),
            work.spills: (3, 10.0),
            work.overreaches: (1, 5.0),
        }
        steps = [
            work.counted(make, rest if SECONDS else 0.2)
            for make, (count, rest) in mix.items()
            for _ in range(count)
        ]
        samples = []
        with repeating(*steps):
            for _ in range(SAMPLES if SECONDS else 1):
                time.sleep(SECONDS / SAMPLES if SECONDS else 5)
                samples.append(footprint(server))
                print(len(work.done), {name: round(value) for name, value in samples[-1].items()})
        done = Counter(work.done)
        print(dict(done))
        assert len(done) == len(mix)
        assert root.rows("SELECT sum(moves) FROM accounts") == [(2 * done["updates"],)]

    for name in samples[0] if SECONDS else ():
        values = [sample[name] for sample in samples]
        early = statistics.median(values[SAMPLES // 4 : SAMPLES // 2])
        late = statistics.median(values[-SAMPLES // 4 :])
        print(f"{name}: {early:.0f} in the second quarter, {late:.0f} in the last")
        assert late <= 1.2 * early, name
