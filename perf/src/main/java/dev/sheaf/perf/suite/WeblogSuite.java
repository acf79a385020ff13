package dev.sheaf.perf.suite;

import dev.sheaf.perf.weblog.Weblog;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// A wide log of page views, and what a web analytics service asks of it.
///
/// Each query is a [QueryTemplate].
public final class WeblogSuite {
  private static final long SEED = 1;
  private static final int SUMS = 80;

  /// The rank of the site whose dashboard is shown. It has 2 or 3% of the views.
  private static final int DASHBOARD_SITE = 4;

  private static final int DASHBOARD_DAYS = 21;

  private static final Variation VARIED =
      new Variation(
          Set.of("site_id", "region_id"),
          Set.of("region_id", "client_ip", "window_width", "search_phrase", "referrer"),
          Set.of("search_phrase", "device_model", "campaign_name"));

  private final Weblog log;
  private final Variation variation;
  private final List<Query> queries = new ArrayList<>();

  private WeblogSuite(Weblog log, Variation variation) {
    this.log = log;
    this.variation = variation;
  }

  public static Suite of(long rows) {
    return of(rows, Variation.NONE);
  }

  /// See [Variation].
  public static Suite varied(long rows) {
    return of(rows, VARIED);
  }

  private static Suite of(long rows, Variation variation) {
    Weblog log = new Weblog(rows, SEED);
    WeblogSuite suite = new WeblogSuite(log, variation);
    suite.addTotals();
    suite.addDistinctCounts();
    suite.addGroupings();
    suite.addStringSearches();
    suite.addLookupsAndTopRows();
    suite.addDashboards();
    String definition =
        Table.define("views", Weblog.FIELDS, "DUPLICATE KEY(" + Weblog.SORT_KEY + ")");
    Table table = new Table("views", Weblog.FIELDS, definition, () -> log.read()::accept);
    String size = String.format(Locale.ROOT, "%,d rows", rows);
    return variation.applyTo(
        new Suite("weblog", size, List.of(table), List.of(), List.copyOf(suite.queries)),
        suite::literal);
  }

  private void addTotals() {
    add("count", "SELECT count(*) + :small FROM views");
    add("count-advertised", "SELECT count(*) + :small FROM views WHERE ad_network <> 0");
    add(
        "sums-and-average",
        "SELECT sum(ad_cost_cents) * :small, count(*), avg(window_width) FROM views");
    // ClickHouse would divide the average of the integers, whose sum overflows.
    queries.add(
        new Query("average-of-wide-numbers", template("SELECT avg(user_id / :small) FROM views"))
            .respelled(Dialect.CLICKHOUSE, sql -> sql.replace("user_id", "toFloat64(user_id)")));
    add(
        "first-and-last-day",
        "SELECT min(view_date), max(view_date), max(load_millis) + :small FROM views");
    queries.add(new Query("many-sums", WeblogSuite::manySums));
  }

  private void addDistinctCounts() {
    add("distinct-users", "SELECT count(DISTINCT user_id) + :small FROM views");
    add("distinct-phrases", "SELECT count(DISTINCT search_phrase) + :small FROM views");
    add(
        "users-by-region",
        """
        SELECT region_id, count(DISTINCT user_id) AS readers FROM views
        GROUP BY region_id ORDER BY readers DESC, region_id LIMIT :limit""");
    add(
        "region-summary",
        """
        SELECT region_id, count(*) AS hits, sum(is_engaged), avg(screen_width),
          count(DISTINCT user_id)
        FROM views GROUP BY region_id ORDER BY hits DESC, region_id LIMIT :limit""");
    add(
        "users-by-device",
        """
        SELECT device_model, count(DISTINCT user_id) AS readers FROM views
        WHERE device_model <> ''
        GROUP BY device_model ORDER BY readers DESC, device_model LIMIT :limit""");
    add(
        "users-by-carrier-and-device",
        """
        SELECT carrier_id, device_model, count(DISTINCT user_id) AS readers FROM views
        WHERE device_model <> '' GROUP BY carrier_id, device_model
        ORDER BY readers DESC, carrier_id, device_model LIMIT :limit""");
    add(
        "users-by-phrase",
        """
        SELECT search_phrase, count(DISTINCT user_id) AS readers FROM views
        WHERE search_phrase <> ''
        GROUP BY search_phrase ORDER BY readers DESC, search_phrase LIMIT :limit""");
  }

