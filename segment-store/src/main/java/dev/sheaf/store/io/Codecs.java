package dev.sheaf.store.io;

import static com.google.common.base.Preconditions.checkState;

import com.github.luben.zstd.Zstd;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.store.schema.Compression;
import net.jpountz.lz4.LZ4Factory;

/// LZ4 and ZSTD, from address to address.
final class Codecs {
  private static final int ZSTD_LEVEL = 3;

  private Codecs() {}

  /// Compresses into `out`, which is emptied first.
  static void compress(Compression codec, long from, int bytes, Output out) {
    out.truncate(0);
    // Above the worst case of either codec.
    int room = Math.addExact(bytes, bytes / 128 + 128);
    long to = out.append(room);
    out.truncate(
        switch (codec) {
          case NONE -> throw new IllegalArgumentException("Not a codec");
          case LZ4 ->
              LZ4Factory.fastestInstance()
                  .fastCompressor()
                  .compress(
                      Memory.asByteBuffer(from, bytes),
                      0,
                      bytes,
                      Memory.asByteBuffer(to, room),
                      0,
                      room);
          case ZSTD -> checked(Zstd.compressUnsafe(to, room, from, bytes, ZSTD_LEVEL));
        });
  }

  static void decompress(Chunk chunk, long from, long to) {
    int stored = chunk.storedBytes();
    int raw = chunk.rawBytes();
    int produced =
        switch (chunk.compression()) {
          case NONE -> {
            Memory.copy(from, to, stored);
            yield stored;
          }
          case LZ4 ->
              LZ4Factory.fastestInstance()
                  .safeDecompressor()
                  .decompress(
                      Memory.asByteBuffer(from, stored),
                      0,
                      stored,
                      Memory.asByteBuffer(to, raw),
                      0,
                      raw);
          case ZSTD -> checked(Zstd.decompressUnsafe(to, raw, from, stored));
        };
    checkState(produced == raw, "A chunk decompressed to %s bytes, not %s", produced, raw);
  }

  private static int checked(long zstdResult) {
    if (Zstd.isError(zstdResult)) {
      throw new IllegalStateException("ZSTD: " + Zstd.getErrorName(zstdResult));
    }
    return (int) zstdResult;
  }
}
