"""Faults at random, against a history of writes and reads.

FAULT_SECONDS and FAULT_SEED make a longer or another run. Each kind of fault comes at least once.
"""

import itertools
import os
import random
import signal
import time
from collections.abc import Callable
from pathlib import Path

import pytest
from clusters import Cluster, Node, repeating
from harness import eventually
from histories import History

SECONDS = float(os.environ.get("FAULT_SECONDS", "0"))
SEED = int(os.environ.get("FAULT_SEED", "1"))


class Faults:
    def __init__(self, cluster: Cluster, history: History) -> None:
        self.cluster = cluster
        self.history = history
        self.chance = random.Random(SEED)

    def all(self) -> list[Callable[[Node], None]]:
        return [self.kill, self.pause, self.isolate, self.deafen, self.fill_disk, self.restart_all]

    def victim(self) -> Node:
        """As often as not, the leader."""
        node = self.chance.choice(self.cluster.nodes)
        try:
            return self.cluster.leader(node) if self.chance.random() < 0.5 else node
        except ValueError:
            return node

    def last(self) -> None:
        """Some are over before anyone has noticed, and some outlast --replace-after."""
        time.sleep(self.chance.uniform(0.5, 12 if SECONDS else 5))

    def kill(self, node: Node) -> None:
        node.stop()
        self.last()
        node.start()

    def pause(self, node: Node) -> None:
        node.send(signal.SIGSTOP)
        self.last()
        node.send(signal.SIGCONT)

    def isolate(self, node: Node) -> None:
        self.cluster.separate([node])
        # Bytes that a relay has already passed on may still arrive.
        start = time.monotonic() + 0.1
        self.last()
        end = time.monotonic()
        self.cluster.separate([])
        accepted = [
            write
            for write in self.history.writes()
            if write.node is node and write.began > start and (write.acknowledged or end) < end
        ]
        assert accepted == [], "a minority accepted a write"

    def deafen(self, node: Node) -> None:
        """It cannot call the others, though they can call it."""
        self.cluster.separate([node], both_ways=False)
        self.last()
        self.cluster.separate([])

    def fill_disk(self, node: Node) -> None:
        node.limit_files(self.chance.choice([0, 1000, 100_000]))
        self.last()
        node.limit_files()

    def restart_all(self, _: Node) -> None:
        for node in self.cluster.nodes:
            node.send(signal.SIGKILL)
        for node in self.cluster.nodes:
            node.stop()
            node.launch()
        for node in self.cluster.nodes:
            printed = node.await_banner()
            assert "is ready" in printed, printed


@pytest.mark.timeout(SECONDS + 300)
def test_no_fault_loses_repeats_or_tears_a_write(tmp_path: Path) -> None:
    size = 4 if SECONDS else 3
    with Cluster(tmp_path, size, "--replace-after", "4", relayed=True) as cluster:
        history = History(cluster.start().nodes, SEED)
        faults = Faults(cluster, history)
        kinds = faults.all()
        faults.chance.shuffle(kinds)
        more = (faults.chance.choice(kinds) for _ in itertools.count())
        end = time.monotonic() + SECONDS
        with repeating(*history.steps(), pause=0.05):
            for fault in itertools.chain(
                kinds, itertools.takewhile(lambda _: time.monotonic() < end, more)
            ):
                node = faults.victim()
                print(fault.__name__, node.number, history.summary(), flush=True)
                fault(node)
                healed = time.monotonic()
                eventually(lambda since=healed: history.has_resumed(since))
        for node in cluster.nodes:
            eventually(lambda node=node: history.check(node))
        print(history.summary())
