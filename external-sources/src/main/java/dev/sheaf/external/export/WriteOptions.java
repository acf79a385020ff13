package dev.sheaf.external.export;

import com.google.common.collect.ImmutableMap;
import dev.sheaf.external.file.Properties;
import dev.sheaf.planner.catalog.Names;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// What a user may say of a file that is to be written.
///
/// @param compression null for the format's usual one
public record WriteOptions(
    @Nullable String format,
    @Nullable FileCodec compression,
    boolean overwrites,
    byte @Nullable [] separator,
    boolean hasHeader,
    boolean guardsFormulas) {
  /// With what each is for.
  public static final ImmutableMap<String, String> NAMES =
      ImmutableMap.of(
          "format", "csv, tsv, json (as JSON Lines), parquet or arrow (default: by the extension).",
          "compression", "none, gzip or zstd; for Parquet also snappy, its default.",
          "overwrite", "Whether a file that exists is replaced (default: false).",
          "column_separator", "For CSV (default: a comma, or for tsv a tab).",
          "header", "Whether CSV starts with the columns' names (default: true).",
          "formula_guard",
              "Whether CSV text that a spreadsheet would run gets an apostrophe (default: true).");

  static WriteOptions of(Map<String, String> options) {
    Properties given =
        new Properties(
            options,
            NAMES.keySet().asList(),
            Map.of("compress_type", "compression", "include_header", "header"));
    return new WriteOptions(
        given.text("format"),
        given
            .parse(
                "compression",
                "none, gzip, zstd or snappy",
                text ->
                    switch (Names.key(text)) {
                      case "none", "uncompressed" -> FileCodec.NONE;
                      case "gzip", "gz" -> FileCodec.GZIP;
                      case "zstd" -> FileCodec.ZSTD;
                      case "snappy" -> FileCodec.SNAPPY;
                      default -> null;
                    })
            .orElse(null),
        given.flag("overwrite").orElse(false),
        given.delimiter("column_separator").orElse(null),
        given.flag("header").orElse(true),
        given.flag("formula_guard").orElse(true));
  }
}
