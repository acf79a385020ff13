package dev.sheaf.server.information;

import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.DATETIME;
import static dev.sheaf.exec.type.DataType.VARCHAR;
import static dev.sheaf.server.information.InformationSchema.CHARACTER_SET;
import static dev.sheaf.server.information.InformationSchema.COLLATION;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.planner.catalog.CatalogView;
import dev.sheaf.planner.catalog.ColumnDefinition;
import dev.sheaf.planner.catalog.KeyModel;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.View;
import dev.sheaf.planner.parse.Redaction;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.store.segment.SegmentInfo;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The system tables about databases, tables, views and their columns.
final class RelationTables {
  private static final int MICROSECOND_DIGITS = 6;
  private static final long LONGEST_CHARACTER = 4;

  private record Column(Listing owner, int position, Field field) {
    DataType type() {
      return field.type();
    }

    Optional<ColumnDefinition> definition() {
      return stored(owner).map(table -> table.definition().columns().get(position));
    }

    /// From 1, or 0 if it is not in its table's key.
    int placeInKey() {
      return owner instanceof Listing.OfTable table
          ? table.definition().key().columnIds().indexOf(definition().orElseThrow().id()) + 1
          : 0;
    }

    String key() {
      return placeInKey() > 0 ? model().name().substring(0, 3) : "";
    }

    boolean isPrimary() {
      return model() == KeyModel.PRIMARY;
    }

    private KeyModel model() {
      return stored(owner).orElseThrow().definition().model();
    }

    String comment() {
      return owner instanceof Listing.OfView(View view)
          ? view.columns().get(position).comment()
          : definition().map(ColumnDefinition::comment).orElse("");
    }

    /// Null if it is no string, or has no declared bound.
    @Nullable Long length(long unit) {
      return type().physical() == PhysicalType.BYTES && type().precision() > 0
          ? Long.valueOf(unit * type().precision())
          : null;
    }
  }

  private RelationTables() {}

  static List<SystemTable<?>> all() {
    return List.of(schemata(), tables(), columns(), views(), constraints(), keyColumns());
  }

  private static SystemTable<?> constraints() {
    return ofKeys("table_constraints", column -> column.placeInKey() == 1)
        .text("TABLE_SCHEMA", column -> column.owner.database())
        .text("TABLE_NAME", column -> column.owner.name())
        .text("CONSTRAINT_TYPE", column -> column.isPrimary() ? "PRIMARY KEY" : "UNIQUE")
        .constant("ENFORCED", "YES");
  }

  private static SystemTable<?> keyColumns() {
    return ofKeys("key_column_usage", _ -> true)
        .tableName(column -> column.owner.database(), column -> column.owner.name())
        .text("COLUMN_NAME", column -> column.field.name())
        .number("ORDINAL_POSITION", Column::placeInKey)
        .absent(BIGINT, "POSITION_IN_UNIQUE_CONSTRAINT")
        .absent(
            VARCHAR, "REFERENCED_TABLE_SCHEMA", "REFERENCED_TABLE_NAME", "REFERENCED_COLUMN_NAME");
  }

  /// Has a row for some of the columns of keys that are unique.
  private static SystemTable<Column> ofKeys(String name, Predicate<Column> wanted) {
    return new SystemTable<Column>(
            name,
            here ->
                listings(here)
                    .filter(
                        each ->
                            stored(each)
                                .filter(table -> table.definition().model().hasUniqueKeys())
                                .isPresent())
                    .flatMap(RelationTables::columnsOf)
                    .filter(column -> column.placeInKey() > 0 && wanted.test(column)))
        .constant("CONSTRAINT_CATALOG", CatalogView.NAME)
        .text("CONSTRAINT_SCHEMA", column -> column.owner.database())
        .text("CONSTRAINT_NAME", column -> column.isPrimary() ? "PRIMARY" : "UNIQUE");
  }

  private static SystemTable<?> schemata() {
    return new SystemTable<String>(
            "schemata", here -> InformationSchema.databaseNames(here.catalog()).stream())
        .constant("CATALOG_NAME", CatalogView.NAME)
        .text("SCHEMA_NAME", name -> name)
        .constant("DEFAULT_CHARACTER_SET_NAME", CHARACTER_SET)
        .constant("DEFAULT_COLLATION_NAME", COLLATION)
        .absent(VARCHAR, "SQL_PATH");
  }

  private static SystemTable<?> tables() {
    return new SystemTable<Listing>("tables", RelationTables::listings)
        .tableName(Listing::database, Listing::name)
        .text("TABLE_TYPE", RelationTables::tableType)
        .text("ENGINE", ofStored(_ -> InformationSchema.ENGINE))
        .absent(BIGINT, "VERSION")
        .absent(VARCHAR, "ROW_FORMAT")
        .number("TABLE_ROWS", ofStored(TableState::rows))
        .number("AVG_ROW_LENGTH", ofStored(table -> bytes(table) / Math.max(1, table.rows())))
        .number("DATA_LENGTH", ofStored(RelationTables::bytes))
        .absent(BIGINT, "MAX_DATA_LENGTH", "INDEX_LENGTH", "DATA_FREE", "AUTO_INCREMENT")
        .absent(DATETIME, "CREATE_TIME", "UPDATE_TIME", "CHECK_TIME")
        .text("TABLE_COLLATION", ofStored(_ -> COLLATION))
        .absent(BIGINT, "CHECKSUM")
        .absent(VARCHAR, "CREATE_OPTIONS")
        .text("TABLE_COMMENT", RelationTables::comment);
  }

