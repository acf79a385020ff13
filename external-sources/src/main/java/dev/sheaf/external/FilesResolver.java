package dev.sheaf.external;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.pipeline.Crew;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.export.FileExport;
import dev.sheaf.external.file.Destination;
import dev.sheaf.external.file.FileFinder;
import dev.sheaf.external.file.ReadOptions;
import dev.sheaf.external.file.ReadRequest;
import dev.sheaf.external.scan.FileTable;
import dev.sheaf.external.scan.Tally;
import dev.sheaf.external.storage.BucketFinder;
import dev.sheaf.external.storage.S3Storage;
import dev.sheaf.external.storage.Storage;
import dev.sheaf.planner.catalog.FileResolver;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/// Answers `FILES(...)` from the node's own disk, or from S3.
public final class FilesResolver implements FileResolver {
  private static final String PATH = "path";
  private static final String LOCAL_SCHEME = "file://";

  private final @Nullable FileFinder finder;
  private final Buckets buckets;
  private final MemoryBudget budget;
  private final Crew crew;
  private final BiFunction<String, Workspace, Tally> tallies;

  /// @param finder null if SQL may touch no file
  /// @param tallies gives each reading of a path its tally
  public FilesResolver(
      @Nullable FileFinder finder,
      Buckets buckets,
      MemoryBudget budget,
      Crew crew,
      BiFunction<String, Workspace, Tally> tallies) {
    this.finder = finder;
    this.buckets = buckets;
    this.budget = budget;
    this.crew = crew;
    this.tallies = tallies;
  }

  @Override
  public FileTable resolve(Map<String, String> properties) {
    return resolve(properties, false);
  }

  /// The same files, with other tallies.
  public FilesResolver with(BiFunction<String, Workspace, Tally> others) {
    return new FilesResolver(finder, buckets, budget, crew, others);
  }

  /// Where a file or a folder of this name is, or is to be written.
  public Path place(String name) {
    return finder().place(pathOf(Map.of(PATH, name)));
  }

  /// For a statement that can be planned and run again after [Misjudged].
  public FileResolver guessing() {
    return properties -> resolve(properties, true);
  }

  private FileTable resolve(Map<String, String> properties, boolean mayGuess) {
    String path = pathOf(properties);
    ReadOptions options = ReadOptions.of(optionsOf(properties));
    try (MemoryScope memory = budget.newScope()) {
      ReadRequest request =
          new ReadRequest(
              Storage.isInS3(path)
                  ? new BucketFinder(storeOf(properties)).find(path)
                  : finder().find(path),
              options,
              Destination.NONE,
              mayGuess,
              new Workspace(memory, Kernels.BEST),
              crew,
              () -> {});
      FileTable table = FileTables.open(request, workspace -> tallies.apply(path, workspace));
      if (table.fields().isEmpty()) {
        throw request
            .files()
            .getFirst()
            .error(
                ErrorCode.INVALID_INPUT,
                "there is no JSON object with a member, so there are no columns");
      }
      return table;
    }
  }

  /// Starts the file of an `INSERT INTO FILES(...)`.
  public FileExport export(
      Map<String, String> properties, List<Field> fields, Crew workers, Workspace workspace) {
    String path = pathOf(properties);
    return FileExport.start(
        path,
        Storage.isInS3(path) ? inBucket(storeOf(properties), workspace) : finder()::place,
        optionsOf(properties),
        fields,
        workers,
        workspace);
  }

  private FileExport.Target inBucket(S3Storage store, Workspace workspace) {
    Path staged = buckets.staging().resolve(UUID.randomUUID().toString());
    workspace.memory().onClose(() -> FileUtils.deleteQuietly(staged.toFile()));
    return new FileExport.Target() {
      @Override
      public Path place(String name) {
        return staged;
      }

      @Override
      public void deliver(String name, boolean overwrites) {
        store.put(staged, name, overwrites);
      }
    };
  }

  private S3Storage storeOf(Map<String, String> properties) {
    return buckets.connect(Maps.filterKeys(properties, Buckets::isAboutStore));
  }

  private FileFinder finder() {
    if (finder == null) {
      throw new SheafException(
          ErrorCode.PERMISSION_DENIED,
          "FILES reaches the server's disk, which needs a server started with --files DIR."
              + " For the client's disk, use bin/sheaf load or bin/sheaf export");
    }
    return finder;
  }

  private static Map<String, String> optionsOf(Map<String, String> properties) {
    boolean isRemote = Storage.isInS3(pathOf(properties));
    return Maps.filterKeys(
        properties, key -> !PATH.equals(key) && !(isRemote && Buckets.isAboutStore(key)));
  }

  private static String pathOf(Map<String, String> properties) {
    String path = requireNonNull(properties.get(PATH));
    if (path.startsWith(LOCAL_SCHEME)) {
      return path.substring(LOCAL_SCHEME.length());
    }
    if (path.matches("\\w+://.*") && !Storage.isInS3(path)) {
      throw new SheafException(
          ErrorCode.NOT_SUPPORTED, "FILES takes only local paths and s3://, not other URLs");
    }
    return path;
  }
}
