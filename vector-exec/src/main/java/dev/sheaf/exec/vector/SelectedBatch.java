package dev.sheaf.exec.vector;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The selected rows of another batch. One object is reused from batch to batch.
public final class SelectedBatch implements Batch {
  private final Selection selection;
  private final Selection nested;
  private final LazyColumns columns;
  private final Map<Integer, EntriesBuffer> runs = new HashMap<>();
  private Batch input = Batch.of(0, List.of());

  public SelectedBatch(Workspace workspace) {
    this.selection = new Selection(workspace.kernels());
    this.nested = new Selection(workspace.kernels());
    this.columns = new LazyColumns(workspace);
  }

  /// The rows of `input` whose bit is set in `mask`, which is `input` itself if that is all.
  public Batch select(Batch input, long[] mask) {
    selection.set(mask, input.rows());
    if (selection.isAll()) {
      return input;
    }
    this.input = input;
    columns.reset(input.columnCount());
    return this;
  }

  /// The selection of the latest [#select].
  public Selection selection() {
    return selection;
  }

  @Override
  public int rows() {
    return selection.count();
  }

  @Override
  public int columnCount() {
    return input.columnCount();
  }

  @Override
  public Vector column(int index) {
    return columns.get(index, (column, into) -> input.column(column, selection, into));
  }

  @Override
  public Vector column(int index, Selection inner, VectorBuffer into) {
    Vector known = columns.get(index);
    if (known != null) {
      return into.select(known, inner);
    }
    nested.setWithin(selection, inner.mask());
    return input.column(index, nested, into);
  }

  @Override
  public @Nullable Entries entries(int index) {
    Entries all = selection.isSparse() ? null : input.entries(index);
    return all == null
        ? null
        : runs.computeIfAbsent(index, _ -> new EntriesBuffer()).select(all, selection);
  }
}
