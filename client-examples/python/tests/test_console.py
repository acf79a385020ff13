"""The web console, in a real browser. With SCREENSHOTS=FOLDER, each page is saved there."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
from harness import PASSWORD, Server, program
from playwright.sync_api import Browser, Page, expect, sync_playwright
from web import Caller

PATIENCE_MILLIS = 60_000
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
MARKUP = """<img src=x onerror="window.ran=1">/'\\%#?"""
ENDLESS = "SELECT sum(n % 7) FROM generate_series(1, 1000000000000000) AS g(n)"

Opener = Callable[..., Page]


@pytest.fixture(scope="module")
def root(server: Server) -> Iterator[Caller]:
    caller = Caller(server.http).logged_in()
    caller.run("""CREATE DATABASE shop; CREATE USER clerk IDENTIFIED BY 'pw';
        CREATE TABLE shop.sales (day DATE, buyer BIGINT, till INT, region VARCHAR, amount INT)
        PARTITION BY (day) DISTRIBUTED BY HASH (buyer) BUCKETS 2 ORDER BY (buyer);
        INSERT INTO shop.sales SELECT days_add(DATE '2026-01-01', n % 60), n, n % 499,
            'r' || n % 7, n % 100 FROM generate_series(1, 180000) AS g(n);
        CREATE TABLE shop.wages (pay INT); GRANT SELECT ON shop.sales TO clerk""")
    yield caller
    caller.run("DROP DATABASE shop FORCE; DROP USER clerk")


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    expect.set_options(timeout=PATIENCE_MILLIS)
    chromium = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def log_in(browser: Browser, root: Caller) -> Iterator[Opener]:
    """No page may throw, break its content policy, or ask anything of another host."""
    faults: list[object] = []

    def open_page(user: str = "root", password: str = PASSWORD, **looks: object) -> Page:
        page = browser.new_page(**looks)
        page.set_default_timeout(PATIENCE_MILLIS)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
        page.on("request", lambda call: call.url.startswith(root.url) or faults.append(call.url))
        page.goto(root.url)
        page.get_by_label("User").fill(user)
        page.get_by_label("Password").fill(password)
        page.get_by_role("button", name="Log in").click()
        return page

    yield open_page
    for context in browser.contexts:
        context.close()
    assert not faults


def go(page: Page, section: str) -> None:
    page.get_by_label("Pages").get_by_text(section).click()


def start(page: Page, sql: str) -> None:
    go(page, "SQL")
    page.get_by_label("SQL").fill(sql)
    page.get_by_role("button", name="Run").click()


def run(page: Page, sql: str) -> None:
    start(page, sql)
    expect(page.get_by_role("button", name="Run")).to_be_enabled()


def follow(page: Page, card: str) -> None:
    """The first link in the table under a heading."""
    heading = page.get_by_role("heading", name=card, exact=True)
    page.locator("section", has=heading).locator("td a").first.click()


def look(page: Page, name: str) -> None:
    expect(page.locator("[aria-busy]")).to_have_count(0)
    expect(page.get_by_role("alert")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), (
        f"{name} is too wide"
    )
    if folder := os.getenv("SCREENSHOTS"):
        assert page.viewport_size
        file = Path(folder, f"{name}-{page.viewport_size['width']}.png")
        page.screenshot(path=file, full_page=True)


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 390)])
def test_from_a_query_to_its_profile_and_down_to_a_rowset(
    log_in: Opener, scheme: str, width: int
) -> None:
    page = log_in(color_scheme=scheme, viewport={"width": width, "height": 800})
    page.get_by_label("Schema").get_by_text("shop").click()
    page.get_by_label("Schema").get_by_text("sales").click()
    page.get_by_role("button", name="amount").click()
    expect(page.get_by_label("SQL")).to_have_value("`amount`")

    run(page, "SELECT region, count(*) FROM shop.sales WHERE day < '2026-01-11' GROUP BY 1")
    expect(page.get_by_role("status")).to_contain_text("7 rows in")
    look(page, "result")
    page.get_by_role("button", name="Chart").click()
    expect(page.locator(".chart rect")).to_have_count(7)
    look(page, "chart")

    page.get_by_role("link", name="Profile").click()
    expect(page.locator(".step", has_text="Partitions")).to_have_text("Partitions−150,00030,000")
    expect(page.locator(".step").last).to_have_text("Rows returned30,000")
    expect(page.locator(".operator").last).to_contain_text("SCAN shop.sales")
    look(page, "profile")

    page.get_by_role("link", name="shop.sales").click()
    expect(page.locator(".chart rect")).to_have_count(2)
    look(page, "table")
    page.get_by_role("button", name="Next").click()
    expect(page.get_by_text("51 to 60")).to_be_visible()
    follow(page, "Partitions")
    expect(page.get_by_role("heading", level=1)).to_contain_text("p20260220")
    follow(page, "Tablets")
    follow(page, "Rowsets")
    expect(page.get_by_role("row", name="region")).to_contain_text("dictionary")
    look(page, "rowset")

    go(page, "Nodes")
    expect(page.get_by_role("row", name="This node")).to_contain_text("up")
    expect(page.locator(".chart polyline")).to_have_count(9)
    look(page, "nodes")


