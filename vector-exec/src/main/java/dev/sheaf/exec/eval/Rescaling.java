package dev.sheaf.exec.eval;

import com.google.common.base.Suppliers;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.value.Divisor;
import dev.sheaf.exec.value.Int128;
import dev.sheaf.exec.value.TypeRange;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.math.RoundingMode;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Drops places of decimals, for a cast or a rounding function, where the bounds prove that nothing
/// overflows. Every way of rounding is then an addition to the magnitude before it is divided.
final class Rescaling implements Computation {
  private final Divisor divisor;
  private final long forPositive;
  private final long forNegative;
  private final TypeRange range;
  private final Supplier<Computation> checked;
  private final Input input;
  private final VectorBuffer out;
  private final VectorBuffer narrowed;

  private Rescaling(
      int dropped,
      RoundingMode mode,
      DataType to,
      Supplier<Computation> checked,
      Workspace workspace) {
    long power = Int128.powerOfTen(dropped);
    long half = mode == RoundingMode.HALF_UP ? power / 2 : 0;
    this.divisor = Divisor.of(power);
    this.forPositive = mode == RoundingMode.CEILING ? power - 1 : half;
    this.forNegative = mode == RoundingMode.FLOOR ? power - 1 : half;
    this.range = TypeRange.of(to);
    this.checked = Suppliers.memoize(checked::get);
    this.input = new Input(workspace);
    this.out = workspace.newVectorBuffer();
    this.narrowed = workspace.newVectorBuffer();
  }

  /// The quickest way to round a DECIMAL to the scale of `to`, which may be `checked` itself.
  static Computation between(
      DataType from,
      DataType to,
      RoundingMode mode,
      Supplier<Computation> checked,
      Workspace workspace) {
    int dropped = from.scale() - to.scale();
    return dropped > 0 && dropped <= Int128.LONG_DIGITS && mode != RoundingMode.HALF_EVEN
        ? new Rescaling(dropped, mode, to, checked, workspace)
        : checked.get();
  }

  @Override
  public FlatVector apply(Vector[] arguments, int rows, @Nullable Interval known) {
    if (!(input.loadFlat(arguments[0]) instanceof IntegerVector values)
        || input.bounds().magnitude() >= 0x1p62) {
      return checked.get().apply(arguments, rows, known);
    }
    Interval bounds = new Interval(round(values.min()), round(values.max()));
    if (!bounds.fits(range)) {
      return checked.get().apply(arguments, rows, known);
    }
    long from = input.atWidth(Long.BYTES).address();
    long to = out.reserve(rows, Long.BYTES);
    for (int row = 0; row < rows; row++) {
      Memory.putLong(to + 8L * row, round(Memory.getLong(from + 8L * row)));
    }
    return narrowed.resize(
        new IntegerVector(to, Long.BYTES, rows, values.validity(), bounds.min(), bounds.max()),
        bounds.width());
  }

  private long round(long x) {
    return divisor.divide(x + forPositive - ((forPositive + forNegative) & (x >> 63)));
  }
}
