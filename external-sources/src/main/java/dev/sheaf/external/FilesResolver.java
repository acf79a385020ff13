package dev.sheaf.external;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.external.file.FileFinder;
import dev.sheaf.external.file.FileTable;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.planner.catalog.FileResolver;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Answers `FILES(...)` from the node's own disk.
public final class FilesResolver implements FileResolver {
  private static final String TEXT_COLUMNS = "csv.text_columns";
  private static final Set<String> PROPERTIES = Set.of("path", "format", TEXT_COLUMNS);
  private static final String LOCAL_SCHEME = "file://";

  private final @Nullable FileFinder finder;

  /// @param finder null if SQL may read no file
  public FilesResolver(@Nullable FileFinder finder) {
    this.finder = finder;
  }

  @Override
  public FileTable resolve(Map<String, String> properties) {
    if (finder == null) {
      throw new SheafException(
          ErrorCode.PERMISSION_DENIED,
          "FILES reads the server's disk, which needs a server started with --files DIR."
              + " For the client's disk, use bin/sheaf load");
    }
    for (String key : properties.keySet()) {
      if (!PROPERTIES.contains(key)) {
        throw new SheafException(
            ErrorCode.NOT_SUPPORTED,
            "FILES has no property '%s'; it takes 'path', 'format' and '%s'"
                .formatted(key, TEXT_COLUMNS));
      }
    }
    List<InputFile> files = finder.find(localPath(requireNonNull(properties.get("path"))));
    String format = properties.get("format");
    List<Field> wanted =
        Splitter.on(',')
            .trimResults()
            .omitEmptyStrings()
            .splitToStream(properties.getOrDefault(TEXT_COLUMNS, ""))
            .map(name -> new Field(name, DataType.VARCHAR, true))
            .toList();
    FileTable table =
        format == null
            ? FileTables.open(files, wanted)
            : FileFormat.named(format).open(files, wanted);
    wanted.forEach(field -> requireText(table, field.name()));
    return table;
  }

  private static void requireText(FileTable table, String name) {
    if (table.fields().stream()
        .noneMatch(field -> field.name().equalsIgnoreCase(name) && field.type().isText())) {
      throw new SheafException(
          ErrorCode.NOT_FOUND,
          "'%s' names '%s', which is not a CSV column".formatted(TEXT_COLUMNS, name));
    }
  }

  private static String localPath(String path) {
    if (path.startsWith(LOCAL_SCHEME)) {
      return path.substring(LOCAL_SCHEME.length());
    }
    if (path.matches("\\w+://.*")) {
      throw new SheafException(ErrorCode.NOT_SUPPORTED, "FILES reads only local paths, not URLs");
    }
    return path;
  }
}
