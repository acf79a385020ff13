"""Each call as each kind of user, and what an administrator does from the node's own machine."""

import base64
import http.client
import json
import signal
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import pyarrow as pa
import pytest
from adbc_driver_flightsql import dbapi
from adbc_driver_manager import Error
from clusters import Client
from harness import PASSWORD, SHEAF, Server, eventually, output, run, serve
from pyarrow import flight

USERS = ("stranger", "reader", "writer", "owner")
ROWS = pa.table({"n": [7]})
SCENE = (
    "DROP DATABASE IF EXISTS shop FORCE",
    "CREATE DATABASE shop",
    "CREATE TABLE shop.orders (n BIGINT PRIMARY KEY)",
    "GRANT SELECT ON shop.orders TO reader",
    "GRANT INSERT ON shop.orders TO writer",
    "GRANT ALL ON shop.* TO owner",
)


class RefusedError(Exception):
    """What a call says that has no way to fail."""


class User(Client):
    def __init__(self, server: Server, name: str) -> None:
        super().__init__(server.url, user=name)
        self.server = server
        self.name = name

    def adbc(self) -> dbapi.Connection:
        login = {"username": self.name, "password": PASSWORD}
        return dbapi.connect(self.server.url, db_kwargs=login, autocommit=True)

    def act(self, action: str, **body: Any) -> Any:
        [result] = self.flight.do_action((action, json.dumps(body).encode()), self.options)
        return json.loads(result.body.to_pybytes())

    def plan(self, sql: str, *headers: tuple[bytes, bytes]) -> flight.FlightInfo:
        options = flight.FlightCallOptions(headers=[self.token, *headers])
        return self.flight.get_flight_info(flight.FlightDescriptor.for_command(sql), options)

    def fetch(self, info: flight.FlightInfo) -> pa.Table:
        return self.flight.do_get(info.endpoints[0].ticket, self.options).read_all()

    def put(self, *path: str) -> None:
        descriptor = flight.FlightDescriptor.for_path(*path)
        with self.flight.do_put(descriptor, ROWS.schema, self.options)[0] as writer:
            writer.write_table(ROWS)

    def ingest(self, table: str, mode: Any) -> None:
        with self.adbc() as connection, connection.cursor() as cursor:
            cursor.adbc_ingest(table, ROWS, mode, db_schema_name="shop")

    def prepared(self, sql: str) -> None:
        with self.adbc() as connection, connection.cursor() as cursor:
            cursor.execute(sql, [7])
            cursor.fetchall()

    def described(self) -> None:
        with self.adbc() as connection:
            objects = connection.adbc_get_objects().read_all().to_pylist()
            listed = [each.descriptor.path for each in self.flight.list_flights(b"", self.options)]
        assert "hush" not in f"{objects}{listed}"
        assert ("'orders'" in str(objects)) == ([b"shop", b"orders"] in listed)
        if "shop" not in str(objects):
            raise RefusedError("NOT_FOUND")

    def http(self, path: str, body: str = "", method: str = "PUT", **headers: str) -> Any:
        login = base64.b64encode(f"{self.name}:{PASSWORD}".encode()).decode()
        connection = http.client.HTTPConnection(urlsplit(self.server.http).netloc)
        try:
            connection.request(method, path, body, {"Authorization": f"Basic {login}", **headers})
            response = connection.getresponse()
            text = response.read().decode()
        finally:
            connection.close()
        if response.status != 200:
            raise RefusedError(f"{response.status} {text}")
        if '"fail' in text.lower():
            raise RefusedError(text)
        return json.loads(text)


