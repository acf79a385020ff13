package dev.sheaf.exec.eval;

import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.function.Form;
import dev.sheaf.exec.function.Invocation;
import dev.sheaf.exec.function.RowFunction;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.RealVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.WideVector;
import dev.sheaf.exec.vector.Workspace;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Runs a [RowFunction]'s loop, and tidies what it wrote into a vector.
final class RowComputation implements Computation {
  /// The error for a row that failed, given its arguments, or nothing if the row becomes NULL.
  interface Errors {
    Optional<SheafException> forRow(Supplier<List<Value>> arguments);
  }

  private final RowFunction function;
  private final List<DataType> types;
  private final boolean strict;
  private final Errors errors;
  private final Kernels kernels;
  private final Input[] inputs;
  private final Invocation invocation;
  private final VectorBuffer out;

  RowComputation(
      RowFunction function,
      List<DataType> types,
      DataType resultType,
      boolean strict,
      Errors errors,
      Scope scope) {
    Workspace workspace = scope.workspace();
    this.function = function;
    this.types = types;
    this.strict = strict;
    this.errors = errors;
    this.kernels = workspace.kernels();
    this.inputs = new Input[types.size()];
    Arrays.setAll(inputs, _ -> new Input(workspace));
    this.out = workspace.newVectorBuffer();
    this.invocation =
        new Invocation(function, types, resultType, scope.time(), workspace, this::fail);
  }

  @Override
  public FlatVector apply(Vector[] arguments, int rows, @Nullable Interval bounds) {
    for (int i = 0; i < inputs.length; i++) {
      int own = inputs[i].load(arguments[i]).width();
      int width = Math.clamp(own, Long.BYTES, function.argument(i, types.get(i)).width());
      invocation.bind(i, inputs[i].atWidth(width), inputs[i].isConstant());
    }
    long address = invocation.run(rows, strict ? Computation.validity(arguments, rows, out) : null);
    long[] validity = invocation.validity();
    Form form = function.result();
    if (validity != null) {
      fillNullRows(address, form.width(), rows, validity, bounds);
    }
    return switch (form) {
      case REAL -> new RealVector(address, rows, validity);
      case TEXT -> new BytesVector(address, rows, validity);
      case ELEMENT -> throw new IllegalStateException("Only an argument is an element");
      case LONG -> narrow(address, rows, validity, bounds);
      case WIDE ->
          cutToLongs(address, rows)
              ? narrow(address, rows, validity, bounds)
              : new WideVector(address, rows, validity);
    };
  }

  private void fail(int row) {
    Optional<SheafException> error =
        errors.forRow(
            () ->
                Arrays.stream(inputs)
                    .map(input -> input.values().get(input.isConstant() ? 0 : row))
                    .toList());
    if (error.isPresent()) {
      throw error.get();
    }
  }

  /// Gives NULL rows another row's value, which is harmless and does not widen the bounds.
  private static void fillNullRows(
      long address, int width, int rows, long[] validity, @Nullable Interval bounds) {
    int model = Bits.next(validity, true, 0, rows);
    if (model == rows) {
      model = 0;
      long value = bounds == null ? 0 : bounds.min();
      Memory.putLong(address + width - Long.BYTES, value >> 63);
      Memory.putLong(address, value);
    }
    long first = Memory.getLong(address + (long) width * model);
    long last = Memory.getLong(address + width * (model + 1L) - Long.BYTES);
    int row = Bits.next(validity, false, 0, rows);
    for (; row < rows; row = Bits.next(validity, false, row + 1, rows)) {
      Memory.putLong(address + (long) width * row, first);
      Memory.putLong(address + width * (row + 1L) - Long.BYTES, last);
    }
  }

  /// Rewrites 128-bit integers as longs, in place, if all of them fit.
  private static boolean cutToLongs(long address, int rows) {
    long excess = 0;
    for (int row = 0; row < rows; row++) {
      long at = address + 16L * row;
      excess |= Memory.getLong(at + 8) ^ (Memory.getLong(at) >> 63);
    }
    for (int row = 0; excess == 0 && row < rows; row++) {
      Memory.putLong(address + 8L * row, Memory.getLong(address + 16L * row));
    }
    return excess == 0;
  }

  private IntegerVector narrow(
      long address, int rows, long @Nullable [] validity, @Nullable Interval bounds) {
    IntegerVector longs =
        bounds == null
            ? IntegerVector.measured(address, Long.BYTES, rows, validity, kernels)
            : new IntegerVector(address, Long.BYTES, rows, validity, bounds.min(), bounds.max());
    return out.resize(longs, Interval.of(longs).width());
  }
}
