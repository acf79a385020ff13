package dev.sheaf.external.parquet;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.IntSupplier;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/// A cursor over a page's strings of bytes.
@SuppressWarnings("ByteBufferBackingArray") // Pages wrap whole arrays.
final class ByteStrings {
  private final ByteBuffer page;
  private final IntSupplier lengths;

  /// How much of the string before each one starts with, if the encoding shares prefixes.
  private final @Nullable Deltas prefixes;

  private byte[] bytes;
  private int offset;
  private int length;

  private ByteStrings(ByteBuffer page, IntSupplier lengths, @Nullable Deltas prefixes) {
    this.page = page;
    this.lengths = lengths;
    this.prefixes = prefixes;
    this.bytes = prefixes == null ? page.array() : new byte[0];
  }

  /// Null if the type has no such encoding.
  static @Nullable ByteStrings of(ParquetColumn.Flat column, Encoding encoding, ByteBuffer page) {
    int width = column.fixedLength();
    return switch (encoding) {
      case PLAIN -> new ByteStrings(page, width == 0 ? page::getInt : () -> width, null);
      case BYTE_STREAM_SPLIT -> new ByteStrings(joinStreams(page, width), () -> width, null);
      case DELTA_LENGTH_BYTE_ARRAY -> new ByteStrings(page, Deltas.take(page)::nextInt, null);
      case DELTA_BYTE_ARRAY -> {
        Deltas prefixes = Deltas.take(page);
        yield new ByteStrings(page, Deltas.take(page)::nextInt, prefixes);
      }
      default -> null;
    };
  }

  /// Undoes `BYTE_STREAM_SPLIT`, which stores all first bytes, then all second bytes, and so on.
  static ByteBuffer joinStreams(ByteBuffer page, int width) {
    Damage.check(width > 0 && page.remaining() % width == 0, "a page's streams are uneven");
    int count = page.remaining() / width;
    byte[] joined = new byte[page.remaining()];
    for (int stream = 0; stream < width && count > 0; stream++) {
      for (int i = 0; i < count; i++) {
        joined[i * width + stream] = page.get();
      }
    }
    return ByteBuffer.wrap(joined).order(ByteOrder.LITTLE_ENDIAN);
  }

  void advance() {
    int stored = lengths.getAsInt();
    Damage.check(stored >= 0 && stored <= page.remaining(), "a value runs past its page");
    if (prefixes == null) {
      offset = page.position();
      length = stored;
      page.position(offset + stored);
      return;
    }
    int shared = prefixes.nextInt();
    Damage.check(shared >= 0 && shared <= length, "a prefix is longer than its source");
    length = shared + stored;
    if (bytes.length < length) {
      bytes = Arrays.copyOf(bytes, 2 * length);
    }
    page.get(bytes, shared, stored);
  }

  byte[] bytes() {
    return bytes;
  }

  int offset() {
    return offset;
  }

  int length() {
    return length;
  }
}
