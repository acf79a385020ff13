package dev.sheaf.external.storage;

import dev.sheaf.external.file.InputFile;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;

/// A file as the libraries read it that were made for Hadoop.
public final class HadoopStream extends FSInputStream {
  private final BlobStream in;

  private HadoopStream(InputFile file) {
    this.in = new BlobStream(file);
  }

  public static FSDataInputStream of(InputFile file) {
    return new FSDataInputStream(new HadoopStream(file));
  }

  @Override
  public void seek(long position) {
    in.seek(position);
  }

  @Override
  public long getPos() {
    return in.position();
  }

  @Override
  public boolean seekToNewSource(long position) {
    return false;
  }

  @Override
  public int read() {
    return in.read();
  }

  @Override
  public int read(byte[] into, int offset, int length) {
    return in.read(into, offset, length);
  }
}
