package dev.sheaf.planner.optimize;

import dev.sheaf.exec.aggregate.AggregateCall;
import dev.sheaf.exec.aggregate.AggregateFunction;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.scan.ScanOutput;
import dev.sheaf.exec.scan.ScanOutput.Role;
import dev.sheaf.planner.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// Asks a scan for partial counts, minima and maxima, which it often knows without reading a row.
final class SummarizeInScan {
  private SummarizeInScan() {}

  static Plan apply(Plan plan) {
    if (!(plan instanceof Plan.Aggregate(Plan input, List<Integer> keys, List<AggregateCall> calls))
        || !keys.isEmpty()
        || calls.isEmpty()) {
      return plan;
    }
    Plan source = input instanceof Plan.Project project ? project.input() : input;
    if (!(source instanceof Plan.Scan scan)) {
      return plan;
    }
    List<ScanOutput> outputs = new ArrayList<>();
    List<AggregateCall> merges = new ArrayList<>();
    List<Expression> results = new ArrayList<>();
    for (AggregateCall call : calls) {
      Optional<ScanOutput> output = summary(call, input, scan);
      if (output.isEmpty()) {
        return plan;
      }
      boolean counts = call.function() == AggregateFunction.COUNT;
      Column merged = new Column(outputs.size(), call.type());
      merges.add(
          new AggregateCall(
              counts ? AggregateFunction.SUM : call.function(),
              List.of(outputs.size()),
              false,
              call.type()));
      results.add(counts ? Expressions.coalesce(List.of(merged, Expressions.literal(0))) : merged);
      outputs.add(output.get());
    }
    Plan summaries = scan.withOutputs(outputs);
    return new Plan.Project(new Plan.Aggregate(summaries, List.of(), merges), results);
  }

  private static Optional<ScanOutput> summary(AggregateCall call, Plan input, Plan.Scan scan) {
    if (call.filter() != AggregateCall.NO_FILTER) {
      return Optional.empty();
    }
    if (call.arguments().isEmpty()) {
      return Optional.of(ScanOutput.ROW_COUNT);
    }
    int argument = call.arguments().getFirst();
    if (input instanceof Plan.Project project) {
      argument = project.expressions().get(argument) instanceof Column column ? column.index() : -1;
    }
    Role role =
        switch (call.function()) {
          case MIN -> Role.MINIMUM;
          case MAX -> Role.MAXIMUM;
          case COUNT -> call.distinct() || call.arguments().size() > 1 ? null : Role.VALUE_COUNT;
          default -> null;
        };
    if (role == null || argument < 0) {
      return Optional.empty();
    }
    ScanOutput stored = scan.outputs().get(argument);
    return Optional.of(new ScanOutput(stored.columnId(), stored.type(), role));
  }
}
