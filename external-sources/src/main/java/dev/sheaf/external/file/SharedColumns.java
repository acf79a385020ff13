package dev.sheaf.external.file;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The columns of files that declare their own types, in the order of the first.
public final class SharedColumns {
  private final List<Field> fields = new ArrayList<>();
  private @Nullable ColumnNames first;

  /// Takes in a file's columns, and returns the position among them of each shared one.
  public int[] add(InputFile file, List<Field> own) {
    ColumnNames names = new ColumnNames(file, own.stream().map(Field::name).toList());
    if (first == null) {
      first = names;
      fields.addAll(own);
    }
    int[] positions = names.positionsOf(first);
    for (int i = 0; i < positions.length; i++) {
      fields.set(i, merge(fields.get(i), own.get(positions[i]).type(), file));
    }
    return positions;
  }

  public List<Field> fields() {
    return List.copyOf(fields);
  }

  /// Types may differ between files only where the narrower one's vectors serve for the wider.
  private static Field merge(Field known, DataType right, InputFile file) {
    DataType left = known.type();
    DataType type;
    if (left.equals(right)) {
      type = left;
    } else if ((left.isInteger() && right.isInteger())
        || (left.isFloatingPoint() && right.isFloatingPoint())) {
      type = left.kind().compareTo(right.kind()) > 0 ? left : right;
    } else if (left.isDecimal() && right.isDecimal() && left.scale() == right.scale()) {
      type = left.precision() > right.precision() ? left : right;
    } else {
      throw file.error(
          ErrorCode.TYPE_MISMATCH,
          "column '%s' is %s, but %s in the files before; read them apart and cast"
              .formatted(known.name(), right, left));
    }
    return new Field(known.name(), type, true);
  }
}
