package dev.sheaf.server.cli;

import dev.sheaf.planner.catalog.Names;
import org.jspecify.annotations.Nullable;

/// A table as the command line names it.
///
/// @param database null for the connection's own
record TableName(@Nullable String database, String name) {
  /// `TABLE` or `DATABASE.TABLE`, taken literally.
  static TableName parse(String text) {
    int dot = text.indexOf('.');
    return new TableName(dot < 0 ? null : text.substring(0, dot), text.substring(dot + 1));
  }

  String toSql() {
    return (database == null ? "" : Names.quote(database) + ".") + Names.quote(name);
  }

  @Override
  public String toString() {
    return database == null ? name : database + "." + name;
  }
}
