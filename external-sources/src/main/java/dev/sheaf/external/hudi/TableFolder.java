package dev.sheaf.external.hudi;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.MapMaker;
import dev.sheaf.external.storage.Blob;
import dev.sheaf.external.storage.HadoopStream;
import dev.sheaf.external.storage.Storage;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;

/// One table's folder, as the file system through which Hudi reads. Hadoop makes it from its
/// class's name, so it can only be given its storage by way of a shared map.
public final class TableFolder extends FileSystem {
  private static final String SCHEME = "sheaf";
  private static final String ROOT = "/table";
  private static final Map<String, Mount> MOUNTS = new MapMaker().weakValues().makeMap();

  /// Its folder can be read for as long as it is reachable.
  record Mount(String id, Storage storage, String location) {
    static Mount of(Storage storage, String location) {
      Mount mount = new Mount(UUID.randomUUID().toString(), storage, location);
      MOUNTS.put(mount.id, mount);
      return mount;
    }

    String basePath() {
      return SCHEME + "://" + id + ROOT;
    }

    Configuration configuration() {
      Configuration configuration = new Configuration(false);
      configuration.set("fs." + SCHEME + ".impl", TableFolder.class.getName());
      configuration.setBoolean("fs." + SCHEME + ".impl.disable.cache", true);
      configuration.setBoolean("fs.inlinefs.impl.disable.cache", true);
      return configuration;
    }

    String locationOf(URI file) {
      return location + file.getPath().substring(ROOT.length());
    }
  }

  private URI uri = URI.create(SCHEME + ":///");

  @Override
  public void initialize(URI name, Configuration configuration) {
    setConf(configuration);
    uri = URI.create(SCHEME + "://" + name.getAuthority());
  }

  /// Hudi refuses any that it does not know. With this one it allows for writes that were cut
  /// short.
  @Override
  public String getScheme() {
    return "file";
  }

  @Override
  public URI getUri() {
    return uri;
  }

  @Override
  public FSDataInputStream open(Path path, int bufferBytes) throws IOException {
    return HadoopStream.of(
        mount()
            .storage
            .find(locationOf(path))
            .orElseThrow(() -> new FileNotFoundException(locationOf(path)))
            .asFile());
  }

  @Override
  public FileStatus[] listStatus(Path folder) {
    return mount().storage.list(locationOf(folder)).stream()
        .map(
            child ->
                new FileStatus(
                    child.size(),
                    child.isFolder(),
                    1,
                    0,
                    child.modified().toEpochMilli(),
                    new Path(folder, new Path(null, null, "./" + child.name()))))
        .toArray(FileStatus[]::new);
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    Optional<Blob> file = mount().storage.find(locationOf(path));
    if (file.isEmpty() && mount().storage.list(locationOf(path)).isEmpty()) {
      throw new FileNotFoundException(locationOf(path));
    }
    return new FileStatus(file.map(Blob::size).orElse(0L), file.isEmpty(), 1, 0, 0, path);
  }

  @Override
  public Path getWorkingDirectory() {
    return new Path(uri + ROOT);
  }

  @Override
  public void setWorkingDirectory(Path path) {
    throw readOnly();
  }

  @Override
  public FSDataOutputStream create(
      Path path,
      FsPermission permission,
      boolean overwrite,
      int bufferBytes,
      short copies,
      long blockBytes,
      Progressable progress) {
    throw readOnly();
  }

  @Override
  public FSDataOutputStream append(Path path, int bufferBytes, Progressable progress) {
    throw readOnly();
  }

  @Override
  public boolean rename(Path from, Path to) {
    throw readOnly();
  }

  @Override
  public boolean delete(Path path, boolean recursive) {
    throw readOnly();
  }

  @Override
  public boolean mkdirs(Path path, FsPermission permission) {
    throw readOnly();
  }

  private Mount mount() {
    return requireNonNull(MOUNTS.get(uri.getAuthority()));
  }

  private String locationOf(Path path) {
    return mount().locationOf(path.toUri());
  }

  private static UnsupportedOperationException readOnly() {
    return new UnsupportedOperationException("Sheaf only reads Hudi tables");
  }
}
