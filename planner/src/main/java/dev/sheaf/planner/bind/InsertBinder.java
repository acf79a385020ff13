package dev.sheaf.planner.bind;

import com.google.common.collect.Lists;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.expr.Calls;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expression.When;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.scan.HiddenColumns;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.catalog.ColumnDefinition;
import dev.sheaf.planner.catalog.KeyModel;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.parse.Parser;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.QueryPlan;
import dev.sheaf.planner.syntax.Query;
import dev.sheaf.planner.syntax.Statement;
import dev.sheaf.planner.syntax.Term;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Turns the rows that a write is given into whole, checked rows of its table, as
/// [BoundStatement.Write] describes them.
final class InsertBinder {
  /// Among a write's columns, these say whether a row deletes its key.
  static final List<String> OPERATION_NAMES = List.of("__op", "__DORIS_DELETE_SIGN__");

  private static final int OPERATION_ID = HiddenColumns.TOMBSTONE;

  private final Environment environment;
  private final TableDefinition table;
  private final List<ColumnDefinition> targets;
  private final Set<Integer> omitted;

  /// @param columns the names of those that the write gives, or none for all
  /// @param mayBePartial whether the rows may be meant to complete those that they replace
  InsertBinder(
      Environment environment, TableDefinition table, List<String> columns, boolean mayBePartial) {
    this.environment = environment;
    this.table = table;
    this.targets = columns.isEmpty() ? table.columns() : targets(table, columns);
    Set<Integer> rest = new HashSet<>(Lists.transform(table.columns(), ColumnDefinition::id));
    targets.forEach(column -> rest.remove(column.id()));
    boolean completes =
        table.model() == KeyModel.PRIMARY
            || (table.model() == KeyModel.UNIQUE
                && environment.context().settings().partialUpdates());
    this.omitted =
        mayBePartial && completes && Collections.disjoint(rest, table.key().columnIds())
            ? Set.copyOf(rest)
            : Set.of();
  }

  /// Whether the query is a bare VALUES list, whose cells are cast straight to their columns.
  static boolean isValues(Query query) {
    return query.body() instanceof Query.Values && !query.sortsOrLimits();
  }

  /// The ids of the columns that keep their values in the rows that the write replaces.
  Set<Integer> omitted() {
    return omitted;
  }

  /// A VALUES list is repeated for each of `markRows`.
  QueryPlan insert(Statement.Insert insert, List<Marks> markRows) {
    List<DataType> types = targets.stream().map(ColumnDefinition::type).toList();
    if (!isValues(insert.query())) {
      Environment around = CommonTable.define(insert.with(), environment);
      return cast(new QueryBinder(around, types).bind(insert.query()));
    }
    ValuesBinder rows = new ValuesBinder(types);
    for (Marks marks : markRows) {
      Environment marked = CommonTable.define(insert.with(), environment.with(marks));
      marked = CommonTable.define(insert.query().with(), marked);
      for (List<Term> row : ((Query.Values) insert.query().body()).rows()) {
        rows.add(marked, withDefaults(row));
      }
    }
    if (!hasOperation() && !(environment.marks() instanceof Marks.Inferred)) {
      Plan values = rows.plan(targets.stream().map(InsertBinder::written).toList());
      return complete(values, types, (column, _) -> column);
    }
    // Whether NULL will do depends on each row's operation, and a `?` is NULL until it is given.
    Plan values =
        rows.plan(Lists.transform(targets, each -> new Field(each.name(), each.type(), true)));
    return complete(values, types, Expressions::assign);
  }

  static Relation relationOf(List<Field> upload) {
    Plan rows = new Plan.Upload(upload.stream().map(Field::type).toList());
    return new Relation(rows, Scope.of(List.of(), upload));
  }

  /// Writes each column of `rows` to the target in its position.
  QueryPlan cast(Relation rows) {
    if (rows.scope().size() != targets.size()) {
      throw new SheafException(
          ErrorCode.INVALID_STATEMENT,
          "The query should have %d columns for table %s, but has %d"
              .formatted(targets.size(), table.name(), rows.scope().size()));
    }
    return complete(rows.plan(), rows.scope().types(), Expressions::assign);
  }

  /// What a new row's value is checked against. NULL asks for an automatic number.
  static Field written(ColumnDefinition column) {
    return new Field(column.name(), column.type(), column.nullable() || column.isAutoIncrement());
  }

  static Expression defaultOf(ColumnDefinition column, Environment environment) {
    if (column.defaultSql() != null) {
      return TermBinder.withoutColumns(environment, "DEFAULT")
          .bind(Parser.expression(column.defaultSql()));
    }
    if (!written(column).nullable()) {
      throw new SheafException(
          ErrorCode.INVALID_VALUE,
          "Column %s is NOT NULL and has no default, so it needs a value".formatted(column.name()));
    }
    return Literal.NULL;
  }

