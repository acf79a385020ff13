package dev.sheaf.perf.engine;

import com.google.common.math.DoubleMath;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.arrow.vector.util.Text;
import org.jspecify.annotations.Nullable;

/// A query's rows, as its engine's client gave them.
public record Answer(List<List<@Nullable Object>> rows) {
  /// Engines add doubles in different orders.
  private static final double RELATIVE_TOLERANCE = 1e-9;

  /// The first way in which this differs from `expected`, if it does.
  public Optional<String> differenceFrom(Answer expected) {
    if (rows.size() != expected.rows.size()) {
      return Optional.of("%d rows, not %d".formatted(rows.size(), expected.rows.size()));
    }
    for (int row = 0; row < rows.size(); row++) {
      List<@Nullable Object> left = rows.get(row);
      List<@Nullable Object> right = expected.rows.get(row);
      if (left.size() != right.size()
          || !IntStream.range(0, left.size()).allMatch(i -> same(left.get(i), right.get(i)))) {
        return Optional.of("row %d is %s, not %s".formatted(row + 1, left, right));
      }
    }
    return Optional.empty();
  }

  /// Values are compared, not their types, which engines choose differently.
  private static boolean same(@Nullable Object left, @Nullable Object right) {
    if (left instanceof Number first && right instanceof Number second) {
      if (first instanceof Double || second instanceof Double) {
        double expected = second.doubleValue();
        double tolerance = Double.isFinite(expected) ? RELATIVE_TOLERANCE * Math.abs(expected) : 0;
        return DoubleMath.fuzzyEquals(first.doubleValue(), expected, tolerance);
      }
      return new BigDecimal(first.toString()).compareTo(new BigDecimal(second.toString())) == 0;
    }
    return Objects.equals(comparable(left), comparable(right));
  }

  private static @Nullable Object comparable(@Nullable Object value) {
    return switch (value) {
      case Text text -> text.toString();
      case LocalDate date -> date.atStartOfDay();
      case null, default -> value;
    };
  }
}
