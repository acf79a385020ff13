package dev.sheaf.planner.bind;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.syntax.Location;
import dev.sheaf.planner.syntax.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.UnaryOperator;

/// Keeps a statement within bounds as its views and common tables are spelled out, so that no later
/// step, each of which recurses, runs out of stack or time.
final class Expansion {
  private static final int MAX_QUERIES = 10_000;
  private static final int MAX_OPERATORS = 200_000;
  private static final int MAX_HEIGHT = 600;

  /// The common tables that read no enclosing query, each after those that it reads.
  private final SequencedMap<Integer, Plan> definitions = new LinkedHashMap<>();

  private int nextId;
  private int queries;
  private int operators;
  private int termDepth;
  private boolean isConcealed;
  private boolean isExplained;

  int newId() {
    return nextId++;
  }

  void conceal() {
    isConcealed = true;
  }

  boolean isConcealed() {
    return isConcealed;
  }

  void explain() {
    isExplained = true;
  }

  boolean isExplained() {
    return isExplained;
  }

  void countQuery() {
    if (++queries > MAX_QUERIES) {
      throw tooLarge(MAX_QUERIES, "SELECTs");
    }
  }

  /// The parser limits the depth of each expression, but subqueries and views add theirs up.
  void enterTerm(Location location) {
    Term.checkNesting(++termDepth, location);
  }

  void leaveTerm() {
    termDepth--;
  }

  /// A plan that stands for a common table until [#finish] knows how often that is read.
  Plan define(Relation table) {
    int id = newId();
    definitions.put(id, table.plan());
    return new Plan.SharedScan(id, table.scope().types());
  }

  /// Applies a rule to every operator, inputs first.
  Plan rewrite(Plan plan, UnaryOperator<Plan> rule) {
    return rewrite(plan, rule, 1);
  }

  /// Puts each common table that is read once in its place, and the others before the whole plan.
  Plan finish(Plan plan) {
    Map<Integer, Integer> reads = new HashMap<>();
    countReads(plan, reads, 1);
    if (definitions.isEmpty()) {
      return plan;
    }
    List<Integer> shared = new ArrayList<>();
    for (Map.Entry<Integer, Plan> definition : definitions.reversed().entrySet()) {
      int count = reads.getOrDefault(definition.getKey(), 0);
      if (count > 0) {
        countReads(definition.getValue(), reads, 1);
      }
      if (count > 1) {
        shared.add(definition.getKey());
      }
    }
    Map<Integer, Plan> once = new HashMap<>(definitions);
    shared.forEach(once::remove);
    int depth = shared.size() + 1;
    Plan whole = inline(plan, once, depth);
    for (int id : shared) {
      whole = new Plan.With(id, inline(requireNonNull(definitions.get(id)), once, depth), whole);
    }
    return whole;
  }

  private Plan rewrite(Plan plan, UnaryOperator<Plan> rule, int depth) {
    visit(depth);
    List<Plan> inputs = new ArrayList<>();
    for (Plan input : plan.inputs()) {
      inputs.add(rewrite(input, rule, depth + 1));
    }
    return rule.apply(plan.withInputs(inputs));
  }

  private void countReads(Plan plan, Map<Integer, Integer> reads, int depth) {
    visit(depth);
    if (plan instanceof Plan.SharedScan scan) {
      reads.merge(scan.id(), 1, Integer::sum);
    }
    for (Plan input : plan.inputs()) {
      countReads(input, reads, depth + 1);
    }
  }

  private Plan inline(Plan plan, Map<Integer, Plan> once, int depth) {
    visit(depth);
    Plan definition = plan instanceof Plan.SharedScan scan ? once.get(scan.id()) : null;
    if (definition != null) {
      return inline(definition, once, depth + 1);
    }
    List<Plan> inputs = new ArrayList<>();
    for (Plan input : plan.inputs()) {
      inputs.add(inline(input, once, depth + 1));
    }
    return plan.withInputs(inputs);
  }

  private void visit(int depth) {
    if (depth > MAX_HEIGHT) {
      throw new SheafException(
          ErrorCode.LIMIT_EXCEEDED,
          "The plan is more than %d levels deep; store a part of the query in a table"
              .formatted(MAX_HEIGHT));
    }
    if (++operators > MAX_OPERATORS) {
      throw tooLarge(MAX_OPERATORS, "operators");
    }
  }

  private static SheafException tooLarge(int limit, String what) {
    return new SheafException(
        ErrorCode.LIMIT_EXCEEDED,
        "With its views and common tables spelled out, the statement has more than %d %s"
            .formatted(limit, what));
  }
}
