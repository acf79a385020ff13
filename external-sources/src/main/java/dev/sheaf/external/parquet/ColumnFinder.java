package dev.sheaf.external.parquet;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.external.slice.TableColumn;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/// Finds a table's columns in one of its files, which may have been written with another schema.
record ColumnFinder(String file, SchemaTree schema) {
  private static final int UUID_BYTES = 16;

  /// It has the table's type, and parts in the table's order. Empty if the file lacks it.
  Optional<ParquetColumn> find(TableColumn wanted) {
    return find(wanted, schema.columns());
  }

  private Optional<ParquetColumn> find(TableColumn wanted, List<ParquetColumn> among) {
    boolean hasIds =
        schema.columns().stream().anyMatch(each -> schema.elementOf(each).isSetField_id());
    if (hasIds && wanted.id() != TableColumn.NO_ID) {
      return among.stream()
          .filter(
              each ->
                  schema.elementOf(each).isSetField_id()
                      && schema.elementOf(each).getField_id() == wanted.id())
          .findFirst()
          .map(found -> fitted(wanted, found));
    }
    if (wanted.storedNames().isEmpty()) {
      throw refusal("it has no field ids, and its table no name mapping");
    }
    return among.stream()
        .filter(each -> wanted.storedNames().contains(schema.elementOf(each).getName()))
        .findFirst()
        .or(
            () ->
                among.stream()
                    .filter(
                        each ->
                            wanted.storedNames().stream()
                                .anyMatch(schema.elementOf(each).getName()::equalsIgnoreCase))
                    .findFirst())
        .map(found -> fitted(wanted, found));
  }

  private ParquetColumn fitted(TableColumn wanted, ParquetColumn stored) {
    DataType type = stored.field().type();
    return switch (stored) {
      case ParquetColumn.Unsupported _, ParquetColumn.Absent _ -> stored;
      case ParquetColumn.Flat _ when wanted.takes(type) -> stored;
      // Some writers mark neither a UUID nor a string as one.
      case ParquetColumn.Flat flat
          when flat.conversion() == Conversion.BINARY && wanted.type().isText() ->
          new ParquetColumn.Flat(
              wanted.field(),
              flat.chunk(),
              flat.levels(),
              flat.stored(),
              flat.fixedLength(),
              flat.fixedLength() == UUID_BYTES ? Conversion.UUID : Conversion.TEXT);
      case ParquetColumn.Nested nested when type.kind() == wanted.type().kind() ->
          new ParquetColumn.Nested(
              wanted.field(),
              nested.defined(),
              nested.entry(),
              type.kind() == TypeKind.STRUCT
                  ? fieldsOf(wanted, nested)
                  : IntStream.range(0, nested.parts().size())
                      .mapToObj(at -> fitted(wanted.parts().get(at), nested.parts().get(at)))
                      .toList());
      default -> throw wanted.refusal(file, type);
    };
  }

  private List<ParquetColumn> fieldsOf(TableColumn struct, ParquetColumn.Nested stored) {
    List<ParquetColumn> parts =
        struct.parts().stream()
            .map(
                part ->
                    find(part, stored.parts())
                        .orElseGet(
                            () -> {
                              if (!part.ifAbsent().isNull()) {
                                throw refusal(
                                    "it lacks %s.%s, and Sheaf gives no default inside a struct"
                                        .formatted(struct.field().name(), part.field().name()));
                              }
                              return new ParquetColumn.Absent(part.field());
                            }))
            .toList();
    if (parts.stream().allMatch(ParquetColumn.Absent.class::isInstance)) {
      throw refusal(
          "it has none of the fields that struct %s now has".formatted(struct.field().name()));
    }
    return parts;
  }

  private SheafException refusal(String problem) {
    return new SheafException(ErrorCode.NOT_SUPPORTED, file + ": " + problem);
  }
}
