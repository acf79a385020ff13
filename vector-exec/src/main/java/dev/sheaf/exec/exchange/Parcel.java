package dev.sheaf.exec.exchange;

import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.List;

/// A copy of a batch that can wait in a queue. Its memory is reused from batch to batch.
public final class Parcel {
  private final Workspace workspace;
  private final List<VectorBuffer> buffers = new ArrayList<>();
  private Batch batch = Batch.of(0, List.of());
  private long morsel;
  private long bytes;

  public Parcel(Workspace workspace) {
    this.workspace = workspace;
  }

  /// Replaces the contents with `count` rows of `source`, starting at `from`.
  public void pack(Batch source, int from, int count, long morsel) {
    List<Vector> columns = new ArrayList<>(source.columnCount());
    long packed = 0;
    for (int i = 0; i < source.columnCount(); i++) {
      if (i == buffers.size()) {
        buffers.add(workspace.newVectorBuffer());
      }
      VectorBuffer buffer = buffers.get(i);
      FlatVector copy = buffer.copy(source.column(i).slice(from, count));
      packed += (long) count * copy.width() + buffer.strings().usedBytes();
      columns.add(copy);
    }
    this.batch = Batch.of(count, columns);
    this.morsel = morsel;
    this.bytes = Math.max(bytes, packed);
  }

  public Batch batch() {
    return batch;
  }

  long morsel() {
    return morsel;
  }

  /// The most that it ever held, since its buffers do not shrink.
  long bytes() {
    return bytes;
  }
}
