package dev.sheaf.perf.engine;

import com.google.common.math.DoubleMath;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.OffsetDateTime;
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

  private static final int QUOTIENT_PLACES = 6;

  /// A document, which engines space differently.
  record Json(String text) {}

  /// The first way in which this differs from `expected`, if it does.
  public Optional<String> differenceFrom(Answer expected) {
    if (rows.size() != expected.rows.size()) {
      return Optional.of("%d rows, not %d".formatted(rows.size(), expected.rows.size()));
    }
    for (int row = 0; row < rows.size(); row++) {
      List<@Nullable Object> left = rows.get(row);
      List<@Nullable Object> right = expected.rows.get(row);
      if (!same(left, right)) {
        return Optional.of("row %d is %s, not %s".formatted(row + 1, left, right));
      }
    }
    return Optional.empty();
  }

  /// Values are compared, not their types, which engines choose differently.
  private static boolean same(@Nullable Object left, @Nullable Object right) {
    if (left instanceof List<?> first && right instanceof List<?> second) {
      return first.size() == second.size()
          && IntStream.range(0, first.size()).allMatch(i -> same(first.get(i), second.get(i)));
    }
    if (left instanceof Number first && right instanceof Number second) {
      return same(first, second);
    }
    if (left != null && right instanceof Json(String text)) {
      return withoutSpaces(left.toString()).equals(withoutSpaces(text));
    }
    return Objects.deepEquals(comparable(left), comparable(right));
  }

  private static boolean same(Number left, Number right) {
    if (!isReal(left) && !isReal(right)) {
      return new BigDecimal(left.toString()).compareTo(new BigDecimal(right.toString())) == 0;
    }
    double expected = right.doubleValue();
    double tolerance = Double.isFinite(expected) ? RELATIVE_TOLERANCE * Math.abs(expected) : 0;
    // DuckDB divides decimals as doubles, where Sheaf rounds to six more places.
    if (left instanceof BigDecimal quotient && quotient.scale() >= QUOTIENT_PLACES) {
      tolerance += quotient.ulp().doubleValue() / 2;
    }
    return DoubleMath.fuzzyEquals(left.doubleValue(), expected, tolerance);
  }

  private static boolean isReal(Number number) {
    return number instanceof Double || number instanceof Float;
  }

  private static String withoutSpaces(String json) {
    return json.replace(" ", "");
  }

  private static @Nullable Object comparable(@Nullable Object value) {
    return switch (value) {
      case Text text -> text.toString();
      case LocalDate date -> date.atStartOfDay();
      case OffsetDateTime time -> time.toInstant();
      case null, default -> value;
    };
  }
}
