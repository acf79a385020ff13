package dev.sheaf.planner.catalog;

/// What a right is held on: everything, a database, a table or view, or a column. The parts that do
/// not apply are empty. A right on one is also a right on all that it contains.
///
/// @param catalog an external one, or empty for Sheaf's own
public record Securable(String catalog, String database, String relation, String column) {
  public static final Securable EVERYTHING = new Securable("", "", "", "");

  public static Securable of(String database) {
    return new Securable("", database, "", "");
  }

  public static Securable of(String database, String relation) {
    return new Securable("", database, relation, "");
  }

  public static Securable of(Table table) {
    return of(table.database(), table.definition().name());
  }

  public static Securable of(View view) {
    return of(view.database(), view.name());
  }

  public Securable withColumn(String name) {
    return new Securable(catalog, database, relation, name);
  }

  /// The same names in an external catalog.
  public Securable in(String external) {
    return new Securable(external, database, relation, column);
  }

  public boolean isExternal() {
    return !catalog.isEmpty();
  }

  /// As GRANT names it, without the column.
  @Override
  public String toString() {
    return (isExternal() ? catalog + "." : "")
        + (database.isEmpty() ? "*" : database)
        + "."
        + (relation.isEmpty() ? "*" : relation);
  }
}
