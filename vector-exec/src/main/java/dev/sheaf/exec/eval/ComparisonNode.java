package dev.sheaf.exec.eval;

import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.kernel.PlainCompareKernels;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.RealVector;
import dev.sheaf.exec.vector.Rows;
import dev.sheaf.exec.vector.Views;

/// Compares two operands of one physical form and scale, row by row.
final class ComparisonNode extends ConditionNode {
  private final Node left;
  private final Node right;
  private final boolean equality;
  private final boolean negated;
  private final Input leftInput;
  private final Input rightInput;
  private final Truth result = new Truth();

  /// Every operator is `<` or `=`, perhaps mirrored, perhaps negated.
  ComparisonNode(Scope scope, ComparisonOperator operator, Node first, Node second) {
    super(scope);
    boolean mirrored =
        operator == ComparisonOperator.GREATER || operator == ComparisonOperator.LESS_OR_EQUAL;
    this.left = mirrored ? second : first;
    this.right = mirrored ? first : second;
    this.equality =
        operator == ComparisonOperator.EQUAL || operator == ComparisonOperator.NOT_EQUAL;
    this.negated =
        operator == ComparisonOperator.NOT_EQUAL
            || operator == ComparisonOperator.LESS_OR_EQUAL
            || operator == ComparisonOperator.GREATER_OR_EQUAL;
    this.leftInput = new Input(scope.workspace());
    this.rightInput = new Input(scope.workspace());
  }

  @Override
  Truth test() {
    FlatVector first = leftInput.loadFlat(left.vector());
    FlatVector second = rightInput.loadFlat(right.vector());
    int width = Math.max(first.width(), second.width());
    if (width <= Long.BYTES) {
      compareByKernel(leftInput.atWidth(width), rightInput.atWidth(width));
    } else {
      compareByRow(first, second);
    }
    result.completeFalses(scope.rows());
    result.clearNulls(first);
    result.clearNulls(second);
    return negated ? result.negated() : result;
  }

  private void compareByKernel(FlatVector first, FlatVector second) {
    PlainCompareKernels kernels = scope.workspace().kernels().compare();
    int rows = scope.rows();
    if (first instanceof RealVector && equality) {
      kernels.equalReals(first.address(), second.address(), rows, result.trues());
    } else if (first instanceof RealVector) {
      kernels.lessReals(first.address(), second.address(), rows, result.trues());
    } else if (equality) {
      kernels.equal(first.address(), second.address(), first.width(), rows, result.trues());
    } else {
      kernels.less(first.address(), second.address(), first.width(), rows, result.trues());
    }
  }

  private void compareByRow(FlatVector first, FlatVector second) {
    long[] mask = result.trues();
    Bits.fill(mask, first.length(), false);
    if (equality && first instanceof BytesVector strings && second instanceof BytesVector others) {
      for (int row = 0; row < strings.length(); row++) {
        mask[row >>> 6] |= (Views.equal(strings.view(row), others.view(row)) ? 1L : 0L) << row;
      }
      return;
    }
    for (int row = 0; row < first.length(); row++) {
      int order = Rows.compare(first, row, second, row);
      mask[row >>> 6] |= ((equality ? order == 0 : order < 0) ? 1L : 0L) << row;
    }
  }
}
