package dev.sheaf.server.sql;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/// What the part of a query that is being generated can read, and how large it may grow.
///
/// @param outer the columns of each enclosing query, the nearest last
/// @param named the tables, and the CTEs that are in scope
/// @param budget the most rows that one of its relations should have
/// @param depth how many more queries may nest in it
record Surroundings(
    Statement statement,
    List<List<RandomColumn>> outer,
    List<Relation> named,
    long budget,
    int depth) {
  private static final long BUDGET = 100_000;

  /// What all the parts of one query share.
  static final class Statement {
    final Chance chance;
    final List<Relation> tables;
    final Set<Feature> features = EnumSet.noneOf(Feature.class);
    final List<String> views = new ArrayList<>();
    private int names;

    Statement(Chance chance, List<Relation> tables) {
      this.chance = chance;
      this.tables = tables;
    }

    Surroundings top(int depth) {
      return new Surroundings(this, List.of(), tables, BUDGET, depth);
    }
  }

  Chance chance() {
    return statement.chance;
  }

  void uses(Feature feature) {
    statement.features.add(feature);
  }

  /// One that nothing else in the statement has.
  String newName(String prefix) {
    return prefix + statement.names++;
  }

  List<RandomColumn> outerColumns() {
    return outer.stream().flatMap(List::stream).toList();
  }

  /// Whether to nest another query here, one time in so many.
  boolean nests(int times) {
    return depth > 0 && chance().oneIn(times);
  }

  Surroundings deeper() {
    return new Surroundings(statement, outer, named, budget, depth - 1);
  }

  Surroundings within(long rows) {
    return new Surroundings(statement, outer, named, Math.min(budget, rows), depth);
  }

  /// For a query that runs once for each of so many rows.
  Surroundings perRow(List<RandomColumn> columns, long rows) {
    long share = budget / Math.max(1, rows);
    List<List<RandomColumn>> levels =
        columns.isEmpty() ? outer : Stream.concat(outer.stream(), Stream.of(columns)).toList();
    return new Surroundings(statement, levels, named, share, share < 10 ? 0 : depth - 1);
  }

  Surroundings uncorrelated() {
    return new Surroundings(statement, List.of(), named, budget, depth);
  }

  Surroundings knowing(Relation cte) {
    // Several times over, so that it is often read twice.
    List<Relation> more = Stream.concat(named.stream(), Stream.of(cte, cte, cte, cte)).toList();
    return new Surroundings(statement, outer, more, budget, depth);
  }

  /// One of the relations that fit the budget, or else the first, which is the smallest table.
  Relation pickFitting(List<Relation> relations, long mostRows) {
    List<Relation> fitting = relations.stream().filter(each -> each.rows() <= mostRows).toList();
    return fitting.isEmpty() ? relations.getFirst() : chance().pick(fitting);
  }
}
