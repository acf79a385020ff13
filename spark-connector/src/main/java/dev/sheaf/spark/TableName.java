package dev.sheaf.spark;

record TableName(String database, String name) {
  /** {@code TABLE} or {@code DATABASE.TABLE}, taken literally. */
  static TableName parse(String text) {
    int dot = text.indexOf('.');
    return new TableName(
        dot < 0 ? SheafCatalog.FIRST_DATABASE : text.substring(0, dot), text.substring(dot + 1));
  }

  String toSql() {
    return Sql.name(database) + "." + Sql.name(name);
  }

  @Override
  public String toString() {
    return database + "." + name;
  }
}
