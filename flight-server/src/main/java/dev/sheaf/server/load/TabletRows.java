package dev.sheaf.server.load;

import dev.sheaf.exec.numbering.KeyNumbers;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.LazyColumns;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.VectorBuilder;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The rows that a load holds for one tablet. A column of [RepeatedStrings] is held as numbers,
/// until rows come that have none.
final class TabletRows {
  private final RepeatedStrings strings;
  private final Workspace workspace;
  private final VectorBuilder[] columns;
  private final @Nullable KeyNumbers[] numberings;
  private final LazyColumns dictionaries;
  private int rows;

  /// @param first the first rows, which are yet to be appended
  TabletRows(List<DataType> types, Batch first, RepeatedStrings strings, Workspace workspace) {
    this.strings = strings;
    this.workspace = workspace;
    this.columns = new VectorBuilder[types.size()];
    this.numberings = new KeyNumbers[types.size()];
    this.dictionaries = new LazyColumns(workspace);
    for (int at = 0; at < columns.length; at++) {
      numberings[at] = strings.numberingOf(at, first.column(at));
      columns[at] =
          new VectorBuilder(
              numberings[at] == null ? types.get(at).physical() : PhysicalType.INTEGER, workspace);
    }
  }

  int rows() {
    return rows;
  }

  /// Numbers count as the views that they may have to become.
  long heldBytes() {
    long bytes = 0;
    for (int at = 0; at < columns.length; at++) {
      bytes += numberings[at] == null ? columns[at].heldBytes() : (long) Views.BYTES * rows;
    }
    return bytes;
  }

  /// @param batch in flat vectors
  void append(Batch batch) {
    for (int at = 0; at < columns.length; at++) {
      Vector values = batch.column(at);
      KeyNumbers given = strings.numberingOf(at, values);
      KeyNumbers held = numberings[at];
      if (held != null && given == null) {
        VectorBuilder numbers = columns[at];
        numberings[at] = null;
        columns[at] = new VectorBuilder(PhysicalType.BYTES, workspace);
        appendStrings(at, held, numbers.build());
        numbers.release();
      }
      if (held == null && given != null) {
        appendStrings(at, given, values);
      } else {
        columns[at].append(values);
      }
    }
    rows += batch.rows();
  }

  /// The rows so far, valid until the next call of any method.
  Batch build() {
    List<Vector> vectors = new ArrayList<>(columns.length);
    for (int at = 0; at < columns.length; at++) {
      KeyNumbers numbering = numberings[at];
      FlatVector values = columns[at].build();
      vectors.add(
          numbering == null
              ? values
              : numbering.asCodes((IntegerVector) values, dictionaries.buffer(at)));
    }
    return Batch.of(rows, vectors);
  }

  void release() {
    for (int at = 0; at < columns.length; at++) {
      columns[at].release();
      if (numberings[at] != null) {
        dictionaries.buffer(at).release();
      }
    }
  }

  private void appendStrings(int column, KeyNumbers numbering, Vector numbers) {
    VectorBuffer dictionary = workspace.newVectorBuffer();
    Vector coded = numbering.asCodes((IntegerVector) numbers, dictionary);
    VectorBuffer flat = workspace.newVectorBuffer();
    for (int from = 0; from < coded.length(); from += Batch.MAX_ROWS) {
      int count = Math.min(Batch.MAX_ROWS, coded.length() - from);
      columns[column].appendBorrowing(flat.flatten(coded.slice(from, count)));
    }
    flat.release();
    dictionary.release();
  }
}
