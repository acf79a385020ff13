package dev.sheaf.external.parquet;

import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/// A page's booleans, integers or floating-point bits. Those of 32 bits come sign-extended.
interface Numbers {
  void read(long[] into, int count);

  /// Null if the type has no such encoding.
  static @Nullable Numbers of(ParquetColumn.Flat column, Encoding encoding, ByteBuffer page) {
    if (column.stored() == Type.BOOLEAN) {
      return switch (encoding) {
        case PLAIN -> RunsAndBits.onlyBits(page);
        case RLE -> RunsAndBits.takeWithLength(page, 1);
        default -> null;
      };
    }
    int width = column.fixedLength();
    return switch (encoding) {
      case PLAIN -> plain(page, width);
      case BYTE_STREAM_SPLIT -> plain(ByteStrings.joinStreams(page, width), width);
      case DELTA_BINARY_PACKED -> new Deltas(page, width);
      default -> null;
    };
  }

  private static Numbers plain(ByteBuffer page, int width) {
    if (width == Long.BYTES) {
      LongBuffer longs = page.asLongBuffer();
      return (into, count) -> longs.get(into, 0, count);
    }
    return (into, count) -> {
      int start = page.position();
      page.position(start + Integer.BYTES * count);
      for (int i = 0; i < count; i++) {
        into[i] = page.getInt(start + Integer.BYTES * i);
      }
    };
  }
}
