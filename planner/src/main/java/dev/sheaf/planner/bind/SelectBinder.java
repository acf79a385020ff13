package dev.sheaf.planner.bind;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.plan.Columns;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Binds one SELECT, with its ORDER BY, over the relation that it reads.
final class SelectBinder {
  private final Environment environment;
  private final Query.Select select;
  private final Relation from;
  private final Deferred deferred;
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

  SelectBinder(Environment environment, Query.Select select, Relation from) {
    this.environment = environment;
    this.select = select;
    this.from = from;
    this.deferred = new Deferred(from.scope(), select.windows());
    this.grouping = new Grouping(deferred);
  }

  /// A `?` that is a whole column of the result takes its type from `wanted`.
  Relation bind(List<Query.SortItem> order, List<DataType> wanted) {
    environment.expansion().countQuery();
    WindowBinder.checkNames(select.windows());
    Stage stage = new Stage(environment, deferred, from.plan());
    Term where = select.where();
    if (where != null) {
      TermBinder binder = new TermBinder(environment, new Clause.OverRows(deferred, "WHERE"));
      stage.filter(binder.condition(where), where.location());
    }
    bindItems(wanted);
    Location location = outputs.getFirst().location();
    Query.GroupBy groupBy = select.groupBy();
    if (groupBy != null) {
      bindKeys(groupBy);
    }
    Output having = condition(select.having(), Winner.GROUPED_COLUMN);
    Output qualify =
        condition(select.qualify(), grouping.isNeeded() ? Winner.GROUPED_COLUMN : Winner.COLUMN);
    List<SortKey> sortKeys = sortKeys(order);

    grouping.checkMasks(location);
    if (grouping.isNeeded()) {
      stage = grouping.group(stage, groupBy == null ? location : groupBy.location());
    }
    if (having != null) {
      stage.filter(having.expression(), having.location());
    }
    WindowPart.computeAll(deferred, stage, location);
    if (qualify != null) {
      stage.filter(qualify.expression(), qualify.location());
    }
    return result(stage, sortKeys);
  }

  private Relation result(Stage stage, List<SortKey> sortKeys) {
    List<Expression> columns = new ArrayList<>();
    outputs.forEach(each -> columns.add(stage.resolve(each.expression(), each.location())));
    Plan plan = new Plan.Project(stage.plan(), columns);
    if (select.distinct()) {
      outputs.forEach(
          each -> Assembly.checkKey(each.expression().type(), "DISTINCT", each.location()));
      plan = Assembly.distinct(plan, resultColumns);
    }
    if (!sortKeys.isEmpty()) {
      plan = new Plan.Sort(plan, sortKeys);
    }
    Scope result =
        Scope.of(
            List.of(),
            results().stream()
                .map(each -> new Field(each.name(), each.expression().type(), true))
                .toList());
    if (outputs.size() > resultColumns) {
      plan = new Plan.Project(plan, Columns.between(0, resultColumns, result.types()));
    }
    return new Relation(plan, result);
  }

  private List<Output> results() {
    return outputs.subList(0, resultColumns);
  }

  private @Nullable Output condition(@Nullable Term term, Winner winner) {
    return term == null ? null : new Output("", binder(winner).condition(term), term.location());
  }

  private void bindItems(List<DataType> wanted) {
    for (Query.SelectItem item : select.items()) {
      switch (item) {
        case Query.SingleColumn(Term term, String alias, String text) -> {
          DataType ifMark =
              outputs.size() < wanted.size() ? wanted.get(outputs.size()) : DataType.NULL;
          Expression expression = binder(Winner.COLUMN).bind(term, ifMark);
          String name = alias == null ? name(term, expression, text) : alias;
          outputs.add(new Output(name, expression, term.location()));
        }
        case Query.AllColumns all -> addAll(all);
      }
      if (outputs.size() > TableDefinition.MAX_COLUMNS) {
        throw new SheafException(
            ErrorCode.LIMIT_EXCEEDED,
            "A query has at most %d columns".formatted(TableDefinition.MAX_COLUMNS));
      }
    }
    resultColumns = outputs.size();
    deferred.matchSubqueries();
  }

