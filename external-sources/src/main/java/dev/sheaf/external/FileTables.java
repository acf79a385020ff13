package dev.sheaf.external;

import static com.google.common.base.Preconditions.checkArgument;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.type.Field;
import dev.sheaf.external.file.FileTable;
import dev.sheaf.external.file.InputFile;
import java.util.List;

/// Opens files as a table: the one way in, for `FILES(...)` and for the command line's loads.
public final class FileTables {
  private FileTables() {}

  /// Opens files whose types are to be inferred. For CSV, that reads them through once.
  public static FileTable open(List<InputFile> files) {
    return open(files, List.of());
  }

  /// Opens files that are bound for existing columns.
  ///
  /// A CSV column with the name of one of `wanted` is parsed as that type, so text stays as it was
  /// written. Parquet columns keep the types that they have.
  public static FileTable open(List<InputFile> files, List<Field> wanted) {
    checkArgument(!files.isEmpty());
    FileFormat format = FileFormat.of(files.getFirst());
    for (InputFile file : files) {
      FileFormat other = FileFormat.of(file);
      if (other != format) {
        throw file.error(
            ErrorCode.INVALID_INPUT,
            "the file is %s, but %s is %s; read one format at a time"
                .formatted(other, files.getFirst().name(), format));
      }
    }
    return format.open(files, wanted);
  }
}
