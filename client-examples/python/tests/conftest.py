from collections.abc import Iterator

import pytest
from harness import Server, serve


@pytest.fixture(scope="session", autouse=True)
def server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    """Starting it first also builds the jars, so that no test hears of that."""
    with serve(tmp_path_factory.mktemp("data")) as running:
        yield running
