package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;

/// One aggregate of a query.
///
/// @param arguments positions among the columns of the aggregation's input
/// @param parameters the arguments that must be constant, such as a percentile's fraction
/// @param filter the position of a BOOLEAN column that a row must pass, or [#NO_FILTER]
/// @param order the order in which the function is to see a group's rows, if that matters
public record AggregateCall(
    AggregateFunction function,
    List<Integer> arguments,
    List<Value> parameters,
    boolean distinct,
    int filter,
    List<SortKey> order,
    DataType type) {
  public static final int NO_FILTER = -1;

  public AggregateCall(
      AggregateFunction function, List<Integer> arguments, boolean distinct, DataType type) {
    this(function, arguments, List.of(), distinct, NO_FILTER, List.of(), type);
  }

  /// The same call, with each position that it reads replaced.
  public AggregateCall mapColumns(IntUnaryOperator position) {
    return new AggregateCall(
        function,
        arguments.stream().map(position::applyAsInt).toList(),
        parameters,
        distinct,
        filter == NO_FILTER ? NO_FILTER : position.applyAsInt(filter),
        order.stream().map(key -> key.mapColumn(position)).toList(),
        type);
  }

  /// The arguments, and then what it orders by if that matters.
  List<Integer> valueColumns() {
    return order.isEmpty() || !function.isOrderSensitive()
        ? arguments
        : Stream.concat(arguments.stream(), order.stream().map(SortKey::column)).toList();
  }

  /// The positions that it reads.
  public BitSet columns() {
    BitSet columns = new BitSet();
    arguments.forEach(columns::set);
    order.forEach(key -> columns.set(key.column()));
    if (filter != NO_FILTER) {
      columns.set(filter);
    }
    return columns;
  }
}
