"""Plain Flight, split results, sessions and TLS."""

import json
import ssl
import urllib.error
import urllib.request
from collections.abc import Iterator

import pyarrow as pa
import pytest
from adbc_driver_manager import OperationalError, ProgrammingError
from adbc_driver_manager.dbapi import Cursor
from harness import PASSWORD, Server, connect
from pyarrow import flight

from connecting import connect as documented

ENDLESS = "SELECT sum(n % 7) FROM generate_series(1, 1000000000000000) AS t(n)"
Plain = tuple[flight.FlightClient, flight.FlightCallOptions]


@pytest.fixture
def plain(server: Server) -> Iterator[Plain]:
    with flight.connect(server.url) as client:
        token = client.authenticate_basic_token("root", PASSWORD)
        yield client, flight.FlightCallOptions(headers=[token])


def put(plain: Plain, descriptor: flight.FlightDescriptor, rows: pa.Table) -> None:
    writer, _ = plain[0].do_put(descriptor, rows.schema, plain[1])
    with writer:
        writer.write_table(rows)


def test_a_path_is_a_table_and_a_command_is_sql(plain: Plain) -> None:
    client, login = plain
    name = "plain`; DROP DATABASE main; --"
    path = flight.FlightDescriptor.for_path(name)
    for _ in range(2):
        put(plain, path, pa.table({"n": [1, 2]}))
    info = client.get_flight_info(path, login)
    assert client.do_get(info.endpoints[0].ticket, login).read_all().num_rows == 4

    command = flight.FlightDescriptor.for_command("\nSELECT 6 * 7 AS answer")
    assert client.get_schema(command, login).schema.names == ["answer"]
    ticket = client.get_flight_info(command, login).endpoints[0].ticket
    assert client.do_get(ticket, login).read_all().to_pylist() == [{"answer": 42}]

    put(
        plain,
        flight.FlightDescriptor.for_command(f'DELETE FROM "{name}" WHERE n = ?'),
        pa.table([[1]], ["0"]),
    )
    [listed] = [
        f for f in client.list_flights(options=login) if f.descriptor.path[1] == name.encode()
    ]
    assert client.do_get(listed.endpoints[0].ticket, login).read_all()["n"].to_pylist() == [2, 2]


def test_bad_plain_requests_say_why(plain: Plain) -> None:
    client, login = plain
    with pytest.raises(pa.ArrowInvalid, match="INVALID_INPUT: .*SQL in UTF-8"):
        client.do_get(flight.Ticket(b"\xff\xfe"), login).read_all()
    with pytest.raises(pa.ArrowInvalid, match="INVALID_INPUT: A path is"):
        client.get_flight_info(flight.FlightDescriptor.for_path("a", "b", "c"), login)
    with pytest.raises(pa.ArrowInvalid, match="INVALID_INPUT: The body cannot be read.*tabel"):
        list(client.do_action(("sheaf.stage.begin", b'{"tabel": "t"}'), login))
    with pytest.raises(flight.FlightUnauthenticatedError):
        client.do_get(flight.Ticket("SELECT 1")).read_all()
    assert "sheaf.stage.commit" in [action.type for action in client.list_actions(login)]


def test_adbc_reads_the_endpoints_of_one_snapshot_again_and_again(cursor: Cursor) -> None:
    cursor.execute("CREATE TABLE split (n BIGINT) DISTRIBUTED BY HASH (n) BUCKETS 6")
    cursor.execute("INSERT INTO split SELECT * FROM generate_series(1, 600)")
    assert len(cursor.adbc_execute_partitions("SELECT n FROM split")[0]) == 1
    cursor.adbc_statement.set_options(**{"adbc.flight.sql.rpc.call_header.max_endpoints": "3"})
    assert len(cursor.adbc_execute_partitions("SELECT n FROM split ORDER BY n")[0]) == 1
    partitions, _ = cursor.adbc_execute_partitions("SELECT n FROM split WHERE n > 100")
    assert len(partitions) == 3
    cursor.execute("DROP TABLE split FORCE")
    found = []
    for partition in partitions * 2:
        cursor.adbc_read_partition(partition)
        found += [n for (n,) in cursor.fetchall()]
    assert sorted(found) == sorted([*range(101, 601)] * 2)


def test_variables_are_session_options(server: Server) -> None:
    option = "adbc.flight.sql.session.option"
    with connect(server) as sheaf, sheaf.cursor() as cursor:
        sheaf.adbc_connection.set_options(**{f"{option}.time_zone": "Asia/Tokyo"})
        cursor.execute("SET max_threads = 1")
        options = json.loads(sheaf.adbc_connection.get_option(f"{option}s"))
        assert (options["time_zone"], options["max_threads"]) == ("Asia/Tokyo", "1")
        with pytest.raises(ProgrammingError, match="invalid value"):
            sheaf.adbc_connection.set_options(**{f"{option}.time_zone": "Nowhere"})
        with pytest.raises(ProgrammingError, match="invalid name"):
            sheaf.adbc_connection.set_options(**{f"{option}.time_zoo": "UTC"})


def test_a_statement_times_out_and_leaves_nothing(cursor: Cursor) -> None:
    cursor.execute("SET query_timeout = 1")
    with pytest.raises(OperationalError, match="TIMED_OUT: .* query_timeout of 1 s"):
        cursor.execute(f"CREATE TABLE late AS {ENDLESS}")
    cursor.execute("SET query_timeout = DEFAULT")
    cursor.execute("SHOW TABLES LIKE 'late'")
    assert cursor.fetchall() == []


def test_adbc_and_http_verify_the_generated_certificate(secure: Server) -> None:
    with documented(secure.url, PASSWORD, secure.certificate) as sheaf, sheaf.cursor() as cursor:
        assert cursor.execute("SELECT 1").fetchall() == [(1,)]
    with pytest.raises(OperationalError, match="certificate"):
        documented(secure.url, PASSWORD)

    trusting = ssl.create_default_context(cafile=secure.certificate)
    with urllib.request.urlopen(f"{secure.http}/api/health", context=trusting) as reply:
        assert json.load(reply) == {"status": "OK"}
    with pytest.raises(urllib.error.URLError, match="CERTIFICATE_VERIFY_FAILED"):
        urllib.request.urlopen(f"{secure.http}/api/health")
