package dev.sheaf.store.io;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.store.schema.Compression;
import java.util.NavigableMap;
import java.util.TreeMap;

/// Appends chunks to a file, for one thread. Several may share a file, and take turns at its end.
public final class ChunkWriter {
  private static final int WRITE_BYTES = 1 << 20;
  private static final int SMALLEST_WORTH_COMPRESSING = 128;

  private final SharedFile file;
  private final Compression compression;
  private final Output compressed;
  private final Output unwritten;

  /// From each [#position] at which a write began, how much later in the file it went.
  private final NavigableMap<Long, Long> shifts = new TreeMap<>();

  /// Where the next chunk would lie if nobody else wrote.
  private long position;

  public ChunkWriter(SharedFile file, Compression compression, Workspace workspace) {
    this.position = file.bytes();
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
  public Chunk write(Output contents) {
    Chunk chunk = write(contents.address(), contents.size());
    contents.truncate(0);
    return chunk;
  }

  public Chunk write(long address, int bytes) {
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

  public Chunk writeUncompressed(long address, int bytes) {
    return store(address, bytes, bytes, Compression.NONE);
  }

  public void flush() {
    long expected = position - unwritten.size();
    shifts.put(
        expected,
        file.append(Memory.asByteBuffer(unwritten.address(), unwritten.size())) - expected);
    unwritten.truncate(0);
  }

  private Chunk store(long address, int bytes, int rawBytes, Compression codec) {
    Chunk chunk = new Chunk(position, bytes, rawBytes, codec, Chunk.checksumOf(address, bytes));
    unwritten.putBytes(address, bytes);
    position += bytes;
    if (unwritten.size() >= WRITE_BYTES) {
      flush();
    }
    return chunk;
  }
}
