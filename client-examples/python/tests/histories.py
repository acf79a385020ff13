"""Writers and readers that go through any node, and the rules that what they see must keep."""

import random
import threading
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import pyarrow as pa
from clusters import Client, Node

ACCOUNTS = 8
LARGE_ROWS = 40_000

TABLES = [
    """CREATE TABLE entries (shelf INT NOT NULL, batch BIGINT NOT NULL, size INT, i BIGINT,
    x DOUBLE) PARTITION BY (shelf) DISTRIBUTED BY HASH(i) BUCKETS 3""",
    """CREATE TABLE accounts (id INT NOT NULL, balance BIGINT, moves BIGINT)
    PRIMARY KEY (id) DISTRIBUTED BY HASH(id) BUCKETS 2""",
    f"INSERT INTO accounts SELECT n, 0, 0 FROM generate_series(1, {ACCOUNTS}) t(n)",
    """CREATE TABLE latest (k INT NOT NULL, version BIGINT NOT NULL) UNIQUE KEY (k)
    DISTRIBUTED BY HASH(k) BUCKETS 2 PROPERTIES ('function_column.sequence_col' = 'version')""",
    "CREATE TABLE numbered (id BIGINT AUTO_INCREMENT, name INT)",
    "CREATE UNIQUE INDEX one_name ON numbered (name)",
]


@dataclass
class Write:
    node: Node
    began: float
    acknowledged: float | None = None
    is_refused: bool = False


class History:
    def __init__(self, nodes: list[Node], seed: int) -> None:
        self.nodes = nodes
        self.chance = random.Random(seed)
        self.lock = threading.Lock()
        self.clients = threading.local()
        self.batches: dict[int, Write] = {}
        self.transfers: list[Write] = []
        self.upserts: list[Write] = []
        self.seen: set[int] = set()
        self.moves_seen = 0
        self.last_read = 0.0
        self.errors: list[str] = []
        first = nodes[0].client()
        for statement in TABLES:
            first.rows(statement)

    def steps(self) -> list[Callable[[], None]]:
        """Two threads move money, so that they meet."""
        return [self.append, self.transfer, self.transfer, self.upsert, self.number, self.check]

    def writes(self) -> list[Write]:
        with self.lock:
            return [*self.batches.values(), *self.transfers, *self.upserts]

    def has_resumed(self, since: float) -> bool:
        began = (write.began for write in self.writes() if write.acknowledged)
        return self.last_read > since and max(began, default=0) > since

    def append(self) -> None:
        """Batches open new partitions, and the large ones write segments."""
        batch = len(self.batches)
        size = LARGE_ROWS if self.chance.random() < 0.1 else self.chance.randint(1, 20)
        with self.lock:
            write = self.batches[batch] = self.begin()
        rows = f"{batch // 200}, {batch}, {size}, n, rand() FROM generate_series(1, {size}) t(n)"
        self.run(write, f"INSERT INTO entries SELECT {rows}")
        if self.chance.random() < 0.02:
            table = self.chance.choice(["entries", "accounts", "latest"])
            self.run(self.begin(), f"ALTER TABLE {table} COMPACT")

    def transfer(self) -> None:
        giver, taker = self.chance.sample(range(1, ACCOUNTS + 1), 2)
        with self.lock:
            self.transfers.append(write := self.begin())
        change = f"balance = balance + if(id = {giver}, -5, 5), moves = moves + 1"
        self.run(write, f"UPDATE accounts SET {change} WHERE id IN ({giver}, {taker})")

    def upsert(self) -> None:
        version = len(self.upserts)
        with self.lock:
            self.upserts.append(write := self.begin())
        self.run(write, f"INSERT INTO latest SELECT n, {version} FROM generate_series(1, 9) t(n)")

    def number(self) -> None:
        name = self.chance.randrange(2000)
        self.run(self.begin(), f"INSERT INTO numbered (name) VALUES ({name})", "one_name")

    def check(self, node: Node | None = None) -> bool:
        """False if the node gave no answer."""
        began = time.monotonic()
        with self.lock:
            due = self.seen | {n for n, write in self.batches.items() if write.acknowledged}
            moves = max(self.moves_seen, 2 * sum(bool(w.acknowledged) for w in self.transfers))
            version = max((n for n, w in enumerate(self.upserts) if w.acknowledged), default=None)
        node = node or self.chance.choice(self.nodes)
        try:
            ask = self.client(node).rows
            batches = ask("SELECT batch, count(*), min(size) FROM entries GROUP BY batch")
            (accounts,) = ask("SELECT count(*), sum(balance), sum(moves) FROM accounts")
            latest = ask("SELECT count(*), min(version), max(version) FROM latest")[0]
            (numbered,) = ask(
                "SELECT count(*), count(DISTINCT id), count(DISTINCT name) FROM numbered"
            )
        except pa.ArrowException as failure:
            self.forget(node, failure)
            return False
        found = {batch for batch, _, _ in batches}
        assert [each for each in batches if each[1] != each[2]] == [], "partial or repeated"
        assert due - found == set(), "lost or stale"
        assert [n for n in found if self.batches[n].is_refused] == [], "applied though refused"
        assert accounts[:2] == (ACCOUNTS, 0)
        assert moves <= accounts[2] <= 2 * sum(not w.is_refused for w in self.transfers)
        assert version is None or (latest[0] == 9 and version <= latest[1] == latest[2])
        assert len(set(numbered)) == 1, "a number or a name came twice"
        with self.lock:
            self.seen |= found
            self.moves_seen = max(self.moves_seen, accounts[2])
            self.last_read = began
        return True

    def summary(self) -> str:
        outcomes = Counter(
            "acknowledged" if w.acknowledged else "refused" if w.is_refused else "unknown"
            for w in self.writes()
        )
        return f"{dict(outcomes)} writes, {len(self.errors)} errors"

    def begin(self) -> Write:
        return Write(self.chance.choice(self.nodes), time.monotonic())

    def run(self, write: Write, sql: str, expected: str | None = None) -> None:
        try:
            self.client(write.node).rows(sql)
            write.acknowledged = time.monotonic()
        except pa.ArrowException as failure:
            write.is_refused = "had no effect" in str(failure)
            if not (expected and expected in str(failure)):
                self.forget(write.node, failure)

    def client(self, node: Node) -> Client:
        own = vars(self.clients)
        if node.url not in own:
            client = node.client(timeout=15)
            # However small the tables are, half of the sessions have all nodes read them.
            if self.chance.random() < 0.5:
                client.rows("SET distribution_threshold = 0")
            own[node.url] = client
        return own[node.url]

    def forget(self, node: Node, failure: Exception) -> None:
        is_disk_full = "IO_ERROR" in str(failure) and "File too large" in str(failure)
        assert is_disk_full or "INTERNAL:" not in str(failure), failure
        vars(self.clients).pop(node.url, None)
        self.errors.append(str(failure))
