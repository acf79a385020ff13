package dev.sheaf.exec.eval;

import dev.sheaf.exec.expr.ArithmeticOperator;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.kernel.Operand;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.RealVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import org.jspecify.annotations.Nullable;

/// Adds, subtracts, multiplies or divides doubles.
final class RealArithmetic implements Computation {
  private final ArithmeticOperator operator;
  private final Kernels kernels;
  private final Input left;
  private final Input right;
  private final VectorBuffer out;
  private long[] nonZero = new long[0];

  RealArithmetic(ArithmeticOperator operator, Workspace workspace) {
    this.operator = operator;
    this.kernels = workspace.kernels();
    this.left = new Input(workspace);
    this.right = new Input(workspace);
    this.out = workspace.newVectorBuffer();
  }

  @Override
  public FlatVector apply(Vector[] arguments, int rows, @Nullable Interval bounds) {
    left.load(arguments[0]);
    right.load(arguments[1]);
    Operand first = left.operand(Double.BYTES);
    Operand second = right.operand(Double.BYTES);
    long address = out.reserve(rows, Double.BYTES);
    long[] validity = Computation.validity(arguments, rows, out);
    switch (operator) {
      case ADD -> kernels.arithmetic().addReals(first, second, rows, address);
      case SUBTRACT -> kernels.arithmetic().subtractReals(first, second, rows, address);
      case MULTIPLY -> kernels.arithmetic().multiplyReals(first, second, rows, address);
      default -> {
        kernels.arithmetic().divideReals(first, second, rows, address);
        validity = withoutZeroDivisors(validity, rows);
      }
    }
    return new RealVector(address, rows, validity);
  }

  private long @Nullable [] withoutZeroDivisors(long @Nullable [] validity, int rows) {
    if (nonZero.length < Bits.words(rows)) {
      nonZero = new long[Bits.words(rows)];
    }
    long divisors = right.values().address();
    if (right.isConstant()) {
      Bits.fill(nonZero, rows, Memory.getDouble(divisors) != 0);
    } else {
      kernels.match().betweenReals(divisors, rows, 0, 0, nonZero);
      Bits.not(nonZero, rows);
    }
    if (validity != null) {
      Bits.and(nonZero, validity, rows);
    }
    return Masks.nullIfFull(nonZero, rows);
  }
}
