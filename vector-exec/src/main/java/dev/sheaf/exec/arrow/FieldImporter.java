package dev.sheaf.exec.arrow;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Workspace;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Field;

/// Checks and copies the values of an Arrow field: a column, or a part of one at any depth.
interface FieldImporter {
  /// The importer for the field's type, whose errors name `column`.
  static FieldImporter of(
      Field field, String column, DictionaryProvider dictionaries, Workspace workspace) {
    if (field.getDictionary() != null) {
      return new DictionaryImporter(field, column, dictionaries, workspace);
    }
    DataType type = ArrowTypes.fromArrow(field, dictionaries, column);
    if (type.isNested()) {
      return new NestedImporter(field, column, dictionaries, workspace);
    }
    FieldImporter plain = new ColumnImporter(column, field.getType(), workspace);
    return type.kind() == TypeKind.JSON ? new JsonImporter(column, plain, workspace) : plain;
  }

  /// Comes before each record batch, since a stream may replace its dictionaries between them.
  default void startBatch() {}

  /// The result is valid until the next call.
  FlatVector read(FieldVector vector, int from, int rows);
}
