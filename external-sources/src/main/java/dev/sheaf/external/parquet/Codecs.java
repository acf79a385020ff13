package dev.sheaf.external.parquet;

import io.airlift.compress.v3.Decompressor;
import io.airlift.compress.v3.lz4.Lz4Decompressor;
import io.airlift.compress.v3.lzo.LzoDecompressor;
import io.airlift.compress.v3.snappy.SnappyDecompressor;
import io.airlift.compress.v3.zstd.ZstdDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.format.CompressionCodec;
import org.brotli.dec.BrotliInputStream;

/// Parquet's compression codecs. Buffers are big-endian.
@SuppressWarnings("ByteBufferBackingArray") // Pages wrap whole arrays.
final class Codecs {
  private static final int HADOOP_HEADER_BYTES = 8;

  private Codecs() {}

  /// Fills the rest of `to` from the rest of `from`.
  static void decompress(CompressionCodec codec, ByteBuffer from, ByteBuffer to)
      throws IOException {
    switch (codec) {
      case UNCOMPRESSED -> to.put(from);
      case SNAPPY -> block(SnappyDecompressor.create(), from, from.remaining(), to);
      case ZSTD -> block(ZstdDecompressor.create(), from, from.remaining(), to);
      case LZ4_RAW -> block(Lz4Decompressor.create(), from, from.remaining(), to);
      case LZ4 -> hadoopBlocks(Lz4Decompressor.create(), from, to);
      case LZO -> hadoopBlocks(new LzoDecompressor(), from, to);
      case GZIP -> drain(new GZIPInputStream(streamOf(from)), to);
      case BROTLI -> drain(new BrotliInputStream(streamOf(from)), to);
    }
    Damage.check(!to.hasRemaining(), "a page decompresses to the wrong size");
  }

  private static void block(Decompressor codec, ByteBuffer from, int length, ByteBuffer to) {
    int written =
        codec.decompress(
            from.array(), from.position(), length, to.array(), to.position(), to.remaining());
    from.position(from.position() + length);
    to.position(to.position() + written);
  }

  /// Hadoop puts two sizes before each block. Other writers used the same codec for a bare block.
  private static void hadoopBlocks(Decompressor codec, ByteBuffer from, ByteBuffer to) {
    if (!isFramed(from.duplicate(), to.remaining())) {
      block(codec, from, from.remaining(), to);
    }
    while (from.hasRemaining()) {
      int length = (int) from.getLong();
      block(codec, from, length, to);
    }
  }

  private static boolean isFramed(ByteBuffer frames, long expectedBytes) {
    long bytes = 0;
    while (frames.remaining() >= HADOOP_HEADER_BYTES) {
      bytes += frames.getInt();
      int stored = frames.getInt();
      if (stored < 0 || stored > frames.remaining()) {
        return false;
      }
      frames.position(frames.position() + stored);
    }
    return !frames.hasRemaining() && bytes == expectedBytes;
  }

  private static InputStream streamOf(ByteBuffer bytes) {
    return new ByteArrayInputStream(bytes.array(), bytes.position(), bytes.remaining());
  }

  /// Reads to the very end, where a stream verifies its checksum.
  private static void drain(InputStream stream, ByteBuffer to) throws IOException {
    try (stream) {
      to.position(to.position() + stream.readNBytes(to.array(), to.position(), to.remaining()));
      Damage.check(stream.read() < 0, "a page decompresses to the wrong size");
    }
  }
}
