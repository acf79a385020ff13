package dev.sheaf.external.csv;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Streams;
import com.google.common.primitives.Bytes;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.external.file.ColumnNames;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.file.ReadOptions;
import dev.sheaf.external.text.Block;
import dev.sheaf.external.text.Decoded;
import dev.sheaf.external.value.Cells;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Works out a CSV file's [Layout]: its separator, and which line is its header.
final class Sniffer {
  private static final int MOST_ROWS = 100;

  /// In order of preference. Text has commas more often than the others.
  private static final String SEPARATORS = "\t;|,";

  /// Excel's way to name the separator.
  private static final Pattern HINT = Pattern.compile("\"?sep=(.)\"?[\r\n]");

  private final InputFile file;
  private final ReadOptions options;
  private final Block block;
  private final byte[] sample;

  private record Row(
      List<String> fields,
      int filled,
      boolean allQuoted,
      boolean isMisquoted,
      boolean isUtf8,
      int end,
      long nextLine) {
    /// Up to its last field that has a value.
    int reach() {
      int reach = fields.size();
      while (reach > 0 && fields.get(reach - 1).isBlank()) {
        reach--;
      }
      return reach;
    }
  }

  /// The sample as one separator would have it.
  ///
  /// @param header its index in `rows`
  private record Trial(Dialect dialect, List<Row> rows, int header) {
    Row names() {
      return rows.get(header);
    }

    List<Row> data() {
      return rows.subList(header + 1, rows.size()).stream().filter(row -> row.filled > 0).toList();
    }

    /// The share of rows that have as many fields as the header.
    double agreement() {
      int width = names().reach();
      return data().stream()
          .mapToInt(
              row ->
                  !row.isMisquoted
                          && row.fields.size() >= width
                          && row.reach() <= names().fields.size()
                      ? 1
                      : 0)
          .average()
          .orElse(1);
    }
  }

  Sniffer(InputFile file, ReadOptions options, Block block) {
    this.file = file;
    this.options = options;
    this.block = block;
    this.sample =
        Decoded.sample(
            file, options.encoding(), Objects.requireNonNullElse(options.skippedLines(), 0) + 10);
  }

  /// Finds the layout.
  ///
  /// @param given the fields' names, if a header's do not count
  Layout layout(List<String> given) {
    Trial trial = best();
    boolean trims = Boolean.TRUE.equals(options.trimsSpace());
    boolean guards = Boolean.TRUE.equals(options.hasFormulaGuards());
    if (trial.rows.size() <= trial.header) {
      if (options.hasHeader() || given.isEmpty()) {
        throw file.error(
            sample.length > Block.MAX_ROW_BYTES
                ? ErrorCode.LIMIT_EXCEEDED
                : ErrorCode.INVALID_INPUT,
            trial.rows.isEmpty() && sample.length > 0
                ? "the first row is over 16 MiB, or a quote is opened and never closed"
                : "the file is empty, without even a header");
      }
      return after(trial, trial.rows.size(), trial.dialect.with(trims, guards), given, false);
    }
    Row first = trial.names();
    if (!options.hasHeader()) {
      List<String> names =
          given.isEmpty() ? namesOf(Collections.nCopies(first.fields.size(), "")) : given;
      return after(trial, trial.header, trial.dialect.with(trims, guards), names, false);
    }
    checkHeader(first);
    int width =
        Math.max(
            first.reach(),
            Math.min(
                first.fields.size(), trial.data().stream().mapToInt(Row::reach).max().orElse(0)));
    boolean spaced =
        first.reach() > 1
            && first.fields.subList(1, first.reach()).stream()
                .allMatch(name -> name.startsWith(" "));
    Dialect dialect =
        trial.dialect.with(
            Objects.requireNonNullElse(options.trimsSpace(), spaced),
            Objects.requireNonNullElse(options.hasFormulaGuards(), first.allQuoted));
    List<String> names = rows(dialect).get(trial.header).fields.subList(0, width);
    return after(
        trial,
        trial.header + 1,
        dialect,
        given.isEmpty() ? namesOf(names) : given,
        first.allQuoted);
  }

  private Layout after(
      Trial trial, int skipped, Dialect dialect, List<String> names, boolean quotesAllNames) {
    Row last = skipped == 0 ? null : trial.rows.get(skipped - 1);
    Row above =
        trial.header == 0 || trial.rows.size() <= trial.header
            ? null
            : trial.rows.get(trial.header - 1);
    boolean hasTitle =
        options.skippedLines() == null && above != null && above.filled > 0 && hint() == null;
    return new Layout(
        dialect,
        names,
        last == null ? 0 : Math.min(last.end, sample.length),
        last == null ? 1 : last.nextLine,
        quotesAllNames,
        hasTitle);
  }

