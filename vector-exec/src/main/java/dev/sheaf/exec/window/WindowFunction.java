package dev.sheaf.exec.window;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.expr.Coercions;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/// The functions that exist only over a window, and the types that they take and return.
public enum WindowFunction {
  ROW_NUMBER("", 0, 0, "The row's number in its partition, from 1."),
  RANK("", 0, 0, "The number of the first row that ties with this one."),
  DENSE_RANK("", 0, 0, "The number of the row's group of ties, from 1."),
  PERCENT_RANK("", 0, 0, "The share of the partition's other rows that rank before this one."),
  CUME_DIST("", 0, 0, "The share of the partition that ranks no later than this row."),
  NTILE("BIGINT", 1, 1, "The row's bucket, of so many whose sizes differ by at most one."),
  LAG("T [, BIGINT [, T]]", 1, 3, "The value one or so many rows before, or else the default."),
  LEAD("T [, BIGINT [, T]]", 1, 3, "The value one or so many rows after, or else the default."),
  FIRST_VALUE("T", 1, 1, "The value in the frame's first row."),
  LAST_VALUE("T", 1, 1, "The value in the frame's last row."),
  NTH_VALUE("T, BIGINT", 2, 2, "The value in the frame's row of this number, from 1.");

  private final String parameters;
  private final int leastArguments;
  private final int mostArguments;
  private final String description;

  WindowFunction(String parameters, int leastArguments, int mostArguments, String description) {
    this.parameters = parameters;
    this.leastArguments = leastArguments;
    this.mostArguments = mostArguments;
    this.description = description;
  }

  public static Optional<WindowFunction> named(String name) {
    return Arrays.stream(values())
        .filter(function -> function.name().equalsIgnoreCase(name))
        .findFirst();
  }

  public String sqlName() {
    return name().toLowerCase(Locale.ROOT);
  }

  /// Such as `nth_value(T, BIGINT)`.
  public String usage() {
    return sqlName() + "(" + parameters + ")";
  }

  /// The name of the result's type, where `T` is the first argument's.
  public String returns() {
    return readsValues() ? "T" : resultType(List.of()).toString();
  }

  public String description() {
    return description;
  }

  /// Whether it returns a value of another row, and so takes IGNORE NULLS.
  public boolean readsValues() {
    return this == LAG || this == LEAD || usesFrame();
  }

  /// The others see the whole partition, whatever the frame.
  public boolean usesFrame() {
    return this == FIRST_VALUE || this == LAST_VALUE || this == NTH_VALUE;
  }

  /// Whether a row's result is a count that the rows after it do not change.
  public boolean isRanking() {
    return this == ROW_NUMBER || this == RANK || this == DENSE_RANK;
  }

  /// The types to cast the arguments to, or an error if the function does not take them.
  public List<DataType> argumentTypes(List<DataType> given) {
    if (given.size() < leastArguments || given.size() > mostArguments) {
      throw mismatch(given);
    }
    List<DataType> types = new ArrayList<>(given);
    int count = this == NTILE ? 0 : 1;
    if (count < given.size()) {
      if (!given.get(count).isInteger() && given.get(count).kind() != TypeKind.NULL) {
        throw mismatch(given);
      }
      types.set(count, DataType.BIGINT);
    }
    if (given.size() == 3) {
      DataType common =
          Coercions.commonType(given.getFirst(), given.getLast())
              .orElseThrow(() -> mismatch(given));
      types.set(0, common);
      types.set(2, common);
    }
    return List.copyOf(types);
  }

  /// The result's type, given those of [#argumentTypes].
  public DataType resultType(List<DataType> arguments) {
    if (readsValues()) {
      return arguments.getFirst();
    }
    return this == PERCENT_RANK || this == CUME_DIST ? DataType.DOUBLE : DataType.BIGINT;
  }

  /// The count that `ntile` or `nth_value` was given.
  long requirePositive(long count) {
    if (count < 1) {
      throw new SheafException(
          ErrorCode.INVALID_VALUE, sqlName() + " takes a number from 1 up, not " + count);
    }
    return count;
  }

  private SheafException mismatch(List<DataType> given) {
    return new SheafException(
        ErrorCode.TYPE_MISMATCH,
        "%s does not take (%s); it is called as %s"
            .formatted(
                sqlName(),
                given.stream().map(DataType::toString).collect(Collectors.joining(", ")),
                usage()));
  }
}