CALLS: dict[str, tuple[str, Callable[[User], object]]] = {
    "metadata": ("-rwo", User.described),
    "current schema": ("-rwo", lambda user: user.rows("USE shop")),
    "text as a ticket": ("-r-o", lambda user: user.rows("SELECT * FROM shop.orders")),
    "ticket": ("-r-o", lambda user: user.fetch(user.plan("SELECT * FROM shop.orders"))),
    "split result": (
        "-r-o",
        lambda user: user.fetch(user.plan("SELECT * FROM shop.orders", (b"max_endpoints", b"2"))),
    ),
    "schema of a path": (
        "-r-o",
        lambda user: user.flight.get_schema(
            flight.FlightDescriptor.for_path("shop", "orders"), user.options
        ),
    ),
    "prepared query": ("-r-o", lambda user: user.prepared("SELECT * FROM shop.orders WHERE n = ?")),
    "prepared write": ("--wo", lambda user: user.prepared("INSERT INTO shop.orders VALUES (?)")),
    "put to a path": ("--wo", lambda user: user.put("shop", "orders")),
    "put to a new path": ("---o", lambda user: user.put("shop", "fresh")),
    "append": ("--wo", lambda user: user.ingest("orders", "append")),
    "create or append": ("--wo", lambda user: user.ingest("orders", "create_append")),
    "create": ("---o", lambda user: user.ingest("fresh", "create")),
    "replace": ("---o", lambda user: user.ingest("orders", "replace")),
    "stage": ("--wo", lambda user: user.act("sheaf.stage.begin", database="shop", table="orders")),
    "stage that overwrites": (
        "---o",
        lambda user: user.act("sheaf.stage.begin", database="shop", table="orders", replace=True),
    ),
    "stage of a new table": (
        "---o",
        lambda user: user.act("sheaf.stage.begin", definition="CREATE TABLE shop.fresh (n INT)"),
    ),
    "stream load": ("--wo", lambda user: user.http("/api/shop/orders/_stream_load", "7")),
    "transaction": (
        "--wo",
        lambda user: user.http(
            "/api/transaction/begin", db="shop", table="orders", label=f"by-{user.name}"
        ),
    ),
}
FAILURES = (pa.ArrowException, OSError, Error, RefusedError)


@pytest.fixture(scope="module")
def users(tmp_path_factory: pytest.TempPathFactory) -> Iterator[dict[str, User]]:
    with serve(tmp_path_factory.mktemp("shared")) as server:
        root = User(server, "root")
        root.rows("CREATE TABLE hush (n INT)")
        for name in USERS:
            root.rows(f"CREATE USER {name} IDENTIFIED BY '{PASSWORD}'")
        yield {name: User(server, name) for name in (*USERS, "root")}


@pytest.fixture
def root(users: dict[str, User]) -> User:
    for statement in SCENE:
        users["root"].rows(statement)
    return users["root"]


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.usefixtures("root")
def test_each_call_needs_its_right(users: dict[str, User], call: str) -> None:
    allowed, make = CALLS[call]
    for name, mark in zip(USERS, allowed, strict=True):
        if mark == "-":
            with pytest.raises(
                FAILURES, match="NOT_FOUND" if name == "stranger" else "PERMISSION_DENIED"
            ):
                make(users[name])
        else:
            make(users[name])


def test_what_one_user_has_begun_is_unknown_to_another(users: dict[str, User], root: User) -> None:
    owner, writer = users["owner"], users["writer"]
    for headers in ([], [(b"max_endpoints", b"2")]):
        info = owner.plan("SELECT * FROM shop.orders", *headers)
        with pytest.raises(FAILURES, match="NOT_FOUND"):
            users["reader"].fetch(info)
        assert owner.fetch(info).num_rows == 0

    stage = owner.act("sheaf.stage.begin", database="shop", table="orders")["stage"]
    writer.act("sheaf.stage.abort", stage=stage)
    with pytest.raises(FAILURES, match="NOT_FOUND"):
        writer.act("sheaf.stage.commit", stage=stage, parts=[])
    assert owner.act("sheaf.stage.commit", stage=stage, parts=[]) == {"rows": 0}

    load = owner.http(
        "/api/shop/orders/_stream_load", "1\nbad", two_phase_commit="true", max_filter_ratio="1"
    )
    log = load["ErrorURL"].removeprefix(root.server.http)
    decision = {"txn_id": str(load["TxnId"]), "txn_operation": "commit"}
    with pytest.raises(RefusedError, match="404"):
        writer.http(log, method="GET")
    with pytest.raises(RefusedError, match="not found"):
        writer.http("/api/shop/_stream_load_2pc", **decision)
    with pytest.raises(FAILURES, match="NOT_FOUND"):
        writer.rows(f"SELECT * FROM rejected_rows('{load['TxnId']}')")
    assert load["TxnId"] not in writer.column("SHOW LOAD FROM shop", "JobId")
    assert owner.http(log, method="GET")["value"] == "bad"

    root.rows("REVOKE INSERT ON shop.* FROM owner")
    with pytest.raises(RefusedError, match="PERMISSION_DENIED"):
        owner.http("/api/shop/_stream_load_2pc", **decision)


