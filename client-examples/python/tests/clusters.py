"""A cluster of real processes, each on a loopback address of its own."""

import contextlib
import os
import resource
import select
import shutil
import signal
import socket
import subprocess
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from harness import PASSWORD, SHEAF, environment
from pyarrow import flight

SECRET = "a secret that only these tests know"
PEER_OFFSET = 2

ROWS = 300_000
NUMBERS = f"""CREATE TABLE numbers DISTRIBUTED BY HASH(n) BUCKETS 12
    AS SELECT n, md5(CAST(n % 50000 AS VARCHAR)) AS word FROM generate_series(1, {ROWS}) t(n)"""
TOTALS = "SELECT count(*), sum(n), count(DISTINCT word) FROM numbers"
EXPECTED = [(ROWS, ROWS * (ROWS + 1) // 2, 50_000)]


class Client:
    """One session on one node. All users have root's password."""

    def __init__(self, url: str, timeout: float = 60, user: str = "root", **options: Any) -> None:
        self.flight = flight.connect(url, **options)
        patience = flight.FlightCallOptions(timeout=timeout)
        self.token = self.flight.authenticate_basic_token(user, PASSWORD, patience)
        self.options = flight.FlightCallOptions(headers=[self.token], timeout=timeout)

    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        table = self.flight.do_get(flight.Ticket(sql), self.options).read_all()
        return list(zip(*(column.to_pylist() for column in table.columns), strict=True))

    def column(self, sql: str, name: str) -> list[Any]:
        return self.flight.do_get(flight.Ticket(sql), self.options).read_all()[name].to_pylist()


@dataclass
class Node:
    number: int
    port: int
    data: Path
    options: list[str] = field(default_factory=list)
    process: subprocess.Popen[str] | None = None

    @property
    def host(self) -> str:
        return f"127.0.7.{self.number + 1}"

    @property
    def relay_host(self) -> str:
        return f"127.0.8.{self.number + 1}"

    @property
    def url(self) -> str:
        return f"grpc://{self.host}:{self.port}"

    def client(self, timeout: float = 60) -> Client:
        return Client(self.url, timeout)

    def command(self, *more: str) -> list[str]:
        own = f"--listen {self.host} --port {self.port} --memory 768m --no-warm-up"
        return [str(SHEAF), "server", "--data", str(self.data), *own.split(), *self.options, *more]

    def launch(self, *more: str, secret: str | None = SECRET) -> None:
        variables = environment() | ({"SHEAF_CLUSTER_SECRET": secret} if secret else {})
        self.process = subprocess.Popen(
            self.command(*more),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            env=variables,
        )

    def await_banner(self) -> str:
        """What it prints until it is ready, or has given up."""
        assert self.process
        assert self.process.stdout
        printed = ""
        for line in self.process.stdout:
            printed += line
            if "Warnings" in line:
                break
        return printed

    def start(self, *more: str, secret: str | None = SECRET) -> None:
        self.launch(*more, secret=secret)
        printed = self.await_banner()
        assert "is ready" in printed, printed

    def send(self, number: signal.Signals) -> None:
        assert self.process
        self.process.send_signal(number)

    def stop(self, how: signal.Signals = signal.SIGKILL) -> None:
        if self.process:
            self.process.send_signal(how)
            self.process.communicate()
            self.process = None

    def wipe(self) -> None:
        self.stop()
        shutil.rmtree(self.data)

    def limit_files(self, most_bytes: int = resource.RLIM_INFINITY) -> None:
        """Writes past this size fail, as on a full disk."""
        assert self.process
        limits = (most_bytes, resource.RLIM_INFINITY)
        resource.prlimit(self.process.pid, resource.RLIMIT_FSIZE, limits)

    def cpu_seconds(self) -> float:
        assert self.process
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def segments(self) -> list[Path]:
        return sorted((self.data / "segments").glob("*.seg"))


class Cluster:
    """With `relayed`, nodes reach each other through this process, which can cut their links."""

    def __init__(self, folder: Path, size: int, *options: str, relayed: bool = False) -> None:
        port = free_ports()
        self.nodes = [Node(n, port, folder / f"node{n}", list(options)) for n in range(size)]
        self.cut: set[tuple[str, str]] = set()
        self.relays: list[socket.socket] = []
        for node in self.nodes if relayed else []:
            node.options += ["--advertise", node.relay_host]
            self.relays.append(socket.create_server((node.relay_host, port + PEER_OFFSET)))
            in_background(self.relay, self.relays[-1], node)

    def __enter__(self) -> "Cluster":
        return self

    def __exit__(self, *_: object) -> None:
        for node in self.nodes:
            node.stop()
        for relay in self.relays:
            relay.shutdown(socket.SHUT_RDWR)
            relay.close()

    def seeds(self, node: Node) -> list[str]:
        others = ",".join(f"{each.host}:{each.port}" for each in self.nodes if each is not node)
        return ["--join", others]

    def start(self, count: int | None = None) -> "Cluster":
        """All at once, as a service manager would."""
        first, *others = self.nodes[:count]
        first.launch()
        for node in others:
            node.launch("--join", f"{first.host}:{first.port}")
        for node in self.nodes[:count]:
            printed = node.await_banner()
            assert "is ready" in printed, printed
        return self

    def leader(self, asked: Node) -> Node:
        (host,) = asked.client().column("SHOW FRONTENDS WHERE Role = 'LEADER'", "Host")
        return next(node for node in self.nodes if host in (node.host, node.relay_host))

    def separate(self, some: list[Node], both_ways: bool = True) -> None:
        pairs = {(a.host, b.host) for a in some for b in self.nodes if b not in some}
        self.cut = pairs | ({(b, a) for a, b in pairs} if both_ways else set())

    def relay(self, listener: socket.socket, node: Node) -> None:
        with contextlib.suppress(OSError):
            while True:
                caller, (source, _) = listener.accept()
                in_background(self.carry, caller, source, node)

    def carry(self, caller: socket.socket, source: str, node: Node) -> None:
        """A cut link holds its bytes back, as a network that drops packets does."""
        with (
            caller,
            contextlib.suppress(OSError),
            socket.create_connection((node.host, node.port + PEER_OFFSET)) as callee,
        ):
            for end in (caller, callee):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while True:
                for end in select.select([caller, callee], [], [])[0]:
                    while (source, node.host) in self.cut:
                        time.sleep(0.05)
                    data = end.recv(1 << 20)
                    if not data:
                        return
                    (callee if end is caller else caller).sendall(data)


def in_background(work: Callable[..., None], *arguments: Any) -> None:
    threading.Thread(target=work, args=arguments, daemon=True).start()


@contextlib.contextmanager
def repeating(*steps: Callable[[], None], pause: float = 0.02) -> Iterator[None]:
    """Runs each step again and again on a thread of its own, and raises the first that failed."""
    ended = threading.Event()
    failures: list[BaseException] = []

    def repeat(step: Callable[[], None]) -> None:
        try:
            while not ended.wait(pause):
                step()
        except BaseException as failure:
            # A long run goes on for a while, and should show at once that it has failed.
            traceback.print_exc()
            failures.append(failure)

    threads = [threading.Thread(target=repeat, args=(step,)) for step in steps]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        ended.set()
        for thread in threads:
            thread.join()
    if failures:
        raise failures[0]


def free_ports() -> int:
    """The first of three, below those that the system gives to outgoing connections."""
    for port in range(21_000, 30_000, 3):
        with contextlib.suppress(OSError), contextlib.ExitStack() as taken:
            for each in range(port, port + 3):
                taken.enter_context(socket.create_server(("127.0.7.1", each)))
            return port
    raise OSError("No ports are free")
