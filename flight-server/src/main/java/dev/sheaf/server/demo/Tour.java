package dev.sheaf.server.demo;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// The questions that the demo asks of its events.
public final class Tour {
  private static final Pattern CHOSEN = Pattern.compile("\\b(partitions|tablets)=(\\d+)/(\\d+)");

  /// Rows that filters removed were read, not skipped.
  private static final Pattern COUNTER =
      Pattern.compile("rows (removed by (?!filters)[a-z ]+|answered from metadata|read): (\\d+)");

  public record Stop(String question, String sql) {}

  private Tour() {}

  public static List<Stop> of(EventGenerator events) {
    return List.of(
        new Stop(
            "What did each region spend?",
            """
            SELECT region, count(*) AS purchases, sum(revenue) AS revenue
            FROM events WHERE event_type = 'purchase'
            GROUP BY region ORDER BY revenue DESC\
            """),
        new Stop(
            "What did one user do on one day?",
            """
            SELECT event_type, count(*) AS events FROM events
            WHERE user_id = %d AND event_time >= '2026-09-14' AND event_time < '2026-09-15'
            GROUP BY event_type ORDER BY events DESC, event_type\
            """
                .formatted(events.userId(2))),
        new Stop(
            "Which products sold best in one hour?",
            """
            SELECT product_id, sum(revenue) AS revenue FROM events
            WHERE event_time >= '2026-09-20 18:00:00' AND event_time < '2026-09-20 19:00:00'
            GROUP BY product_id ORDER BY revenue DESC, product_id LIMIT 3\
            """),
        new Stop(
            "What are the latest events?",
            """
            SELECT event_time, user_id, event_type, region FROM events
            ORDER BY event_time DESC LIMIT 3\
            """));
  }

  /// What a query's scan left out, from the lines of its EXPLAIN ANALYZE.
  public static String describeSkipping(List<String> plan, long tableRows) {
    String text = String.join("\n", plan);
    StringBuilder report = new StringBuilder("Scanned ");
    report.append(
        CHOSEN
            .matcher(text)
            .results()
            .map(part -> "%s of %s %s".formatted(part.group(2), part.group(3), part.group(1)))
            .collect(Collectors.joining(" and ")));
    for (var counter : COUNTER.matcher(text).results().toList()) {
      long rows = Long.parseLong(counter.group(2));
      if (rows > 0) {
        String what = counter.group(1).replace("removed", "skipped");
        report.append(
            String.format(
                Locale.ROOT,
                "%n  %,12d rows (%5.1f%%) %s",
                rows,
                100.0 * (double) rows / (double) tableRows,
                what));
      }
    }
    return report.toString();
  }
}
