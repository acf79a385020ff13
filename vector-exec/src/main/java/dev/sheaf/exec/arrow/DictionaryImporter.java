package dev.sheaf.exec.arrow;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Rows;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// Replaces an uploaded column's dictionary indexes with the values that they stand for.
final class DictionaryImporter implements FieldImporter {
  private final Field field;
  private final String name;
  private final DictionaryProvider dictionaries;
  private final PhysicalType type;
  private final ColumnImporter indexReader;
  private final FieldImporter entryReader;
  private final VectorBuffer decoded;
  private final VectorBuffer spare;
  private int[] positions = new int[0];
  private @Nullable FlatVector entries;

  DictionaryImporter(
      Field field, String name, DictionaryProvider dictionaries, Workspace workspace) {
    this.field = field;
    this.name = name;
    this.dictionaries = dictionaries;
    this.type = ArrowTypes.fromArrow(field, dictionaries, name).physical();
    this.indexReader = new ColumnImporter(name, field.getType(), workspace);
    Field values = ArrowTypes.dictionary(field, dictionaries).getField();
    this.entryReader = FieldImporter.of(values, name, dictionaries, workspace);
    this.decoded = workspace.newVectorBuffer();
    this.spare = workspace.newVectorBuffer();
  }

  @Override
  public void startBatch() {
    FieldVector dictionary = ArrowTypes.dictionary(field, dictionaries);
    int size = dictionary.getValueCount();
    entryReader.startBatch();
    entries = size == 0 ? null : entryReader.read(dictionary, 0, size);
  }

  @Override
  public FlatVector read(FieldVector vector, int from, int rows) {
    FlatVector indexes = indexReader.read(vector, from, rows);
    int size = entries == null ? 0 : entries.length();
    positions = positions.length < rows ? new int[rows] : positions;
    for (int row = 0; row < rows; row++) {
      long index = Rows.low(indexes, row);
      if ((index < 0 || index >= size) && !indexes.isNull(row)) {
        throw ArrowColumn.malformed(
            name, "index %d is outside its dictionary of %d values".formatted(index, size));
      }
      positions[row] = (int) index;
    }
    if (entries == null) {
      return decoded.flatten(spare.constant(Value.NULL, type, rows));
    }
    FlatVector values = decoded.gather(entries, positions, rows);
    long[] validIndexes = indexes.validity();
    if (validIndexes == null) {
      return values;
    }
    long[] validity = spare.validity(rows);
    System.arraycopy(validIndexes, 0, validity, 0, Bits.words(rows));
    long[] validValues = values.validity();
    if (validValues != null) {
      Bits.and(validity, validValues, rows);
    }
    return values.at(values.address(), rows, validity);
  }
}
