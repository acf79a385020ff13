package dev.sheaf.external.jdbc;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.ExternalCatalog;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.SourceTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// The databases of a MySQL or MariaDB server.
public record MysqlCatalog(String name, MysqlServer server) implements ExternalCatalog {
  private static final Set<String> OF_THE_SERVER =
      Set.of("information_schema", "mysql", "performance_schema", "sys");

  @Override
  public List<String> databaseNames() {
    return server
        .list(
            new Select("SELECT schema_name FROM information_schema.schemata", List.of()),
            row -> row.getString(1))
        .stream()
        .filter(MysqlCatalog::isListed)
        .toList();
  }

  @Override
  public List<String> tableNames(String database) {
    return isListed(database)
        ? server.list(
            new Select(
                "SELECT table_name FROM information_schema.tables WHERE table_schema = ? AND BINARY table_schema = ?",
                List.of(database, database)),
            row -> row.getString(1))
        : List.of();
  }

  @Override
  public Optional<SourceTable> table(String database, String table, Moment moment) {
    if (!(moment instanceof Present)) {
      throw new SheafException(
          ErrorCode.NOT_SUPPORTED, "The tables of catalog %s have no past".formatted(name));
    }
    // The source's own comparison may ignore case and accents, and rights go by the name.
    Select select =
        new Select(
            """
        SELECT column_name, data_type, column_type, numeric_precision, numeric_scale,
          (SELECT max(table_rows) FROM information_schema.tables WHERE table_schema = ? AND table_name = ?)
        FROM information_schema.columns
        WHERE table_schema = ? AND table_name = ? AND BINARY table_schema = ? AND BINARY table_name = ?
        ORDER BY ordinal_position""",
            List.of(database, table, database, table, database, table));
    List<Map.Entry<MysqlColumn, Long>> columns =
        isListed(database)
            ? server.list(
                select,
                row ->
                    Map.entry(
                        MysqlColumn.of(
                            row.getString(1),
                            Names.key(row.getString(2)),
                            row.getString(3).matches("\\w+(\\(\\d+\\))? unsigned.*"),
                            row.getInt(4),
                            row.getInt(5)),
                        row.getLong(6)))
            : List.of();
    return columns.stream()
        .findFirst()
        .map(
            first ->
                new MysqlTable(
                    String.join(".", name, database, table),
                    Names.quote(database) + "." + Names.quote(table),
                    columns.stream().map(Map.Entry::getKey).toList(),
                    first.getValue(),
                    server));
  }

  private static boolean isListed(String database) {
    return !OF_THE_SERVER.contains(Names.key(database));
  }
}
