package dev.sheaf.external.file;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMap;
import dev.sheaf.planner.catalog.Names;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// What a user may say of files that are to be read. What is null is found out from the files.
///
/// @param quote -1 for none, as is `escape`
/// @param skippedLines those above the header, or above the first row
/// @param firstYear the start of the hundred years that two digits stand for
/// @param nullValue what means NULL in any column, unless it is in quotes
/// @param emptyIsNull whether nothing between two separators is NULL in a text column too
public record ReadOptions(
    @Nullable String format,
    @Nullable Charset encoding,
    byte @Nullable [] separator,
    byte @Nullable [] rowDelimiter,
    int quote,
    int escape,
    @Nullable Boolean trimsSpace,
    @Nullable Integer skippedLines,
    boolean hasHeader,
    @Nullable Boolean keepsEmptyRows,
    @Nullable Boolean hasFormulaGuards,
    @Nullable Character decimalMark,
    @Nullable String dateOrder,
    @Nullable Integer firstYear,
    byte[] nullValue,
    boolean emptyIsNull,
    boolean roundsDecimals,
    ZoneId zone,
    List<String> textColumns,
    @Nullable String jsonPaths,
    @Nullable String jsonRoot,
    @Nullable List<String> pathColumns,
    double maxFilterRatio) {
  /// With what each is for.
  public static final ImmutableMap<String, String> NAMES =
      ImmutableMap.<String, String>builder()
          .put(
              "format",
              "csv, json, parquet, orc or arrow (default: by the extension, or the first bytes).")
          .put(
              "max_filter_ratio",
              "The share of rows, from 0 to 1, that may be bad and skipped (default: 0).")
          .put("encoding", "The character set, such as windows-1252.")
          .put("column_separator", "What separates a row's fields.")
          .put("row_delimiter", "What ends a row (default: any line ending).")
          .put("enclose", "The quote (default: \"), or nothing for none.")
          .put("escape", "The character that makes the next one plain (default: none).")
          .put("trim_space", "Whether spaces around text are dropped.")
          .put("header", "Whether a row names the columns (default: true).")
          .put("skip_rows", "How many rows come before the header.")
          .put("skip_header", "How many rows come before the first, with no header to follow.")
          .put("keep_empty_rows", "Whether a line of only separators is a row of NULLs.")
          .put("formula_guard", "Whether the apostrophe before a quoted =, +, - or @ is dropped.")
          .put("null_value", "What means NULL in any column (default: \\N).")
          .put(
              "empty_is_null",
              "Whether an empty field is NULL in a text column too (default: true).")
          .put("decimal_separator", "A point or a comma.")
          .put(
              "round_decimals",
              "Whether places that a DECIMAL column lacks are rounded (default: false).")
          .put("date_order", "dmy, mdy or ymd.")
          .put("first_year", "The first of the hundred years that two digits stand for.")
          .put("timezone", "The zone of times that have no offset (default: UTC).")
          .put("text_columns", "Columns to keep as they are written, between commas.")
          .put("jsonpaths", "A JSON array with the path of each column.")
          .put("json_root", "The path of the rows within each document.")
          .put("strip_outer_array", "Has no effect, since an outer array is always recognised.")
          .put("columns_from_path", "The key=value folders that give columns (default: all).")
          .buildOrThrow();

  /// Doris's names.
  public static final Map<String, String> ALIASES =
      Map.of(
          "line_delimiter",
          "row_delimiter",
          "skip_lines",
          "skip_header",
          "empty_field_as_null",
          "empty_is_null",
          "path_partition_keys",
          "columns_from_path");

  public static ReadOptions of(Map<String, String> options) {
    Properties given = new Properties(options, NAMES.keySet().asList(), ALIASES);
    var _ = given.flag("strip_outer_array");
    Optional<Integer> unnamed = given.count("skip_header");
    return new ReadOptions(
        given.text("format"),
        given
            .parse(
                "encoding", "the name of a character set, such as windows-1252", Charset::forName)
            .orElse(null),
        given.delimiter("column_separator").orElse(null),
        given.delimiter("row_delimiter").orElse(null),
        given.character("enclose").orElse((int) '"'),
        given.character("escape").orElse(-1),
        given.flag("trim_space").orElse(null),
        unnamed.or(() -> given.count("skip_rows")).orElse(null),
        given.flag("header").orElse(unnamed.isEmpty()),
        given.flag("keep_empty_rows").orElse(null),
        given.flag("formula_guard").orElse(null),
        given
            .parse("decimal_separator", "'.' or ','", text -> text.matches("[.,]") ? text : null)
            .map(text -> text.charAt(0))
            .orElse(null),
        given
            .parse(
                "date_order",
                "dmy, mdy or ymd",
                text -> text.matches("(?i)dmy|mdy|ymd") ? Names.key(text) : null)
            .orElse(null),
        given.count("first_year").orElse(null),
        Objects.requireNonNullElse(given.text("null_value"), "\\N")
            .getBytes(StandardCharsets.UTF_8),
        given.flag("empty_is_null").orElse(true),
        given.flag("round_decimals").orElse(false),
        given
            .parse("timezone", "a zone such as Europe/Oslo or +02:00", ZoneId::of)
            .orElse(ZoneOffset.UTC),
        given.names("text_columns"),
        Strings.emptyToNull(given.text("jsonpaths")),
        Strings.emptyToNull(given.text("json_root")),
        given.text("columns_from_path") == null ? null : given.names("columns_from_path"),
        given
            .parse(
                "max_filter_ratio",
                "a number from 0 to 1",
                text -> {
                  double ratio = Double.parseDouble(text);
                  return ratio >= 0 && ratio <= 1 ? ratio : null;
                })
            .orElse(0.0));
  }
}
