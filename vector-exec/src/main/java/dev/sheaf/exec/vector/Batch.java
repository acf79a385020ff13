package dev.sheaf.exec.vector;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// Rows, by column. A batch and its vectors are borrowed: they are valid until the call that they
/// were passed to returns, or until their producer is called again.
///
/// Columns may be lazy. A batch that stands for a selection of other rows copies, or decodes, a
/// column only when it is asked for, so every vector has exactly [#rows] rows and no kernel deals
/// with a selection.
public interface Batch {
  /// The most rows in a batch that flows through a pipeline.
  int MAX_ROWS = 8192;

  int rows();

  int columnCount();

  Vector column(int index);

  /// A column's selected rows, which a lazy batch can produce without the others.
  default Vector column(int index, Selection selection, VectorBuffer into) {
    return into.select(column(index), selection);
  }

  /// A nested column, if the batch has it taken apart. [#column] would have to put it together.
  default @Nullable Entries entries(int index) {
    return null;
  }

  static Batch of(int rows, List<? extends Vector> columns) {
    return new VectorBatch(rows, columns);
  }
}
