package dev.sheaf.planner.bind;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expression.When;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.join.JoinKind;
import dev.sheaf.exec.scan.HiddenColumns;
import dev.sheaf.exec.scan.ScanOutput;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.catalog.ColumnDefinition;
import dev.sheaf.planner.catalog.Privilege;
import dev.sheaf.planner.catalog.Securable;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.plan.BoundStatement;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.WriteKind;
import dev.sheaf.planner.syntax.Location;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.Query;
import dev.sheaf.planner.syntax.RowChange;
import dev.sheaf.planner.syntax.RowChange.Action;
import dev.sheaf.planner.syntax.RowChange.Applies;
import dev.sheaf.planner.syntax.Statement;
import dev.sheaf.planner.syntax.Term;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/// Binds UPDATE, DELETE and MERGE, as a query for the rows that go and those that take their place.
///
/// The query starts with the target's columns and its row id, and then the source's. Further
/// columns are appended as they are worked out.
final class ChangeBinder {
  private final Environment environment;
  private final Statement.Change statement;
  private final Table table;
  private final TableDefinition definition;
  private final Column rowId;
  private final List<RowChange> changes;

  private Plan plan;
  private Scope scope;

  /// Which of the changes a row gets.
  private Expression choice = Expressions.literal(0);

  ChangeBinder(Environment outer, Statement.Change statement) {
    this.environment = CommonTable.define(statement.with(), outer);
    this.statement = statement;
    this.table = environment.catalog().table(statement.table().name());
    this.definition = table.definition();
    this.changes = statement.changes();
    this.rowId = new Column(definition.columns().size(), DataType.BIGINT);
    if (!environment.rights().holds(Privilege.SELECT, Securable.of(table))) {
      environment.conceal();
    }
    Relation rows = FromBinder.scan(table, statement.table().partitions());
    Plan.Scan scan = (Plan.Scan) rows.plan();
    List<ScanOutput> outputs = new ArrayList<>(scan.outputs());
    outputs.add(ScanOutput.values(HiddenColumns.ROW_ID, DataType.BIGINT));
    this.plan = scan.withOutputs(outputs);
    Name alias = statement.alias();
    this.scope = alias == null ? rows.scope() : rows.scope().renamed(alias, List.of());
  }

  BoundStatement bind() {
    if (statement.isMerge()) {
      pairWithSource();
    } else {
      filter();
    }
    List<Map<Integer, Expression>> values = new ArrayList<>();
    for (RowChange change : changes) {
      values.add(newValues(change, isChosen(values.size())));
    }
    boolean deletesOnly = changes.stream().allMatch(change -> change.action() == Action.DELETE);
    boolean leavesTombstones = !definition.key().sequence().isEmpty();
    List<Expression> row = new ArrayList<>();
    for (ColumnDefinition column : definition.columns()) {
      boolean isNeeded = !deletesOnly || (leavesTombstones && isInTombstone(column.id()));
      row.add(
          isNeeded
              ? chosen(column, values, new Column(row.size(), column.type()))
              : new Literal(Value.NULL, column.type()));
    }
    Expression deletes = isAction(Action.DELETE);
    if (definition.model().hasUniqueKeys()) {
      row.add(deletes);
    }
    row.add(rowId);
    row.add(leavesTombstones ? Literal.TRUE : Expressions.not(deletes));
    boolean inserts = changes.stream().anyMatch(change -> change.action() == Action.INSERT);
    return new BoundStatement.Write(
        table,
        environment.planWrite(new Plan.Project(plan, row)),
        new WriteKind.Change(inserts, /* allowsRepeats= */ deletesOnly),
        List.of(),
        "");
  }

  private void filter() {
    Query.Relation source = statement.source();
    if (source != null) {
      join(JoinKind.INNER, new FromBinder(environment).bind(source), new Query.EveryPair());
    }
    Term where = statement.condition();
    if (where != null) {
      Deferred deferred = new Deferred(named(scope.entries()));
      Stage stage = new Stage(environment, deferred, plan);
      stage.filter(binder(deferred, "WHERE").condition(where), where.location());
      plan = stage.plan();
    }
  }

  private void pairWithSource() {
    Relation source = new FromBinder(environment).bind(requireNonNull(statement.source()));
    List<Expression> marked = Columns.of(source.plan());
    marked.add(Literal.TRUE);
    Plan rows = new Plan.Project(source.plan(), marked);
    boolean keepsTarget = appliesTo(Applies.ONLY_IN_TARGET);
    JoinKind kind =
        appliesTo(Applies.ONLY_IN_SOURCE)
            ? (keepsTarget ? JoinKind.FULL : JoinKind.RIGHT)
            : (keepsTarget ? JoinKind.LEFT : JoinKind.INNER);
    join(
        kind,
        new Relation(rows, new Scope(source.scope().entries(), rows.types())),
        new Query.On(requireNonNull(statement.condition())));
    choose(Expressions.isNull(new Column(rowId.index() + marked.size(), DataType.BOOLEAN)));
  }

  private void choose(Expression noSource) {
    Expression noTarget = Expressions.isNull(rowId);
    Deferred deferred = new Deferred(named(scope.entries()));
    List<When> branches = new ArrayList<>();
    for (RowChange change : changes) {
      Expression applies =
          switch (change.applies()) {
            case MATCHED -> Expressions.not(Expressions.or(List.of(noTarget, noSource)));
            case ONLY_IN_SOURCE -> noTarget;
            case ONLY_IN_TARGET -> noSource;
          };
      Term condition = change.condition();
      if (condition != null) {
        applies = Expressions.and(List.of(applies, binder(deferred, "WHEN").condition(condition)));
      }
      branches.add(new When(applies, Expressions.literal(branches.size())));
    }
    choice = append(deferred, List.of(Expressions.caseWhen(branches, Literal.NULL))).getFirst();
    plan = new Plan.Filter(plan, Expressions.not(Expressions.isNull(choice)));
  }

