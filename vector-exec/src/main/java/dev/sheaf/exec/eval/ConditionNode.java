package dev.sheaf.exec.eval;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import org.jspecify.annotations.Nullable;

/// A BOOLEAN that is computed as masks, and becomes a vector only if it is used as a value.
abstract class ConditionNode extends Node {
  private final VectorBuffer values;
  private @Nullable Truth truth;
  private long truthGeneration = -1;

  ConditionNode(Scope scope) {
    super(scope);
    this.values = scope.workspace().newVectorBuffer();
  }

  static ConditionNode not(ConditionNode operand) {
    return new ConditionNode(operand.scope) {
      @Override
      Truth test() {
        return operand.truth().negated();
      }
    };
  }

  final Truth truth() {
    if (truth == null || truthGeneration != scope.generation()) {
      truth = test();
      truthGeneration = scope.generation();
    }
    return truth;
  }

  abstract Truth test();

  @Override
  final Vector compute() {
    int rows = scope.rows();
    Truth result = truth();
    long address = values.reserve(rows, 1);
    for (int row = 0; row < rows; row += Byte.SIZE) {
      long bits = (result.trues()[row >>> 6] >>> row) & 0xFF;
      // Copies the eight bits to every byte, keeps bit i in byte i, and carries it to the bottom.
      long spread = (bits * 0x0101010101010101L) & 0x8040201008040201L;
      Memory.putLong(address + row, ((spread + 0x7F7F7F7F7F7F7F7FL) >>> 7) & 0x0101010101010101L);
    }
    long[] known = Masks.copy(result.trues(), values.validity(rows), rows);
    Bits.or(known, result.falses(), rows);
    return new IntegerVector(address, 1, rows, Masks.nullIfFull(known, rows), 0, 1);
  }
}
