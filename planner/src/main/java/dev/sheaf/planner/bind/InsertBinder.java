package dev.sheaf.planner.bind;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.planner.catalog.ColumnDefinition;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.parse.Parser;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.QueryPlan;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.Query;
import dev.sheaf.planner.syntax.Statement;
import dev.sheaf.planner.syntax.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/// Turns the rows that a write is given into whole, checked rows of its table.
final class InsertBinder {
  private final Environment environment;
  private final TableDefinition table;

  InsertBinder(Environment environment, TableDefinition table) {
    this.environment = environment;
    this.table = table;
  }

  /// Whether the query is a bare VALUES list, whose cells are cast straight to their columns.
  static boolean isValues(Query query) {
    return query.body() instanceof Query.Values && !query.sortsOrLimits();
  }

  /// A VALUES list is repeated for each of `markRows`.
  QueryPlan insert(Statement.Insert insert, List<Marks> markRows) {
    List<ColumnDefinition> targets =
        insert.columns().isEmpty()
            ? table.columns()
            : targets(insert.columns().stream().map(Name::text).toList());
    List<DataType> types = targets.stream().map(ColumnDefinition::type).toList();
    if (!isValues(insert.query())) {
      Environment around = CommonTable.define(insert.with(), environment);
      return cast(new QueryBinder(around, types).bind(insert.query()), targets);
    }
    ValuesBinder rows = new ValuesBinder(types);
    for (Marks marks : markRows) {
      Environment marked = CommonTable.define(insert.with(), environment.with(marks));
      marked = CommonTable.define(insert.query().with(), marked);
      for (List<Term> row : ((Query.Values) insert.query().body()).rows()) {
        rows.add(marked, withDefaults(row, targets));
      }
    }
    Plan values = rows.plan(targets.stream().map(ColumnDefinition::field).toList());
    return complete(values, types, targets, (column, _) -> column);
  }

  QueryPlan ingest(List<Field> upload) {
    return cast(
        new Relation(
            new Plan.Upload(upload.stream().map(Field::type).toList()),
            Scope.of(List.of(), upload)),
        targets(upload.stream().map(Field::name).toList()));
  }

  /// Writes each column of `rows` to the target in its position.
  QueryPlan cast(Relation rows, List<ColumnDefinition> targets) {
    if (rows.scope().size() != targets.size()) {
      throw new SheafException(
          ErrorCode.INVALID_STATEMENT,
          "The query should have %d columns for table %s, but has %d"
              .formatted(targets.size(), table.name(), rows.scope().size()));
    }
    return complete(rows.plan(), rows.scope().types(), targets, Expressions::assign);
  }

  private QueryPlan complete(
      Plan rows,
      List<DataType> types,
      List<ColumnDefinition> targets,
      BiFunction<Expression, Field, Expression> cast) {
    Map<Integer, Expression> given = new HashMap<>();
    for (int position = 0; position < targets.size(); position++) {
      given.put(targets.get(position).id(), new Column(position, types.get(position)));
    }
    List<Expression> columns = new ArrayList<>();
    for (ColumnDefinition column : table.columns()) {
      Expression value = given.get(column.id());
      columns.add(
          value == null
              ? Expressions.assign(defaultOf(column), column.field())
              : cast.apply(value, column.field()));
    }
    return environment.planWrite(new Plan.Project(rows, columns), table.fields());
  }

  private List<Term> withDefaults(List<Term> row, List<ColumnDefinition> targets) {
    List<Term> cells = new ArrayList<>(row);
    for (int column = 0; column < Math.min(row.size(), targets.size()); column++) {
      Term cell = row.get(column);
      if (cell.form() == Term.Operator.DEFAULT) {
        Literal value = environment.evaluate(defaultOf(targets.get(column)));
        cells.set(column, Term.constant(value, cell.location()));
      }
    }
    return cells;
  }

  private Expression defaultOf(ColumnDefinition column) {
    if (column.defaultSql() != null) {
      return TermBinder.withoutColumns(environment, "DEFAULT")
          .bind(Parser.expression(column.defaultSql()));
    }
    if (!column.nullable()) {
      throw new SheafException(
          ErrorCode.INVALID_VALUE,
          "Column %s is NOT NULL and has no default, so it needs a value".formatted(column.name()));
    }
    return Expression.Literal.NULL;
  }

  private List<ColumnDefinition> targets(List<String> names) {
    Map<String, ColumnDefinition> unused = new HashMap<>();
    table.columns().forEach(column -> unused.put(Names.key(column.name()), column));
    List<ColumnDefinition> targets = new ArrayList<>();
    for (String name : names) {
      ColumnDefinition column = unused.remove(Names.key(name));
      if (column == null) {
        throw targets.stream().anyMatch(target -> Names.same(target.name(), name))
            ? new SheafException(ErrorCode.INVALID_STATEMENT, "Column " + name + " is given twice")
            : new SheafException(
                ErrorCode.NOT_FOUND,
                "Table %s has no column %s%s"
                    .formatted(
                        table.name(),
                        name,
                        Names.suggest(name, table.fields().stream().map(Field::name).toList())));
      }
      targets.add(column);
    }
    return targets;
  }
}