  /// A column is named as it was created, and a field as it was written.
  private String name(Term term, Expression expression, String text) {
    return switch (term.form()) {
      case Term.Reference(List<Name> parts) when expression instanceof Column ->
          from.scope().entry(parts).map(Scope.Entry::name).orElse(text);
      case Term.Reference(List<Name> parts) when !(expression instanceof Literal) ->
          parts.getLast().text();
      case Term.Member(Name field) -> field.text();
      default -> text;
    };
  }

  private void addAll(Query.AllColumns all) {
    Location location = all.location();
    List<Scope.Entry> entries = from.scope().listed(all.qualifier());
    if (entries.isEmpty()) {
      throw all.qualifier().isEmpty()
          ? location.error(ErrorCode.INVALID_STATEMENT, "SELECT * needs a FROM")
          : location.error(
              ErrorCode.NOT_FOUND, "FROM has no table %s", Scope.join(all.qualifier()));
    }
    for (Name name : all.except()) {
      if (!entries.removeIf(entry -> name.is(entry.name()))) {
        throw Scope.unknown(List.of(name), entries.stream().map(Scope.Entry::name).toList());
      }
    }
    if (entries.isEmpty()) {
      throw location.error(ErrorCode.INVALID_STATEMENT, "Every column of * is left out");
    }
    entries.forEach(entry -> outputs.add(new Output(entry.name(), entry.column(), location)));
  }

  private void bindKeys(Query.GroupBy groupBy) {
    if (groupBy.sets().isEmpty()) {
      List<Expression> keys =
          outputs.stream()
              .map(Output::expression)
              .filter(each -> !(each instanceof Literal) && !each.anyMatch(this::needsGroups))
              .toList();
      keys.forEach(key -> Assembly.checkKey(key.type(), "GROUP BY", groupBy.location()));
      grouping.addSet(keys);
    }
    // A term is in many sets, and must be one key in them all even if it is volatile.
    Map<Location, Expression> keys = new HashMap<>();
    for (List<Term> set : groupBy.sets()) {
      List<Expression> members = new ArrayList<>();
      for (Term term : set) {
        members.add(
            keys.computeIfAbsent(term.location(), _ -> key(term, Winner.COLUMN, "GROUP BY")));
      }
      grouping.addSet(members);
    }
  }

  private boolean needsGroups(Expression node) {
    Deferred.Part part = deferred.part(node);
    return part instanceof SubqueryPart subquery
        ? Stream.concat(subquery.operands().stream(), subquery.source().captured().stream())
            .anyMatch(input -> input.anyMatch(this::needsGroups))
        : part != null;
  }

  private List<SortKey> sortKeys(List<Query.SortItem> order) {
    List<SortKey> keys = new ArrayList<>();
    Map<Expression, Integer> positions = new HashMap<>();
    for (int position = 0; position < outputs.size() && !order.isEmpty(); position++) {
      positions.putIfAbsent(outputs.get(position).expression(), position);
    }
    BitSet sorted = new BitSet();
    for (Query.SortItem item : order) {
      Location location = item.term().location();
      Expression expression = key(item.term(), Winner.ALIAS, "ORDER BY");
      int position = positions.computeIfAbsent(expression, _ -> outputs.size());
      if (position == outputs.size()) {
        if (select.distinct()) {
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

  private Expression key(Term term, Winner winner, String clause) {
    Expression key = ordinalOrTerm(term, winner);
    Assembly.checkKey(key.type(), clause, term.location());
    return key;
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
    public String title() {
      return "SELECT";
    }

    @Override
    public Optional<Expression> find(List<Name> reference) {
      return switch (winner) {
        case COLUMN -> column(reference).or(() -> alias(reference));
        case ALIAS -> alias(reference).or(() -> column(reference));
        case GROUPED_COLUMN ->
            groupedColumn(reference).or(() -> alias(reference)).or(() -> column(reference));
      };
    }

    /// A name that several tables have is no longer ambiguous if only one of them is grouped.
    private Optional<Expression> groupedColumn(List<Name> reference) {
      List<Scope.Entry> keys =
          from.scope().entries().stream().filter(entry -> grouping.isKey(entry.column())).toList();
      return new Scope(keys, from.scope().types()).find(reference).map(Expression.class::cast);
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
    public Deferred deferred() {
      return deferred;
    }

    @Override
    public boolean seesGroups() {
      return true;
    }
  }
}
