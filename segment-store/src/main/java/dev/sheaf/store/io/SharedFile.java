package dev.sheaf.store.io;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;

/// A new file, to which several threads append.
public final class SharedFile {
  private final Path path;
  private final FileChannel channel;
  private final AtomicLong end = new AtomicLong();

  public SharedFile(Path path, FileChannel channel) {
    this.path = path;
    this.channel = channel;
  }

  public long bytes() {
    return end.get();
  }

  /// Returns where the bytes went.
  long append(ByteBuffer bytes) {
    long start = end.getAndAdd(bytes.limit());
    try {
      while (bytes.hasRemaining()) {
        channel.write(bytes, start + bytes.position());
      }
    } catch (IOException e) {
      throw new SheafException(ErrorCode.IO_ERROR, "Cannot write %s: %s".formatted(path, e), e);
    }
    return start;
  }
}
