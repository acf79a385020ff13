"""Holds a ClickHouse session on a folder, and runs the statements that come on standard input.

A frame is a big-endian 32-bit length, and that many bytes. A request is a frame with its kind and
one with its SQL. An `insert` goes on with the frames of an Arrow stream, and then an empty one.
A reply is whether it went well (a byte), the nanoseconds taken (64 bits), and a frame with the
rows as an Arrow stream, or else the error. The worker stops when its input ends.
"""

import os
import struct
import sys
import time
from collections.abc import Iterator
from typing import BinaryIO

from chdb.session import Session

LENGTH = struct.Struct(">i")
REPLY = struct.Struct(">?qi")
FORMAT = "ArrowStream"


def read_frames(source: BinaryIO) -> Iterator[bytes]:
    while header := source.read(LENGTH.size):
        yield source.read(LENGTH.unpack(header)[0])


def query(session: Session, sql: str) -> tuple[int, bytes]:
    """The clock stops before the rows are copied out of the engine."""
    start = time.perf_counter_ns()
    result = session.query(sql, FORMAT)
    nanos = time.perf_counter_ns() - start
    return nanos, result.bytes()


def insert(session: Session, sql: str, frames: Iterator[bytes]) -> tuple[int, bytes]:
    chunks = iter(frames.__next__, b"")
    start = time.perf_counter_ns()
    try:
        with session.send_insert(sql, FORMAT) as inserter:
            for chunk in chunks:
                inserter.append(chunk)
            inserter.finish()
    finally:
        # The sender reads no reply until it has sent everything.
        for _ in chunks:
            pass
    return time.perf_counter_ns() - start, b""


def serve(session: Session, frames: Iterator[bytes], replies: BinaryIO) -> None:
    for kind in frames:
        sql = next(frames).decode()
        try:
            nanos, body = insert(session, sql, frames) if kind == b"insert" else query(session, sql)
            succeeded = True
        except RuntimeError as error:
            succeeded, nanos, body = False, 0, str(error).encode()
        replies.write(REPLY.pack(succeeded, nanos, len(body)))
        replies.write(body)
        replies.flush()


def main(folder: str) -> None:
    with os.fdopen(os.dup(sys.stdout.fileno()), "wb") as replies:
        # Whatever the engine prints must stay out of the replies.
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        with Session(folder) as session:
            serve(session, read_frames(sys.stdin.buffer), replies)


if __name__ == "__main__":
    main(sys.argv[1])
