package dev.sheaf.store.io;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.store.schema.Compression;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;

/// Appends chunks to a file, for one thread. Several may share a file, and take turns at its end.
public final class ChunkWriter {
  private static final int WRITE_BYTES = 1 << 20;
  private static final int SMALLEST_WORTH_COMPRESSING = 128;

  private final FileChannel file;
  private final Compression compression;
  private final Output compressed;
  private final Output unwritten;
  private final AtomicLong fileEnd;

  /// From each [#position] at which a write began, how much later in the file it went.
  private final NavigableMap<Long, Long> shifts = new TreeMap<>();

  /// Where the next chunk would lie if nobody else wrote.
  private long position;

  public ChunkWriter(
      FileChannel file, AtomicLong fileEnd, Compression compression, Workspace workspace) {
    this.fileEnd = fileEnd;
    this.position = fileEnd.get();
    this.file = file;
    this.compression = compression;
    this.compressed = new Output(workspace);
    this.unwritten = new Output(workspace);
  }

  /// Where a chunk that has been flushed really lies, which differs only if the file is shared.
  public Chunk placed(Chunk chunk) {
    long offset = chunk.offset() + shifts.floorEntry(chunk.offset()).getValue();
    return new Chunk(
        offset, chunk.storedBytes(), chunk.rawBytes(), chunk.compression(), chunk.checksum());
  }

  /// Writes `contents` as one chunk, and empties it.
  public Chunk write(Output contents) throws IOException {
    Chunk chunk = write(contents.address(), contents.size());
    contents.truncate(0);
    return chunk;
  }

  public Chunk write(long address, int bytes) throws IOException {
    if (compression != Compression.NONE && bytes >= SMALLEST_WORTH_COMPRESSING) {
      Codecs.compress(compression, address, bytes, compressed);
      // Who chooses ZSTD wants small files above all. LZ4 must pay for the time it takes to undo.
      int leastSaving = bytes / (compression == Compression.ZSTD ? 32 : 8);
      if (compressed.size() <= bytes - leastSaving) {
        return store(compressed.address(), compressed.size(), bytes, compression);
      }
    }
    return writeUncompressed(address, bytes);
  }

  public Chunk writeUncompressed(long address, int bytes) throws IOException {
    return store(address, bytes, bytes, Compression.NONE);
  }

  public void flush() throws IOException {
    ByteBuffer bytes = Memory.asByteBuffer(unwritten.address(), unwritten.size());
    long start = fileEnd.getAndAdd(bytes.limit());
    shifts.put(position - bytes.limit(), start - (position - bytes.limit()));
    while (bytes.hasRemaining()) {
      file.write(bytes, start + bytes.position());
    }
    unwritten.truncate(0);
  }

  private Chunk store(long address, int bytes, int rawBytes, Compression codec) throws IOException {
    Chunk chunk = new Chunk(position, bytes, rawBytes, codec, Chunk.checksumOf(address, bytes));
    unwritten.putBytes(address, bytes);
    position += bytes;
    if (unwritten.size() >= WRITE_BYTES) {
      flush();
    }
    return chunk;
  }
}
