package dev.sheaf.planner.bind;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.syntax.Term;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;

/// Binds the rows of VALUES. Those of constants make one operator, and each of the others, which
/// have a subquery or read an enclosing query, a query of its own.
final class ValuesBinder {
  private final List<DataType> wanted;
  private final ConstantRows constants;
  private final List<Plan.Project> computed = new ArrayList<>();

  /// A `?` takes its type from `wanted`, which has one for each column.
  ValuesBinder(List<DataType> wanted) {
    this.wanted = wanted;
    this.constants = new ConstantRows(wanted.size());
  }

  static Relation query(Environment environment, List<List<Term>> rows) {
    List<Term> first = rows.getFirst();
    ValuesBinder values = new ValuesBinder(Collections.nCopies(first.size(), DataType.NULL));
    rows.forEach(row -> values.add(environment, row));
    List<Field> fields = new ArrayList<>();
    for (int column : Assembly.positions(0, first.size())) {
      List<Expression> cells = new ArrayList<>(values.constants.column(column));
      values.computed.forEach(row -> cells.add(row.expressions().get(column)));
      DataType type = first.get(column).location().blame(() -> Expressions.commonType(cells));
      fields.add(new Field("column_" + column, type, true));
    }
    return new Relation(values.plan(fields), Scope.of(List.of(), fields));
  }

  void add(Environment environment, List<Term> row) {
    if (row.size() != wanted.size()) {
      throw row.getFirst()
          .location()
          .error(
              ErrorCode.INVALID_STATEMENT,
              "The row should have %d values, but has %d",
              wanted.size(),
              row.size());
    }
    if (isConstant(row, environment.enclosing() != null)) {
      TermBinder binder = TermBinder.withoutColumns(environment, "VALUES");
      constants.add(column -> binder.constant(row.get(column), wanted.get(column)));
      return;
    }
    environment.expansion().countQuery();
    Deferred deferred = new Deferred(Scope.EMPTY);
    TermBinder binder = new TermBinder(environment, new Clause.WithoutColumns(deferred, "VALUES"));
    Stage stage = new Stage(environment, deferred, Plan.Values.ONE_EMPTY_ROW);
    List<Expression> cells = new ArrayList<>();
    for (Term cell : row) {
      cells.add(stage.resolve(binder.bind(cell, wanted.get(cells.size())), cell.location()));
    }
    computed.add(new Plan.Project(stage.plan(), cells));
  }

  /// The rows in the types of the fields, each of which a failed cast names.
  Plan plan(List<Field> fields) {
    List<Plan> parts = new ArrayList<>();
    if (computed.isEmpty() || !constants.column(0).isEmpty()) {
      parts.add(constants.plan(fields));
    }
    for (Plan.Project row : computed) {
      List<Expression> cells = new ArrayList<>();
      row.expressions()
          .forEach(cell -> cells.add(Expressions.assign(cell, fields.get(cells.size()))));
      parts.add(new Plan.Project(row.input(), cells));
    }
    return Assembly.union(parts);
  }

  private static boolean isConstant(List<Term> row, boolean seesColumns) {
    Predicate<Term> varies =
        term ->
            term.form() instanceof Term.Subquery
                || (seesColumns && term.form() instanceof Term.Reference);
    for (Term cell : row) {
      if (cell.anyMatch(varies)) {
        return false;
      }
    }
    return true;
  }
}
