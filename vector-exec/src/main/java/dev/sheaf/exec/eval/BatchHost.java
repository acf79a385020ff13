package dev.sheaf.exec.eval;

import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expression.Comparison;
import dev.sheaf.exec.expr.Expression.IsNull;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.function.BatchCall;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Tests entries for a function by evaluating a condition on them, as on any rows.
final class BatchHost implements BatchCall.Host {
  private final Expression.Call call;
  private final Batch operands;
  private final Scope scope;
  private final Map<Value, Evaluator> flagTests = new HashMap<>();
  private @Nullable Evaluator equality;

  BatchHost(Expression.Call call, Batch operands, Scope scope) {
    this.call = call;
    this.operands = operands;
    this.scope = scope;
  }

  @Override
  public long[] equalToLast(Batch pairs) {
    if (equality == null) {
      Expression sought = call.arguments().getLast();
      equality = equalTo(sought instanceof Literal ? sought : new Column(1, sought.type()));
    }
    return passing(equality, pairs);
  }

  @Override
  public long[] equalTo(Value flag, Batch flags) {
    return passing(
        flagTests.computeIfAbsent(flag, _ -> equalTo(new Literal(flag, DataType.BOOLEAN))), flags);
  }

  @Override
  public SheafException overflow(int row) {
    return RowErrors.of(
        call,
        IntStream.range(0, operands.columnCount())
            .mapToObj(index -> operands.column(index).get(row))
            .toList());
  }

  private Evaluator equalTo(Expression sought) {
    Expression entry = new Column(0, sought.type());
    Expression condition =
        sought instanceof Literal
            ? new Comparison(ComparisonOperator.NULL_SAFE_EQUAL, entry, sought)
            : new Expression.Or(
                List.of(
                    new Comparison(ComparisonOperator.EQUAL, entry, sought),
                    new Expression.And(List.of(new IsNull(entry), new IsNull(sought)))));
    return new Evaluator(List.of(condition), scope.time(), scope.workspace());
  }

  private static long[] passing(Evaluator test, Batch rows) {
    var _ = test.evaluate(rows);
    return test.trueRows(0);
  }
}
