from collections.abc import Iterator
from pathlib import Path

import programs
import pytest
from harness import Server, connect, serve
from programs import Store
from reading import Sheaf
from spark_shell import Spark, spark_shell


@pytest.fixture(scope="package")
def files(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return tmp_path_factory.mktemp("lakes")


@pytest.fixture(scope="package")
def node(files: Path, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    with serve(tmp_path_factory.mktemp("node"), "--files", files) as running:
        yield running


@pytest.fixture
def sheaf(node: Server, files: Path) -> Iterator[Sheaf]:
    with connect(node) as connection, connection.cursor() as cursor:
        yield Sheaf(cursor, files)


@pytest.fixture(scope="package")
def store(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Store]:
    with programs.s3_server(tmp_path_factory.mktemp("s3")) as running:
        yield running


@pytest.fixture(scope="package")
def spark(files: Path, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Spark]:
    with spark_shell(tmp_path_factory.mktemp("spark"), files) as running:
        yield running
