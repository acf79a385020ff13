package dev.sheaf.external.file;

import static com.google.common.io.Files.getFileExtension;
import static com.google.common.io.Files.getNameWithoutExtension;

import com.google.common.collect.ImmutableList;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.Names;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;

/// The kinds of file that Sheaf knows.
public enum FileFormat {
  CSV("CSV", "csv", "tsv", "tab", "psv"),
  JSON("JSON", "json", "jsonl", "ndjson"),
  PARQUET("Parquet", "parquet", "pq"),
  ORC("ORC", "orc"),
  ARROW("Arrow", "arrow", "arrows", "feather", "ipc");

  private static final Set<String> COMPRESSED = Set.of("gz", "gzip", "zst", "zstd", "bz2", "lz4");
  private static final Set<String> UNREAD =
      Set.of("xls", "xlsx", "ods", "avro", "zip", "xz", "7z", "tar");

  private final String title;

  private final ImmutableList<String> extensions;

  FileFormat(String title, String... extensions) {
    this.title = title;

    this.extensions = ImmutableList.copyOf(extensions);
  }

  @Override
  public String toString() {
    return title;
  }

  public static FileFormat named(String name) {
    return withExtension(Names.key(name))
        .orElseThrow(
            () ->
                new SheafException(
                    ErrorCode.NOT_SUPPORTED,
                    "The format is csv, json, parquet, orc or arrow, not '%s'".formatted(name)));
  }

  /// A file's extension in lower case, past that of its compression.
  public static String extensionOf(String name) {
    String last = Names.key(getFileExtension(name));
    return COMPRESSED.contains(last)
        ? Names.key(getFileExtension(getNameWithoutExtension(name)))
        : last;
  }

  public static Optional<FileFormat> withExtension(String extension) {
    return Arrays.stream(values())
        .filter(format -> format.extensions.contains(extension))
        .findFirst();
  }

  /// Goes by the extension, and by the first bytes where that says nothing.
  public static FileFormat of(InputFile file) {
    String extension = extensionOf(file.name());
    if (UNREAD.contains(extension)) {
      throw file.error(
          ErrorCode.NOT_SUPPORTED,
          "Sheaf does not read .%s files; unpack it, or save it as CSV or Parquet"
              .formatted(extension));
    }
    return withExtension(extension).orElseGet(() -> byContent(file));
  }

  public void requireUnpacked(InputFile file) {
    try (Unpacked bytes = Unpacked.of(file)) {
      if (bytes.isCompressed()) {
        throw file.error(
            ErrorCode.NOT_SUPPORTED,
            "%s has compression of its own, and is not read in order; unpack the file first"
                .formatted(title));
      }
    }
  }

  private static FileFormat byContent(InputFile file) {
    String start;
    try (Unpacked bytes = Unpacked.of(file)) {
      start = new String(bytes.readNBytes(256), StandardCharsets.ISO_8859_1);
    } catch (IOException e) {
      throw Unpacked.damaged(file, e);
    }
    if (start.matches("(?s)PK\\x03\\x04.*")) {
      throw file.error(
          ErrorCode.NOT_SUPPORTED,
          "this is a workbook or a zip archive; unpack it, or save it as CSV");
    }
    if (start.matches("(?s)(ARROW1|\\xFF{4}).*")) {
      return ARROW;
    }
    // A header may start with these letters too, but has no control characters.
    boolean isBinary = start.matches("(?s).*[\\x00-\\x08].*");
    if (isBinary && (start.startsWith("PAR1") || start.startsWith("ORC"))) {
      return start.startsWith("ORC") ? ORC : PARQUET;
    }
    return start
            .replace("\0", "")
            .matches("(?s)[\\xEF\\xBB\\xBF\\xFE\\xFF\\s]*(\\[\\s*)?(\\{\\s*[\"}]|]).*")
        ? JSON
        : CSV;
  }
}