  /// By column id, what one change assigns. Other rows raise no error in it.
  private Map<Integer, Expression> newValues(RowChange change, Expression isChosen) {
    if (change.action() == Action.DELETE) {
      return Map.of();
    }
    boolean inserts = change.action() == Action.INSERT;
    boolean seesTarget = !inserts && change.values() != null;
    Deferred deferred =
        new Deferred(
            named(
                scope.entries().stream()
                    .filter(entry -> seesTarget || entry.column().index() > rowId.index())
                    .toList()));
    TermBinder binder = binder(deferred, inserts ? "VALUES" : "SET");
    Map<ColumnDefinition, Term> terms = assignments(change);
    List<Integer> ids = new ArrayList<>();
    List<Expression> values = new ArrayList<>();
    for (ColumnDefinition column : inserts ? definition.columns() : terms.keySet()) {
      Term term = terms.get(column);
      Expression value =
          term == null || term.form() == Term.Operator.DEFAULT
              ? InsertBinder.defaultOf(column, environment)
              : binder.bind(term, column.type());
      Field field = inserts ? InsertBinder.written(column) : column.field();
      Expression checked = change.location().blame(() -> Expressions.assign(value, field));
      ids.add(column.id());
      values.add(either(isChosen, checked, new Literal(Value.NULL, column.type())));
    }
    List<Expression> appended = append(deferred, values);
    return Maps.toMap(ids, id -> appended.get(ids.indexOf(id)));
  }

  private Map<ColumnDefinition, Term> assignments(RowChange change) {
    List<Integer> key = definition.key().uniqueColumnIds();
    boolean updates = change.action() == Action.UPDATE;
    Map<ColumnDefinition, Term> terms = new LinkedHashMap<>();
    List<Term> values = change.values();
    List<ColumnDefinition> columns =
        change.columns().isEmpty()
            ? definition.columns()
            : new TableColumns(definition).findAll(change.columns());
    if (values != null && values.size() != columns.size()) {
      throw change
          .location()
          .error(
              ErrorCode.INVALID_STATEMENT,
              "The row should have %d values, but has %d",
              columns.size(),
              values.size());
    }
    for (ColumnDefinition column : columns) {
      if (!updates || !key.contains(column.id())) {
        terms.put(column, values == null ? reference(column, change) : values.get(terms.size()));
      } else if (values != null) {
        throw change
            .location()
            .error(
                ErrorCode.INVALID_STATEMENT,
                "Column %s is part of the key, so it cannot be updated; delete the row and insert"
                    + " another",
                column.name());
      }
    }
    return terms;
  }

  private static Term reference(ColumnDefinition column, RowChange change) {
    Name name = new Name(column.name(), null, change.location());
    return Term.of(new Term.Reference(List.of(name)), List.of(), change.location());
  }

  private Expression chosen(
      ColumnDefinition column, List<Map<Integer, Expression>> values, Expression old) {
    Expression result = old;
    for (int index = 0; index < values.size(); index++) {
      Expression value = values.get(index).get(column.id());
      result = value == null ? result : either(isChosen(index), value, result);
    }
    return result;
  }

  private boolean isInTombstone(int columnId) {
    return definition.key().columnIds().contains(columnId)
        || definition.key().sequence().contains(columnId)
        || definition.distribution().columnIds().contains(columnId);
  }

  private Expression isAction(Action action) {
    return Expressions.or(
        IntStream.range(0, changes.size())
            .filter(index -> changes.get(index).action() == action)
            .mapToObj(this::isChosen)
            .toList());
  }

  private Expression isChosen(int index) {
    return changes.size() == 1
        ? Literal.TRUE
        : Expressions.compare(ComparisonOperator.EQUAL, choice, Expressions.literal(index));
  }

  private static Expression either(Expression condition, Expression value, Expression otherwise) {
    return condition.equals(Literal.TRUE)
        ? value
        : new Expression.Case(List.of(new When(condition, value)), otherwise, value.type());
  }

  private boolean appliesTo(Applies rows) {
    return changes.stream().anyMatch(change -> change.applies() == rows);
  }

  private void join(JoinKind kind, Relation source, Query.Match match) {
    Location location = changes.getFirst().location();
    Query.Join step =
        new Query.Join(kind, false, requireNonNull(statement.source()), match, location);
    Relation pairs =
        new JoinBinder(environment, step).bind(new Relation(plan, named(scope.entries())), source);
    plan = pairs.plan();
    scope = pairs.scope();
  }

  /// Appends the expressions' values to the rows, and returns their columns.
  private List<Expression> append(Deferred deferred, List<Expression> expressions) {
    Stage stage = new Stage(environment, deferred, plan);
    List<Integer> positions =
        stage.positions(stage.resolve(expressions, changes.getFirst().location()));
    plan = stage.plan();
    return Columns.at(positions, plan);
  }

  private Scope named(List<Scope.Entry> entries) {
    return new Scope(entries, List.copyOf(plan.types()));
  }

  private TermBinder binder(Deferred deferred, String title) {
    return new TermBinder(environment, new Clause.OverRows(deferred, title));
  }
}
