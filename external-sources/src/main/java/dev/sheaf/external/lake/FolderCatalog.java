package dev.sheaf.external.lake;

import com.google.common.base.CharMatcher;
import dev.sheaf.external.storage.Storage;
import dev.sheaf.planner.catalog.ExternalCatalog;
import dev.sheaf.planner.catalog.SourceTable;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// A folder with a folder for each database, and in that one for each table.
public record FolderCatalog(String name, String warehouse, Storage storage, Format format)
    implements ExternalCatalog {
  /// Hive and Spark put this after a database's name.
  private static final String SUFFIX = ".db";

  public interface Format {
    /// The folder within a table's that tells it from any other.
    String metadataFolder();

    /// Empty if those are not the files of a table.
    ///
    /// @param title what messages call it
    Optional<SourceTable> read(
        String title, String location, List<Storage.Child> metadata, Moment moment);
  }

  @Override
  public List<String> databaseNames() {
    return foldersIn(warehouse).map(FolderCatalog::withoutSuffix).distinct().toList();
  }

  @Override
  public List<String> tableNames(String database) {
    return foldersOf(database)
        .flatMap(
            folder ->
                foldersIn(folder)
                    .filter(table -> !metadataOf(Storage.join(folder, table)).isEmpty()))
        .distinct()
        .toList();
  }

  @Override
  public Optional<SourceTable> table(String database, String table, Moment moment) {
    return foldersOf(database)
        .filter(_ -> isPlain(table))
        .map(folder -> Storage.join(folder, table))
        .flatMap(
            location ->
                format
                    .read(
                        String.join(".", name, database, table),
                        location,
                        metadataOf(location),
                        moment)
                    .stream())
        .findFirst();
  }

  /// A name that ends in the suffix would be a second name for a database, with rights of its own.
  private Stream<String> foldersOf(String database) {
    return isPlain(database) && !database.endsWith(SUFFIX)
        ? Stream.of(database, database + SUFFIX).map(folder -> Storage.join(warehouse, folder))
        : Stream.empty();
  }

  private Stream<String> foldersIn(String folder) {
    return storage.list(folder).stream()
        .filter(Storage.Child::isFolder)
        .map(Storage.Child::name)
        .filter(FolderCatalog::isPlain);
  }

  private List<Storage.Child> metadataOf(String table) {
    return storage.list(Storage.join(table, format.metadataFolder()));
  }

  private static String withoutSuffix(String folder) {
    return folder.endsWith(SUFFIX)
        ? folder.substring(0, folder.length() - SUFFIX.length())
        : folder;
  }

  /// Any other would lead out of its folder, or to a hidden one.
  private static boolean isPlain(String name) {
    return !name.isEmpty()
        && !name.startsWith(".")
        && CharMatcher.anyOf("/\\\0").matchesNoneOf(name);
  }
}