  private QueryPlan complete(
      Plan rows, List<DataType> types, BiFunction<Expression, Field, Expression> cast) {
    List<Expression> values =
        IntStream.range(0, types.size())
            .<Expression>mapToObj(at -> new Column(at, types.get(at)))
            .toList();
    return environment.planWrite(new Plan.Project(rows, row(values, cast)));
  }

  /// The table's whole row, given a value for each of the write's columns.
  List<Expression> row(List<Expression> values, BiFunction<Expression, Field, Expression> cast) {
    Map<Integer, Expression> given = new HashMap<>();
    for (int position = 0; position < targets.size(); position++) {
      given.put(targets.get(position).id(), values.get(position));
    }
    Expression operation = given.get(OPERATION_ID);
    Expression deletes = operation == null ? Literal.FALSE : deletes(operation);
    List<Expression> columns = new ArrayList<>();
    for (ColumnDefinition column : table.columns()) {
      Expression value = given.get(column.id());
      value = value == null ? absent(column) : cast.apply(value, written(column));
      columns.add(
          operation == null || identifiesRow(column)
              ? value
              : new Expression.Case(
                  List.of(new When(deletes, new Literal(Value.NULL, column.type()))),
                  value,
                  column.type()));
    }
    if (table.model().hasUniqueKeys()) {
      columns.add(deletes);
    }
    return columns;
  }

  /// A row that deletes its key needs no other values.
  private boolean identifiesRow(ColumnDefinition column) {
    return table.key().columnIds().contains(column.id())
        || table.key().sequence().contains(column.id());
  }

  private Expression absent(ColumnDefinition column) {
    boolean hasDefault = column.defaultSql() != null;
    if (omitted.contains(column.id()) && !hasDefault) {
      return new Literal(Value.NULL, column.type());
    }
    if (table.key().sequence().contains(column.id()) && !hasDefault && !column.isAutoIncrement()) {
      throw new SheafException(
          ErrorCode.INVALID_VALUE,
          "Column %s is the table's sequence, so it needs a value".formatted(column.name()));
    }
    boolean mayOnlyDelete = hasOperation() && !hasDefault;
    return Expressions.assign(
        mayOnlyDelete ? Literal.NULL : defaultOf(column, environment), written(column));
  }

  private boolean hasOperation() {
    return targets.stream().anyMatch(column -> column.id() == OPERATION_ID);
  }

  private Expression deletes(Expression operation) {
    boolean isText = operation.type().isText();
    Expression subject = isText ? Calls.call("lower", List.of(operation)) : operation;
    List<When> meanings = new ArrayList<>();
    for (boolean deletes : List.of(false, true)) {
      List<Expression> spellings =
          isText
              ? Stream.of(deletes ? "1" : "0", deletes ? "delete" : "upsert", "" + deletes)
                  .<Expression>map(Expressions::literal)
                  .toList()
              : List.of(Expressions.literal(deletes ? 1 : 0));
      meanings.add(
          new When(Expressions.in(subject, spellings), deletes ? Literal.TRUE : Literal.FALSE));
    }
    return Expressions.assign(
        Expressions.caseWhen(meanings, Literal.NULL),
        new Field("__op, which takes 0 or 1,", DataType.BOOLEAN, false));
  }

  private List<Term> withDefaults(List<Term> row) {
    List<Term> cells = new ArrayList<>(row);
    for (int column = 0; column < Math.min(row.size(), targets.size()); column++) {
      Term cell = row.get(column);
      if (cell.form() == Term.Operator.DEFAULT) {
        Literal value = environment.evaluate(defaultOf(targets.get(column), environment));
        cells.set(column, Term.constant(value, cell.location()));
      }
    }
    return cells;
  }

  private static List<ColumnDefinition> targets(TableDefinition table, List<String> names) {
    Map<String, ColumnDefinition> known = new HashMap<>();
    for (String name : table.model().replacesRows() ? OPERATION_NAMES : List.<String>of()) {
      known.put(
          Names.key(name),
          new ColumnDefinition(OPERATION_ID, name, DataType.VARCHAR, true, "0", ""));
    }
    table.columns().forEach(column -> known.put(Names.key(column.name()), column));
    Map<Integer, ColumnDefinition> targets = new LinkedHashMap<>();
    for (String name : names) {
      ColumnDefinition column = known.get(Names.key(name));
      if (column == null) {
        String advice =
            OPERATION_NAMES.stream().anyMatch(each -> Names.same(each, name))
                ? "; only a UNIQUE KEY or PRIMARY KEY table takes deletes inside a load"
                : Names.suggest(name, Lists.transform(table.fields(), Field::name));
        throw new SheafException(
            ErrorCode.NOT_FOUND,
            "Table %s has no column %s%s".formatted(table.name(), name, advice));
      }
      if (targets.put(column.id(), column) != null) {
        throw new SheafException(ErrorCode.INVALID_STATEMENT, "Column " + name + " is given twice");
      }
    }
    return List.copyOf(targets.values());
  }
}
