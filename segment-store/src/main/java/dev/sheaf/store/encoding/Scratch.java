package dev.sheaf.store.encoding;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import org.jspecify.annotations.Nullable;

/// Working memory for decoding, for one thread. Encodings nest, and each level has its own.
public final class Scratch {
  final Kernels kernels;
  final VectorBuffer buffer;
  private final Workspace workspace;
  private long @Nullable [] mask;
  private @Nullable Scratch deeper;

  public Scratch(Workspace workspace) {
    this.workspace = workspace;
    this.kernels = workspace.kernels();
    this.buffer = workspace.newVectorBuffer();
  }

  long[] mask() {
    if (mask == null) {
      mask = new long[Bits.words(Batch.MAX_ROWS)];
    }
    return mask;
  }

  Scratch deeper() {
    if (deeper == null) {
      deeper = new Scratch(workspace);
    }
    return deeper;
  }
}
