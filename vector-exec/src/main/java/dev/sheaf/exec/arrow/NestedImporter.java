package dev.sheaf.exec.arrow;

import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.nested.Packer;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/// Checks and copies a column of lists, maps or structs.
final class NestedImporter implements FieldImporter {
  private final String name;
  private final ArrowType arrowType;
  private final List<FieldImporter> parts;
  private final Packer packer;
  private final VectorBuffer masks;
  private final Buffer scratch;
  private int[] lengths = new int[0];

  NestedImporter(Field field, String name, DictionaryProvider dictionaries, Workspace workspace) {
    this.name = name;
    this.arrowType = field.getType();
    this.parts =
        ArrowTypes.parts(field, name).stream()
            .map(part -> FieldImporter.of(part, name, dictionaries, workspace))
            .toList();
    this.packer = new Packer(ArrowTypes.fromArrow(field, dictionaries, name), workspace);
    this.masks = workspace.newVectorBuffer();
    this.scratch = workspace.newBuffer();
  }

  @Override
  public void startBatch() {
    parts.forEach(FieldImporter::startBatch);
  }

  @Override
  public FlatVector read(FieldVector vector, int from, int rows) {
    long[] validity = masks.validity(rows);
    ArrowColumn column = new ArrowColumn(name, vector, from, rows, null);
    column.readBits(vector.getValidityBuffer(), scratch, validity);
    lengths = lengths.length < rows ? new int[rows] : lengths;
    long first =
        switch (arrowType) {
          case ArrowType.Struct _ -> sameLengths(column, 1);
          case ArrowType.FixedSizeList list -> sameLengths(column, list.getListSize());
          case ArrowType.LargeList _ -> readLengths(column, Long.BYTES);
          default -> readLengths(column, Integer.BYTES);
        };
    long end = first + Arrays.stream(lengths, 0, rows).asLongStream().sum();
    boolean isMap = arrowType instanceof ArrowType.Map;
    List<FieldVector> children =
        (isMap ? vector.getChildrenFromFields().getFirst() : vector).getChildrenFromFields();
    if (first < 0 || children.stream().anyMatch(child -> child.getValueCount() < end)) {
      throw ArrowColumn.malformed(name, "it refers to elements that it does not have");
    }
    packer.start(lengths, rows, validity);
    for (long at = first; at < end; at += Batch.MAX_ROWS) {
      List<FlatVector> piece = new ArrayList<>();
      for (FieldImporter part : parts) {
        int count = (int) Math.min(Batch.MAX_ROWS, end - at);
        piece.add(part.read(children.get(piece.size()), (int) at, count));
      }
      if (isMap && piece.getFirst().mayHaveNulls()) {
        throw ArrowColumn.invalidValue(name, "has a map with a NULL key");
      }
      packer.append(piece);
    }
    return packer.finish();
  }

  /// Fills in the rows' lengths, and returns the position of the first row's first element.
  private long sameLengths(ArrowColumn column, int length) {
    if (length < 0) {
      throw ArrowColumn.malformed(name, "its lists have a negative size");
    }
    Arrays.fill(lengths, 0, column.rows(), length);
    return (long) column.from() * length;
  }

  private long readLengths(ArrowColumn column, int width) {
    long offsets = column.offsets(width);
    long start = Memory.getInteger(offsets, width, 0);
    for (int row = 0; row < column.rows(); row++) {
      long end = Memory.getInteger(offsets, width, row + 1L);
      if (start < 0 || end < start || end > Integer.MAX_VALUE) {
        throw ArrowColumn.malformed(name, "its offsets are out of order");
      }
      lengths[row] = (int) (end - start);
      start = end;
    }
    return Memory.getInteger(offsets, width, 0);
  }
}