  private static SystemTable<?> columns() {
    return new SystemTable<Column>(
            "columns", here -> listings(here).flatMap(RelationTables::columnsOf))
        .tableName(column -> column.owner.database(), column -> column.owner.name())
        .text("COLUMN_NAME", column -> column.field.name())
        .number("ORDINAL_POSITION", column -> column.position + 1)
        .text(
            "COLUMN_DEFAULT",
            column -> column.definition().map(ColumnDefinition::defaultSql).orElse(null))
        .text("IS_NULLABLE", column -> column.field.nullable() ? "YES" : "NO")
        .text("DATA_TYPE", column -> Names.key(column.type().kind().name()))
        .number("CHARACTER_MAXIMUM_LENGTH", column -> column.length(1))
        .number(
            "CHARACTER_OCTET_LENGTH",
            column -> column.length(column.type().isText() ? LONGEST_CHARACTER : 1))
        .number("NUMERIC_PRECISION", column -> digits(column.type()))
        .number("NUMERIC_SCALE", column -> scale(column.type()))
        .number("DATETIME_PRECISION", column -> secondDigits(column.type()))
        .text("CHARACTER_SET_NAME", column -> column.type().isText() ? CHARACTER_SET : null)
        .text("COLLATION_NAME", column -> column.type().isText() ? COLLATION : null)
        .text("COLUMN_TYPE", column -> columnType(column.type()))
        .text("COLUMN_KEY", Column::key)
        .text(
            "EXTRA",
            column ->
                column
                    .definition()
                    .filter(ColumnDefinition::isAutoIncrement)
                    .map(_ -> "auto_increment")
                    .orElse(""))
        .absent(VARCHAR, "PRIVILEGES")
        .text("COLUMN_COMMENT", Column::comment)
        .number("COLUMN_SIZE", RelationTables::size)
        .number("DECIMAL_DIGITS", column -> scale(column.type()))
        .absent(VARCHAR, "GENERATION_EXPRESSION")
        .absent(BIGINT, "SRS_ID");
  }

  private static SystemTable<?> views() {
    return new SystemTable<View>("views", Surroundings::views)
        .tableName(View::database, View::name)
        .text("VIEW_DEFINITION", view -> Redaction.ofView(view.sql()))
        .constant("CHECK_OPTION", "NONE")
        .constant("IS_UPDATABLE", "NO")
        .absent(VARCHAR, "DEFINER", "SECURITY_TYPE")
        .constant("CHARACTER_SET_CLIENT", CHARACTER_SET)
        .constant("COLLATION_CONNECTION", COLLATION);
  }

  private static Stream<Listing> listings(Surroundings here) {
    return InformationSchema.databaseNames(here.catalog()).stream()
        .flatMap(database -> InformationSchema.listings(here.catalog(), database).stream());
  }

  private static Stream<Column> columnsOf(Listing listing) {
    List<Field> fields = listing.fields();
    return IntStream.range(0, fields.size())
        .mapToObj(at -> new Column(listing, at, fields.get(at)));
  }

  private static Optional<Listing.OfTable> stored(Listing listing) {
    return listing instanceof Listing.OfTable table ? Optional.of(table) : Optional.empty();
  }

  private static <V> Function<Listing, @Nullable V> ofStored(Function<TableState, V> cell) {
    return listing ->
        stored(listing)
            .map(Listing.OfTable::state)
            .filter(table -> !table.isOutline())
            .map(cell)
            .orElse(null);
  }

  private static long bytes(TableState table) {
    return table.segments().mapToLong(SegmentInfo::bytes).sum();
  }

  private static String tableType(Listing listing) {
    return switch (listing) {
      case Listing.OfTable _, Listing.OfExternal _ -> "BASE TABLE";
      case Listing.OfView _ -> "VIEW";
      case Listing.OfSystem _ -> "SYSTEM VIEW";
    };
  }

  private static String comment(Listing listing) {
    return switch (listing) {
      case Listing.OfTable table -> table.definition().comment();
      case Listing.OfView(View view) -> view.comment();
      case Listing.OfSystem _, Listing.OfExternal _ -> "";
    };
  }

  /// In lower case, as MySQL has it, unless that might change the name of a struct's field.
  private static String columnType(DataType type) {
    return hasStruct(type) ? type.toString() : Names.key(type.toString());
  }

  private static boolean hasStruct(DataType type) {
    return type.kind() == TypeKind.STRUCT
        || type.fields().stream().anyMatch(field -> hasStruct(field.type()));
  }

  private static @Nullable Number size(Column column) {
    return column.type().isNumeric() ? digits(column.type()) : column.length(1);
  }

  private static @Nullable Number digits(DataType type) {
    return switch (type.kind()) {
      case TINYINT -> 3;
      case SMALLINT -> 5;
      case INT -> 10;
      case BIGINT -> 19;
      case LARGEINT -> 39;
      case DECIMAL -> type.precision();
      default -> null;
    };
  }

  private static @Nullable Number scale(DataType type) {
    return digits(type) == null ? null : Integer.valueOf(type.scale());
  }

  private static @Nullable Number secondDigits(DataType type) {
    return switch (type.kind()) {
      case DATETIME, TIMESTAMPTZ, TIME -> MICROSECOND_DIGITS;
      default -> null;
    };
  }
}
