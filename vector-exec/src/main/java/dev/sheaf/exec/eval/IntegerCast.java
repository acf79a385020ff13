package dev.sheaf.exec.eval;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import dev.sheaf.exec.expr.Coercions;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.value.Dates;
import dev.sheaf.exec.value.Decimals;
import dev.sheaf.exec.value.Int128;
import dev.sheaf.exec.value.TypeRange;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.RealVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.math.RoundingMode;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Casts integers to a larger scale or to doubles with a kernel, or passes them on untouched, where
/// their bounds prove that this is exact.
final class IntegerCast implements Computation {
  private final DataType to;
  private final long factor;
  private final Supplier<Computation> checked;
  private final Kernels kernels;
  private final Input input;
  private final VectorBuffer out;

  private IntegerCast(
      DataType to, long factor, Supplier<Computation> checked, Workspace workspace) {
    this.to = to;
    this.factor = factor;
    this.checked = Suppliers.memoize(checked::get);
    this.kernels = workspace.kernels();
    this.input = new Input(workspace);
    this.out = workspace.newVectorBuffer();
  }

  /// The quickest way to cast between two types, which may be `checked` itself.
  static Computation between(
      DataType from, DataType to, Supplier<Computation> checked, Workspace workspace) {
    boolean toReal = to.kind() == TypeKind.DOUBLE;
    int digits = toReal ? from.scale() : to.scale() - from.scale();
    boolean multiplies =
        from.equals(to)
            ? from.physical() == PhysicalType.INTEGER
            : Coercions.isExact(from) && (toReal || to.isInteger() || to.isDecimal());
    if (multiplies && digits >= 0 && digits <= Int128.LONG_DIGITS) {
      return new IntegerCast(to, Int128.powerOfTen(digits), checked, workspace);
    }
    if (multiplies && digits < 0) {
      return Rescaling.between(from, to, RoundingMode.HALF_UP, checked, workspace);
    }
    if (from.kind() == TypeKind.DATE && to.kind() == TypeKind.DATETIME) {
      return new IntegerCast(to, Dates.DAY, checked, workspace);
    }
    return checked.get();
  }

  @Override
  public FlatVector apply(Vector[] arguments, int rows, @Nullable Interval known) {
    if (!(input.loadFlat(arguments[0]) instanceof IntegerVector)) {
      return checked.get().apply(arguments, rows, known);
    }
    if (!isExact()) {
      input.tighten();
      if (!isExact()) {
        return checked.get().apply(arguments, rows, known);
      }
    }
    FlatVector values = input.values();
    if (to.isFloatingPoint()) {
      long address = out.reserve(rows, Double.BYTES);
      kernels
          .arithmetic()
          .toReals(input.atWidth(Long.BYTES).address(), rows, (double) factor, address);
      return new RealVector(address, rows, values.validity());
    }
    if (factor == 1) {
      return values;
    }
    Interval bounds = requireNonNull(input.bounds().times(factor));
    return bounds.vectorAt(
        input.operand(bounds.width(), factor).address(), rows, values.validity());
  }

  private boolean isExact() {
    if (to.isFloatingPoint()) {
      return factor == 1 || input.bounds().magnitude() < (double) Decimals.EXACT_INTEGERS;
    }
    Interval bounds = input.bounds().times(factor);
    return bounds != null && bounds.fits(TypeRange.of(to));
  }
}
