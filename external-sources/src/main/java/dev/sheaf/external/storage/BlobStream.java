package dev.sheaf.external.storage;
import java.io.InputStream;

/// Reads a file for a library that seeks in it, a block at a time.
public final class BlobStream extends InputStream {
  private static final int BLOCK_BYTES = 1 << 20;

  private final Blob blob;
  private byte[] block = new byte[0];
  private long blockStart;
  private long position;

  public BlobStream(Blob blob) {
    this.blob = blob;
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
    return position < blockStart ? 0 : (int) Math.max(0, blockStart + block.length - position);
  }

  private boolean fill() {
    if (position < 0 || position >= blob.size()) {
      return false;
    }
    blockStart = position - position % BLOCK_BYTES;
    block = blob.read(blockStart, (int) Math.min(BLOCK_BYTES, blob.size() - blockStart));
    return true;
  }
}
