package dev.sheaf.planner.catalog;

import dev.sheaf.exec.type.Field;
import java.util.List;

/// A named query. It is bound anew wherever it is used, so it follows the tables that it names.
///
/// @param database the one that holds it, as that was created
/// @param columns as they were when the view was defined
/// @param sql the text of the query
/// @param currentDatabase where the query's unqualified names are looked up
/// @param ansiQuotes whether double quotes make a name in `sql`
/// @param comment empty if there is none
public record View(
    String database,
    String name,
    List<Column> columns,
    String sql,
    String currentDatabase,
    boolean ansiQuotes,
    String comment) {

  /// The comment is empty if there is none.
  public record Column(Field field, String comment) {}

  public List<Field> fields() {
    return columns.stream().map(Column::field).toList();
  }

  /// The same view in a database of this spelling.
  public View in(String holder) {
    return new View(holder, name, columns, sql, currentDatabase, ansiQuotes, comment);
  }

  public String qualifiedName() {
    return database + "." + name;
  }
}
