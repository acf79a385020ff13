package dev.sheaf.external.file;

import dev.sheaf.exec.error.ErrorCode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.ReadableByteChannel;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// An [InputFile] that is being read. Its failures name the file.
public final class OpenFile implements AutoCloseable {
  /// The JDK reads through a native buffer as large as the request, and keeps it for each thread.
  private static final int MAX_READ_BYTES = 256 << 10;

  private final InputFile file;

  /// Null if it is elsewhere.
  private final @Nullable FileChannel channel;

  OpenFile(InputFile file, @Nullable FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  public InputFile file() {
    return file;
  }

  public byte[] read(long position, int length) {
    byte[] bytes = new byte[length];
    for (int done = 0; done < length; ) {
      done += read(position + done, bytes, done, length - done);
    }
    return bytes;
  }

  /// Reads at least one byte, which must lie within the file, and returns how many it read.
  public int read(long position, byte[] into, int offset, int length) {
    if (channel == null) {
      return readFetched(position, into, offset, length);
    }
    try {
      int count =
          channel.read(ByteBuffer.wrap(into, offset, Math.min(length, MAX_READ_BYTES)), position);
      if (count < 0) {
        throw file.changed();
      }
      return count;
    } catch (IOException e) {
      throw InputFile.unreadable(file.name(), e);
    }
  }

  /// Like [#streamFrom], for libraries that read into buffers.
  public ReadableByteChannel channelFrom(long start) throws IOException {
    return channel == null ? Channels.newChannel(streamFrom(start)) : channel.position(start);
  }

  /// The bytes from `start` on, unbuffered. Any number of streams may be in use at once.
  public InputStream streamFrom(long start) {
    return new InputStream() {
      private long position = start;

      @Override
      public long skip(long count) {
        long passed = Math.clamp(count, 0, Math.max(0, file.size() - position));
        position += passed;
        return passed;
      }

      @Override
      public int read() {
        return position >= file.size() ? -1 : OpenFile.this.read(position++, 1)[0] & 0xFF;
      }

      @Override
      public int read(byte[] into, int offset, int length) {
        if (position >= file.size()) {
          return -1;
        }
        int count = OpenFile.this.read(position, into, offset, length);
        position += count;
        return count;
      }
    };
  }

  @Override
  public void close() {
    try {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException e) {
      throw InputFile.unreadable(file.name(), e);
    }
  }

  private int readFetched(long position, byte[] into, int offset, int length) {
    Map.Entry<Long, byte[]> span = ((InputFile.Elsewhere) file.place()).around(position);
    long left = span == null ? 0 : span.getKey() + span.getValue().length - position;
    if (span == null || left <= 0) {
      throw file.error(ErrorCode.INVALID_INPUT, "a part of the file reaches past its stated end");
    }
    int count = (int) Math.min(length, left);
    System.arraycopy(span.getValue(), (int) (position - span.getKey()), into, offset, count);
    return count;
  }
}
