package dev.sheaf.exec.aggregate;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.Entries;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.LazyColumns;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/// What one accumulator is to see of a batch: its own columns, in the rows that count for it. One
/// object is reused from batch to batch.
final class Arguments implements Batch {
  private final Kernels kernels;
  private final Selection present;
  private final LazyColumns selected;
  private final VectorBuffer flat;
  private final long[] truths = new long[Bits.words(Batch.MAX_ROWS)];
  private Batch batch = Batch.of(0, List.of());
  private List<Integer> columns = List.of();
  private boolean narrowed;

  Arguments(Workspace workspace) {
    this.kernels = workspace.kernels();
    this.present = new Selection(kernels);
    this.selected = new LazyColumns(workspace);
    this.flat = workspace.newVectorBuffer();
  }

  /// Returns the rows that count, or null if that is all of them.
  ///
  /// @param mustHold whether the first argument is a condition that a row must meet
  @Nullable Selection show(
      Batch shown, Accumulators.Feed feed, IntPredicate skipsNull, boolean mustHold) {
    batch = shown;
    columns = feed.columns();
    narrowed = false;
    for (int i = 0; i < columns.size(); i++) {
      if (skipsNull.test(i)) {
        keepPresent(columns.get(i));
      }
    }
    if (mustHold) {
      keepTrue(batch.column(columns.getFirst()));
    }
    if (feed.filter() != AggregateCall.NO_FILTER) {
      keepTrue(batch.column(feed.filter()));
    }
    if (narrowed) {
      present.update(batch.rows());
      narrowed = !present.isAll();
      selected.reset(columns.size());
    }
    return narrowed ? present : null;
  }

  @Override
  public int rows() {
    return narrowed ? present.count() : batch.rows();
  }

  @Override
  public int columnCount() {
    return columns.size();
  }

  @Override
  public Vector column(int index) {
    Vector all = batch.column(columns.get(index));
    return narrowed ? selected.get(index, (_, into) -> into.select(all, present)) : all;
  }

  /// A count of nested values need not put them together.
  private void keepPresent(int column) {
    Entries apart = batch.entries(column);
    if (apart == null) {
      keepPresent(batch.column(column));
    } else if (apart.validity() != null) {
      Bits.and(mask(), apart.validity(), batch.rows());
    }
  }

  private void keepPresent(Vector values) {
    if (values.mayHaveNulls()) {
      switch (values) {
        case ConstantVector _ -> Bits.fill(mask(), batch.rows(), false);
        case DictionaryVector coded -> keepPresent(coded.codes());
        case FlatVector each -> Bits.and(mask(), requireNonNull(each.validity()), batch.rows());
      }
    }
  }

  private void keepTrue(Vector condition) {
    FlatVector values = flat.flatten(condition);
    keepPresent(values);
    kernels.match().between(values.address(), values.width(), batch.rows(), 1, 1, truths);
    Bits.and(mask(), truths, batch.rows());
  }

  private long[] mask() {
    if (!narrowed) {
      Bits.fill(present.mask(), batch.rows(), true);
      narrowed = true;
    }
    return present.mask();
  }
}
