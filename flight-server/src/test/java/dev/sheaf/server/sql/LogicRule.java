package dev.sheaf.server.sql;

import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;

/// A way in which Sheaf's dialect differs from what the sqllogictest corpus expects.
enum LogicRule {
  DIVISION("`/` on integers gives a DOUBLE"),
  GROUPING("A selected column is grouped or aggregated, even in a branch that is never taken"),
  ALIASES("HAVING takes aliases, so it cannot name one that two columns have"),
  UNIQUE("UNIQUE alone is not a constraint; there are UNIQUE KEY and UNIQUE INDEX"),
  TRIGGERS("There are no triggers"),
  REPLACE("An upsert is written INSERT, not REPLACE"),
  DROP_INDEX("DROP INDEX names its table"),
  ASSIGNED_TWICE("SET assigns a column once"),
  MIXED_TYPES("Bytes do not compare with numbers, and a word is not a number");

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
      // This also makes the table, for the records that follow.
      case UNIQUE ->
          record.sql().startsWith("CREATE TABLE")
              && (passesWith(record, ", UNIQUE (a(1))", "", client)
                  || passesWith(record, " UNIQUE", "", client));
      case TRIGGERS -> failure.startsWith("NOT_SUPPORTED") && failure.contains("TRIGGER");
      case REPLACE -> passesWith(record, "REPLACE INTO", "INSERT INTO", client);
      case DROP_INDEX -> passesWith(record, "DROP INDEX t1i1", "DROP INDEX t1i1 ON t1", client);
      case ASSIGNED_TWICE ->
          failure.contains("listed twice") && passesWith(record, "x=3, x=4, ", "", client);
      case MIXED_TYPES ->
          record.sql().matches("SELECT x?'\\w+' (NOT )?IN \\(SELECT \\* FROM t1\\)")
              && (failure.startsWith("TYPE_MISMATCH") || failure.startsWith("INVALID_VALUE"));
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
