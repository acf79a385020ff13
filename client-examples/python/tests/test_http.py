"""What programs get from the HTTP port: SQL, profiles, rowsets, metrics and probes."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

import pytest
from harness import PASSWORD, ROOT, Server, blocks, output
from prometheus_client.parser import text_string_to_metric_families
from web import Caller

GUARDED = [
    ("/api/sql", {"sql": "CREATE DATABASE intruder"}),
    ("/api/cancel", {}),
    ("/api/profile?query_id=1", None),
    ("/api/compaction/show?tablet_id=1", None),
    ("/api/timeline?seconds=60", None),
    ("/api/transaction/begin", {}),
    ("/metrics", None),
]


@pytest.fixture(scope="module")
def root(server: Server) -> Iterator[Caller]:
    caller = Caller(server.http).logged_in()
    caller.run("""CREATE DATABASE web; USE web; CREATE USER wanda IDENTIFIED BY 'pw';
        CREATE TABLE t AS SELECT n FROM generate_series(1, 2000) AS g(n); ALTER TABLE t COMPACT""")
    yield caller
    caller.run("DROP DATABASE web FORCE; DROP USER wanda")


def metrics(caller: Caller) -> dict[str, float]:
    families = text_string_to_metric_families(caller.call("/metrics").text)
    return {sample.name: sample.value for family in families for sample in family.samples}


@pytest.mark.parametrize(("path", "body"), GUARDED)
def test_a_call_needs_a_login_and_must_come_from_this_origin(
    root: Caller, path: str, body: object
) -> None:
    stranger = Caller(root.url)
    for caller in [stranger, stranger.with_password("nobody", path), Caller(root.url, "Bearer 00")]:
        assert caller.call(path, body).status == 401
    for origin in ["https://example.com", "null", "http://127.0.0.1:1"]:
        assert root.call(path, body, Origin=origin).status == 403
    for site in ["cross-site", "same-site"]:
        refusal = root.call(path, body, Sec_Fetch_Site=site)
        assert (refusal.status, refusal.headers["Access-Control-Allow-Origin"]) == (403, None)
    assert root.records("SHOW DATABASES LIKE 'intruder'") == []


def test_the_console_and_the_probes_need_no_login(root: Caller) -> None:
    stranger = Caller(root.url)
    page = stranger.call("/", Sec_Fetch_Site="cross-site")
    assert "<title>Sheaf</title>" in page.text
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    assert stranger.call("/api/health").json() == stranger.call("/api/ready").json()
    assert stranger.call("/%2e%2e/cli/logging.properties").status in (400, 404)
    login = {"user": "root", "password": PASSWORD}
    assert stranger.call("/api/login", login, Origin="https://example.com").status == 403
    assert stranger.call("/api/login", login, Origin=root.url).status == 200


def test_a_session_ends_with_its_logout_or_its_user(root: Caller) -> None:
    root.run("CREATE USER brief IDENTIFIED BY 'pw'")
    first, second = (Caller(root.url).logged_in("brief", "pw") for _ in range(2))
    assert first.call("/api/logout", {}).status == 204
    assert first.call("/metrics").status == 401
    assert second.call("/metrics").status == 200
    root.run("DROP USER brief")
    assert second.call("/metrics").status == 401


def test_a_script_stops_at_its_first_failure_and_a_result_at_its_limit(root: Caller) -> None:
    outcome = root.call("/api/sql", {"sql": "SELECT 1; SELECT m FROM t; DROP TABLE t"}).json()
    assert (outcome["statements"], outcome["error"]["code"]) == (2, "NOT_FOUND")
    endless = "SELECT n, NULL FROM generate_series(9007199254740993, 900000000000000000) AS g(n)"
    result = root.call("/api/sql", {"sql": endless, "limit": 1}).json()["result"]
    assert (result["rows"], result["hasMore"]) == ([["9007199254740993", None]], True)
    assert root.records("SELECT count(*) AS n FROM t") == [{"n": "2000"}]


@pytest.mark.parametrize("body", [b"", b"[", b"null", b"{}", b'{"sql": "SELECT 1", "limit": 0}'])
def test_a_bad_body_is_named(root: Caller, body: bytes) -> None:
    refusal = root.call("/api/sql", body)
    assert (refusal.status, "body" in refusal.text) == (400, True), refusal.text


def test_a_profile_comes_as_text_or_json_to_its_own_user(root: Caller) -> None:
    path = "/api/profile?query_id=" + root.run("SELECT sum(n) FROM t WHERE n > 1500")["queryId"]
    lines = [row["Profile"] for row in root.records("SHOW QUERY PROFILE last_query_id()")]
    assert Caller(root.url).with_password().call(path).text.splitlines() == lines
    scan = root.call(path + "&format=json").json()["operators"][-1]
    assert (scan["table"], scan["funnel"]["rows"], scan["rows"]) == (["web", "t"], 2000, 500)
    wanda = Caller(root.url).logged_in("wanda", "pw")
    assert wanda.call(path).status == 404
    assert wanda.call("/api/timeline?seconds=60").status == 403


def test_a_tablets_url_lists_its_rowsets_and_the_stale_ones(root: Caller) -> None:
    root.run("CREATE TABLE kept (n INT) PROPERTIES ('history_retention' = '1 HOUR')")
    root.run("INSERT INTO kept VALUES (1); ALTER TABLE kept COMPACT;" * 2)
    (tablet,) = root.records("SHOW TABLETS FROM kept")
    path = tablet["CompactionStatus"].removeprefix(root.url)
    status = root.call(path).json()
    assert [(each["Version"], each["RowCount"]) for each in status["rowsets"]] == [("[2-3]", "2")]
    assert "[2-2]" in [each["Version"] for each in status["stale_rowsets"]]
    assert Caller(root.url).logged_in("wanda", "pw").call(path).status == 404


def test_metrics_follow_the_work(root: Caller) -> None:
    before = metrics(root)
    root.run("CREATE TABLE copied AS SELECT * FROM t; ALTER TABLE copied COMPACT")
    assert root.call("/api/sql", {"sql": "SELECT CAST('x' || n AS INT) FROM t"}).json()["error"]
    after = metrics(root)
    gain = {name: after[name] - before[name] for name in before}
    assert gain["sheaf_statements_failed_total"] == 1
    assert (gain["sheaf_load_rows_total"], gain["sheaf_scan_rows_total"]) == (2000, 4000)
    assert gain["sheaf_compactions_total"] >= 1
    assert after["sheaf_nodes_up"] == 1
    assert after["jvm_memory_used_bytes"] > 0
    assert after["sheaf_replicas_ok"] == after["sheaf_tablets"]


def test_the_manual_lists_every_metric(root: Caller) -> None:
    listed = set(re.findall(r"sheaf_\w+", (ROOT / "docs" / "console.md").read_text()))
    assert listed == {name for name in metrics(root) if name.startswith("sheaf_")}


def test_the_manuals_calls_work(root: Caller) -> None:
    (script,) = blocks("console.md", "sh")
    script = script.replace("127.0.0.1:9409", urlsplit(root.url).netloc)
    printed = output("bash", "-euc", script)
    assert "SERIES start=1" in printed
    assert "sheaf_statements_total" in printed
