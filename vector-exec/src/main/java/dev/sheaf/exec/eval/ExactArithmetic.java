package dev.sheaf.exec.eval;

import com.google.common.base.Suppliers;
import dev.sheaf.exec.expr.ArithmeticOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.kernel.Operand;
import dev.sheaf.exec.kernel.PlainArithmeticKernels;
import dev.sheaf.exec.value.Int128;
import dev.sheaf.exec.value.TypeRange;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Adds, subtracts or multiplies integers and decimals. Where the operands' bounds prove that
/// nothing overflows, a kernel does it unchecked, at the narrowest width that holds the result.
final class ExactArithmetic implements Computation {
  private final ArithmeticOperator operator;
  private final TypeRange range;
  private final Supplier<Computation> checked;
  private final PlainArithmeticKernels kernels;
  private final Input left;
  private final Input right;
  private final VectorBuffer out;

  /// The digits by which each operand is scaled up first.
  private final int leftDigits;

  private final int rightDigits;

  ExactArithmetic(
      Expression.Arithmetic arithmetic, Supplier<Computation> checked, Workspace workspace) {
    boolean aligns = arithmetic.operator() != ArithmeticOperator.MULTIPLY;
    int scale = arithmetic.type().scale();
    this.operator = arithmetic.operator();
    this.range = TypeRange.of(arithmetic.type());
    this.checked = Suppliers.memoize(checked::get);
    this.kernels = workspace.kernels().arithmetic();
    this.left = new Input(workspace);
    this.right = new Input(workspace);
    this.out = workspace.newVectorBuffer();
    this.leftDigits = aligns ? scale - arithmetic.left().type().scale() : 0;
    this.rightDigits = aligns ? scale - arithmetic.right().type().scale() : 0;
  }

  @Override
  public FlatVector apply(Vector[] arguments, int rows, @Nullable Interval known) {
    Interval bounds = null;
    if (left.load(arguments[0]) instanceof IntegerVector
        && right.load(arguments[1]) instanceof IntegerVector
        && Math.max(leftDigits, rightDigits) <= Int128.LONG_DIGITS) {
      bounds = resultBounds();
      if (bounds == null) {
        left.tighten();
        right.tighten();
        bounds = resultBounds();
      }
    }
    if (bounds == null) {
      return checked.get().apply(arguments, rows, known);
    }
    // The low bytes of a result depend only on the low bytes of the operands.
    int width = bounds.width();
    Operand first = left.operand(width, Int128.powerOfTen(leftDigits));
    Operand second = right.operand(width, Int128.powerOfTen(rightDigits));
    long address = out.reserve(rows, width);
    switch (operator) {
      case ADD -> kernels.add(first, second, width, rows, address);
      case SUBTRACT -> kernels.subtract(first, second, width, rows, address);
      default -> kernels.multiply(first, second, width, rows, address);
    }
    return bounds.vectorAt(address, rows, Computation.validity(arguments, rows, out));
  }

  /// Null unless the result is sure to fit both its type and 64 bits.
  private @Nullable Interval resultBounds() {
    Interval first = left.bounds().times(Int128.powerOfTen(leftDigits));
    Interval second = right.bounds().times(Int128.powerOfTen(rightDigits));
    if (first == null || second == null) {
      return null;
    }
    Interval bounds =
        switch (operator) {
          case ADD -> first.plus(second);
          case SUBTRACT -> first.minus(second);
          default -> first.times(second);
        };
    return bounds != null && bounds.fits(range) ? bounds : null;
  }
}
