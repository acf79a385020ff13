package dev.sheaf.external.iceberg;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.external.lake.FolderCatalog;
import dev.sheaf.external.lake.Lake;
import dev.sheaf.external.storage.Storage;
import dev.sheaf.planner.catalog.ExternalCatalog;
import dev.sheaf.planner.catalog.SourceTable;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;

/// Iceberg tables in folders, where no catalog says which metadata file is the latest.
public record IcebergFormat(Lake lake) implements FolderCatalog.Format {
  private static final Pattern METADATA =
      Pattern.compile("v?(\\d{1,18})(-.*|\\.gz)?\\.metadata\\.json(\\.gz)?");

  @Override
  public String metadataFolder() {
    return "metadata";
  }

  @Override
  public Optional<SourceTable> read(
      String title, String location, List<Storage.Child> metadata, ExternalCatalog.Moment moment) {
    return latest(title, metadata)
        .map(
            file ->
                lake.snapshots()
                    .get(
                        title,
                        List.of(this, title, moment, file),
                        () -> {
                          String path =
                              Storage.join(Storage.join(location, metadataFolder()), file.name());
                          TableMetadata table =
                              TableMetadataParser.read(
                                  new IcebergFiles(lake, UnaryOperator.identity()), path);
                          return IcebergSnapshots.load(
                              title,
                              table,
                              new IcebergFiles(
                                  lake, stated -> relocated(stated, table.location(), location)),
                              moment);
                        }));
  }

  /// The table whose latest metadata file a catalog has named.
  public SourceTable at(String title, String metadataFile, ExternalCatalog.Moment moment) {
    IcebergFiles files = new IcebergFiles(lake, UnaryOperator.identity());
    return lake.snapshots()
        .get(
            title,
            List.of(this, title, moment, lake.storage().get(metadataFile).version()),
            () ->
                IcebergSnapshots.load(
                    title, TableMetadataParser.read(files, metadataFile), files, moment));
  }

  /// A writer makes the file before it updates `version-hint.text`, so that is of no use here.
  private static Optional<Storage.Child> latest(String title, List<Storage.Child> metadata) {
    NavigableMap<Long, List<Storage.Child>> byNumber = new TreeMap<>();
    for (Storage.Child file : metadata) {
      Matcher name = METADATA.matcher(file.name());
      if (name.matches()) {
        byNumber.computeIfAbsent(Long.valueOf(name.group(1)), _ -> new ArrayList<>()).add(file);
      }
    }
    List<Storage.Child> last = byNumber.isEmpty() ? List.of() : byNumber.lastEntry().getValue();
    if (last.size() > 1) {
      throw new SheafException(
          ErrorCode.INVALID_INPUT,
          "Table %s has both %s and %s, and only its own catalog knows which was committed; read it through that"
              .formatted(title, last.getFirst().name(), last.getLast().name()));
    }
    return last.stream().findFirst();
  }

  /// A table that was copied or moved still names its files by where it was written.
  private static String relocated(String file, String written, String found) {
    String folder = Storage.join(withoutDot(written), "");
    return withoutDot(file).startsWith(folder)
        ? Storage.join(found, withoutDot(file).substring(folder.length()))
        : file;
  }

  private static String withoutDot(String path) {
    return path.startsWith("./") ? path.substring(2) : path;
  }
}
