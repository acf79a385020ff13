package dev.sheaf.exec.eval;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.Dictionary;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// An operand that only some rows reach, and that must raise no error for the others.
///
/// One that is cheap is tried on all rows, since that beats picking rows out and putting them back.
/// Should it fail, that may be for a row that does not reach it, so from then on rows are picked.
/// Results have all the scope's rows, but those that were not reached hold any harmless value.
final class Branch {
  /// Below one row in this many, even reading a column is worth avoiding.
  private static final int SPARSE = 64;

  private final Scope scope;
  private final Expression expression;
  private boolean speculate;
  private @Nullable Node whole;
  private @Nullable ConditionNode wholeCondition;
  private @Nullable Picked picked;

  Branch(Scope scope, Expression expression) {
    this.scope = scope;
    this.expression = expression;
    this.speculate = !expression.anyMatch(Branch::worksOnStrings);
  }

  Vector vector(long[] reached) {
    return evaluate(reached, () -> whole().vector(), Picked::vector);
  }

  Truth truth(long[] reached) {
    return evaluate(reached, () -> wholeCondition().truth(), Picked::truth);
  }

  private <T> T evaluate(long[] reached, Supplier<T> onAllRows, Function<Picked, T> onPickedRows) {
    int count = Bits.count(reached, scope.rows());
    if (count == scope.rows() || expression instanceof Expression.Literal) {
      return onAllRows.get();
    }
    if (speculate && count >= scope.rows() / SPARSE) {
      Optional<T> result = Speculation.attempt(onAllRows);
      if (result.isPresent()) {
        return result.get();
      }
      speculate = false;
    }
    if (picked == null) {
      picked = new Picked();
    }
    picked.child.enter(reached);
    return onPickedRows.apply(picked);
  }

  private Node whole() {
    if (whole == null) {
      whole = scope.node(expression);
    }
    return whole;
  }

  private ConditionNode wholeCondition() {
    if (wholeCondition == null) {
      wholeCondition = scope.condition(expression);
    }
    return wholeCondition;
  }

  private static boolean worksOnStrings(Expression node) {
    return (node instanceof Expression.Call
            || node instanceof Expression.Cast
            || node instanceof Expression.Mapping)
        && Stream.concat(Stream.of(node), node.children().stream())
            .anyMatch(part -> part.type().physical() == PhysicalType.BYTES);
  }

  /// Evaluates over the reached rows alone, and spreads the results out again.
  private final class Picked {
    private final Scope child = scope.newChild();
    private final Node node = child.node(expression);
    private final Kernels kernels = scope.workspace().kernels();
    private final VectorBuffer spread = scope.workspace().newVectorBuffer();
    private final Selection first = new Selection(kernels);
    private final Selection second = new Selection(kernels);
    private @Nullable ConditionNode condition;

    Truth truth() {
      if (condition == null) {
        condition = child.condition(expression);
      }
      first.setWithin(child.selection(), condition.truth().trues());
      second.setWithin(child.selection(), condition.truth().falses());
      return new Truth(first.mask(), second.mask());
    }

    Vector vector() {
      return switch (node.vector()) {
        case ConstantVector constant -> constant.slice(0, scope.rows());
        case DictionaryVector(Dictionary dictionary, IntegerVector codes) ->
            new DictionaryVector(dictionary, (IntegerVector) spread(codes));
        case FlatVector flat -> spread(flat);
      };
    }

    private FlatVector spread(FlatVector values) {
      Selection selection = child.selection();
      int rows = scope.rows();
      int width = values.width();
      long address = spread.reserve(rows, width);
      if (width <= Long.BYTES) {
        long filler = Memory.getInteger(values.address(), width, 0);
        kernels.move().expand(values.address(), width, selection.mask(), rows, filler, address);
      } else {
        Memory.fill(address, (long) rows * width, (byte) 0);
        kernels
            .move()
            .scatter(values.address(), width, selection.positions(), selection.count(), address);
      }
      long[] validity = values.validity();
      if (validity == null) {
        return values.at(address, rows, null);
      }
      first.setWithin(selection, validity);
      return values.at(address, rows, first.mask());
    }
  }
}
