package dev.sheaf.external.text;

import dev.sheaf.exec.text.Cursor;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.file.Faults;
import dev.sheaf.external.file.FileRows;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.file.ReadOptions;
import dev.sheaf.external.file.ReadRequest;
import dev.sheaf.external.value.Cells;
import dev.sheaf.external.value.ColumnParser;
import dev.sheaf.external.value.Evidence;
import dev.sheaf.external.value.Spelling;
import dev.sheaf.external.value.Verdicts;
import dev.sheaf.planner.catalog.Names;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Text files as rows. Where types are to be inferred, or local spellings understood, the files are
/// first surveyed.
public final class TextRows<F extends TextFile> implements FileRows {
  public static final int BLOCK_BYTES = 2 << 20;

  /// What a guess rests on.
  private static final int SAMPLE_BYTES = 256 << 10;

  /// So that a small input still keeps several threads busy.
  private static final int FEWEST_BLOCKS = 8;

  private final TextFormat<F> format;
  private final ReadOptions options;
  private final long totalBytes;
  private final int blockBytes;
  private final Map<Charset, String> guessedEncodings = new ConcurrentSkipListMap<>();
  private List<String> names = List.of();
  private List<Spelling> spellings = List.of();
  private boolean isGuess;
  private long rows;

  private TextRows(TextFormat<F> format, ReadRequest request, int largestBlock) {
    this.format = format;
    this.options = request.options();
    this.totalBytes = request.files().stream().mapToLong(InputFile::size).sum();
    this.blockBytes =
        (int) Math.min(largestBlock, Math.max(SAMPLE_BYTES, totalBytes / FEWEST_BLOCKS));
  }

  public static <F extends TextFile> FileRows of(
      TextFormat<F> format, ReadRequest request, int largestBlock) {
    TextRows<F> rows = new TextRows<>(format, request, largestBlock);
    if (!request.mayGuess() || !(rows.takeGiven(request) || rows.survey(request, true))) {
      var _ = rows.survey(request, false);
    }
    return rows;
  }

  @Override
  public List<Field> fields() {
    return spellings.stream().map(Spelling::field).toList();
  }

  @Override
  public long rows() {
    return rows;
  }

  @Override
  public List<String> remarks() {
    return guessedEncodings.entrySet().stream()
        .map(
            guess ->
                "%s is not UTF-8, and was read as %s; if letters look wrong, set the option encoding"
                    .formatted(guess.getValue(), guess.getKey()))
        .toList();
  }

  @Override
  public Reading read(List<Integer> columns, Workspace workspace) {
    Blocks<F> blocks = newBlocks(blockBytes);
    workspace.memory().onClose(blocks::close);
    return new Reading() {
      @Override
      public int parallelism() {
        // A block in work takes some ten times its size, and all may have an eighth of the budget.
        long affordable = workspace.memory().budget().limit() / 8 / (10L * blockBytes);
        return Math.clamp(
            Math.min(1 + 8 * totalBytes / SAMPLE_BYTES, affordable), 1, Integer.MAX_VALUE);
      }

      @Override
      public Cursor newCursor() {
        return new TextCursor(blocks, columns, workspace);
      }
    };
  }

  /// Looks at nothing, if every column has its type.
  private boolean takeGiven(ReadRequest request) {
    List<String> known = format.columns();
    Function<String, Optional<Field>> given = givenBy(request);
    rows = totalBytes / 100;
    return known != null
        && known.stream().allMatch(name -> given.apply(name).isPresent())
        && adopt(
            known.stream()
                .map(
                    name ->
                        new Verdicts.Column(name, given.apply(name).orElseThrow(), new Evidence()))
                .toList(),
            true);
  }

  private boolean survey(ReadRequest request, boolean onlyStart) {
    Survey<F> survey = new Survey<>(request, givenBy(request));
    try (Blocks<F> blocks =
        newBlocks(onlyStart ? Math.min(SAMPLE_BYTES, blockBytes) : blockBytes)) {
      survey.run(blocks, onlyStart ? 1 : Long.MAX_VALUE, format::newDiscoverer);
      rows = survey.rowsIn(totalBytes);
      return adopt(survey.columns(), !blocks.isExhausted());
    }
  }

  /// False if a guess would not be safe.
  private boolean adopt(List<Verdicts.Column> columns, boolean asGuess) {
    Verdicts verdicts =
        new Verdicts(format.files().getFirst().input(), columns, format.habits(), asGuess);
    if (asGuess && (columns.isEmpty() || !verdicts.isPlain())) {
      return false;
    }
    format.check(columns);
    names = columns.stream().map(Verdicts.Column::name).toList();
    spellings = verdicts.spellings();
    isGuess = asGuess;
    return true;
  }

  private Function<String, Optional<Field>> givenBy(ReadRequest request) {
    Function<String, Optional<Field>> bound = request.destination().finder();
    return name ->
        bound
            .apply(name)
            .or(
                () ->
                    options.textColumns().stream()
                        .filter(text -> Names.same(text, name))
                        .findFirst()
                        .map(_ -> new Field(name, DataType.VARCHAR, true)));
  }

  private Blocks<F> newBlocks(int bytes) {
    return new Blocks<>(
        format.files(),
        options.encoding(),
        bytes,
        (file, encoding) -> guessedEncodings.putIfAbsent(encoding, file.name()));
  }

  private final class TextCursor implements Cursor {
    private final Blocks<F> blocks;
    private final List<Integer> columns;
    private final List<ColumnParser> parsers;
    private final Block block;
    private final Splitter<F> splitter = format.newSplitter(names, isGuess);
    private final Cells cells = new Cells();
    private @Nullable F unstarted;

    TextCursor(Blocks<F> blocks, List<Integer> columns, Workspace workspace) {
      this.blocks = blocks;
      this.columns = columns;
      this.block = new Block(workspace);
      long[] run = new long[Batch.MAX_ROWS];
      this.parsers =
          columns.stream()
              .map(column -> new ColumnParser(spellings.get(column), options, run, workspace))
              .toList();
    }

    @Override
    public @Nullable Morsel claim() {
      Blocks.Taken<F> taken = blocks.next(block);
      if (taken == null) {
        return null;
      }
      unstarted = taken.file();
      return new Morsel(taken.file().input(), taken.bytes());
    }

    @Override
    public @Nullable Batch next(Faults faults) {
      if (unstarted != null) {
        splitter.start(block, unstarted);
        unstarted = null;
      }
      if (!splitter.next(cells, faults)) {
        return null;
      }
      List<Vector> vectors = new ArrayList<>(columns.size());
      for (int i = 0; i < columns.size(); i++) {
        vectors.add(
            parsers.get(i).parse(cells, columns.get(i), block.bytes(), block.mirror(), faults));
      }
      return Batch.of(cells.rows(), vectors);
    }

    @Override
    public long line(int row) {
      return block.lineAt(cells.rowStart(row));
    }

    @Override
    public String text(int row) {
      return block.text(cells.rowStart(row), cells.rowEnd(row));
    }

    @Override
    public void close() {}
  }
}
