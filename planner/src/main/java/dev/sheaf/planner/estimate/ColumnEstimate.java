package dev.sheaf.planner.estimate;

import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.domain.Range;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.catalog.ColumnStatistics;
import java.math.BigInteger;
import java.util.List;

/// What is thought of one column of a plan's rows.
///
/// @param distinct how many values the rows draw from, which may be more than there are rows. A
///   filter on another column leaves it as it is, so that the chance of two keys being equal does
///   not change either
/// @param min in the column's physical form, or NaN, as `max` then is, if unknown or no number
/// @param mean of a count or a sum, whose values thin out above it but have no bound; or else NaN
public record ColumnEstimate(
    double distinct, double nullFraction, double min, double max, double mean, Origin origin) {
  /// What `column = constant` passes when nothing is known of the column.
  private static final double GUESSED_POINT = 0.05;

  private static final double GUESSED_OPEN_RANGE = 0.25;
  private static final double GUESSED_CLOSED_RANGE = 0.05;

  /// Some groups are always far larger than the mean.
  private static final double LEAST_TAIL = 0.001;

  /// The rows in which a column's values were first brought together. Its columns have no more
  /// combinations than it has rows. Compared by identity.
  public static final class Origin {
    private final double rows;
    private final boolean hasStatistics;

    Origin(double rows, boolean hasStatistics) {
      this.rows = Math.max(1, rows);
      this.hasStatistics = hasStatistics;
    }

    double rows() {
      return rows;
    }
  }

  public ColumnEstimate {
    distinct = Math.max(1, distinct);
  }

  ColumnEstimate(double distinct, double nullFraction, double min, double max, Origin origin) {
    this(distinct, nullFraction, min, max, Double.NaN, origin);
  }

  /// A count or a sum of each of some groups.
  static ColumnEstimate ofTotals(double groups, double mean) {
    Origin origin = new Origin(groups, /* hasStatistics= */ false);
    return new ColumnEstimate(groups, 0, Double.NaN, Double.NaN, mean, origin);
  }

  static ColumnEstimate of(ColumnStatistics statistics, Origin origin) {
    return new ColumnEstimate(
        (double) statistics.distinct(),
        statistics.nullFraction(),
        asNumber(statistics.min()),
        asNumber(statistics.max()),
        origin);
  }

  /// A column of which only the number of rows is known.
  static ColumnEstimate unknown(double rows) {
    return unknown(new Origin(rows, /* hasStatistics= */ false));
  }

  static ColumnEstimate unknown(Origin origin) {
    return new ColumnEstimate(origin.rows, 0, Double.NaN, Double.NaN, origin);
  }

  public static ColumnEstimate ofFew(double distinct) {
    return unknown(new Origin(distinct, /* hasStatistics= */ true));
  }

  /// Whether `distinct` is no more than a bound.
  public boolean isGuess() {
    return !origin.hasStatistics;
  }

  public ColumnEstimate withDistinct(double distinct) {
    return new ColumnEstimate(distinct, nullFraction, min, max, mean, origin);
  }

  ColumnEstimate withNullFraction(double nullFraction) {
    return new ColumnEstimate(distinct, nullFraction, min, max, mean, origin);
  }

  /// The share of the rows whose value is in the domain.
  double fractionIn(Domain domain) {
    double nulls = isGuess() ? Math.max(nullFraction, GUESSED_POINT) : nullFraction;
    return (1 - nulls) * valuesIn(domain) + (domain.includesNull() ? nulls : 0);
  }

  /// The column once only the rows in the domain are left.
  ColumnEstimate within(Domain domain) {
    List<Range> ranges = domain.ranges();
    double nulls = domain.includesNull() ? nullFraction / Math.max(fractionIn(domain), 1e-9) : 0;
    return new ColumnEstimate(
        ranges.stream().allMatch(Range::isPoint)
            ? Math.min(distinct, ranges.size())
            : distinct * valuesIn(domain),
        Math.min(1, nulls),
        ranges.isEmpty() ? min : low(ranges.getFirst()),
        ranges.isEmpty() ? max : high(ranges.getLast()),
        origin);
  }

  private double valuesIn(Domain domain) {
    List<Range> ranges = domain.ranges();
    boolean hasBothEnds =
        !ranges.isEmpty() && ranges.getFirst().low().isNull() && ranges.getLast().high().isNull();
    // What is left out is then the shorter story: `<>` is all but a point.
    return hasBothEnds ? 1 - valuesIn(domain.complement().ranges()) : valuesIn(ranges);
  }

  private double valuesIn(List<Range> ranges) {
    double sum = 0;
    for (Range range : ranges) {
      sum += valuesIn(range);
    }
    return Math.min(1, sum);
  }

  private double valuesIn(Range range) {
    double point = isGuess() ? Math.max(GUESSED_POINT, 1 / distinct) : 1 / distinct;
    if (Double.isFinite(max - min)) {
      double length = high(range) - low(range);
      double share = max > min ? length / (max - min) : 1;
      return length < 0 ? 0 : share * (1 - point) + point;
    }
    if (range.isPoint()) {
      return point;
    }
    if (mean > 0) {
      return Math.max(LEAST_TAIL, atLeast(range.low(), 1) - atLeast(range.high(), 0));
    }
    boolean isOpen = range.low().isNull() || range.high().isNull();
    return Math.max(point, isOpen ? GUESSED_OPEN_RANGE : GUESSED_CLOSED_RANGE);
  }

  private double atLeast(Value total, double ifUnbounded) {
    return total.isNull() ? ifUnbounded : Math.min(1, Math.exp(-asNumber(total) / mean));
  }

  private double low(Range range) {
    double low = asNumber(range.low());
    return low > min ? low : min;
  }

  private double high(Range range) {
    double high = asNumber(range.high());
    return high < max ? high : max;
  }

  private static double asNumber(Value value) {
    return switch (value) {
      case Value.Int(long number) -> (double) number;
      case Value.Wide(BigInteger number) -> number.doubleValue();
      case Value.Real(double number) -> number;
      case Value.Null _, Value.Bytes _ -> Double.NaN;
    };
  }
}
