package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.aggregate.Collector.Recipe;
import dev.sheaf.exec.nested.NestedBuilder;
import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Rows;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.List;

/// Puts together the aggregates that keep their rows, or their different values.
final class CollectingAggregates {
  private static final List<SortKey> BY_VALUE = List.of(SortKey.ascending(0));
  private static final List<SortKey> MOST_FREQUENT_FIRST =
      List.of(new SortKey(1, true, false), SortKey.ascending(0));

  private final AggregateCall call;
  private final List<DataType> types;
  private final Workspace workspace;

  /// @param types those of the call's arguments, and then of what it orders by
  CollectingAggregates(AggregateCall call, List<DataType> types, Workspace workspace) {
    this.call = call;
    this.types = types;
    this.workspace = workspace;
  }

  Accumulator arrayAgg() {
    return inCallOrder(0, unlessEmpty(entries(Integer.MAX_VALUE)));
  }

  Accumulator collectList() {
    return inCallOrder(1, entries(call.parameters().isEmpty() ? Integer.MAX_VALUE : parameter(0)));
  }

  Accumulator mapAgg() {
    return new Collector(
        new Recipe(types, List.of(), 1, entries(Integer.MAX_VALUE), call.type()), workspace);
  }

  Accumulator groupConcat() {
    byte[] separator = call.parameters().getFirst().asBytes();
    int arguments = call.arguments().size();
    TextBuilder out = new TextBuilder();
    Text text = new Text();
    Finisher join =
        (columns, from, to, results, row) -> {
          out.clear();
          for (int i = from; i < to; i++) {
            out.append(separator, 0, i == from ? 0 : separator.length);
            for (int argument = 0; argument < arguments; argument++) {
              out.append(text.at(((BytesVector) columns[argument]).view(i)));
            }
          }
          results.copyBytes(row, out);
        };
    return inCallOrder(arguments, unlessEmpty(join));
  }

  Accumulator percentileDisc() {
    double fraction = call.parameters().getFirst().asDouble();
    Finisher pick =
        (columns, from, to, results, row) ->
            results.copy(row, columns[0], from + Percentiles.discreteRank(to - from, fraction));
    return new Collector(new Recipe(types, BY_VALUE, 1, unlessEmpty(pick), call.type()), workspace);
  }

  Accumulator mode() {
    Finisher pick =
        (columns, from, to, results, row) -> {
          IntegerVector counts = (IntegerVector) columns[1];
          int best = from;
          for (int i = from + 1; i < to; i++) {
            long lead = counts.getLong(i) - counts.getLong(best);
            if (lead > 0 || (lead == 0 && Rows.compare(columns[0], i, columns[0], best) < 0)) {
              best = i;
            }
          }
          results.copy(row, columns[0], best);
        };
    return counting(List.of(), 1, pick, Frequencies.UNLIMITED);
  }

  Accumulator approxTopK() {
    NestedBuilder array = new NestedBuilder(call.type(), workspace);
    int k = parameter(0);
    Finisher list =
        (columns, from, to, results, row) -> {
          array.clear();
          for (int i = from; i < Math.min(to, from + k); i++) {
            array.add(array.child().add(columns[0], i).add(columns[1], i));
          }
          results.copyBytes(row, array);
        };
    return counting(MOST_FREQUENT_FIRST, 0, list, parameter(1));
  }

  Accumulator topN() {
    return counting(MOST_FREQUENT_FIRST, 1, JsonSummaries.counts(parameter(0)), parameter(1));
  }

  Accumulator topNArray() {
    return counting(MOST_FREQUENT_FIRST, 1, entries(parameter(0)), parameter(1));
  }

  Accumulator histogram() {
    Finisher buckets = JsonSummaries.histogram(types.getFirst(), parameter(0));
    return counting(BY_VALUE, 1, buckets, Frequencies.UNLIMITED);
  }

  Accumulator arrayUniqueAgg() {
    DataType element = call.type().fields().getFirst().type();
    List<DataType> kept = Frequencies.columnsFor(element, Frequencies.UNLIMITED);
    return new UniqueElements(
        new Recipe(kept, BY_VALUE, 1, entries(Integer.MAX_VALUE), call.type()), workspace);
  }

  private Accumulator inCallOrder(int required, Finisher finisher) {
    List<SortKey> order = new ArrayList<>();
    for (SortKey key : call.order()) {
      order.add(key.mapColumn(_ -> call.arguments().size() + order.size()));
    }
    return new Collector(new Recipe(types, order, required, finisher, call.type()), workspace);
  }

  private Accumulator counting(List<SortKey> order, int required, Finisher finisher, int counters) {
    List<DataType> kept = Frequencies.columnsFor(types.getFirst(), counters);
    return new Frequencies(
        new Recipe(kept, order, required, unlessEmpty(finisher), call.type()), counters, workspace);
  }

  /// An array or a map of the first rows' leading columns.
  private Finisher entries(int limit) {
    NestedBuilder builder = new NestedBuilder(call.type(), workspace);
    FlatVector[] parts = new FlatVector[call.type().fields().size()];
    return (columns, from, to, results, row) -> {
      System.arraycopy(columns, 0, parts, 0, parts.length);
      results.copyBytes(
          row, builder.clear().addEntries(parts, from, from + Math.min(limit, to - from)));
    };
  }

  private int parameter(int index) {
    return (int) call.parameters().get(index).asLong();
  }

  private static Finisher unlessEmpty(Finisher finisher) {
    return (columns, from, to, results, row) -> {
      if (from == to) {
        results.setNull(row);
      } else {
        finisher.finish(columns, from, to, results, row);
      }
    };
  }
}
