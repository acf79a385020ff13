package dev.sheaf.external.export;

import dev.sheaf.exec.exchange.Parcel;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Rows;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/// Gathers rows into rounds of small batches, so that several threads can encode a round at once.
final class Rounds {
  private static final long PIECE_BYTES = 2 << 20;

  /// What a value is taken to need once it is encoded, beside the bytes of a string.
  private static final long VALUE_BYTES = 16;

  /// An encoded round waits on the heap.
  private static final int HEAP_PARTS = 32;

  private final long roundBytes;
  private final Encoder encoder;
  private final Workspace workspace;
  private final List<VectorBuffer> flattened = new ArrayList<>();
  private final List<Parcel> parcels = new ArrayList<>();
  private final List<Batch> pieces = new ArrayList<>();
  private long bytes;

  interface Encoder {
    /// The pieces have flat vectors, and are valid only during the call.
    void encode(List<Batch> pieces) throws IOException;
  }

  Rounds(int threads, Workspace workspace, Encoder encoder) {
    this.roundBytes =
        Math.min(2 * PIECE_BYTES * threads, Runtime.getRuntime().maxMemory() / HEAP_PARTS);
    this.encoder = encoder;
    this.workspace = workspace;
  }

  void add(Batch batch) throws IOException {
    List<Vector> columns = new ArrayList<>();
    for (int column = 0; column < batch.columnCount(); column++) {
      if (column == flattened.size()) {
        flattened.add(workspace.newVectorBuffer());
      }
      columns.add(flattened.get(column).flatten(batch.column(column)));
    }
    add(columns, 0, batch.rows());
  }

  void flush() throws IOException {
    encoder.encode(pieces);
    pieces.clear();
    bytes = 0;
  }

  private void add(List<Vector> columns, int from, int count) throws IOException {
    long size = VALUE_BYTES * count * columns.size();
    for (Vector column : columns) {
      size += Rows.stringBytes(column.slice(from, count), 0);
    }
    if (size > PIECE_BYTES && count > 1) {
      add(columns, from, count / 2);
      add(columns, from + count / 2, count - count / 2);
      return;
    }
    if (pieces.size() == parcels.size()) {
      parcels.add(new Parcel(workspace));
    }
    Parcel parcel = parcels.get(pieces.size());
    parcel.pack(Batch.of(columns.getFirst().length(), columns), from, count, 0);
    pieces.add(parcel.batch());
    bytes += size;
    if (bytes >= roundBytes) {
      flush();
    }
  }
}
