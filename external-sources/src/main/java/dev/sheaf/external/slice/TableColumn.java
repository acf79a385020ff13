package dev.sheaf.external.slice;

import com.google.common.collect.Lists;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Value;
import java.util.List;
import java.util.Set;

/// A column as a lake table has it now, or a part of one, and how to find it in the table's files.
///
/// @param id its Parquet field id, or [#NO_ID] if it goes by name alone
/// @param storedNames those that it may have in a file without ids
/// @param ifAbsent its value in a file that was written before it was added
/// @param parts those of a struct, an array or a map
/// @param unsupported what it is, if Sheaf has no type for that; otherwise empty
public record TableColumn(
    Field field,
    int id,
    List<String> storedNames,
    Value ifAbsent,
    List<TableColumn> parts,
    String unsupported) {
  public static final int NO_ID = -1;
  private static final Set<DataType> TIMESTAMPS = Set.of(DataType.DATETIME, DataType.TIMESTAMPTZ);

  public DataType type() {
    return field.type();
  }

  /// It is listed, so that `SELECT *` cannot silently drop it.
  public static TableColumn unsupported(String name, String what) {
    return new TableColumn(
        new Field(name, DataType.VARBINARY, true), NO_ID, List.of(), Value.NULL, List.of(), what);
  }

  /// A struct, an array or a map, which is unsupported if any part is.
  public static TableColumn nested(
      String name, TypeKind kind, int id, List<String> storedNames, List<TableColumn> parts) {
    for (TableColumn part : parts) {
      if (!part.unsupported.isEmpty()) {
        return unsupported(name, "nested around " + part.unsupported);
      }
    }
    try {
      DataType type =
          switch (kind) {
            case STRUCT -> DataType.struct(Lists.transform(parts, TableColumn::field));
            case ARRAY -> DataType.array(parts.getFirst().type());
            default -> DataType.map(parts.getFirst().type(), parts.getLast().type());
          };
      return new TableColumn(new Field(name, type, true), id, storedNames, Value.NULL, parts, "");
    } catch (SheafException e) {
      return unsupported(name, "nested past a limit (" + e.getMessage() + ")");
    }
  }

  /// Whether a file's values of that type are its values as they are. Writers differ on whether a
  /// timestamp is marked as an instant, and only the table knows.
  public boolean takes(DataType stored) {
    DataType own = type();
    return stored.equals(own)
        || (stored.isInteger() && own.isInteger() && stored.kind().compareTo(own.kind()) < 0)
        || (stored.equals(DataType.FLOAT) && own.equals(DataType.DOUBLE))
        || (stored.isDecimal()
            && own.isDecimal()
            && stored.scale() == own.scale()
            && stored.precision() <= own.precision())
        || (TIMESTAMPS.contains(stored) && TIMESTAMPS.contains(own))
        || (stored.isText() && own.equals(DataType.VARBINARY));
  }

  public SheafException refusal(String file, DataType stored) {
    return new SheafException(
        ErrorCode.NOT_SUPPORTED,
        "%s: it has column %s as %s, which Sheaf cannot widen to the table's %s"
            .formatted(file, field.name(), stored, type()));
  }

  /// One that its files know by its name.
  public static TableColumn named(String name, DataType type) {
    return new TableColumn(
        new Field(name, type, true),
        NO_ID,
        List.of(name),
        Value.NULL,
        type.isNested()
            ? type.fields().stream().map(part -> named(part.name(), part.type())).toList()
            : List.of(),
        "");
  }
}
