package dev.sheaf.external;

import static com.google.common.io.Files.getFileExtension;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.type.Field;
import dev.sheaf.external.csv.CsvTable;
import dev.sheaf.external.file.FileTable;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.parquet.ParquetTable;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;

/// The kinds of file that Sheaf reads.
enum FileFormat {
  CSV,
  PARQUET;

  private static final byte[] PARQUET_MAGIC = "PAR1".getBytes(StandardCharsets.US_ASCII);

  FileTable open(List<InputFile> files, List<Field> wanted) {
    return switch (this) {
      case CSV -> CsvTable.of(files, wanted);
      case PARQUET -> ParquetTable.of(files);
    };
  }

  static FileFormat named(String name) {
    for (FileFormat format : values()) {
      if (format.name().equalsIgnoreCase(name)) {
        return format;
      }
    }
    throw new SheafException(
        ErrorCode.NOT_SUPPORTED, "The format is 'csv' or 'parquet', not '%s'".formatted(name));
  }

  /// Goes by the extension, and by the first bytes where that says nothing.
  static FileFormat of(InputFile file) {
    String extension = getFileExtension(file.name()).toLowerCase(Locale.ROOT);
    return switch (extension) {
      case "csv" -> CSV;
      case "parquet" -> PARQUET;
      case "gz", "zst", "bz2", "xz", "zip" ->
          throw file.error(ErrorCode.NOT_SUPPORTED, "the file is compressed; unpack it first");
      case "json", "jsonl", "ndjson", "orc", "avro", "arrow", "feather", "xls", "xlsx", "ods" ->
          throw file.error(
              ErrorCode.NOT_SUPPORTED,
              "Sheaf does not read .%s files; save it as CSV or Parquet".formatted(extension));
      default -> file.startsWith(PARQUET_MAGIC) ? PARQUET : CSV;
    };
  }
}
