package dev.sheaf.exec.vector;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.MemoryScope;

/// What code needs to work on vectors: a statement's memory, and the kernels that it chose.
public record Workspace(MemoryScope memory, Kernels kernels) {
  public Buffer newBuffer() {
    return memory.newBuffer();
  }

  public VectorBuffer newVectorBuffer() {
    return new VectorBuffer(this);
  }
}
