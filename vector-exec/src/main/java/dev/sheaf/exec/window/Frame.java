package dev.sheaf.exec.window;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.format.ValueText;
import dev.sheaf.exec.function.DateUnit;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The rows around each row that a window function sees.
public record Frame(Unit unit, Bound start, Bound end) {
  public static final Frame DEFAULT =
      new Frame(Unit.RANGE, new Bound.Unbounded(), new Bound.CurrentRow());

  public enum Unit {
    ROWS,
    /// Values of the ORDER BY column.
    RANGE,
    /// Groups of peers, which are rows that tie in the ORDER BY.
    GROUPS
  }

  public sealed interface Bound {
    /// UNBOUNDED PRECEDING as a start, and UNBOUNDED FOLLOWING as an end.
    record Unbounded() implements Bound {}

    record CurrentRow() implements Bound {}

    /// A distance from the current row.
    ///
    /// @param interval the unit of an INTERVAL, or null for a plain number
    record Offset(BigDecimal amount, @Nullable DateUnit interval, boolean preceding)
        implements Bound {
      /// The offset that a constant stands for, or an error if it is no number from zero up.
      public static Offset of(
          Value value, DataType type, @Nullable DateUnit interval, boolean preceding) {
        if (type.isNumeric() && !value.isNull()) {
          if (!type.isFloatingPoint() && value.asBigInteger().signum() >= 0) {
            BigDecimal amount = new BigDecimal(value.asBigInteger(), type.scale());
            return new Offset(amount, interval, preceding);
          }
          if (value instanceof Value.Real(double real) && Double.isFinite(real) && real >= 0) {
            return new Offset(BigDecimal.valueOf(real), interval, preceding);
          }
        }
        throw invalid(
            "A frame's offset is a number from 0 up, not " + ValueText.describe(value, type));
      }

      @Override
      public String toString() {
        String number = amount.toPlainString();
        return (interval == null ? number : "INTERVAL " + number + " " + interval)
            + (preceding ? " PRECEDING" : " FOLLOWING");
      }
    }
  }

  /// This frame, or an error if it makes no sense for a window with this ORDER BY.
  public Frame checked(List<DataType> orderTypes) {
    if (side(start, -1) > side(end, 1)) {
      throw invalid("The frame " + this + " starts after it ends");
    }
    for (Bound bound : List.of(start, end)) {
      if (bound instanceof Bound.Offset offset) {
        check(offset, orderTypes);
      }
    }
    return this;
  }

  /// The frame as SQL spells it.
  @Override
  public String toString() {
    return unit + " BETWEEN " + text(start, "PRECEDING") + " AND " + text(end, "FOLLOWING");
  }

  private void check(Bound.Offset offset, List<DataType> orderTypes) {
    DateUnit interval = offset.interval();
    boolean whole = offset.amount().stripTrailingZeros().scale() <= 0;
    if (unit != Unit.RANGE) {
      if (interval != null || !whole) {
        throw invalid("A frame of " + unit + " takes a whole number, not " + offset);
      }
      return;
    }
    if (orderTypes.size() != 1) {
      throw invalid("RANGE with an offset needs an ORDER BY of exactly one expression");
    }
    if (interval != null && !whole) {
      throw invalid("An INTERVAL is a whole number of its units, not " + offset);
    }
    DataType key = orderTypes.getFirst();
    boolean fits =
        switch (key.kind()) {
          case NULL, DATE -> true;
          case DATETIME -> interval != null;
          case TIMESTAMPTZ, TIME -> interval != null && !Distance.countsMonths(interval);
          default -> key.isNumeric() && interval == null;
        };
    if (!fits) {
      throw new SheafException(
          ErrorCode.TYPE_MISMATCH,
          "RANGE cannot measure %s on a %s; numbers take a number, times an INTERVAL, and months need a DATE or DATETIME"
              .formatted(offset, key));
    }
  }

  private static int side(Bound bound, int unbounded) {
    return switch (bound) {
      case Bound.Unbounded _ -> unbounded;
      case Bound.CurrentRow _ -> 0;
      case Bound.Offset offset -> offset.preceding() ? -1 : 1;
    };
  }

  private static String text(Bound bound, String side) {
    return switch (bound) {
      case Bound.Unbounded _ -> "UNBOUNDED " + side;
      case Bound.CurrentRow _ -> "CURRENT ROW";
      case Bound.Offset offset -> offset.toString();
    };
  }

  private static SheafException invalid(String message) {
    return new SheafException(ErrorCode.INVALID_STATEMENT, message);
  }
}
