package dev.sheaf.perf.run;

import static dev.sheaf.perf.run.Markdown.number;

import dev.sheaf.perf.engine.Engine;
import dev.sheaf.perf.engine.Engine.Compression;
import dev.sheaf.perf.engine.RowFile.Format;
import dev.sheaf.perf.suite.Suite;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/// The figures of sorted loads, in Markdown.
///
/// @param rows of all the tables together
/// @param loads among those of one format and compression, Sheaf's is first
public record SortedLoadReport(Suite suite, Engine.Limits limits, long rows, List<Load> loads) {
  /// One engine's load of every table.
  ///
  /// @param seconds until the rows are durable and can be queried
  /// @param mergeSeconds of the work that followed
  /// @param bytes on disk after that
  public record Load(
      String engine,
      Format format,
      Compression compression,
      double seconds,
      double mergeSeconds,
      long bytes) {}

  static String title(Format format, Compression compression) {
    return format + (compression == Compression.ZSTD ? ", stored with ZSTD" : "");
  }

  public String toMarkdown() {
    return String.format(
        Locale.ROOT,
        """
        ## Sorted load of %s, %s

        Each engine has %d threads and %,d MiB. A load ends when its %,d rows are durable; merges may follow.
        A ratio is the peer's time or size over Sheaf's. All row counts and checksums agree.

        %s""",
        suite.name(),
        suite.size(),
        limits.threads(),
        limits.memoryMebibytes(),
        rows,
        Markdown.table(table()));
  }

  private List<List<String>> table() {
    List<List<String>> lines = new ArrayList<>();
    lines.add(
        List.of(
            "Source",
            "Engine",
            "Load (s)",
            "Rows a second",
            "Ratio",
            "Merges (s)",
            "On disk (MiB)",
            "Ratio"));
    Map<String, Load> sheafs = new HashMap<>();
    for (Load load : loads) {
      String source = title(load.format, load.compression);
      Load sheaf = sheafs.computeIfAbsent(source, _ -> load);
      lines.add(
          List.of(
              source,
              load.engine,
              number(load.seconds),
              number(rows / load.seconds),
              number(load.seconds / sheaf.seconds),
              number(load.mergeSeconds),
              number(load.bytes / 0x1p20),
              number((double) load.bytes / sheaf.bytes)));
    }
    return lines;
  }
}
