package dev.sheaf.planner.view;

import com.google.common.collect.Lists;
import dev.sheaf.exec.aggregate.AggregateCall;
import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.domain.Range;
import dev.sheaf.exec.eval.ColumnDomain;
import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.ValueTest;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.value.StatementTime;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.PartitionKeys;
import dev.sheaf.planner.logic.EqualColumns;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.Outlines;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Puts one view in the place of a part of one query.
final class ViewMatch {
  static final String LEAVES_OUT_ROWS = "it leaves out rows that the query may need";

  private final StoredView view;
  private final Block query;
  private final int leaves;
  private final Derivation derivation;
  private final StatementTime time;

  /// What is read from the view, and what from the tables.
  ///
  /// @param stored the fresh slices
  /// @param stale the driver's partitions whose slices are not
  record Sources(Plan stored, List<Partition> stale) {}

  /// How the query's rows follow from the view's.
  ///
  /// @param outputs over the view's rows and the query's other leaves
  /// @param fromTables gives the same columns from a block like the query's
  /// @param finish gives the result from those columns
  record Recipe(
      List<Expression> outputs, Function<Block, Plan> fromTables, UnaryOperator<Plan> finish) {}

  /// @param query whose first leaves are the view's
  ViewMatch(StoredView view, Block query, StatementTime time) {
    this.view = view;
    this.query = query;
    this.leaves = view.shape().layout().rows().leaves().size();
    this.derivation = new Derivation(view.shape(), leaves, time);
    this.time = time;
  }

  /// For each of the query's leaves, its place once the view's stand first; or null if it lacks
  /// one.
  static int @Nullable [] align(StoredView view, List<Plan> leaves) {
    List<Plan> wanted = view.shape().layout().rows().leaves();
    int[] places = new int[leaves.size()];
    Arrays.fill(places, -1);
    for (int place = 0; place < wanted.size(); place++) {
      int leaf = 0;
      while (leaf < places.length
          && (places[leaf] >= 0 || !isLeaf(view, place, leaves.get(leaf)))) {
        leaf++;
      }
      if (leaf == places.length) {
        return null;
      }
      places[leaf] = place;
    }
    for (int leaf = 0, next = wanted.size(); leaf < places.length; leaf++) {
      places[leaf] = places[leaf] < 0 ? next++ : places[leaf];
    }
    return places;
  }

  /// What the view stands for in the query.
  Block replaced() {
    return query.first(leaves);
  }

  /// The query's conditions that the view does not ensure.
  List<Expression> leftoverConditions() throws Mismatch {
    ViewTerms terms = view.shape().terms();
    List<Expression> left =
        query.conditions().stream()
            .filter(each -> !terms.ensures(each))
            .map(terms::canonical)
            .toList();
    if (!terms.equalities().isEmpty()) {
      EqualColumns equal =
          new EqualColumns(query.conditions().stream().filter(ViewTerms::isEquality).toList());
      if (!terms.equalities().stream().allMatch(each -> ViewTerms.joins(equal, each))) {
        throw new Mismatch(() -> "it joins its tables otherwise");
      }
    }
    for (Expression condition : terms.conditions()) {
      if (!implies(left, condition)) {
        throw new Mismatch(() -> LEAVES_OUT_ROWS);
      }
    }
    return left.stream().filter(each -> !implies(terms.conditions(), each)).toList();
  }

  /// Those conditions over the view's rows.
  ///
  /// @param partitions those of the driver that the query reads
  List<Expression> filters(List<Expression> conditions, Supplier<List<Partition>> partitions)
      throws Mismatch {
    List<Expression> filters = new ArrayList<>();
    for (Expression condition : conditions) {
      if (!holdsThroughout(condition, partitions)) {
        filters.add(found(derivation.condition(condition), condition));
      }
    }
    return filters;
  }

  /// For the query's own outputs, or the input of its aggregation.
  Recipe ofRows(UnaryOperator<Plan> finish) throws Mismatch {
    return new Recipe(values(query.outputs()), Block::toPlan, finish);
  }

  /// For an aggregation of the query's outputs.
  Recipe ofGroups(Plan.Aggregate aggregate) throws Mismatch {
    List<Expression> inputs = query.outputs();
    List<Expression> keys = new ArrayList<>(Lists.transform(aggregate.keys(), inputs::get));
    SequencedMap<Measure, Expression> measures = new LinkedHashMap<>();
    List<Optional<Measure.Split>> splits = new ArrayList<>();
    for (AggregateCall call : aggregate.calls()) {
      splits.add(split(call, keys, measures));
    }
    List<Expression> outputs = values(keys);
    outputs.addAll(measures.values());
    List<Measure> parts = List.copyOf(measures.keySet());
    return new Recipe(
        outputs,
        rows -> Measure.aggregate(rows, keys, parts),
        rows -> combine(rows, aggregate, splits, keys, parts));
  }

  /// The view's rows that pass the filters which read nothing else.
  Plan filtered(Plan stored, List<Expression> filters) {
    return withStored(stored, filters, List.of()).first(1).toPlan();
  }

  Plan build(Recipe recipe, List<Expression> filters, Sources sources) {
    Plan rows = withStored(sources.stored, filters, recipe.outputs).toPlan();
    if (!sources.stale.isEmpty()) {
      Block rest =
          query.withScans(
              leaves,
              scan ->
                  scan.table().id() == view.driverId()
                      ? scan.of(scan.table(), sources.stale)
                      : scan);
      rows = new Plan.Union(List.of(rows, recipe.fromTables.apply(rest)));
    }
    return recipe.finish.apply(rows);
  }

