package dev.sheaf.external.storage;

import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.file.OpenFile;
import java.io.InputStream;

/// Reads a file for a library that seeks in it, a block at a time. It holds nothing open.
public final class BlobStream extends InputStream {
  private static final int BLOCK_BYTES = 64 << 10;
  private final InputFile file;
  private final byte[] block = new byte[BLOCK_BYTES];
  private long blockStart;
  private int blockLength;
  private long position;

  public BlobStream(InputFile file) {
    this.file = file;
  }

  public long position() {
    return position;
  }

  public void seek(long to) {
    position = to;
  }

  @Override
  public int read() {
    return available() == 0 && !fill() ? -1 : block[(int) (position++ - blockStart)] & 0xFF;
  }

  @Override
  public int read(byte[] into, int offset, int length) {
    if (length > 0 && available() == 0 && !fill()) {
      return -1;
    }
    int count = Math.min(length, available());
    if (count > 0) {
      System.arraycopy(block, (int) (position - blockStart), into, offset, count);
    }
    position += count;
    return count;
  }

  @Override
  public int available() {
    return position < blockStart ? 0 : (int) Math.max(0, blockStart + blockLength - position);
  }

  private boolean fill() {
    if (position < 0 || position >= file.size()) {
      return false;
    }
    blockLength = 0;
    blockStart = position;
    try (OpenFile open = file.open()) {
      blockLength =
          open.read(position, block, 0, (int) Math.min(BLOCK_BYTES, file.size() - position));
    }
    return true;
  }
}
