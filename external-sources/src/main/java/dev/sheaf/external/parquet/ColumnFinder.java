package dev.sheaf.external.parquet;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.error.SheafException;
import java.util.Optional;
import dev.sheaf.exec.type.TypeKind;
import java.util.Set;
import java.util.List;
import java.util.stream.IntStream;
import dev.sheaf.exec.error.ErrorCode;

/// Finds a table's columns in one of its files, which may have been written with another schema.
record ColumnFinder(String file, SchemaTree schema) {
  private static final Set<DataType> TIMESTAMPS = Set.of(DataType.DATETIME, DataType.TIMESTAMPTZ);

  /// It has the table's type, and parts in the table's order. Empty if the file lacks it.
  Optional<ParquetColumn> find(TableColumn wanted) {
    return find(wanted, schema.columns());
  }

  private Optional<ParquetColumn> find(TableColumn wanted, List<ParquetColumn> among) {
    boolean hasIds = schema.columns().stream().anyMatch(each -> schema.elementOf(each).isSetField_id());
    if (hasIds && wanted.id() != TableColumn.NO_ID) {
      return among.stream().filter(each -> schema.elementOf(each).isSetField_id() && schema.elementOf(each).getField_id() == wanted.id()).findFirst().map(found -> fitted(wanted, found));
    }
    if (wanted.storedNames().isEmpty()) {
      throw refusal("it has no field ids, and its table no name mapping");
    }
    return among.stream().filter(each -> wanted.storedNames().contains(schema.elementOf(each).getName())).findFirst()
        .or(() -> among.stream().filter(each -> wanted.storedNames().stream().anyMatch(schema.elementOf(each).getName()::equalsIgnoreCase)).findFirst())
        .map(found -> fitted(wanted, found));
  }

  private ParquetColumn fitted(TableColumn wanted, ParquetColumn stored) {
    DataType type = stored.field().type();
    return switch (stored) {
      case ParquetColumn.Unsupported _, ParquetColumn.Absent _ -> stored;
      case ParquetColumn.Flat _ when servesAs(type, wanted.type()) -> stored;
      case ParquetColumn.Nested nested when type.kind() == wanted.type().kind() ->
          new ParquetColumn.Nested(wanted.field(), nested.defined(), nested.entry(), type.kind() == TypeKind.STRUCT ? fieldsOf(wanted, nested)
              : IntStream.range(0, nested.parts().size()).mapToObj(at -> fitted(wanted.parts().get(at), nested.parts().get(at))).toList());
      default -> throw refusal("it has column %s as %s, which Sheaf cannot widen to the table's %s".formatted(wanted.field().name(), type, wanted.type()));
    };
  }

  private List<ParquetColumn> fieldsOf(TableColumn struct, ParquetColumn.Nested stored) {
    List<ParquetColumn> parts = struct.parts().stream().map(part -> find(part, stored.parts()).orElseGet(() -> {
      if (!part.ifAbsent().isNull()) {
        throw refusal("it lacks %s.%s, and Sheaf gives no default inside a struct".formatted(struct.field().name(), part.field().name()));
      }
      return new ParquetColumn.Absent(part.field());
    })).toList();
    if (parts.stream().allMatch(ParquetColumn.Absent.class::isInstance)) {
      throw refusal("it has none of the fields that struct %s now has".formatted(struct.field().name()));
    }
    return parts;
  }

  /// Writers differ on whether a timestamp is marked as an instant, and only the table knows.
  private static boolean servesAs(DataType stored, DataType wanted) {
    return stored.equals(wanted)
        || (stored.isInteger() && wanted.isInteger() && stored.kind().compareTo(wanted.kind()) < 0)
        || (stored.equals(DataType.FLOAT) && wanted.equals(DataType.DOUBLE))
        || (stored.isDecimal() && wanted.isDecimal() && stored.scale() == wanted.scale() && stored.precision() <= wanted.precision())
        || (TIMESTAMPS.contains(stored) && TIMESTAMPS.contains(wanted))
        || (stored.isText() && wanted.equals(DataType.VARBINARY));
  }

  private SheafException refusal(String problem) {
    return new SheafException(ErrorCode.NOT_SUPPORTED, file + ": " + problem);
  }
}
