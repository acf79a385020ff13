package dev.sheaf.planner.plan;

import dev.sheaf.exec.join.JoinKind;
import dev.sheaf.exec.type.DataType;
import java.util.ArrayList;
import java.util.List;

/// Lists the types of operators that pass their inputs' columns on, without copying at each level.
final class OutputTypes {
  private OutputTypes() {}

  static List<DataType> of(Plan plan) {
    List<DataType> types = new ArrayList<>();
    append(plan, types);
    return types;
  }

  private static void append(Plan plan, List<DataType> types) {
    switch (plan) {
      case Plan.Join join -> append(join.kind(), join, types);
      case Plan.AsOfJoin join -> append(join.kind(), join, types);
      case Plan.Apply apply -> append(apply.kind(), apply, types);
      case Plan.Filter filter -> append(filter.input(), types);
      case Plan.Window window -> {
        append(window.input(), types);
        window.calls().forEach(call -> types.add(call.type()));
      }
      default -> types.addAll(plan.types());
    }
  }

  private static void append(JoinKind kind, Plan.Binary join, List<DataType> types) {
    if (kind.outputsLeft()) {
      append(join.left(), types);
    }
    if (kind.outputsRight()) {
      append(join.right(), types);
    }
    if (kind.marks()) {
      types.add(DataType.BOOLEAN);
    }
  }
}
