package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.type.DataType;
import java.util.List;

/// The columns of an aggregation's input that hold [PartialStates], which some of its calls merge
/// in place of taking rows.
///
/// @param first the position of the first
/// @param calls the positions of those calls
/// @param rowTypes of the rows that the states have seen, whose columns those calls name
public record StateColumns(int first, List<Integer> calls, List<DataType> rowTypes) {
  public static final StateColumns NONE = new StateColumns(0, List.of(), List.of());
}
