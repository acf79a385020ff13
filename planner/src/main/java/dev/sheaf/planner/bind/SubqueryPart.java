package dev.sheaf.planner.bind;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.syntax.Location;
import dev.sheaf.planner.syntax.Term;
import java.util.ArrayList;
import java.util.List;

/// A subquery in an expression.
///
/// @param source through which `query` reads the clause that it stands in
/// @param operands the values that are compared with its rows
record SubqueryPart(Relation query, Enclosing source, Term.Use use, List<Expression> operands)
    implements Deferred.Part {

  static Expression bind(TermBinder binder, Term.Subquery form, Term term) {
    Location location = term.location();
    Deferred deferred = binder.clause().deferred();
    if (deferred == null) {
      throw location.error(
          ErrorCode.INVALID_STATEMENT, "A subquery cannot be used in %s", binder.clause().title());
    }
    Enclosing source = new Enclosing(binder.environment(), binder.clause());
    Relation query = new QueryBinder(source.inside()).bind(form.query(), location);
    List<DataType> types = query.scope().types();
    List<Term> compared =
        term.operands().isEmpty() ? List.of() : term.operands().getFirst().rowValues();
    int width = Math.max(1, compared.size());
    if (!(form.use() instanceof Term.Exists) && types.size() != width) {
      throw location.error(
          ErrorCode.INVALID_STATEMENT,
          "The subquery should have %s, but has %d",
          width == 1 ? "one column" : width + " columns",
          types.size());
    }
    List<Expression> operands = new ArrayList<>();
    for (Term value : compared) {
      binder.refuseLambdaParameters(value, "A subquery");
      operands.add(binder.bind(value, types.get(operands.size())));
    }
    SubqueryPart subquery = new SubqueryPart(query, source, form.use(), operands);
    // Tried now, so that types that cannot be compared are an error that has a place.
    var _ = location.blame(() -> subquery.condition(operands, 0));
    Column result = deferred.addSubquery(subquery, form.text(), location);
    return form.use() instanceof Term.Quantified quantified && quantified.all()
        ? Expressions.not(result)
        : result;
  }

  boolean isScalar() {
    return use instanceof Term.ItsValue;
  }

  DataType type() {
    return isScalar() ? query.scope().types().getFirst() : DataType.BOOLEAN;
  }

  /// Whether it is a scalar that could fail for having several rows.
  boolean mayHaveTooManyRows() {
    for (Plan plan = query.plan(); isScalar(); plan = plan.inputs().getFirst()) {
      switch (plan) {
        case Plan.Aggregate aggregate -> {
          return !aggregate.keys().isEmpty();
        }
        case Plan.Limit limit -> {
          return limit.count() > 1;
        }
        case Plan.Project _, Plan.Filter _, Plan.Sort _ -> {}
        default -> {
          return !plan.equals(Plan.Values.ONE_EMPTY_ROW);
        }
      }
    }
    return false;
  }

  /// What marks a row: a match for ANY, and a counterexample for ALL. The query's columns start at
  /// `offset`.
  Expression condition(List<Expression> values, int offset) {
    if (!(use instanceof Term.Quantified(ComparisonOperator operator, boolean all))) {
      return Expression.Literal.TRUE;
    }
    List<Expression> columns = new ArrayList<>();
    for (DataType type : query.scope().types()) {
      columns.add(new Column(offset + columns.size(), type));
    }
    return all
        ? RowComparisons.negated(operator, values, columns)
        : RowComparisons.compare(operator, values, columns);
  }
}
