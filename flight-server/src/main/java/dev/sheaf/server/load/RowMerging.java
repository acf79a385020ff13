package dev.sheaf.server.load;

import dev.sheaf.exec.aggregate.AggregateCall;
import dev.sheaf.exec.aggregate.AggregateFunction;
import dev.sheaf.exec.aggregate.Aggregation;
import dev.sheaf.exec.aggregate.BoundAggregate;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.operator.ProjectOperator;
import dev.sheaf.exec.pipeline.Flow;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.value.StatementTime;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.catalog.ColumnDefinition;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.plan.Columns;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/// Makes one row of those that have the same key. Rows come in and go out with the table's columns,
/// the tombstone flag, and a number that is greater for a later row.
public final class RowMerging {
  private final TableDefinition table;
  private final Column tombstone;
  private final Column order;
  private final List<Expression> inputs = new ArrayList<>();
  private final List<Integer> keys;
  private final List<AggregateCall> calls = new ArrayList<>();

  private RowMerging(TableDefinition table) {
    this.table = table;
    this.tombstone = new Column(table.columns().size(), DataType.BOOLEAN);
    this.order = new Column(tombstone.index() + 1, DataType.BIGINT);
    this.keys =
        table.key().columnIds().stream().map(id -> Columns.place(input(id), inputs)).toList();
  }

  /// Makes one row of each key's.
  ///
  /// @param omitted the ids of the columns that keep the earliest row's value. In an Aggregate
  ///   table the others are merged as they declare, and elsewhere they take the latest's
  public static Flow add(
      Flow rows, TableDefinition table, Set<Integer> omitted, Workspace workspace) {
    RowMerging merging = new RowMerging(table);
    Expression isTombstone =
        merging.aggregate(AggregateFunction.MAX_BY, merging.tombstone, merging.order);
    List<Expression> outputs = new ArrayList<>();
    for (ColumnDefinition column : table.columns()) {
      outputs.add(merging.merged(column, column.isOrWas(omitted), isTombstone));
    }
    outputs.add(isTombstone);
    outputs.add(merging.aggregate(AggregateFunction.MAX, merging.order));
    Profile profile = new Profile();
    return Aggregation.add(
            rows.through(
                new ProjectOperator(merging.inputs, StatementTime.NONE, workspace), profile),
            merging.keys,
            merging.calls,
            merging.inputs.stream().map(Expression::type).toList(),
            workspace,
            profile)
        .through(new ProjectOperator(outputs, StatementTime.NONE, workspace), profile);
  }

  private Expression merged(ColumnDefinition column, boolean isOmitted, Expression isTombstone) {
    int inKey = table.key().columnIds().indexOf(column.id());
    if (inKey >= 0) {
      return new Column(inKey, column.type());
    }
    Expression value = input(column.id());
    if (isOmitted) {
      Expression kept = aggregate(AggregateFunction.MIN_BY, value, order);
      return column.nullable()
          ? kept
          : new Expression.Case(
              List.of(new Expression.When(isTombstone, kept)),
              Expressions.assign(kept, column.field()),
              column.type());
    }
    return switch (column.merge()) {
      case NONE, REPLACE -> aggregate(AggregateFunction.MAX_BY, value, order);
      case REPLACE_IF_NOT_NULL -> {
        Expression.When isKnown =
            new Expression.When(Expressions.not(Expressions.isNull(value)), order);
        Expression orderIfKnown = Expressions.caseWhen(List.of(isKnown), Expression.Literal.NULL);
        yield aggregate(AggregateFunction.MAX_BY, value, orderIfKnown);
      }
      case SUM -> Expressions.assign(aggregate(AggregateFunction.SUM, value), column.field());
      case MIN -> aggregate(AggregateFunction.MIN, value);
      case MAX -> aggregate(AggregateFunction.MAX, value);
      case HLL_UNION -> aggregate(AggregateFunction.HLL_UNION, value);
      case BITMAP_UNION -> aggregate(AggregateFunction.BITMAP_UNION, value);
    };
  }

  /// The column of the groups that holds the result.
  private Expression aggregate(AggregateFunction function, Expression... arguments) {
    BoundAggregate bound = function.bind(List.of(arguments), false, null, StatementTime.NONE);
    List<Integer> positions =
        bound.arguments().stream().map(each -> Columns.place(each, inputs)).toList();
    calls.add(new AggregateCall(bound.function(), positions, false, bound.type()));
    return new Column(keys.size() + calls.size() - 1, bound.type());
  }

  private Column input(int columnId) {
    return new Column(table.position(columnId), table.column(columnId).type());
  }
}
