package dev.sheaf.store.scan;

import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Dictionary;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.VectorBuilder;
import dev.sheaf.exec.vector.Workspace;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Reads any number of a cursor's rows into one vector, across its pages. Codes stay codes for as
/// long as they are of one dictionary.
final class Stretch {
  private final ColumnCursor cursor;
  private final VectorBuffer piece;
  private final VectorBuilder codes;
  private final VectorBuilder values;
  private @Nullable Dictionary dictionary;

  Stretch(ColumnCursor cursor, PhysicalType type, Workspace workspace) {
    this.cursor = cursor;
    this.piece = workspace.newVectorBuffer();
    this.codes = new VectorBuilder(PhysicalType.INTEGER, workspace);
    this.values = new VectorBuilder(type, workspace);
  }

  /// Valid until the next call.
  Vector read(int from, int count) {
    codes.reset();
    values.reset();
    for (int row = from; row < from + count; ) {
      int rows = Math.min(Math.min(from + count, cursor.zoneEnd(row)) - row, Batch.MAX_ROWS);
      Vector read = cursor.read(row, rows, piece);
      if (rows == count) {
        return read;
      }
      append(read);
      row += rows;
    }
    return codes.rows() > 0 ? coded() : values.build();
  }

  @SuppressWarnings("ReferenceEquality") // A dictionary's identity stands for its entries.
  private void append(Vector read) {
    if (read instanceof DictionaryVector coded
        && values.rows() == 0
        && (codes.rows() == 0 || coded.dictionary() == dictionary)) {
      dictionary = coded.dictionary();
      codes.append(coded.codes());
      return;
    }
    if (codes.rows() > 0) {
      values.append(coded());
      codes.reset();
    }
    values.append(read);
  }

  private Vector coded() {
    return new DictionaryVector(Objects.requireNonNull(dictionary), (IntegerVector) codes.build());
  }
}
