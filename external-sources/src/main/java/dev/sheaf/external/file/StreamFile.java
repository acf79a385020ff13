package dev.sheaf.external.file;

import com.google.common.io.CountingOutputStream;
import java.io.OutputStream;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.apache.parquet.io.DelegatingPositionOutputStream;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;

/// A stream as Parquet's writers take one. They do not close it.
public record StreamFile(OutputStream stream) implements OutputFile {
  @Override
  public PositionOutputStream create(long blockSize) {
    CountingOutputStream counted = new CountingOutputStream(CloseShieldOutputStream.wrap(stream));
    return new DelegatingPositionOutputStream(counted) {
      @Override
      public long getPos() {
        return counted.getCount();
      }
    };
  }

  @Override
  public PositionOutputStream createOrOverwrite(long blockSize) {
    return create(blockSize);
  }

  @Override
  public boolean supportsBlockSize() {
    return false;
  }

  @Override
  public long defaultBlockSize() {
    return 0;
  }
}
