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
/// @param ownerId the user who last defined it, with whose rights it reads
public record View(
    String database,
    String name,
    List<Column> columns,
    String sql,
    String currentDatabase,
    boolean ansiQuotes,
    String comment,
    long ownerId) {

  /// The comment is empty if there is none.
  public record Column(Field field, String comment) {}

  public List<Field> fields() {
    return columns.stream().map(Column::field).toList();
  }

  /// The same view in a database of this spelling.
  public View in(String holder) {
    return new View(holder, name, columns, sql, currentDatabase, ansiQuotes, comment, ownerId);
  }

  /// A copy for a restored database, whose unqualified names follow it there.
  public View movedTo(String holder, long userId) {
    String current = Names.same(currentDatabase, database) ? holder : currentDatabase;
    return new View(holder, name, columns, sql, current, ansiQuotes, comment, userId);
  }

  public String qualifiedName() {
    return database + "." + name;
  }
}
