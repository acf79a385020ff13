package dev.sheaf.perf.weblog;

import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.DATE;
import static dev.sheaf.exec.type.DataType.DATETIME;
import static dev.sheaf.exec.type.DataType.INT;
import static dev.sheaf.exec.type.DataType.SMALLINT;
import static dev.sheaf.exec.type.DataType.TINYINT;
import static dev.sheaf.perf.weblog.Scope.CAMPAIGN;
import static dev.sheaf.perf.weblog.Scope.HANDSET;
import static dev.sheaf.perf.weblog.Scope.PAGE;
import static dev.sheaf.perf.weblog.Scope.SITE;
import static dev.sheaf.perf.weblog.Scope.USER;
import static dev.sheaf.perf.weblog.Scope.VIEW;
import static dev.sheaf.perf.weblog.Scope.VISIT;

import dev.sheaf.exec.value.Dates;
import dev.sheaf.perf.weblog.Column.Numbers;
import dev.sheaf.perf.weblog.Column.Strings;
import java.util.List;
import java.util.stream.Stream;

/// The columns of the log. None holds NULL: what is unknown is 0 or empty, as trackers record it.
final class Columns {
  private static final int REGIONS = 5_000;
  private static final int COUNTRIES = 180;
  private static final int DEVICE_MODELS = 400;

  static final List<Column> ALL =
      Stream.of(
              identity(), page(), source(), reader(), equipment(), timings(), campaign(), orders())
          .flatMap(List::stream)
          .toList();

  private Columns() {}

  private static List<Column> identity() {
    return List.of(
        new Numbers("site_id", INT, view -> view.page().site().id()),
        new Numbers("view_date", DATE, view -> view.time() / Traffic.DAY_SECONDS),
        new Numbers("user_id", BIGINT, PageView::user),
        new Numbers("view_time", DATETIME, view -> view.time() * Dates.SECOND),
        new Numbers("view_id", BIGINT, PageView::id),
        new Numbers("visit_id", BIGINT, PageView::visit),
        new Numbers("visit_step", INT, PageView::step),
        new Numbers(
            "local_time",
            DATETIME,
            view -> view.time() * Dates.SECOND + utcOffset(view) * Dates.MINUTE),
        SITE.code("site_plan", TINYINT, 0.3, 4),
        SITE.code("tracker_version", SMALLINT, 1, 60));
  }

  private static List<Column> page() {
    return List.of(
        new Strings("url", (view, text) -> view.page().writeUrl(text)),
        new Numbers("url_hash", BIGINT, view -> view.page().key()),
        new Strings("title", (view, text) -> view.page().writeTitle(text)),
        PAGE.code("page_category", SMALLINT, 0.7, 900),
        PAGE.code("page_template", SMALLINT, 0.2, 50),
        SITE.label("page_charset", 1, "utf-8", "utf-8", "windows-1251", "iso-8859-1"),
        VIEW.number("http_error", SMALLINT, 0.004, bits -> 400L + Draws.favourite(bits, 30)),
        new Numbers("is_reload", TINYINT, view -> view.reload() ? 1 : 0),
        VIEW.flag("is_download", 0.01),
        VIEW.flag("is_outbound", 0.07),
        VIEW.flag("is_prefetch", 0.03),
        VIEW.flag("is_framed", 0.015),
        VIEW.flag("is_engaged", 0.35),
        VIEW.flag("is_cached", 0.12),
        VIEW.code("scroll_percent", TINYINT, 0.4, 100),
        VIEW.slug("custom_event", 0.02, 20_000, 3),
        VIEW.label("share_network", 0.001, "chat", "mail", "feed", "board"));
  }

  private static List<Column> source() {
    return List.of(
        new Strings("referrer", (view, text) -> view.source().writeUrl(text)),
        new Numbers("referrer_hash", BIGINT, view -> view.source().urlHash()),
        new Numbers("source_kind", TINYINT, Columns::sourceKind),
        new Numbers(
            "search_engine",
            SMALLINT,
            view -> view.source() instanceof Source.Search search ? search.engine() : 0),
        new Strings(
            "search_phrase",
            (view, text) -> {
              if (view.source() instanceof Source.Search search) {
                search.writePhrase(text, ' ');
              }
            }),
        VISIT.code("referrer_category", SMALLINT, 0.5, 900),
        VISIT.code("social_network", TINYINT, 0.01, 12));
  }

  private static List<Column> reader() {
    return List.of(
        new Numbers("region_id", INT, Columns::region),
        new Numbers("country_id", SMALLINT, Columns::country),
        new Numbers("utc_offset", SMALLINT, Columns::utcOffset),
        new Numbers("client_ip", INT, Columns::address),
        VISIT.number(
            "proxy_ip", INT, 0.05, bits -> Draws.derive(0, Draws.rank(bits, 30_000, 4)) >>> 33),
        USER.code("network_id", INT, 0.95, 20_000),
        USER.hash("account_hash", 0.25),
        USER.number(
            "first_seen",
            DATE,
            1,
            bits -> Weblog.FIRST_DAY.toEpochDay() - Draws.longTailed(bits, 30)),
        USER.label("browser_language", 0.98, "en", "ru", "de", "es", "uk", "fr", "tr", "pt", "pl"),
        USER.code("age_band", TINYINT, 0.6, 6),
        USER.code("gender", TINYINT, 0.6, 2),
        USER.code("income_band", TINYINT, 0.5, 4),
        USER.code("interest_mask", SMALLINT, 0.45, 16_000),
        USER.flag("is_robot", 0.008),
        VISIT.flag("is_signed_in", 0.18),
        VISIT.flag("has_consent", 0.93),
        VISIT.code("experiment_id", SMALLINT, 0.06, 300));
  }

