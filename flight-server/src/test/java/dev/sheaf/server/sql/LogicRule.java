package dev.sheaf.server.sql;

import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;

/// A way in which Sheaf's dialect differs from what the sqllogictest corpus expects.
enum LogicRule {
  DIVISION("`/` on integers gives a DOUBLE"),
  GROUPING("A selected column is grouped or aggregated, even in a branch that is never taken"),
  ALIASES("HAVING takes aliases, so it cannot name one that two columns have"),
  PRIMARY_KEY("PRIMARY KEY asks for a Primary Key table"),
  INDEX("Indexes are declared with their table");

  private final String title;

  LogicRule(String title) {
    this.title = title;
  }

  /// The rule that accounts for a failure. One that accounts for a wrong answer must prove it: the
  /// record passes once it is written as the rule asks.
  static Optional<LogicRule> explaining(LogicRecord record, String failure, SqlClient client) {
    return Arrays.stream(values())
        .filter(rule -> rule.explains(record, failure, client))
        .findFirst();
  }

  private boolean explains(LogicRecord record, String failure, SqlClient client) {
    return switch (this) {
      case DIVISION -> passesWith(record, "/", " DIV ", client);
      case GROUPING ->
          failure.contains("is neither grouped nor aggregated")
              && Stream.of("COALESCE", "CASE", "NULLIF").anyMatch(record.sql()::contains);
      case ALIASES ->
          failure.contains("Several columns are named") && record.sql().contains("HAVING");
      // This also makes the table, so that the queries that follow can run.
      case PRIMARY_KEY ->
          failure.startsWith("NOT_SUPPORTED") && passesWith(record, " PRIMARY KEY", "", client);
      case INDEX -> failure.startsWith("NOT_SUPPORTED: Sheaf does not support CREATE INDEX");
    };
  }

  private static boolean passesWith(
      LogicRecord record, String written, String instead, SqlClient client) {
    return record.sql().contains(written)
        && record.check(client, record.sql().replace(written, instead)).isEmpty();
  }

  @Override
  public String toString() {
    return title;
  }
}
