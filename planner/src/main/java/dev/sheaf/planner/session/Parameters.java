package dev.sheaf.planner.session;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import java.util.List;

/// The values of a statement's `?` marks, in the types in which the client sent them.
///
/// @param rows each has a value for every mark; only INSERT ... VALUES takes other than one row
public record Parameters(List<DataType> types, List<List<Value>> rows) {
  public static final Parameters NONE = new Parameters(List.of(), List.of(List.of()));
}
