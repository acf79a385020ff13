package dev.sheaf.external.delta;

import com.google.common.base.Suppliers;
import com.google.common.collect.Streams;
import com.google.common.io.ByteStreams;
import dev.sheaf.external.storage.Blob;
import dev.sheaf.external.storage.BlobStream;
import dev.sheaf.external.storage.Storage;
import io.delta.kernel.defaults.engine.fileio.FileIO;
import io.delta.kernel.defaults.engine.fileio.InputFile;
import io.delta.kernel.defaults.engine.fileio.OutputFile;
import io.delta.kernel.defaults.engine.fileio.SeekableInputStream;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/// A [Storage] as Delta Kernel reads it.
record KernelFiles(Storage storage) implements FileIO {
  @Override
  public CloseableIterator<FileStatus> listFrom(String first) throws IOException {
    String folder = first.substring(0, first.lastIndexOf('/') + 1);
    List<Storage.Child> children = storage.list(folder);
    if (children.isEmpty()) {
      throw new FileNotFoundException(folder);
    }
    return Utils.toCloseableIterator(
        children.stream()
            .filter(child -> !child.isFolder() && (folder + child.name()).compareTo(first) >= 0)
            .map(
                child ->
                    FileStatus.of(
                        folder + child.name(), child.size(), child.modified().toEpochMilli()))
            .iterator());
  }

  @Override
  public FileStatus getFileStatus(String path) throws IOException {
    try (CloseableIterator<FileStatus> found = listFrom(path)) {
      return Streams.stream((Iterator<FileStatus>) found)
          .limit(1)
          .filter(status -> status.getPath().equals(path))
          .findFirst()
          .orElseThrow(() -> new FileNotFoundException(path));
    }
  }

  @Override
  public String resolvePath(String path) {
    return path;
  }

  @Override
  public InputFile newInputFile(String path, long statedSize) {
    Supplier<Optional<Blob>> blob = Suppliers.memoize(() -> storage.find(path));
    return new InputFile() {
      @Override
      public long length() throws IOException {
        return found().size();
      }

      @Override
      public String path() {
        return path;
      }

      @Override
      public SeekableInputStream newStream() throws IOException {
        return new Seekable(new BlobStream(found().asFile()));
      }

      private Blob found() throws IOException {
        return blob.get().orElseThrow(() -> new FileNotFoundException(path));
      }
    };
  }

  @Override
  public Optional<String> getConf(String key) {
    return Optional.empty();
  }

  @Override
  public boolean mkdirs(String path) {
    throw readOnly();
  }

  @Override
  public OutputFile newOutputFile(String path) {
    throw readOnly();
  }

  @Override
  public boolean delete(String path) {
    throw readOnly();
  }

  @Override
  public void copyFileAtomically(String from, String to, boolean overwrite) {
    throw readOnly();
  }

  private static UnsupportedOperationException readOnly() {
    return new UnsupportedOperationException("Sheaf only reads Delta tables");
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
    public void readFully(byte[] into, int offset, int length) throws IOException {
      ByteStreams.readFully(in, into, offset, length);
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
