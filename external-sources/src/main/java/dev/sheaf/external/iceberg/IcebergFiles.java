package dev.sheaf.external.iceberg;

import com.google.common.base.Suppliers;
import dev.sheaf.external.lake.Lake;
import dev.sheaf.external.storage.Blob;
import dev.sheaf.external.storage.BlobStream;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.SeekableInputStream;

/// A lake's files as Iceberg reads it.
///
/// @param relocation gives the location at which a file now is
@SuppressWarnings("serial") // It never leaves the node.
record IcebergFiles(Lake lake, UnaryOperator<String> relocation) implements FileIO {
  @Override
  public InputFile newInputFile(String location) {
    Supplier<Optional<Blob>> blob =
        Suppliers.memoize(() -> lake.storage().find(relocation.apply(location)));
    return new InputFile() {
      @Override
      public long getLength() {
        return found().size();
      }

      @Override
      public SeekableInputStream newStream() {
        return new Seekable(new BlobStream(found().asFile()));
      }

      @Override
      public String location() {
        return location;
      }

      @Override
      public boolean exists() {
        return blob.get().isPresent();
      }

      private Blob found() {
        return blob.get()
            .orElseThrow(
                () -> new NotFoundException("There is no file %s", relocation.apply(location)));
      }
    };
  }

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }

  @Override
  public OutputFile newOutputFile(String location) {
    throw readOnly();
  }

  @Override
  public void deleteFile(String location) {
    throw readOnly();
  }

  private static UnsupportedOperationException readOnly() {
    return new UnsupportedOperationException("Sheaf only reads Iceberg tables");
  }

  private static final class Seekable extends SeekableInputStream {
    private final BlobStream in;

    Seekable(BlobStream in) {
      this.in = in;
    }

    @Override
    public long getPos() {
      return in.position();
    }

    @Override
    public void seek(long position) {
      in.seek(position);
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
}
