package dev.sheaf.exec.aggregate;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// One thread's accumulators for all the aggregates of a grouping, whose states lie side by side.
/// Aggregates that would keep the same state, as `sum(x)` and `avg(x)` do, share it.
final class Accumulators {
  private final List<AggregateCall> calls;
  private final List<Accumulator> each = new ArrayList<>();
  private final int[] firstWords;

  /// The aggregates that update their states. The others only read one of those.
  private final BitSet owners = new BitSet();

  private final BitSet blobWords = new BitSet();
  private final int words;
  private final Kernels kernels;
  private final Arguments arguments;
  private final VectorBuffer presentGroups;

  /// What an aggregate is fed from.
  ///
  /// @param aggregate its position in the grouping
  /// @param columns the positions in the batch of its arguments, and then of what it orders by
  /// @param filter as in [AggregateCall]
  record Feed(int aggregate, List<Integer> columns, int filter) {
    static Feed of(int aggregate, AggregateCall call) {
      return new Feed(aggregate, call.valueColumns(), call.filter());
    }
  }

  Accumulators(List<AggregateCall> calls, List<DataType> inputTypes, Workspace workspace) {
    this.calls = calls;
    this.firstWords = new int[calls.size()];
    this.kernels = workspace.kernels();
    this.arguments = new Arguments(workspace);
    this.presentGroups = workspace.newVectorBuffer();
    calls.forEach(call -> each.add(Accumulator.of(call, inputTypes, workspace)));
    List<AggregateCall> kept = calls.stream().map(Accumulators::stateOf).toList();
    Map<AggregateCall, Integer> ownerOf = new HashMap<>();
    for (int i = 0; i < calls.size(); i++) {
      ownerOf.merge(kept.get(i), i, (a, b) -> each.get(b).words() > each.get(a).words() ? b : a);
    }
    ownerOf.values().forEach(owners::set);
    int next = 0;
    for (int i = owners.nextSetBit(0); i >= 0; i = owners.nextSetBit(i + 1)) {
      firstWords[i] = next;
      for (int word = 0; word < each.get(i).words(); word++) {
        blobWords.set(next++, each.get(i).isBlob(word));
      }
    }
    this.words = next;
    for (int i = 0; i < calls.size(); i++) {
      firstWords[i] = firstWords[requireNonNull(ownerOf.get(kept.get(i)))];
    }
  }

  int size() {
    return each.size();
  }

  int words() {
    return words;
  }

  boolean isBlob(int word) {
    return blobWords.get(word);
  }

  boolean grows() {
    return !blobWords.isEmpty();
  }

  /// @param groups one for each row, or a single one for them all
  void add(States states, Groups groups, Batch batch, Feed feed) {
    if (!owners.get(feed.aggregate)) {
      return;
    }
    Accumulator accumulator = each.get(feed.aggregate);
    boolean countsTruths = calls.get(feed.aggregate).function() == AggregateFunction.COUNT_IF;
    Selection present = arguments.show(batch, feed, accumulator::skipsNull, countsTruths);
    int rows = arguments.rows();
    if (rows == 0) {
      return;
    }
    States own = states.skip(firstWords[feed.aggregate]);
    if (groups.count() > 1) {
      accumulator.add(own, present == null ? groups : select(groups, present), arguments);
    } else if (accumulator instanceof Accumulator.Reducing reducing) {
      reducing.add(own, groups.get(0), arguments);
    } else {
      long repeated = presentGroups.reserve(rows, Integer.BYTES);
      kernels.move().fill(groups.get(0), rows, repeated, Integer.BYTES);
      accumulator.add(own, new Groups(repeated, rows), arguments);
    }
  }

  /// Some columns of the rows that pass a filter, valid until rows are next added.
  Batch filtered(Batch batch, List<Integer> columns, int filter) {
    var _ = arguments.show(batch, new Feed(0, columns, filter), _ -> false, false);
    return arguments;
  }

  void merge(States into, Groups targets, States from, Groups sources) {
    for (int i = owners.nextSetBit(0); i >= 0; i = owners.nextSetBit(i + 1)) {
      each.get(i).merge(into.skip(firstWords[i]), targets, from.skip(firstWords[i]), sources);
    }
  }

  /// Merges states that only some of the aggregates have, and that lie as `layout` has them.
  void mergeSome(
      List<Integer> aggregates,
      States into,
      Groups targets,
      Accumulators layout,
      States from,
      Groups sources) {
    for (int i = layout.owners.nextSetBit(0); i >= 0; i = layout.owners.nextSetBit(i + 1)) {
      int own = aggregates.get(i);
      each.get(own)
          .merge(into.skip(firstWords[own]), targets, from.skip(layout.firstWords[i]), sources);
    }
  }

  Vector results(int aggregate, States states, Groups groups, VectorBuffer into) {
    return each.get(aggregate).results(states.skip(firstWords[aggregate]), groups, into);
  }

  private Groups select(Groups groups, Selection present) {
    FlatVector all = IntegerVector.unbounded(groups.address(), Integer.BYTES, groups.count(), null);
    Groups selected = new Groups(presentGroups.select(all, present).address(), present.count());
    Tally tally = groups.tally();
    return tally == null ? selected : selected.tallied(tally.groups(), kernels);
  }

  /// Equal for calls of which the one with the longest state starts with those of the others.
  private static AggregateCall stateOf(AggregateCall call) {
    AggregateFunction kind =
        switch (call.function()) {
          case SUM, AVG -> AggregateFunction.SUM;
          case VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP, SKEWNESS, KURTOSIS ->
              AggregateFunction.VAR_POP;
          case COVAR_POP, COVAR_SAMP, CORR, REGR_SLOPE, REGR_INTERCEPT, REGR_R2 ->
              AggregateFunction.CORR;
          case PERCENTILE_CONT, PERCENTILE_ARRAY -> AggregateFunction.PERCENTILE_CONT;
          default -> call.function();
        };
    List<Value> parameters =
        switch (kind) {
          case PERCENTILE_CONT, PERCENTILE_DISC -> List.of();
          case PERCENTILE_APPROX -> List.of(call.parameters().getLast());
          default -> call.parameters();
        };
    return new AggregateCall(
        kind,
        call.arguments(),
        parameters,
        call.distinct(),
        call.filter(),
        call.order(),
        DataType.NULL);
  }
}