  private static boolean isLeaf(StoredView view, int place, Plan leaf) {
    Plan wanted = view.shape().terms().outlineOf(place);
    if (wanted instanceof Plan.Scan own) {
      return leaf instanceof Plan.Scan scan
          && scan.table().id() == own.table().id()
          && scan.table().asOf() == null
          && (scan.isWhole() || scan.table().id() == view.driverId());
    }
    return leaf.getClass() == wanted.getClass() && Outlines.of(leaf).equals(wanted);
  }

  private static boolean implies(List<Expression> facts, Expression condition) {
    if (facts.contains(condition)
        || (condition
                instanceof
                Expression.Comparison(
                    ComparisonOperator operator,
                    Expression left,
                    Expression right)
            && facts.contains(
                new Expression.Comparison(
                    operator.mirrored(), /* left= */ right, /* right= */ left)))) {
      return true;
    }
    if (facts.isEmpty()) {
      return false;
    }
    ValueTest wanted = ValueTest.of(condition);
    List<ValueTest> known =
        facts.stream()
            .map(ValueTest::of)
            .filter(each -> each.subject().equals(wanted.subject()))
            .toList();
    return !known.isEmpty() && contains(wanted.whenTrue(), ValueTest.all(known).whenTrue());
  }

  private static boolean contains(Domain outer, Domain inner) {
    return inner.intersect(outer.complement()).isNone();
  }

  /// Whether the condition only chooses among the driver's partitions.
  private boolean holdsThroughout(Expression condition, Supplier<List<Partition>> partitions) {
    return ColumnDomain.of(condition, time).orElse(null)
            instanceof ColumnDomain(Column column, Domain domain, boolean exact)
        && exact
        && Block.leafOf(column.index()) < leaves
        && query.leaves().get(Block.leafOf(column.index())) instanceof Plan.Scan scan
        && scan.table().id() == view.driverId()
        && scan.table()
            .definition()
            .partitioning()
            .columnIds()
            .equals(List.of(Block.keyOf(column.index())))
        && partitions.get().stream().allMatch(each -> contains(domain, domainOf(each.keys())));
  }

  private static Domain domainOf(PartitionKeys keys) {
    return switch (keys) {
      case PartitionKeys.Listed(List<List<Value>> listed) ->
          Domain.ofValues(Lists.transform(listed, List::getFirst));
      case PartitionKeys.Between(List<Value> lower, List<Value> upper) ->
          Domain.of(
              List.of(
                  new Range(
                      lower.isEmpty() ? Value.NULL : lower.getFirst(),
                      true,
                      upper.isEmpty() ? Value.NULL : upper.getFirst(),
                      false)),
              lower.isEmpty() || lower.getFirst().isNull());
    };
  }

  /// Adds the measures that a call needs. If it is empty, its arguments have been added as keys.
  private Optional<Measure.Split> split(
      AggregateCall call, List<Expression> keys, Map<Measure, Expression> measures)
      throws Mismatch {
    List<Expression> arguments = Lists.transform(call.arguments(), query.outputs()::get);
    if (ViewLayout.takesKeys(call, query.outputs())
        && arguments.stream().allMatch(each -> derivation.value(each) != null)) {
      arguments.forEach(each -> Columns.place(each, keys));
      return Optional.empty();
    }
    Supplier<String> lack =
        () ->
            "it cannot give %s(%s%s)"
                .formatted(
                    call.function().sqlName(),
                    call.distinct() ? "DISTINCT " : "",
                    String.join(", ", Lists.transform(arguments, query::sql)));
    Measure.Split split =
        Measure.split(call, query.outputs()).orElseThrow(() -> new Mismatch(lack));
    for (Measure measure : split.measures()) {
      Expression part = derivation.measure(measure);
      if (part == null) {
        throw new Mismatch(lack);
      }
      measures.put(measure, part);
    }
    return Optional.of(split);
  }

  /// @param parts has the keys, and then the measures
  private Plan combine(
      Plan parts,
      Plan.Aggregate aggregate,
      List<Optional<Measure.Split>> splits,
      List<Expression> keys,
      List<Measure> measures) {
    int width = aggregate.keys().size();
    List<AggregateCall> calls = new ArrayList<>();
    measures.forEach(each -> calls.add(each.combiner(keys.size() + calls.size())));
    List<Expression> results = Columns.between(0, width, parts.types());
    for (int at = 0; at < splits.size(); at++) {
      AggregateCall call = aggregate.calls().get(at);
      Measure.Split split = splits.get(at).orElse(null);
      if (split == null) {
        results.add(new Column(width + calls.size(), call.type()));
        calls.add(call.mapColumns(position -> keys.indexOf(query.outputs().get(position))));
      } else {
        results.add(
            split
                .result()
                .apply(
                    Lists.transform(
                        split.measures(),
                        each -> new Column(width + measures.indexOf(each), each.type()))));
      }
    }
    return Plans.project(
        new Plan.Aggregate(parts, IntStream.range(0, width).boxed().toList(), calls), results);
  }

  private Block withStored(Plan stored, List<Expression> filters, List<Expression> outputs) {
    List<Plan> others = new ArrayList<>(query.leaves());
    Collections.fill(others.subList(0, leaves), Block.VACANT);
    others.set(0, stored);
    return new Block(others, filters, outputs);
  }

  private List<Expression> values(List<Expression> expressions) throws Mismatch {
    List<Expression> derived = new ArrayList<>();
    for (Expression expression : expressions) {
      derived.add(found(derivation.value(expression), expression));
    }
    return derived;
  }

  private Expression found(@Nullable Expression derived, Expression wanted) throws Mismatch {
    if (derived == null) {
      throw new Mismatch(() -> "it cannot give " + query.sql(wanted));
    }
    return derived;
  }
}
