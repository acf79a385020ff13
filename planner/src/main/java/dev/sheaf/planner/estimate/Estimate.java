package dev.sheaf.planner.estimate;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// What is thought of a plan's rows. It serves to choose between plans, and proves nothing.
public record Estimate(double rows, List<ColumnEstimate> columns) {
  /// Keeps the costs of even the largest cross products finite.
  private static final double MOST_ROWS = 1e30;

  /// The rows in a group, when nothing is known of a key.
  private static final double GUESSED_GROUP = 10;

  public Estimate {
    rows = bounded(rows);
  }

  /// At least one, since a product with zero would make all plans look alike.
  public static double bounded(double rows) {
    return Math.clamp(rows, 1, MOST_ROWS);
  }

  /// How many combinations some columns draw from.
  public static double combinations(List<ColumnEstimate> columns) {
    if (columns.size() == 1) {
      return columns.getFirst().distinct();
    }
    Map<ColumnEstimate.Origin, Double> byOrigin = new LinkedHashMap<>();
    columns.forEach(column -> byOrigin.merge(column.origin(), column.distinct(), (a, b) -> a * b));
    double product = 1;
    for (Map.Entry<ColumnEstimate.Origin, Double> entry : byOrigin.entrySet()) {
      product = bounded(product * Math.min(entry.getValue(), entry.getKey().rows()));
    }
    return product;
  }

  /// How many groups the rows make by these columns.
  public double groups(List<Integer> keys) {
    List<ColumnEstimate> chosen = keys.stream().map(columns::get).toList();
    double possible = combinations(chosen);
    if (chosen.stream().anyMatch(ColumnEstimate::isGuess)) {
      return bounded(Math.min(possible, rows / GUESSED_GROUP));
    }
    if (!haveOneOrigin(chosen)) {
      return Math.min(possible, rows);
    }
    // The rows are a sample of their origin's, which misses a group only if it misses all its rows.
    double all = chosen.getFirst().origin().rows();
    return bounded(possible * (1 - Math.pow(Math.max(0, 1 - rows / all), all / possible)));
  }

  static boolean haveOneOrigin(List<ColumnEstimate> columns) {
    return !columns.isEmpty()
        && columns.stream().allMatch(each -> each.origin().equals(columns.getFirst().origin()));
  }

  Estimate withRows(double rows) {
    return new Estimate(rows, columns);
  }
}
