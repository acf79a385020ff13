package dev.sheaf.external.csv;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.file.ColumnNames;
import dev.sheaf.external.file.Destination;
import dev.sheaf.external.file.FileRows;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.file.ReadOptions;
import dev.sheaf.external.file.ReadRequest;
import dev.sheaf.external.text.Block;
import dev.sheaf.external.text.Splitter;
import dev.sheaf.external.text.TextFormat;
import dev.sheaf.external.text.TextRows;
import dev.sheaf.external.value.Evidence;
import dev.sheaf.external.value.Examiner;
import dev.sheaf.external.value.Verdicts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/// Files of separated values. Each has its own dialect, and its own order of the columns.
public final class CsvFormat implements TextFormat<CsvFile> {
  private final List<CsvFile> files = new ArrayList<>();
  private final ReadOptions options;
  private final List<String> columns;
  private final boolean hasOwnNames;

  private CsvFormat(ReadRequest request, Block scratch) {
    this.options = request.options();
    Destination destination = request.destination();
    List<String> given =
        destination.overridesNames() || !options.hasHeader() ? destination.names() : List.of();
    Function<String, Optional<Field>> bound = destination.finder();
    ColumnNames first = null;
    for (InputFile file : request.files()) {
      request.checkpoint().run();
      Layout layout = layoutOf(file, given, scratch);
      ColumnNames names =
          new ColumnNames(
              file,
              layout.names().stream()
                  .map(name -> bound.apply(name).map(Field::name).orElse(name))
                  .toList());
      first = first == null ? names : first;
      EmptyRows emptyRows = EmptyRows.of(layout, options.keepsEmptyRows());
      files.add(new CsvFile(file, layout, names.positionsOf(first), emptyRows));
    }
    this.columns = requireNonNull(first).names();
    this.hasOwnNames = options.hasHeader() && given.isEmpty();
  }

  public static FileRows open(ReadRequest request) {
    return open(request, TextRows.BLOCK_BYTES);
  }

  static FileRows open(ReadRequest request, int blockBytes) {
    CsvFormat format;
    try (MemoryScope memory = request.workspace().memory().newChild()) {
      format =
          new CsvFormat(request, new Block(new Workspace(memory, request.workspace().kernels())));
    }
    return TextRows.of(format, request, blockBytes);
  }

  @Override
  public List<CsvFile> files() {
    return files;
  }

  @Override
  public List<String> columns() {
    return columns;
  }

  @Override
  public Verdicts.Habits habits() {
    return new Verdicts.Habits(
        options.decimalMark() == null
            && options.hasHeader()
            && files.stream()
                .anyMatch(
                    file -> Arrays.equals(file.layout().dialect().separator(), new byte[] {';'})),
        files.stream().allMatch(file -> file.layout().quotesAllNames()));
  }

  @Override
  public Splitter<CsvFile> newDiscoverer() {
    return new CsvSplitter(columns);
  }

  @Override
  public Splitter<CsvFile> newSplitter(List<String> names, boolean isGuess) {
    return new CsvSplitter(names);
  }

  /// Without a header, the first row would be lost to the names. It shows where every column that
  /// is not text has a name like its values. Years are let through, since tables are laid out so.
  @Override
  public void check(List<Verdicts.Column> found) {
    CsvFile file = files.getFirst();
    if (!hasOwnNames
        || file.layout().quotesAllNames()
        || found.stream().anyMatch(column -> column.given() != null)) {
      return;
    }
    Examiner examiner = new Examiner(options);
    String example = null;
    for (Verdicts.Column column : found) {
      if (!column.evidence().type().isText() && !column.name().matches("(19|20)\\d\\d")) {
        Evidence withName = column.evidence().copy();
        examiner.add(column.name(), withName);
        if (withName.type().isText()) {
          return;
        }
        example = column.name();
      }
    }
    if (example != null) {
      throw file.input()
          .error(
              ErrorCode.INVALID_INPUT,
              "the header holds values such as '%s'; add one that names the columns, or set the option header to false"
                  .formatted(example));
    }
    if (file.layout().hasTitle()) {
      throw file.input()
          .error(
              ErrorCode.INVALID_INPUT,
              file.firstLine() - 1,
              "this may be the header, below a title, or a row with too many fields; set the option skip_rows or column_separator");
    }
  }

  private Layout layoutOf(InputFile file, List<String> given, Block scratch) {
    byte[] separator = options.separator();
    if (separator == null
        || given.isEmpty()
        || options.hasHeader()
        || Objects.requireNonNullElse(options.skippedLines(), 0) > 0) {
      return new Sniffer(file, options, scratch).layout(given);
    }
    Dialect dialect =
        Dialect.of(options, separator)
            .with(
                Boolean.TRUE.equals(options.trimsSpace()),
                Boolean.TRUE.equals(options.hasFormulaGuards()));
    return new Layout(dialect, given, 0, 1, false, false);
  }
}
