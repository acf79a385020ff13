package dev.sheaf.planner.parse;

import com.google.common.collect.Lists;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.planner.grammar.SqlParser;
import dev.sheaf.planner.syntax.Location;
import dev.sheaf.planner.syntax.Query;
import dev.sheaf.planner.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/// Spells out the grouping sets that a GROUP BY stands for.
final class GroupByBuilder {
  private static final int MAX_SETS = 4096;

  private final TermBuilder terms;

  GroupByBuilder(TermBuilder terms) {
    this.terms = terms;
  }

  Query.GroupBy groupBy(SqlParser.GroupByContext node) {
    Location location = Tokens.location(node);
    if (node.ALL() != null) {
      return new Query.GroupBy(List.of(), location);
    }
    List<List<List<Term>>> factors = new ArrayList<>();
    long count = 1;
    for (SqlParser.GroupingElementContext element : node.groupingElement()) {
      factors.add(sets(element));
      count *= factors.getLast().size();
      checkCount(count, location);
    }
    if (node.WITH() == null) {
      return new Query.GroupBy(
          Lists.cartesianProduct(factors).stream().map(GroupByBuilder::flatten).toList(), location);
    }
    if (count > 1) {
      throw SyntaxErrors.at(location, "WITH ROLLUP and WITH CUBE follow a plain list of keys");
    }
    List<List<Term>> units = factors.stream().map(List::getFirst).toList();
    return new Query.GroupBy(
        node.CUBE() == null ? rollup(units, location) : cube(units, location), location);
  }

  private List<List<Term>> sets(SqlParser.GroupingElementContext node) {
    Location location = Tokens.location(node);
    if (node.expressions() != null) {
      List<List<Term>> units =
          terms.expressions(node.expressions()).stream().map(Term::rowValues).toList();
      return node.CUBE() == null ? rollup(units, location) : cube(units, location);
    }
    if (node.SETS() == null) {
      return List.of(
          node.expression() == null ? List.of() : terms.expression(node.expression()).rowValues());
    }
    List<List<Term>> sets = new ArrayList<>();
    for (SqlParser.GroupingElementContext element : node.groupingElement()) {
      sets.addAll(sets(element));
      checkCount(sets.size(), location);
    }
    return sets;
  }

  private static List<List<Term>> rollup(List<List<Term>> units, Location location) {
    checkCount(units.size() + 1L, location);
    return IntStream.rangeClosed(0, units.size())
        .mapToObj(dropped -> flatten(units.subList(0, units.size() - dropped)))
        .toList();
  }

  private static List<List<Term>> cube(List<List<Term>> units, Location location) {
    checkCount(1L << Math.min(units.size(), Integer.SIZE), location);
    return Lists.cartesianProduct(Lists.transform(units, unit -> List.of(unit, List.<Term>of())))
        .stream()
        .map(GroupByBuilder::flatten)
        .toList();
  }

  private static List<Term> flatten(List<List<Term>> units) {
    return units.stream().flatMap(List::stream).toList();
  }

  private static void checkCount(long sets, Location location) {
    if (sets > MAX_SETS) {
      throw location.error(
          ErrorCode.LIMIT_EXCEEDED, "GROUP BY makes more than %d grouping sets", MAX_SETS);
    }
  }
}