  private void addGroupings() {
    add(
        "by-ad-network",
        """
        SELECT ad_network, count(*) AS hits FROM views WHERE ad_network <> 0
        GROUP BY ad_network ORDER BY hits DESC, ad_network LIMIT :limit""");
    add(
        "by-phrase",
        """
        SELECT search_phrase, count(*) AS hits FROM views WHERE search_phrase <> ''
        GROUP BY search_phrase ORDER BY hits DESC, search_phrase LIMIT :limit""");
    add(
        "by-engine-and-phrase",
        """
        SELECT search_engine, search_phrase, count(*) AS hits FROM views
        WHERE search_phrase <> '' GROUP BY search_engine, search_phrase
        ORDER BY hits DESC, search_engine, search_phrase LIMIT :limit""");
    add(
        "by-user",
        """
        SELECT user_id, count(*) AS hits FROM views
        GROUP BY user_id ORDER BY hits DESC, user_id LIMIT :limit""");
    add(
        "by-user-and-phrase",
        """
        SELECT user_id, search_phrase, count(*) AS hits FROM views
        GROUP BY user_id, search_phrase ORDER BY hits DESC, user_id, search_phrase LIMIT :limit""");
    add(
        "first-users-and-phrases",
        """
        SELECT user_id, search_phrase, count(*) FROM views
        GROUP BY user_id, search_phrase ORDER BY user_id, search_phrase LIMIT :limit""");
    add(
        "by-user-minute-and-phrase",
        """
        SELECT user_id, minute(view_time) AS past_hour, search_phrase, count(*) AS hits
        FROM views GROUP BY user_id, past_hour, search_phrase
        ORDER BY hits DESC, user_id, past_hour, search_phrase LIMIT :limit""");
    add(
        "searches-by-engine-and-address",
        """
        SELECT search_engine, client_ip, count(*) AS hits, sum(is_engaged), avg(window_width)
        FROM views WHERE search_phrase <> '' GROUP BY search_engine, client_ip
        ORDER BY hits DESC, search_engine, client_ip LIMIT :limit""");
    add(
        "searches-by-view-and-address",
        """
        SELECT view_id, client_ip, count(*) AS hits, sum(is_engaged), avg(window_width)
        FROM views WHERE search_phrase <> '' GROUP BY view_id, client_ip
        ORDER BY hits DESC, view_id, client_ip LIMIT :limit""");
    add(
        "by-view-and-address",
        """
        SELECT view_id, client_ip, count(*) AS hits, sum(is_engaged), avg(window_width)
        FROM views GROUP BY view_id, client_ip
        ORDER BY hits DESC, view_id, client_ip LIMIT :limit""");
    add(
        "by-url",
        """
        SELECT url, count(*) AS hits FROM views
        GROUP BY url ORDER BY hits DESC, url LIMIT :limit""");
    add(
        "by-constant-and-url",
        """
        SELECT :small AS tag, url, count(*) AS hits FROM views
        GROUP BY tag, url ORDER BY hits DESC, url LIMIT 10""");
    add(
        "by-address-expressions",
        """
        SELECT client_ip, client_ip - :small AS below, client_ip - :limit AS further,
          client_ip % 256 AS octet, count(*) AS hits
        FROM views GROUP BY client_ip, below, further, octet
        ORDER BY hits DESC, client_ip LIMIT 10""");
  }

  private void addStringSearches() {
    add("url-contains", "SELECT count(*) + :small FROM views WHERE url LIKE '%:word%'");
    add(
        "url-contains-by-phrase",
        """
        SELECT search_phrase, min(url), count(*) AS hits FROM views
        WHERE url LIKE '%:word%' AND search_phrase <> ''
        GROUP BY search_phrase ORDER BY hits DESC, search_phrase LIMIT :limit""");
    add(
        "title-contains-by-phrase",
        """
        SELECT search_phrase, min(url), min(title), count(*) AS hits, count(DISTINCT user_id)
        FROM views
        WHERE title LIKE '%:word%' AND url NOT LIKE '%&token=%' AND search_phrase <> ''
        GROUP BY search_phrase ORDER BY hits DESC, search_phrase LIMIT :limit""");
    add(
        "cyrillic-phrase-by-engine",
        """
        SELECT search_engine, count(*) AS hits FROM views WHERE search_phrase LIKE '%купить%'
        GROUP BY search_engine ORDER BY hits DESC, search_engine LIMIT :limit""");
    addWithByteLengths(
        "url-length-by-site",
        """
        SELECT site_id, avg(length(url)) AS mean_bytes, count(*) FROM views WHERE url <> ''
        GROUP BY site_id HAVING count(*) > :many ORDER BY mean_bytes DESC, site_id LIMIT 25""");
    addWithByteLengths(
        "by-referring-host",
        """
        SELECT regexp_extract(referrer, '^https?://(www[.])?([^/]+)/.*$', 2) AS origin,
          avg(length(referrer)) AS mean_bytes, count(*), min(referrer)
        FROM views WHERE referrer <> ''
        GROUP BY origin HAVING count(*) > :many ORDER BY mean_bytes DESC, origin LIMIT 25""");
  }

  private void addLookupsAndTopRows() {
    add(
        "user-lookup",
        """
        SELECT view_time, site_id, view_id FROM views WHERE user_id = :user
        ORDER BY view_time, view_id LIMIT 100""");
    add(
        "wide-earliest-matches",
        "SELECT * FROM views WHERE url LIKE '%:word%' ORDER BY view_time, view_id LIMIT :limit");
    add(
        "earliest-phrases",
        """
        SELECT search_phrase FROM views WHERE search_phrase <> ''
        ORDER BY view_time, view_id LIMIT :limit""");
    add(
        "first-phrases",
        """
        SELECT search_phrase FROM views WHERE search_phrase <> ''
        ORDER BY search_phrase LIMIT :limit""");
    add(
        "latest-phrases-in-order",
        """
        SELECT view_time, search_phrase FROM views WHERE search_phrase <> ''
        ORDER BY view_time DESC, search_phrase LIMIT :limit""");
  }

