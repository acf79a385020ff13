package dev.sheaf.server.sql;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// Shrinks a failing query and its tables for as long as it fails in the same way.
final class Reducer {
  private static final int MOST_ATTEMPTS = 1500;
  private static final int MOST_PRINTED_ROWS = 40;

  private final Referee referee;
  private final RandomSchema schema;
  private RandomQuery query;
  private Referee.Verdict.Failed failure;
  private int attempts;

  Reducer(Referee referee, RandomSchema schema, RandomQuery query, Referee.Verdict.Failed failure) {
    this.referee = referee;
    this.schema = schema;
    this.query = query;
    this.failure = failure;
  }

  /// A script that shows the failure. The referee is left with other tables than it had.
  String reproduction(Choices choices) throws SQLException {
    shrinkQuery(choices);
    attempts = 0;
    List<String> lines = new ArrayList<>();
    for (RandomTable table : schema.tables()) {
      if (query.script().contains(table.name() + " AS ")) {
        lines.add(shrinkTable(table));
      }
    }
    lines.addAll(List.of(failure.settings() + ";", query.script(), "-- " + failure.detail()));
    return String.join("\n", lines);
  }

  private void shrinkQuery(Choices first) throws SQLException {
    List<Choices> candidates = first.simpler();
    Set<String> tried = new HashSet<>();
    // Each pass goes on from where it succeeded, and the last makes a whole round in vain.
    for (int at = 0, failed = 0; failed < candidates.size() && attempts < MOST_ATTEMPTS; ) {
      at %= candidates.size();
      Choices.Recorder chance = new Choices.Recorder(0, candidates.get(at));
      RandomQuery smaller = RandomQuery.generate(schema, chance);
      String script = smaller.script();
      if (script.length() < query.script().length() && tried.add(script) && stillFails(smaller)) {
        query = smaller;
        candidates = chance.choices().simpler();
        failed = 0;
      } else {
        at++;
        failed++;
      }
    }
  }

  private String shrinkTable(RandomTable whole) throws SQLException {
    RandomTable table = whole.plainFor(query.script());
    if (!stillFails(table)) {
      referee.load(whole);
      return "%s; -- with the seed's %d rows".formatted(whole.definition(), whole.rows());
    }
    for (int span = table.rows(); span > 0 && attempts < MOST_ATTEMPTS / 10; span /= 2) {
      for (int from = 0; from < table.rows() && attempts < MOST_ATTEMPTS / 10; ) {
        RandomTable fewer = table.without(from, from + span);
        if (stillFails(fewer)) {
          table = fewer;
        } else {
          from += span;
        }
      }
    }
    referee.load(table);
    String rows =
        table.rows() > MOST_PRINTED_ROWS
            ? "-- with %d of the seed's rows".formatted(table.rows())
            : table.rows() == 0 ? "" : Dialects.forSheaf(table.insert(0, table.rows())) + ";";
    return table.definition() + "; " + rows;
  }

  private boolean stillFails(RandomTable table) throws SQLException {
    referee.load(table);
    return stillFails(query);
  }

  private boolean stillFails(RandomQuery candidate) throws SQLException {
    attempts++;
    if (referee.judge(candidate, List.of(failure.settings()))
            instanceof Referee.Verdict.Failed again
        && again.kind().equals(failure.kind())) {
      failure = again;
      return true;
    }
    return false;
  }
}
