package dev.sheaf.perf.suite;

import dev.sheaf.exec.vector.Hashes;
import dev.sheaf.server.demo.EventGenerator;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;

/// A web shop's events, and what its dashboards and analysts ask of them.
///
/// In a query, `:name` stands for a literal that depends on the run.
public final class EventsSuite {
  private static final long SEED = 1;
  private static final DateTimeFormatter TIMESTAMP =
      DateTimeFormatter.ofPattern("'TIMESTAMP '''uuuu-MM-dd HH:mm:ss''", Locale.ROOT);

  private static final Variation VARIED =
      new Variation(
          Set.of("event_id", "user_id", "product_id"),
          Set.of("region", "product_id", "revenue"),
          Set.of("region"));

  private final EventGenerator events;
  private final Variation variation;
  private final List<Query> queries = new ArrayList<>();

  private EventsSuite(EventGenerator events, Variation variation) {
    this.events = events;
    this.variation = variation;
  }

  public static Suite of(long rows) {
    EventGenerator events = new EventGenerator(rows, SEED);
    return of(events, Table.numbered(rows, events::fill), Variation.NONE);
  }

  /// See [Variation].
  public static Suite varied(long rows) {
    EventGenerator events = new EventGenerator(rows, SEED);
    return of(events, Table.shuffled(rows, events::fill), VARIED);
  }

  private static Suite of(EventGenerator events, Supplier<Table.Filler> rows, Variation variation) {
    EventsSuite suite = new EventsSuite(events, variation);
    suite.addRangesAndLookups();
    suite.addScans();
    suite.addGroupings();
    suite.addDistinctCountsAndTopRows();
    String definition = EventGenerator.createTable("events");
    Table table = new Table("events", EventGenerator.FIELDS, definition, rows);
    String size = String.format(Locale.ROOT, "%,d rows", events.rows());
    return variation.applyTo(
        new Suite("events", size, List.of(table), List.of(), List.copyOf(suite.queries)),
        suite::literal);
  }

  private void addRangesAndLookups() {
    add(
        "hour-totals",
        """
        SELECT count(*), sum(revenue) FROM events
        WHERE event_time >= :hour AND event_time < :next_hour""");
    add(
        "week-by-type",
        """
        SELECT event_type, count(*) FROM events
        WHERE event_time >= :hour AND event_time < :week_later
        GROUP BY event_type ORDER BY event_type""");
    add(
        "day-purchases-by-region",
        """
        SELECT region, count(*), sum(revenue) FROM events
        WHERE event_time >= :day AND event_time < :next_day AND event_type = 'purchase'
        GROUP BY region ORDER BY region""");
    add(
        "user-one-day",
        """
        SELECT event_time, event_type, product_id, revenue FROM events
        WHERE user_id = :user AND event_time >= :day AND event_time < :next_day
        ORDER BY event_time, event_id""");
    add(
        "user-all-days",
        """
        SELECT event_type, count(*), sum(revenue), max(event_time) FROM events
        WHERE user_id = :user GROUP BY event_type ORDER BY event_type""");
    add("event-lookup", "SELECT * FROM events WHERE event_id = :event");
  }

  private void addScans() {
    add(
        "purchases-by-region",
        """
        SELECT region, count(*), sum(revenue) FROM events
        WHERE event_type = 'purchase' AND revenue >= :small
        GROUP BY region ORDER BY region""");
    add("product-filter", "SELECT count(*), sum(revenue) FROM events WHERE product_id = :product");
    add(
        "region-and-amount-filter",
        """
        SELECT count(*), avg(revenue) FROM events
        WHERE region IN (:region, :other_region) AND revenue BETWEEN :amount AND 500""");
    add("whole-table-sums", "SELECT sum(revenue) * :small, avg(product_id), count(*) FROM events");
    add(
        "conversion-by-region",
        """
        SELECT region,
          sum(CASE WHEN event_type = 'view' THEN 1 ELSE 0 END),
          sum(CASE WHEN event_type = 'purchase' THEN 1 ELSE 0 END),
          sum(CASE WHEN revenue > :amount THEN revenue ELSE 0 END)
        FROM events GROUP BY region ORDER BY region""");
  }

