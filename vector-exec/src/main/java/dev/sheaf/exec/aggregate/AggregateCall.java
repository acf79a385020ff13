package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.type.DataType;
import java.util.List;

/// One aggregate of a query.
///
/// @param arguments positions among the columns of the aggregation's input
public record AggregateCall(
    AggregateFunction function, List<Integer> arguments, boolean distinct, DataType type) {}
