package dev.sheaf.planner.bind;

import dev.sheaf.exec.aggregate.AggregateFunction;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.syntax.Location;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.Query;
import dev.sheaf.planner.syntax.Term;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Binds one SELECT, with its ORDER BY, over the relation that it reads.
final class SelectBinder {
  private final Environment environment;
  private final Relation from;
  private final List<DataType> wanted;
  private final Grouping grouping;

  /// The result's columns, then those that only ORDER BY needs.
  private final List<Output> outputs = new ArrayList<>();

  private int resultColumns;

  private record Output(String name, Expression expression, Location location) {}

  /// What a name means if it is both an input column and an alias.
  private enum Winner {
    COLUMN,
    GROUPED_COLUMN,
    ALIAS
  }

  SelectBinder(Environment environment, Relation from, List<DataType> wanted) {
    this.environment = environment;
    this.from = from;
    this.wanted = wanted;
    this.grouping = new Grouping(environment, from.scope());
  }

  Relation bind(Query.Select select, List<Query.SortItem> order) {
    Plan plan = from.plan();
    if (select.where() != null) {
      TermBinder where = new TermBinder(environment, new Clause.OverRows(from.scope(), "WHERE"));
      plan = new Plan.Filter(plan, where.condition(select.where()));
    }
    select.items().forEach(this::addItem);
    resultColumns = outputs.size();
    if (resultColumns > TableDefinition.MAX_COLUMNS) {
      throw new SheafException(
          ErrorCode.LIMIT_EXCEEDED,
          "A query has at most %d columns".formatted(TableDefinition.MAX_COLUMNS));
    }
    for (Term key : select.groupBy()) {
      grouping.addKey(ordinalOrTerm(key, Winner.COLUMN), key.location());
    }
    Term having = select.having();
    Expression condition = having == null ? null : binder(Winner.GROUPED_COLUMN).condition(having);
    List<SortKey> sortKeys = sortKeys(order, select.distinct());

    plan = grouping.isEmpty() ? plan : grouping.aggregate(plan);
    if (having != null && condition != null) {
      plan = new Plan.Filter(plan, afterGrouping(condition, having.location()));
    }
    plan =
        new Plan.Project(
            plan,
            outputs.stream()
                .map(each -> afterGrouping(each.expression(), each.location()))
                .toList());
    if (select.distinct()) {
      plan =
          new Plan.Aggregate(plan, IntStream.range(0, resultColumns).boxed().toList(), List.of());
    }
    if (!sortKeys.isEmpty()) {
      plan = new Plan.Sort(plan, sortKeys);
    }
    Scope result =
        new Scope(
            results().stream()
                .map(each -> new Scope.Entry(List.of(), each.name(), each.expression().type()))
                .toList());
    if (outputs.size() > resultColumns) {
      plan =
          new Plan.Project(
              plan,
              IntStream.range(0, resultColumns).<Expression>mapToObj(result::column).toList());
    }
    return new Relation(plan, result);
  }

  private List<Output> results() {
    return outputs.subList(0, resultColumns);
  }

  private Expression afterGrouping(Expression expression, Location location) {
    return grouping.isEmpty() ? expression : grouping.rebind(expression, location);
  }

  private void addItem(Query.SelectItem item) {
    List<Scope.Entry> entries = from.scope().entries();
    switch (item) {
      case Query.SingleColumn(Term term, String alias, String text) -> {
        DataType ifMark =
            outputs.size() < wanted.size() ? wanted.get(outputs.size()) : DataType.NULL;
        Expression expression = binder(Winner.COLUMN).bind(term, ifMark);
        String name =
            term.form() instanceof Term.Reference && expression instanceof Column column
                ? entries.get(column.index()).name()
                : text;
        outputs.add(new Output(alias == null ? name : alias, expression, term.location()));
      }
      case Query.AllColumns(List<Name> qualifier, Location location) -> {
        int before = outputs.size();
        for (int position = 0; position < entries.size(); position++) {
          Scope.Entry entry = entries.get(position);
          if (entry.isWithin(qualifier)) {
            outputs.add(new Output(entry.name(), from.scope().column(position), location));
          }
        }
        if (outputs.size() == before) {
          throw qualifier.isEmpty()
              ? location.error(ErrorCode.INVALID_STATEMENT, "SELECT * needs a FROM")
              : location.error(ErrorCode.NOT_FOUND, "FROM has no table %s", Scope.join(qualifier));
        }
      }
    }
  }

  private List<SortKey> sortKeys(List<Query.SortItem> order, boolean distinct) {
    List<SortKey> keys = new ArrayList<>();
    Map<Expression, Integer> positions = new HashMap<>();
    for (int position = 0; position < outputs.size() && !order.isEmpty(); position++) {
      positions.putIfAbsent(outputs.get(position).expression(), position);
    }
    BitSet sorted = new BitSet();
    for (Query.SortItem item : order) {
      Location location = item.term().location();
      Expression expression = ordinalOrTerm(item.term(), Winner.ALIAS);
      int position = positions.computeIfAbsent(expression, _ -> outputs.size());
      if (position == outputs.size()) {
        if (distinct) {
          throw location.error(
              ErrorCode.INVALID_STATEMENT,
              "SELECT DISTINCT can be ordered only by what it selects");
        }
        outputs.add(new Output("", expression, location));
      }
      if (!sorted.get(position)) {
        sorted.set(position);
        keys.add(new SortKey(position, item.descending(), item.nullsFirst()));
      }
    }
    return keys;
  }

  private Expression ordinalOrTerm(Term term, Winner winner) {
    if (!(term.form() instanceof Term.Constant(Literal(Value.Int(long ordinal), DataType type))
        && type.isInteger())) {
      return binder(winner).bind(term);
    }
    if (ordinal < 1 || ordinal > resultColumns) {
      throw term.location()
          .error(
              ErrorCode.INVALID_STATEMENT,
              "There is no column number %d; the query selects %d",
              ordinal,
              resultColumns);
    }
    return outputs.get((int) ordinal - 1).expression();
  }

  private TermBinder binder(Winner winner) {
    return new TermBinder(environment, new WithAliases(winner));
  }

  /// Sees no alias until the whole select list is bound.
  private final class WithAliases implements Clause {
    private final Winner winner;

    WithAliases(Winner winner) {
      this.winner = winner;
    }

    @Override
    public Optional<Expression> find(List<Name> reference) {
      return switch (winner) {
        case COLUMN -> column(reference).or(() -> alias(reference));
        case ALIAS -> alias(reference).or(() -> column(reference));
        case GROUPED_COLUMN ->
            column(reference)
                .filter(grouping::isKey)
                .or(() -> alias(reference))
                .or(() -> column(reference));
      };
    }

    private Optional<Expression> column(List<Name> reference) {
      return from.scope().find(reference).map(Expression.class::cast);
    }

    private Optional<Expression> alias(List<Name> reference) {
      Expression found = null;
      for (Output output : results()) {
        if (reference.size() == 1 && reference.getFirst().is(output.name())) {
          if (found != null && !found.equals(output.expression())) {
            throw Scope.ambiguous(reference.getFirst());
          }
          found = output.expression();
        }
      }
      return Optional.ofNullable(found);
    }

    @Override
    public List<String> names() {
      return Stream.concat(from.scope().names().stream(), results().stream().map(Output::name))
          .toList();
    }

    @Override
    public Expression aggregate(AggregateFunction function, Term call) {
      return grouping.addCall(function, call);
    }
  }
}
