package dev.sheaf.exec.eval;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.kernel.Operand;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.WideVector;
import dev.sheaf.exec.vector.Workspace;

/// Brings a vector into the shape that a kernel or loop takes, with buffers of its own.
final class Input {
  private final Kernels kernels;
  private final VectorBuffer flattened;
  private final VectorBuffer resized;
  private final Buffer scaled;
  private final Buffer repeated;
  private FlatVector values = new IntegerVector(0, 1, 0, null, 0, 0);
  private boolean constant;

  Input(Workspace workspace) {
    this.kernels = workspace.kernels();
    this.flattened = workspace.newVectorBuffer();
    this.resized = workspace.newVectorBuffer();
    this.scaled = workspace.newBuffer();
    this.repeated = workspace.newBuffer();
  }

  /// The vector's values, of which a constant has just one.
  FlatVector load(Vector vector) {
    constant = vector instanceof ConstantVector;
    values = vector instanceof ConstantVector single ? single.value() : flattened.flatten(vector);
    return values;
  }

  /// Like [#load], with a constant written out for every row.
  FlatVector loadFlat(Vector vector) {
    return load(flattened.flatten(vector));
  }

  FlatVector values() {
    return values;
  }

  boolean isConstant() {
    return constant;
  }

  /// The bounds of integers of up to 64 bits.
  Interval bounds() {
    return Interval.of((IntegerVector) values);
  }

  /// Reads the integers to find their tightest bounds.
  void tighten() {
    values = ((IntegerVector) values).tightened(kernels);
  }

  /// Integers are widened, or cut to their low bytes. Other values have one width only.
  FlatVector atWidth(int width) {
    if (values.width() == width) {
      return values;
    }
    if (values instanceof IntegerVector integers) {
      return width == WideVector.WIDTH ? resized.widen(integers) : resized.resize(integers, width);
    }
    throw new IllegalStateException("Only a type that isWide may have a wide vector");
  }

  Operand operand(int width) {
    return operand(width, 1);
  }

  /// Integers times a factor, wrapping around at the width.
  Operand operand(int width, long factor) {
    if (constant) {
      return repeat(Memory.getInteger(values.address(), values.width(), 0) * factor, width);
    }
    Operand plain = Operand.of(atWidth(width).address());
    if (factor == 1) {
      return plain;
    }
    long address = scaled.reserve((long) values.length() * width);
    kernels.arithmetic().multiply(plain, repeat(factor, width), width, values.length(), address);
    return Operand.of(address);
  }

  private Operand repeat(long value, int width) {
    long address = repeated.reserve(Operand.REPEATED_BYTES);
    kernels.move().fill(value, Operand.REPEATED_BYTES / width, address, width);
    return Operand.repeating(address);
  }
}