  private void addDashboards() {
    add(
        "site-top-urls",
        """
        SELECT url, count(*) AS hits FROM views
        WHERE site_id = :site AND view_date BETWEEN :day AND :weeks_later
          AND is_prefetch = 0 AND is_reload = 0 AND url <> ''
        GROUP BY url ORDER BY hits DESC, url LIMIT :limit""");
    add(
        "site-top-titles",
        """
        SELECT title, count(*) AS hits FROM views
        WHERE site_id = :site AND view_date BETWEEN :day AND :weeks_later
          AND is_prefetch = 0 AND is_reload = 0 AND title <> ''
        GROUP BY title ORDER BY hits DESC, title LIMIT :limit""");
    add(
        "site-outbound-later-page",
        """
        SELECT url, count(*) AS hits FROM views
        WHERE site_id = :site AND view_date BETWEEN :day AND :weeks_later
          AND is_outbound <> 0 AND is_download = 0 AND is_reload = 0
        GROUP BY url ORDER BY hits DESC, url LIMIT :limit OFFSET :offset""");
    add(
        "site-sources-and-targets",
        """
        SELECT source_kind, search_engine, ad_network,
          CASE WHEN search_engine = 0 AND ad_network = 0 THEN referrer ELSE '' END AS came_from,
          url, count(*) AS hits
        FROM views
        WHERE site_id = :site AND view_date BETWEEN :day AND :weeks_later AND is_reload = 0
        GROUP BY source_kind, search_engine, ad_network, came_from, url
        ORDER BY hits DESC, source_kind, search_engine, ad_network, came_from, url
        LIMIT :limit OFFSET :offset""");
    add(
        "site-pages-after-home",
        """
        SELECT url_hash, view_date, count(*) AS hits FROM views
        WHERE site_id = :site AND view_date BETWEEN :day AND :weeks_later
          AND source_kind IN (1, 2) AND referrer_hash = :home_page AND is_reload = 0
        GROUP BY url_hash, view_date
        ORDER BY hits DESC, url_hash, view_date LIMIT :limit OFFSET :offset""");
    add(
        "site-home-window-sizes",
        """
        SELECT window_width, window_height, count(*) AS hits FROM views
        WHERE site_id = :site AND view_date BETWEEN :day AND :weeks_later
          AND url_hash = :home_page AND is_prefetch = 0 AND is_reload = 0
        GROUP BY window_width, window_height
        ORDER BY hits DESC, window_width, window_height LIMIT :limit OFFSET :offset""");
    add(
        "site-by-minute",
        """
        SELECT date_trunc('minute', view_time) AS slot, count(*) FROM views
        WHERE site_id = :site AND view_date BETWEEN :day AND :next_day
          AND is_prefetch = 0 AND is_reload = 0
        GROUP BY slot ORDER BY slot LIMIT :limit OFFSET :offset""");
  }

  private static String manySums(int run) {
    return IntStream.range(run, run + SUMS)
        .mapToObj(addend -> "sum(screen_width + " + addend + ")")
        .collect(Collectors.joining(", ", "SELECT ", " FROM views"));
  }

  private void add(String name, String sql) {
    queries.add(new Query(name, template(sql)));
  }

  /// DuckDB's `length` counts characters.
  private void addWithByteLengths(String name, String sql) {
    queries.add(
        new Query(name, template(sql))
            .respelled(Dialect.DUCKDB, text -> text.replace("length(", "strlen(")));
  }

  private QueryTemplate template(String sql) {
    return new QueryTemplate(sql, this::literal);
  }

  private String literal(String name, int run) {
    LocalDate day = Weblog.FIRST_DAY.plusDays(run % (Weblog.DAYS - DASHBOARD_DAYS + 1));
    return switch (name) {
      case "day" -> date(day);
      case "next_day" -> date(day.plusDays(1));
      case "weeks_later" -> date(day.plusDays(DASHBOARD_DAYS - 1));
      case "site" -> Integer.toString(variation.key("site_id", log.siteId(DASHBOARD_SITE)));
      case "home_page" -> Long.toString(log.urlHash(DASHBOARD_SITE, 0));
      // Regulars, who make several visits at any size.
      case "user" -> Long.toString(log.userId(log.rows() / 20_000 + run));
      case "word" -> Weblog.KEYWORDS.get(run % Weblog.KEYWORDS.size());
      case "many" -> Long.toString(log.rows() / 1_000 + run);
      // A larger log has no more minutes in a day.
      case "offset" -> Long.toString(Math.min(1_000, log.rows() / 20_000));
      case "small" -> Integer.toString(1 + run);
      case "limit" -> Integer.toString(10 + run);
      default -> throw new IllegalArgumentException("There is no literal named " + name);
    };
  }

  private static String date(LocalDate day) {
    return "DATE '" + day + "'";
  }
}