  private void addGroupings() {
    add(
        "by-type",
        """
        SELECT event_type, count(*), sum(revenue) FROM events
        GROUP BY event_type HAVING count(*) > :small ORDER BY event_type""");
    add(
        "by-hour",
        """
        SELECT date_trunc('hour', event_time) AS slot, count(*), sum(revenue) FROM events
        GROUP BY slot HAVING count(*) > :small ORDER BY slot""");
    add(
        "by-day-and-region",
        """
        SELECT date_trunc('day', event_time) AS slot, region, count(*), sum(revenue) FROM events
        GROUP BY slot, region HAVING count(*) > :small ORDER BY slot, region""");
    add(
        "by-product",
        """
        SELECT product_id, count(*), sum(revenue) AS total FROM events
        GROUP BY product_id ORDER BY total DESC, product_id LIMIT :limit""");
    add(
        "by-user",
        """
        SELECT user_id, count(*), sum(revenue) AS total FROM events
        GROUP BY user_id ORDER BY total DESC, user_id LIMIT :limit""");
    add(
        "week-by-user-and-product",
        """
        SELECT user_id, product_id, count(*) AS visits FROM events
        WHERE event_time >= :hour AND event_time < :week_later
        GROUP BY user_id, product_id ORDER BY visits DESC, user_id, product_id LIMIT :limit""");
  }

  private void addDistinctCountsAndTopRows() {
    add("distinct-users", "SELECT count(DISTINCT user_id) / :small FROM events");
    add(
        "distinct-users-by-region",
        """
        SELECT region, count(DISTINCT user_id) AS visitors FROM events
        GROUP BY region HAVING visitors > :small ORDER BY region""");
    add(
        "distinct-users-by-day",
        """
        SELECT date_trunc('day', event_time) AS slot, count(DISTINCT user_id) AS visitors
        FROM events GROUP BY slot HAVING visitors > :small ORDER BY slot""");
    add("top-by-revenue", "SELECT * FROM events ORDER BY revenue DESC, event_id LIMIT :limit");
    add(
        "latest-in-region",
        """
        SELECT * FROM events WHERE region = :region
        ORDER BY event_time DESC, event_id DESC LIMIT :limit""");
  }

  private void add(String name, String template) {
    Query query = new Query(name, new QueryTemplate(template, this::literal));
    boolean mayTotalNoRows = template.contains("WHERE") && !template.contains("GROUP BY");
    queries.add(mayTotalNoRows ? query.respelled(Dialect.CLICKHOUSE, EventsSuite::orNull) : query);
  }

  /// ClickHouse's plain aggregates give 0 or NaN for no rows.
  private static String orNull(String sql) {
    return sql.replaceAll("\\b(sum|avg)\\(", "$1OrNull(");
  }

  private String literal(String name, int run) {
    // A week from any of these days is still within the data.
    LocalDateTime day =
        EventGenerator.FIRST_DAY.atStartOfDay().plusDays(5L * run % (EventGenerator.DAYS - 8));
    LocalDateTime hour = day.plusMinutes((487 + 131L * run) % (24 * 60));
    List<String> regions = EventGenerator.REGION_NAMES;
    return switch (name) {
      case "day" -> TIMESTAMP.format(day);
      case "next_day" -> TIMESTAMP.format(day.plusDays(1));
      case "hour" -> TIMESTAMP.format(hour);
      case "next_hour" -> TIMESTAMP.format(hour.plusHours(1));
      case "week_later" -> TIMESTAMP.format(hour.plusWeeks(1));
      // Regulars, who are seen on every day.
      case "user" -> user(events.users() / 1000 + run);
      case "other_user" -> user(events.users() / 100 + run);
      case "product" -> Integer.toString(variation.key("product_id", events.productId(100 + run)));
      case "event" ->
          Long.toString(
              variation.key("event_id", 1 + Math.floorMod(Hashes.ofLong(run + 1L), events.rows())));
      case "region" -> region(regions.get(run % regions.size()));
      case "other_region" -> region(regions.reversed().get(run % regions.size()));
      case "small" -> Integer.toString(1 + run);
      case "limit" -> Integer.toString(10 + run);
      case "amount" -> Integer.toString(50 + run);
      default -> throw new IllegalArgumentException("There is no literal named " + name);
    };
  }

  private String user(long rank) {
    return Long.toString(variation.key("user_id", events.userId(rank)));
  }

  private String region(String name) {
    return "'" + variation.text("region", name) + "'";
  }
}
