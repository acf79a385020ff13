from collections.abc import Iterator

import pytest
from adbc_driver_manager.dbapi import Cursor
from harness import Server, connect, serve


@pytest.fixture(scope="session", autouse=True)
def server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    """Starting it first also builds the jars, so that no test hears of that."""
    with serve(tmp_path_factory.mktemp("data")) as running:
        yield running


@pytest.fixture
def cursor(server: Server) -> Iterator[Cursor]:
    with connect(server) as connection, connection.cursor() as cursor:
        yield cursor


@pytest.fixture(scope="session")
def secure(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    with serve(tmp_path_factory.mktemp("secure"), "--tls") as running:
        yield running
