package dev.sheaf.planner.decorrelate;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.planner.plan.Plan;
import java.util.List;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/// A plan that may come to be read more than once, and must give the same rows each time.
final class Shared {
  private final Plan plan;
  private final IntSupplier ids;
  private Plan.@Nullable SharedScan scan;

  Shared(Plan plan, IntSupplier ids) {
    this.plan = plan;
    this.ids = ids;
  }

  /// The rows, for any reader but the last.
  Plan read() {
    if (scan == null && !isCheapToRepeat(plan)) {
      scan = new Plan.SharedScan(ids.getAsInt(), List.copyOf(plan.types()));
    }
    return lastRead();
  }

  /// The plan itself, if there was no other reader.
  Plan lastRead() {
    return scan == null ? plan : scan;
  }

  /// Makes the rows available to a plan that holds all their readers.
  Plan define(Plan readers) {
    return scan == null ? readers : new Plan.With(scan.id(), plan, readers);
  }

  /// Two scans, each with its own columns and filters, cost less than keeping the rows of one.
  private static boolean isCheapToRepeat(Plan plan) {
    return switch (plan) {
      case Plan.Scan _, Plan.Values _, Plan.Series _, Plan.SharedScan _ -> true;
      case Plan.Filter _, Plan.Project _ ->
          Subplans.expressions(plan).stream().allMatch(Expression::isDeterministic)
              && isCheapToRepeat(plan.inputs().getFirst());
      default -> false;
    };
  }
}
