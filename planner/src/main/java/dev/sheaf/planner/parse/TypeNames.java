package dev.sheaf.planner.parse;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.grammar.SqlParser;
import dev.sheaf.planner.syntax.Location;
import dev.sheaf.planner.syntax.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/// The spellings of types.
final class TypeNames {
  private static final int LONGEST_DECLARED_STRING = 1 << 30;
  private static final Map<String, DataType> TYPES = new TreeMap<>();

  static {
    spell(DataType.BOOLEAN, "BOOLEAN", "BOOL", "BIT");
    spell(DataType.TINYINT, "TINYINT", "BYTE");
    spell(DataType.SMALLINT, "SMALLINT");
    spell(DataType.INT, "INT", "INTEGER");
    spell(DataType.BIGINT, "BIGINT", "SIGNED");
    spell(DataType.FLOAT, "FLOAT", "REAL");
    spell(DataType.DOUBLE, "DOUBLE", "DOUBLE PRECISION");
    spell(
        DataType.decimal(10, 0),
        "DECIMAL",
        "NUMERIC",
        "DECIMALV3",
        "DECIMAL32",
        "DECIMAL64",
        "DECIMAL128");
    spell(new DataType(TypeKind.CHAR, 0, 0), "CHAR");
    spell(DataType.VARCHAR, "VARCHAR", "STRING", "TEXT");
    spell(DataType.VARBINARY, "VARBINARY", "BINARY", "BLOB");
    spell(DataType.DATE, "DATE", "DATEV2");
    spell(DataType.DATETIME, "DATETIME", "DATETIMEV2", "TIMESTAMP");
    spell(DataType.TIMESTAMPTZ, "TIMESTAMPTZ", "TIMESTAMP WITH TIME ZONE");
    spell(DataType.TIME, "TIME");
    spell(DataType.LARGEINT, "LARGEINT");
    spell(DataType.JSON, "JSON", "JSONB");
    spell(DataType.HLL, "HLL");
    spell(DataType.BITMAP, "BITMAP");
  }

  private TypeNames() {}

  private static void spell(DataType type, String... names) {
    for (String name : names) {
      TYPES.put(name, type);
    }
  }

  static DataType named(String name, Location location) {
    String key = name.toUpperCase(Locale.ROOT);
    DataType type = TYPES.get(key);
    if (type == null) {
      throw location.error(
          ErrorCode.NOT_FOUND, "There is no type %s%s", name, Names.suggest(name, TYPES.keySet()));
    }
    return type;
  }

  static DataType nested(SqlParser.NestedTypeContext node) {
    List<DataType> parts = node.type().stream().map(TypeNames::type).toList();
    if (node.STRUCT() == null) {
      return Tokens.location(node)
          .blame(
              () ->
                  node.MAP() == null
                      ? DataType.array(parts.getFirst())
                      : DataType.map(parts.getFirst(), parts.getLast()));
    }
    List<Field> fields = new ArrayList<>();
    for (SqlParser.FieldNameContext word : node.fieldName()) {
      Name name = Tokens.anyWord(word.getStart());
      fields.add(new Field(name.text(), parts.get(fields.size()), true));
    }
    return Tokens.location(node).blame(() -> DataType.struct(fields));
  }

  static DataType type(SqlParser.TypeContext node) {
    if (node.nestedType() != null) {
      return nested(node.nestedType());
    }
    Location location = Tokens.location(node);
    DataType type =
        named(
            node.words.stream().map(word -> word.getText()).collect(Collectors.joining(" ")),
            location);
    List<Integer> sizes =
        node.INTEGER().stream()
            .map(
                size -> Tokens.count(size.getSymbol(), 0, LONGEST_DECLARED_STRING, "A type's size"))
            .toList();
    if (sizes.isEmpty()) {
      return type;
    }
    int size = sizes.getFirst();
    if (type.isDecimal()) {
      return location.blame(() -> DataType.decimal(size, sizes.size() == 2 ? sizes.getLast() : 0));
    }
    // An integer's display width changes nothing, and times always have six places.
    boolean fits =
        sizes.size() == 1
            && switch (type.kind()) {
              case CHAR, VARCHAR, VARBINARY -> size > 0;
              case TINYINT, SMALLINT, INT, BIGINT, LARGEINT -> true;
              case BOOLEAN -> size == 1;
              case DATETIME, TIMESTAMPTZ, TIME -> size <= 6;
              default -> false;
            };
    if (!fits) {
      throw location.error(ErrorCode.INVALID_STATEMENT, "%s is not a type", Tokens.source(node));
    }
    return type.physical() == PhysicalType.BYTES ? new DataType(type.kind(), size, 0) : type;
  }
}
