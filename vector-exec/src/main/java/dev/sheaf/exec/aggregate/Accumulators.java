package dev.sheaf.exec.aggregate;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.List;

/// One thread's accumulators for all the aggregates of a grouping, whose states lie side by side.
final class Accumulators {
  private final List<Accumulator> each = new ArrayList<>();
  private final int[] firstWords;
  private final Kernels kernels;
  private final Selection present;
  private final VectorBuffer presentGroups;
  private final VectorBuffer presentValues;
  private final ConstantVector anyValue;

  /// What an aggregate is fed from.
  ///
  /// @param aggregate its position in the grouping
  /// @param columns its arguments' positions in the batch
  record Feed(int aggregate, List<Integer> columns) {}

  Accumulators(List<AggregateCall> calls, List<DataType> inputTypes, Workspace workspace) {
    firstWords = new int[calls.size() + 1];
    for (AggregateCall call : calls) {
      Accumulator accumulator = Accumulator.of(call, inputTypes, workspace);
      firstWords[each.size() + 1] = firstWords[each.size()] + accumulator.words();
      each.add(accumulator);
    }
    kernels = workspace.kernels();
    present = new Selection(kernels);
    presentGroups = workspace.newVectorBuffer();
    presentValues = workspace.newVectorBuffer();
    anyValue = workspace.newVectorBuffer().constant(Value.of(1), PhysicalType.INTEGER, 1);
  }

  int size() {
    return each.size();
  }

  int words() {
    return firstWords[each.size()];
  }

  /// @param groups one for each row, or a single one for them all
  void add(States states, Groups groups, Batch batch, Feed feed) {
    Accumulator accumulator = each.get(feed.aggregate);
    States own = states.skip(firstWords[feed.aggregate]);
    int rows = batch.rows();
    boolean oneGroup = groups.count() == 1;
    Vector values =
        accumulator instanceof Count
            ? anyValue.slice(0, rows)
            : batch.column(feed.columns.getFirst());
    Groups targets = groups;
    if (selectPresent(batch, feed.columns)) {
      if (present.isEmpty()) {
        return;
      }
      values = presentValues.select(values, present);
      if (!oneGroup) {
        FlatVector all = IntegerVector.unbounded(groups.address(), Integer.BYTES, rows, null);
        targets = new Groups(presentGroups.select(all, present).address(), present.count());
        Tally tally = groups.tally();
        targets = tally == null ? targets : targets.tallied(tally.groups(), kernels);
      }
    }
    if (oneGroup) {
      accumulator.add(own, groups.get(0), values);
    } else {
      accumulator.add(own, targets, values);
    }
  }

  void merge(States into, Groups targets, States from, Groups sources) {
    for (int i = 0; i < each.size(); i++) {
      each.get(i).merge(into.skip(firstWords[i]), targets, from.skip(firstWords[i]), sources);
    }
  }

  Vector results(int aggregate, States states, Groups groups, VectorBuffer into) {
    return each.get(aggregate).results(states.skip(firstWords[aggregate]), groups, into);
  }

  /// Selects the rows in which no argument is NULL, unless that is all of them for certain.
  private boolean selectPresent(Batch batch, List<Integer> columns) {
    int rows = batch.rows();
    boolean any = false;
    for (int column : columns) {
      Vector values = batch.column(column);
      if (values.mayHaveNulls()) {
        if (!any) {
          Bits.fill(present.mask(), rows, true);
        }
        any = true;
        switch (values) {
          case ConstantVector _ -> Bits.fill(present.mask(), rows, false);
          case DictionaryVector coded -> keep(coded.codes(), rows);
          case FlatVector flat -> keep(flat, rows);
        }
      }
    }
    if (any) {
      present.update(rows);
    }
    return any;
  }

  private void keep(FlatVector values, int rows) {
    Bits.and(present.mask(), requireNonNull(values.validity()), rows);
  }
}
