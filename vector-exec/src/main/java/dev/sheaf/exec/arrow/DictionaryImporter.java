package dev.sheaf.exec.arrow;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Rows;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/// Replaces an uploaded column's dictionary indexes with the values that they stand for.
final class DictionaryImporter {
  private final String name;
  private final ColumnImporter reader;
  private final VectorBuffer decoded;
  private final int[] positions = new int[Batch.MAX_ROWS];
  private final long[] validity = new long[Bits.words(Batch.MAX_ROWS)];
  private @Nullable FlatVector entries;

  DictionaryImporter(String name, ColumnImporter reader, Workspace workspace) {
    this.name = name;
    this.reader = reader;
    this.decoded = workspace.newVectorBuffer();
  }

  void load(FieldVector dictionary) {
    int size = dictionary.getValueCount();
    entries = size == 0 ? null : reader.read(dictionary, 0, size);
  }

  Vector decode(FlatVector indexes) {
    int rows = indexes.length();
    int size = entries == null ? 0 : entries.length();
    for (int row = 0; row < rows; row++) {
      long index = Rows.low(indexes, row);
      if ((index < 0 || index >= size) && !indexes.isNull(row)) {
        throw ArrowColumn.malformed(
            name, "index %d is outside its dictionary of %d values".formatted(index, size));
      }
      positions[row] = (int) index;
    }
    if (entries == null) {
      return decoded.constant(Value.NULL, reader.type().physical(), rows);
    }
    FlatVector values = decoded.gather(entries, positions, rows);
    long[] validIndexes = indexes.validity();
    if (validIndexes == null) {
      return values;
    }
    System.arraycopy(validIndexes, 0, validity, 0, Bits.words(rows));
    long[] validValues = values.validity();
    if (validValues != null) {
      Bits.and(validity, validValues, rows);
    }
    return values.at(values.address(), rows, validity);
  }
}
