package dev.sheaf.exec.exchange;

import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.spill.BatchEncoder;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.SlicedBatch;
import java.nio.ByteBuffer;
import java.util.function.Consumer;

/// Turns batches into messages on the heap, and back, for one thread. A message is the block of a
/// [BatchEncoder], and then its numbers of rows and of columns as two ints.
final class Messages {
  /// Only a single row makes a larger one.
  private static final long MOST_BYTES = 2 << 20;

  private static final int TRAILER_BYTES = 2 * Integer.BYTES;

  private Messages() {}

  static void encode(Batch batch, BatchEncoder encoder, Consumer<ByteBuffer> out) {
    int rows = batch.rows();
    long size = encoder.encode(batch);
    if (size > MOST_BYTES && rows > 1) {
      int step = Math.clamp(rows * MOST_BYTES / size, 1, rows / 2);
      for (int from = 0; from < rows; from += step) {
        encode(new SlicedBatch(batch, from, Math.min(step, rows - from)), encoder, out);
      }
      return;
    }
    ByteBuffer message = ByteBuffer.allocate(Math.toIntExact(size + TRAILER_BYTES));
    message.put(Memory.asByteBuffer(encoder.address(), (int) size));
    out.accept(message.putInt(rows).putInt(batch.columnCount()).flip());
  }

  /// Flat vectors, which lie in `into`.
  static Batch decode(ByteBuffer message, Buffer into) {
    int size = message.remaining() - TRAILER_BYTES;
    int start = message.position();
    long address = into.reserve(size);
    Memory.asByteBuffer(address, size).put(0, message, start, size);
    return BatchEncoder.decode(
        address, message.getInt(start + size), message.getInt(start + size + Integer.BYTES));
  }
}
