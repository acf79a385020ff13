package dev.sheaf.exec.eval;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.kernel.Operand;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.RealVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.WideVector;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.List;

/// Makes one vector out of several, each of which supplies some rows. The rest are NULL.
final class Blender {
  private final PhysicalType type;
  private final Workspace workspace;
  private final VectorBuffer out;

  /// Kept from batch to batch; the first `partCount` are in use.
  private final List<Part> parts = new ArrayList<>();

  private int partCount;
  private int rows;

  private static final class Part {
    final Input input;
    final long[] mask = Masks.create();

    Part(Input input) {
      this.input = input;
    }
  }

  Blender(PhysicalType type, Workspace workspace) {
    this.type = type;
    this.workspace = workspace;
    this.out = workspace.newVectorBuffer();
  }

  void start(int rows) {
    this.rows = rows;
    partCount = 0;
  }

  /// Takes the rows in `mask`, none of which is NULL or was taken before.
  void add(Vector values, long[] mask) {
    if (partCount == parts.size()) {
      parts.add(new Part(new Input(workspace)));
    }
    Part part = parts.get(partCount++);
    part.input.load(values);
    Masks.copy(mask, part.mask, rows);
  }

  Vector finish() {
    if (partCount == 0) {
      return out.constant(Value.NULL, type, rows);
    }
    List<Part> used = parts.subList(0, partCount);
    long[] taken = out.validity(rows);
    Bits.fill(taken, rows, false);
    int width = 1;
    for (Part part : used) {
      Bits.or(taken, part.mask, rows);
      width = Math.max(width, part.input.values().width());
    }
    long[] validity = Masks.nullIfFull(taken, rows);
    if (type == PhysicalType.REAL) {
      return new RealVector(blend(used, width), rows, validity);
    }
    if (type == PhysicalType.BYTES) {
      return new BytesVector(copyByRow(used, width), rows, validity);
    }
    if (width == WideVector.WIDTH) {
      return new WideVector(copyByRow(used, width), rows, validity);
    }
    Interval bounds = used.getFirst().input.bounds();
    for (Part part : used) {
      bounds = bounds.union(part.input.bounds());
    }
    return bounds.vectorAt(blend(used, bounds.width()), rows, validity);
  }

  private long blend(List<Part> used, int width) {
    long address = out.reserve(rows, width);
    // The first part fills the rows of no other, so it needs a pass only if it is alone.
    Operand soFar = used.getFirst().input.operand(width);
    for (Part part : used.size() == 1 ? used : used.subList(1, used.size())) {
      Operand next = part.input.operand(width);
      workspace.kernels().arithmetic().blend(part.mask, next, soFar, width, rows, address);
      soFar = Operand.of(address);
    }
    return address;
  }

  private long copyByRow(List<Part> used, int width) {
    long address = out.reserve(rows, width);
    Memory.fill(address, (long) rows * width, (byte) 0);
    for (Part part : used) {
      long source = part.input.atWidth(width).address();
      long stride = part.input.isConstant() ? 0 : width;
      int row = Bits.next(part.mask, true, 0, rows);
      for (; row < rows; row = Bits.next(part.mask, true, row + 1, rows)) {
        Views.copy(source + stride * row, address + (long) width * row);
      }
    }
    return address;
  }
}