def test_times_are_drawn_as_a_line(log_in: Opener) -> None:
    page = log_in()
    run(page, "SELECT day, sum(amount) FROM shop.sales GROUP BY 1")
    page.get_by_role("button", name="Chart").click()
    expect(page.locator(".chart circle")).to_have_count(60)
    expect(page.locator(".chart text").last).to_have_text("2026-03-01")


def test_a_query_is_cancelled_from_the_editor_or_the_list(log_in: Opener, root: Caller) -> None:
    # An administrator's list would also have whatever other tests have left running.
    root.run("CREATE USER hasty IDENTIFIED BY 'pw'")
    page, other = log_in("hasty", "pw"), log_in("hasty", "pw")
    go(other, "Queries")
    for canceller in [page, other]:
        start(page, ENDLESS)
        canceller.get_by_role("button", name="Cancel").click()
        expect(page.get_by_role("button", name="Run")).to_be_enabled()
        expect(page.get_by_role("alert")).to_contain_text("CANCELLED")
        expect(other.get_by_text("Nothing is running.")).to_be_visible()
    root.run("DROP USER hasty")


def test_advice_goes_to_the_editor_and_then_away(log_in: Opener, root: Caller) -> None:
    root.run("CREATE TABLE shop.copy ORDER BY (buyer) AS SELECT * FROM shop.sales")
    root.run("SELECT max(amount) FROM shop.copy WHERE till = 7;" * 3)
    page = log_in()
    go(page, "Tables")
    page.get_by_role("link", name="copy").click()
    expect(page.locator(".finding")).to_contain_text("3 scans with a filter on till")
    look(page, "advice")
    page.get_by_role("button", name="Open in the editor").click()
    page.get_by_label("SQL").press("Control+Enter")
    expect(page.get_by_role("status")).to_contain_text("Done")
    page.go_back()
    expect(page.get_by_text("Neither its storage nor its queries")).to_be_visible()


def test_markup_is_shown_as_text(log_in: Opener, root: Caller) -> None:
    name, value = f"`{MARKUP}`", "'" + MARKUP.replace("\\", "\\\\").replace("'", "''") + "'"
    table = f"{name}.{name}"
    root.run(f"""CREATE DATABASE {name}; CREATE TABLE {table} ({name} VARCHAR, n INT)
        PARTITION BY LIST ({name}) (PARTITION {name} VALUES IN ({value}));
        INSERT INTO {table} VALUES ({value}, 1); ALTER TABLE {table} COMPACT""")
    page = log_in()

    def shows(selector: str) -> None:
        expect(page.locator(selector).filter(has_text=MARKUP).first).to_be_attached()
        expect(page.locator("main img")).to_have_count(0)

    shows(".tree summary")
    run(page, f"SELECT `no {MARKUP}` FROM {table}")
    shows("[role=alert]")
    run(page, f"SELECT * FROM {table} WHERE length({name}) > n")
    for part in [".code pre", "th", "td"]:
        shows(part)
    page.get_by_role("button", name="Chart").click()
    shows(".chart title")
    go(page, "Queries")
    shows("td.statement")
    page.locator("td a").first.click()
    shows(".operator")
    page.get_by_role("link", name=MARKUP).click()
    shows("td a")
    follow(page, "Partitions")
    follow(page, "Tablets")
    follow(page, "Rowsets")
    shows("td")
    look(page, "markup")
    assert page.evaluate("window.ran") is None
    root.run(f"DROP DATABASE {name} FORCE")


def test_a_user_sees_only_what_is_theirs(log_in: Opener, root: Caller) -> None:
    hidden = root.run("SELECT pay FROM shop.wages")["queryId"]
    page = log_in("clerk", "pw")
    run(page, "SELECT max(amount) FROM shop.sales")
    expect(page.get_by_label("Pages").get_by_role("link")).to_have_text(
        ["SQL", "Queries", "Tables"]
    )
    go(page, "Queries")
    expect(page.locator("td.statement")).to_have_text(["SELECT max(amount) FROM shop.sales"])
    go(page, "Tables")
    expect(page.locator("td a")).to_have_text(["sales"])
    expect(page.get_by_text("wages")).to_have_count(0)
    page.get_by_role("link", name="sales").click()
    expect(page.get_by_text("Advice is for those who may alter")).to_be_visible()
    for address in [f"queries/{hidden}", "tables/shop/wages"]:
        page.goto(f"{root.url}/#/{address}")
        expect(page.get_by_role("heading", level=1)).to_contain_text(address.rsplit("/", 1)[1])
        expect(page.get_by_role("alert")).to_contain_text("NOT_FOUND")


def test_a_wrong_password_is_refused_and_a_logout_forgets_all(log_in: Opener) -> None:
    page = log_in("clerk", "wrong")
    expect(page.get_by_role("alert")).to_contain_text("password is wrong")
    page.get_by_label("Password").fill("pw")
    page.get_by_label("Password").press("Enter")
    run(page, "SELECT 'private'")
    page.get_by_role("button", name="Log out").click()
    expect(page.get_by_role("button", name="Log in")).to_be_visible()
    assert page.evaluate("sessionStorage.length + localStorage.length  + document.cookie") == "0"
