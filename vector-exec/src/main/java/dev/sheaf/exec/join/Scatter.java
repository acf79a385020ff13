package dev.sheaf.exec.join;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.spill.PartitionedFile;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.RowHashes;
import dev.sheaf.exec.vector.Vector;
import java.util.List;
import java.util.function.Function;

/// One thread's way to deal one input's rows into partitions by their keys.
final class Scatter {
  private final PartitionedFile.Writer writer;
  private final Function<Batch, List<Vector>> keys;
  private final RowHashes hasher;

  Scatter(PartitionedFile file, Function<Batch, List<Vector>> keys, Kernels kernels) {
    this.hasher = new RowHashes(kernels);
    this.writer = file.newWriter();
    this.keys = keys;
  }

  void append(Batch batch) {
    writer.append(batch, hasher.of(keys.apply(batch), batch.rows()));
  }

  void flush() {
    writer.flush();
  }
}