  private Trial best() {
    byte[] given = options.separator() != null ? options.separator() : hint();
    if (given != null) {
      return trial(given);
    }
    // One that needs fewer lines to be a title explains more of the file.
    Comparator<Trial> better =
        Comparator.comparing((Trial trial) -> trial.agreement() < 0.9)
            .thenComparingInt(Trial::header)
            .thenComparingDouble(trial -> -trial.agreement());
    return SEPARATORS
        .chars()
        .filter(separator -> Bytes.contains(sample, (byte) separator))
        .mapToObj(separator -> trial(new byte[] {(byte) separator}))
        .filter(
            trial ->
                trial.header < trial.rows.size()
                    && trial.names().fields.size() > 1
                    && !isTitleOfValues(trial))
        .min(better)
        .orElseGet(this::oneColumn);
  }

  /// `amount`, `1,5`, `2,5` is a column with decimal commas, and not a title above `1` and `5`.
  private boolean isTitleOfValues(Trial trial) {
    return options.hasHeader()
        && trial.rows.subList(0, trial.header).stream().anyMatch(row -> row.filled > 0)
        && (trial.agreement() < 0.5
            || trial.names().fields.stream().allMatch(name -> name.matches("[-\\d. ]+")));
  }

  private Trial oneColumn() {
    // No text has this byte.
    return trial(new byte[] {(byte) 0xFF});
  }

  private byte @Nullable [] hint() {
    Matcher hint =
        HINT.matcher(new String(sample, 0, Math.min(16, sample.length), StandardCharsets.UTF_8));
    return hint.lookingAt() ? hint.group(1).getBytes(StandardCharsets.UTF_8) : null;
  }

  private Trial trial(byte[] separator) {
    Dialect dialect = Dialect.of(options, separator);
    List<Row> rows = rows(dialect);
    int header = Objects.requireNonNullElse(options.skippedLines(), hint() == null ? 0 : 1);
    if (options.hasHeader() && options.skippedLines() == null) {
      Multiset<Integer> reaches =
          rows.stream()
              .filter(row -> row.filled > 0)
              .map(Row::reach)
              .collect(ImmutableMultiset.toImmutableMultiset());
      int width =
          reaches.elementSet().stream()
              .max(
                  Comparator.comparingInt((Integer reach) -> reaches.count(reach))
                      .thenComparing(reach -> reach))
              .orElse(1);
      while (header < rows.size()
          && rows.get(header).filled <= width / 2
          && (rows.get(header).filled == 0 || rows.get(header).reach() < width)) {
        header++;
      }
    }
    return new Trial(dialect, rows, header);
  }

  private List<Row> rows(Dialect dialect) {
    block.reset(sample, sample.length, 1);
    // If the sample is not the whole file, its last row is only a little wrong.
    block.truncate(new Marker(dialect).mark(block, sample.length <= Block.MAX_ROW_BYTES));
    Fields fields = new Fields(block, dialect);
    long[] cells = new long[Math.min(sample.length, ColumnNames.MAX_COLUMNS) + 1];
    List<Row> rows = new ArrayList<>();
    int most = MOST_ROWS + Objects.requireNonNullElse(options.skippedLines(), 0);
    while (fields.hasNext() && rows.size() < most) {
      int start = fields.position();
      fields.next(cells, 0, cells.length);
      long[] own = Arrays.copyOf(cells, Math.min(fields.count(), cells.length));
      List<String> texts =
          Arrays.stream(own)
              .mapToObj(
                  cell -> block.text(Cells.start(cell), Cells.start(cell) + Cells.length(cell)))
              .toList();
      rows.add(
          new Row(
              texts,
              (int) texts.stream().filter(text -> !text.isBlank()).count(),
              Arrays.stream(own).allMatch(cell -> Cells.kind(cell) == Cells.QUOTED),
              fields.isMisquoted(),
              block.isUtf8(start, fields.rowEnd()),
              fields.position(),
              block.lineAt(fields.position())));
    }
    return rows;
  }

  private void checkHeader(Row header) {
    if (!header.isUtf8 || header.fields.stream().anyMatch(name -> name.contains("\0"))) {
      throw file.error(
          ErrorCode.INVALID_INPUT,
          "the header is not text in UTF-8; name the file's character set in the option encoding");
    }
    if (header.isMisquoted) {
      throw file.error(ErrorCode.INVALID_INPUT, "in the header, " + CsvSplitter.MISQUOTED);
    }
  }

  /// pandas and R write their row labels under no name.
  private static List<String> namesOf(List<String> written) {
    return Streams.mapWithIndex(
            written.stream().map(CharMatcher.whitespace()::trimFrom),
            (name, index) -> Strings.isNullOrEmpty(name) ? "column" + (index + 1) : name)
        .toList();
  }
}
