package dev.sheaf.spark;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Spark's descriptions of tables and of changes to them, as Sheaf's statements. */
final class Definitions {
  /** Further clauses of CREATE TABLE, such as its key, in Sheaf's own SQL. */
  static final String CLAUSES = "clauses";

  private Definitions() {}

  static String create(
      TableName table,
      StructType schema,
      Transform[] partitioning,
      Map<String, String> properties) {
    StringBuilder sql = new StringBuilder("CREATE TABLE " + table.toSql());
    sql.append(
        Stream.of(schema.fields())
            .map(
                field ->
                    column(
                        field.name(),
                        field.dataType(),
                        field.nullable(),
                        field.getComment().getOrElse(() -> null)))
            .collect(Collectors.joining(", ", " (", ")")));
    List<String> partitions = new ArrayList<>();
    for (Transform transform : partitioning) {
      String columns =
          Stream.of(transform.references())
              .map(column -> name(column.fieldNames()))
              .collect(Collectors.joining(", "));
      switch (transform.name()) {
        case "identity" -> partitions.add(columns);
        case "years", "months", "days", "hours" ->
            partitions.add(
                "date_trunc('" + transform.name().replaceFirst("s$", "") + "', " + columns + ")");
        case "bucket" ->
            sql.append(
                " DISTRIBUTED BY HASH ("
                    + columns
                    + ") BUCKETS "
                    + ((Literal<?>) transform.arguments()[0]).value());
        default ->
            throw new UnsupportedOperationException("Sheaf cannot partition by " + transform);
      }
    }
    if (!partitions.isEmpty()) {
      sql.append(" PARTITION BY (").append(String.join(", ", partitions)).append(')');
    }
    sql.append(comment(properties.get(TableCatalog.PROP_COMMENT)));
    return sql.append(' ').append(properties.getOrDefault(CLAUSES, "")).toString();
  }

  /** One statement, so that the changes are made together or not at all. */
  static String alter(TableName table, TableChange[] changes) {
    return Stream.of(changes)
        .map(Definitions::alteration)
        .collect(Collectors.joining(", ", "ALTER TABLE " + table.toSql() + " ", ""));
  }

  private static String alteration(TableChange change) {
    if (change instanceof TableChange.AddColumn add
        && add.position() == null
        && add.defaultValue() == null) {
      return "ADD COLUMN " + column(name(add.fieldNames()), add);
    }
    if (change instanceof TableChange.DeleteColumn drop) {
      return "DROP COLUMN " + name(drop.fieldNames());
    }
    if (change instanceof TableChange.RenameColumn rename) {
      return "RENAME COLUMN " + name(rename.fieldNames()) + " TO " + Sql.name(rename.newName());
    }
    throw new UnsupportedOperationException(
        "Spark can add a last column, and drop or rename one; make other changes in Sheaf's SQL");
  }

  private static String column(String quoted, TableChange.AddColumn add) {
    return quoted + " " + typed(add.dataType(), add.isNullable(), add.comment());
  }

  private static String column(
      String name, DataType type, boolean nullable, @Nullable String comment) {
    return Sql.name(name) + " " + typed(type, nullable, comment);
  }

  private static String typed(DataType type, boolean nullable, @Nullable String comment) {
    return Types.toSql(type) + (nullable ? "" : " NOT NULL") + comment(comment);
  }

  private static String comment(@Nullable String text) {
    return text == null ? "" : " COMMENT " + Sql.string(text);
  }

  private static String name(String[] path) {
    if (path.length != 1) {
      throw new UnsupportedOperationException(
          String.join(".", path) + " is a field, and not a column");
    }
    return Sql.name(path[0]);
  }
}
