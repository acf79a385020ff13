package dev.sheaf.external.export;

import com.github.luben.zstd.Zstd;
import io.airlift.compress.v3.snappy.SnappyCompressor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.zip.GZIPOutputStream;

/// The compression of an export. Each call makes a whole gzip member or zstd frame, and several of
/// those in a row are a valid file. Any thread may call.
public enum FileCodec {
  NONE,
  SNAPPY,
  GZIP,
  ZSTD;

  private static final int BUFFER_BYTES = 64 << 10;

  byte[] pack(byte[] plain) {
    return switch (this) {
      case NONE -> plain;
      case SNAPPY -> snappy(plain);
      case GZIP -> gzip(plain);
      case ZSTD -> Zstd.compress(plain);
    };
  }

  private static byte[] snappy(byte[] plain) {
    SnappyCompressor codec = SnappyCompressor.create();
    byte[] packed = new byte[codec.maxCompressedLength(plain.length)];
    return Arrays.copyOf(packed, codec.compress(plain, 0, plain.length, packed, 0, packed.length));
  }

  private static byte[] gzip(byte[] plain) {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream stream = new GZIPOutputStream(packed, BUFFER_BYTES)) {
      stream.write(plain);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return packed.toByteArray();
  }
}