def test_the_load_command_needs_the_same_rights(root: User, tmp_path: Path) -> None:
    file = tmp_path / "rows.csv"
    file.write_text("n\n1\n")
    command = (SHEAF, "load", "--url", root.server.url, "--user", "writer", file, "--table")
    assert run(*command, "shop.orders").returncode == 0
    assert "lacks the CREATE privilege on shop.*" in run(*command, "shop.fresh").stderr


def test_a_dropped_user_is_cut_off_in_the_middle_of_a_result(root: User) -> None:
    root.rows(f"CREATE USER leaver IDENTIFIED BY '{PASSWORD}'")
    leaver = User(root.server, "leaver")
    endless = flight.Ticket("SELECT * FROM generate_series(1, 1000000000000)")
    result = leaver.flight.do_get(endless, leaver.options)
    result.read_chunk()
    root.rows("DROP USER leaver")
    with pytest.raises(flight.FlightUnauthenticatedError, match="has been dropped"):
        for _ in result:
            pass
    with pytest.raises(flight.FlightUnauthenticatedError):
        leaver.act("sheaf.progress")
    with pytest.raises(RefusedError, match="401"):
        leaver.http("/api/shop/orders/_stream_load")


def test_roots_password_is_set_in_sql_and_reset_from_the_disk(tmp_path: Path) -> None:
    sql = (SHEAF, "sql", "--data", tmp_path, "--format", "csv", "-c")
    generated = tmp_path / "access" / "root.password"
    with serve(tmp_path, password=None):
        assert run(*sql, "SET PASSWORD = 'forgotten'", password=None).returncode == 0
        eventually(lambda: not generated.exists())
        assert output(*sql, "SELECT user() AS me", password="forgotten") == "me\nroot\n"

        assert str(generated) in output(SHEAF, "reset-password", "--data", tmp_path, password=None)
        assert "is wrong" in run(*sql, "SELECT 1", password="forgotten").stderr
    assert output(*sql, "SELECT 1 AS n", password=None) == "n\n1\n"
    assert not [
        file for file in tmp_path.rglob("*") if file.is_file() and b"forgotten" in file.read_bytes()
    ]


def test_sigterm_lets_what_is_under_way_finish(tmp_path: Path) -> None:
    with serve(tmp_path) as server:
        user = User(server, "root")
        user.rows("CREATE TABLE t (n BIGINT)")
        writer, _ = user.flight.do_put(
            flight.FlightDescriptor.for_path("t"), ROWS.schema, user.options
        )
        writer.write_table(ROWS)
        user.http("/api/transaction/begin", db="main", table="t", label="unused")
        resume = threading.Event()
        replies = []

        def slow_body() -> Iterator[bytes]:
            yield b"8\n"
            resume.wait()

        body: Any = slow_body()
        load = threading.Thread(
            target=lambda: replies.append(user.http("/api/main/t/_stream_load", body))
        )
        load.start()
        eventually(lambda: len(user.rows("SHOW LOAD")) == 2)
        eventually(lambda: "INGEST main.t" in user.column("SHOW PROCESSLIST", "Info"))

        server.process.send_signal(signal.SIGTERM)
        with pytest.raises(flight.FlightUnavailableError):
            eventually(lambda: not user.rows("SELECT 1"))
        with pytest.raises(RefusedError, match="503"):
            user.http("/api/health", method="GET")
        writer.close()
        resume.set()
        load.join()
        assert replies[0]["Status"] == "Success"
        assert server.process.wait() == 0
    total = output(
        SHEAF, "sql", "--data", tmp_path, "--format", "csv", "-c", "SELECT sum(n) FROM t"
    )
    assert total.split() == ["sum(n)", "15"]