  private static List<Column> equipment() {
    return List.of(
        HANDSET.flag("is_mobile", 1),
        HANDSET.flag("is_tablet", 0.2),
        HANDSET.string("device_model", 0.6, Columns::writeDeviceModel),
        HANDSET.code("carrier_id", SMALLINT, 0.7, 120),
        HANDSET.code("app_version", SMALLINT, 0.15, 80),
        USER.code("os_id", TINYINT, 1, 60),
        USER.code("os_version", SMALLINT, 1, 30),
        USER.code("browser_id", TINYINT, 1, 70),
        USER.code("browser_major", SMALLINT, 1, 45),
        USER.label("browser_minor", 0.9, "0", "1", "0.4", "2.1", "5", "3b", "7.2"),
        USER.oneOf("screen_width", "screen", 1920, 1366, 1536, 1440, 1280, 2560, 1600, 1024, 3840),
        USER.oneOf("screen_height", "screen", 1080, 768, 864, 900, 720, 1440, 900, 768, 2160),
        USER.oneOf("color_depth", "colors", 24, 24, 24, 32, 30, 16),
        USER.oneOf("pixel_percent", "density", 100, 100, 125, 200, 150, 300),
        USER.oneOf("cpu_cores", "machine", 4, 8, 2, 6, 12, 16),
        USER.oneOf("memory_gigabytes", "machine", 8, 16, 4, 8, 32, 64),
        VISIT.number("window_width", SMALLINT, 0.97, bits -> 1920 - 8 * Draws.rank(bits, 200, 3)),
        VISIT.number("window_height", SMALLINT, 0.97, bits -> 970 - 3 * Draws.rank(bits, 200, 3)),
        VISIT.code("connection_kind", TINYINT, 0.3, 5),
        USER.flag("has_cookies", 0.995),
        USER.flag("has_scripts", 0.99),
        USER.flag("has_touch", 0.15),
        USER.flag("has_ad_blocker", 0.09),
        USER.flag("prefers_dark", 0.2));
  }

  private static List<Column> timings() {
    return List.of(
        VIEW.measure("dns_millis", 0.08, 20),
        VIEW.measure("connect_millis", 0.15, 40),
        VIEW.measure("tls_millis", 0.12, 60),
        VIEW.measure("redirect_millis", 0.03, 90),
        VIEW.measure("response_millis", 0.4, 150),
        VIEW.measure("paint_millis", 0.3, 500),
        VIEW.measure("load_millis", 0.4, 1_100),
        PAGE.measure("page_kilobytes", 0.5, 300),
        VIEW.code("script_errors", SMALLINT, 0.02, 20));
  }

  private static List<Column> campaign() {
    return List.of(
        CAMPAIGN.code("ad_network", TINYINT, 1, 20),
        CAMPAIGN.slug("campaign_source", 0.9, 300, 1),
        CAMPAIGN.label("campaign_medium", 0.9, "cpc", "email", "banner", "social", "affiliate"),
        CAMPAIGN.slug("campaign_name", 0.8, 8_000, 3),
        CAMPAIGN.slug("campaign_content", 0.4, 20_000, 2),
        CAMPAIGN.slug("campaign_term", 0.3, 50_000, 3),
        CAMPAIGN.string("ad_click_id", 0.5, (text, bits) -> text.hex(Draws.derive(bits, 0), 16)),
        CAMPAIGN.measure("ad_cost_cents", 0.6, 30),
        CAMPAIGN.slug("partner_tag", 0.1, 500, 2));
  }

  private static List<Column> orders() {
    return List.of(
        VIEW.code("goal_id", INT, 0.02, 10_000),
        VISIT.code("cart_items", SMALLINT, 0.01, 30),
        VISIT.measure("cart_cents", 0.01, 4_000),
        SITE.label("currency", 0.3, "USD", "EUR", "GBP", "TRY", "PLN"),
        VIEW.string("order_code", 0.0005, (text, bits) -> text.ascii("A-").decimal(bits >>> 36)));
  }

  /// 0 for none, 1 for the same site, 2 for another, 3 for a search.
  private static long sourceKind(PageView view) {
    return switch (view.source()) {
      case Source.Direct _ -> 0;
      case Source.Link(Page page) -> page.site().id() == view.page().site().id() ? 1 : 2;
      case Source.Search _ -> 3;
    };
  }

  private static long region(PageView view) {
    return 1 + Draws.rank(USER.bits(view, "region"), REGIONS, 6);
  }

  private static long country(PageView view) {
    return 1L + Draws.favourite(Draws.derive(region(view), "country"), COUNTRIES);
  }

  /// In minutes.
  private static long utcOffset(PageView view) {
    return 60L * (Draws.below(Draws.derive(country(view), "zone"), 20) - 8);
  }

  /// In one of the region's blocks, and for most visits the user's usual one.
  private static long address(PageView view) {
    Scope owner = Draws.chance(VISIT.bits(view, "away"), 0.15) ? VISIT : USER;
    long bits = owner.bits(view, "address");
    long block = Draws.derive(Draws.derive(region(view), "blocks"), Draws.favourite(bits, 16));
    return ((block >>> 49) << 16) | (bits & 0xFFFF);
  }

  private static void writeDeviceModel(Text text, long bits) {
    long model = Draws.rank(bits, DEVICE_MODELS, 5);
    text.add(Vocabulary.LATIN.name(Draws.derive(model % 23, "maker")));
    text.ascii(" M").decimal(10 + model);
  }
}
