package dev.sheaf.planner.bind;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.exec.window.WindowCall;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.syntax.Location;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// A call with OVER.
///
/// @param call whose positions are among `inputs`
record WindowPart(Ordering ordering, WindowCall call, List<Expression> inputs)
    implements Deferred.Part {

  /// @param order whose positions are among `keys`
  record Ordering(List<Expression> partition, List<Expression> keys, List<SortKey> order) {}

  /// Adds one operator for all the calls that have the same ordering.
  static void computeAll(Deferred deferred, Stage stage, Location location) {
    Map<Ordering, Map<Column, WindowPart>> groups = new LinkedHashMap<>();
    deferred
        .all(WindowPart.class)
        .forEach(
            (part, window) ->
                groups
                    .computeIfAbsent(window.ordering, _ -> new LinkedHashMap<>())
                    .put(part, window));
    groups.forEach((ordering, windows) -> compute(ordering, windows, stage, location));
  }

  private static void compute(
      Ordering ordering, Map<Column, WindowPart> windows, Stage stage, Location location) {
    List<Expression> inputs = new ArrayList<>(ordering.partition());
    inputs.addAll(ordering.keys());
    windows.values().forEach(window -> inputs.addAll(window.inputs));
    Iterator<Integer> positions = stage.positions(stage.resolve(inputs, location)).iterator();
    List<Integer> partition = take(positions, ordering.partition());
    List<Integer> keys = take(positions, ordering.keys());
    List<WindowCall> calls = new ArrayList<>();
    for (WindowPart window : windows.values()) {
      calls.add(window.call.mapColumns(take(positions, window.inputs)::get));
    }
    stage.append(
        new Plan.Window(
            stage.plan(),
            partition.stream().distinct().toList(),
            ordering.order().stream().map(key -> key.mapColumn(keys::get)).toList(),
            calls),
        windows.keySet());
  }

  private static List<Integer> take(Iterator<Integer> positions, List<Expression> expressions) {
    List<Integer> taken = new ArrayList<>();
    expressions.forEach(_ -> taken.add(positions.next()));
    return taken;
  }
}
