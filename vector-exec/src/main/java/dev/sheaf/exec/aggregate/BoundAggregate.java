package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import java.util.List;

/// A checked call of an aggregate, in the one form that all its spellings share.
///
/// @param arguments what it reads from each row, with any casts
/// @param parameters the arguments that are the same for all rows
public record BoundAggregate(
    AggregateFunction function,
    List<Expression> arguments,
    List<Value> parameters,
    boolean distinct,
    DataType type) {}
