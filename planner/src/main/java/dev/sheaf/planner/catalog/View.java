package dev.sheaf.planner.catalog;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.type.Field;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/// A named query. It is bound anew wherever it is used, so it follows the tables that it names.
///
/// @param database the one that holds it, as that was created
/// @param columns as they were when the view was defined
/// @param sql the text of the query
/// @param currentDatabase where the query's unqualified names are looked up
/// @param ansiQuotes whether double quotes make a name in `sql`
/// @param comment empty if there is none
/// @param ownerId the user who last defined it, with whose rights it reads
/// @param materialization null if it stores no rows
public record View(
    String database,
    String name,
    List<Column> columns,
    String sql,
    String currentDatabase,
    boolean ansiQuotes,
    String comment,
    long ownerId,
    @Nullable Materialization materialization) {

  /// The comment is empty if there is none.
  public record Column(Field field, String comment) {}

  public List<Field> fields() {
    return columns.stream().map(Column::field).toList();
  }

  /// The same view in a database of this spelling.
  public View in(String holder) {
    return new View(
        holder, name, columns, sql, currentDatabase, ansiQuotes, comment, ownerId, materialization);
  }

  /// A copy for a restored database, whose unqualified names follow it there.
  public View movedTo(String holder, long userId) {
    String current = Names.same(currentDatabase, database) ? holder : currentDatabase;
    return new View(
            holder, name, columns, sql, current, ansiQuotes, comment, userId, materialization)
        .withoutStorage();
  }

  public View with(Materialization other) {
    return new View(
        database, name, columns, sql, currentDatabase, ansiQuotes, comment, ownerId, other);
  }

  public View withQuery(String text, List<Column> others) {
    return new View(
        database,
        name,
        others,
        text,
        currentDatabase,
        ansiQuotes,
        comment,
        ownerId,
        materialization);
  }

  public boolean isMaterialized() {
    return materialization != null;
  }

  /// That of a view which [#isMaterialized].
  public Materialization stored() {
    return requireNonNull(materialization);
  }

  /// Whether it is written in the same commits as this table of its database.
  public boolean follows(String table) {
    return materialization != null
        && materialization.isSynchronous()
        && Names.same(materialization.table(), table);
  }

  /// A materialized view that is still to be built; any other as it is.
  public View withoutStorage() {
    return materialization == null
        ? this
        : with(materialization.with(Materialization.Storage.NONE));
  }

  /// That of the table which holds its rows.
  public OptionalLong storageId() {
    long id =
        materialization == null
            ? Materialization.Storage.NO_TABLE
            : materialization.storage().tableId();
    return id == Materialization.Storage.NO_TABLE ? OptionalLong.empty() : OptionalLong.of(id);
  }

  public String qualifiedName() {
    return database + "." + name;
  }
}
