package dev.sheaf.external.orc;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import com.google.common.primitives.Ints;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.file.FileRows;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.file.PartReading;
import dev.sheaf.external.file.SharedColumns;
import dev.sheaf.external.file.Unpacked;
import dev.sheaf.external.storage.HadoopStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.OrcConf;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.orc.StripeInformation;
import org.apache.orc.TypeDescription;
import org.jspecify.annotations.Nullable;

/// ORC files as rows, through the format's own reader. Each stripe is a morsel, unless there are
/// too few of them for the threads.
public final class OrcRows implements FileRows {
  /// The reader holds a whole stripe on the heap, and all of them may take this part of it.
  private static final int HEAP_SHARE = 3;

  /// Each piece of a stripe reads all of its bytes, which pays only for many rows.
  private static final int FEWEST_SPLIT_ROWS = 100_000;

  private final int threads;
  private final SharedColumns shared = new SharedColumns();
  private final List<Stripe> stripes = new ArrayList<>();

  /// Some or all of a stripe's rows.
  ///
  /// @param positions those of the table's columns in the file
  /// @param stride the rows from one place where a reader can start to the next, or 0 for none
  record Stripe(
      InputFile file,
      int[] positions,
      StripeInformation place,
      long firstRow,
      long rows,
      int stride,
      boolean isGregorian)
      implements PartReading.Part {
    @Override
    public long bytes() {
      return Math.round(
          (double) place.getLength()
              * (double) rows
              / (double) Math.max(1, place.getNumberOfRows()));
    }

    Stream<Stripe> split(int pieces) {
      if (stride == 0 || rows < FEWEST_SPLIT_ROWS) {
        return Stream.of(this);
      }
      long size = stride * Math.ceilDiv(rows, (long) stride * pieces);
      return LongStream.iterate(0, from -> from < rows, from -> from + size)
          .mapToObj(
              from ->
                  new Stripe(
                      file,
                      positions,
                      place,
                      firstRow + from,
                      Math.min(size, rows - from),
                      stride,
                      isGregorian));
    }
  }

  /// Reads the footers.
  public OrcRows(List<InputFile> files, int threads) {
    this.threads = threads;
    files.forEach(this::add);
  }

  @Override
  public List<Field> fields() {
    return shared.fields();
  }

  @Override
  public long rows() {
    return stripes.stream().mapToLong(Stripe::rows).sum();
  }

  @Override
  public Reading read(List<Integer> columns, Workspace workspace) {
    long room = Runtime.getRuntime().maxMemory() / HEAP_SHARE;
    long largest = 1;
    for (Stripe stripe : stripes) {
      if (stripe.place.getLength() > room) {
        throw stripe.file.error(
            ErrorCode.LIMIT_EXCEEDED,
            "a stripe is over %d MiB; write smaller ones, or raise --memory".formatted(room >> 20));
      }
      largest = Math.max(largest, stripe.place.getLength());
    }
    int mostAtOnce = Ints.saturatedCast(room / largest);
    int pieces = Math.ceilDiv(Math.min(threads, mostAtOnce), Math.max(1, stripes.size()));
    return new PartReading<>(
        stripes.stream().flatMap(stripe -> stripe.split(pieces)).toList(),
        mostAtOnce,
        () -> new StripeReader(columns, workspace));
  }

  List<Stripe> stripes() {
    return stripes;
  }

  private void add(InputFile file) {
    try (Reader reader = open(file, false)) {
      TypeDescription schema = reader.getSchema();
      if (schema.getCategory() != TypeDescription.Category.STRUCT) {
        throw file.error(
            ErrorCode.INVALID_INPUT, "the file is cut short, or its rows have no columns");
      }
      if (schema
          .getFieldNames()
          .containsAll(List.of("originalTransaction", "currentTransaction", "row"))) {
        throw file.error(
            ErrorCode.NOT_SUPPORTED,
            "the file is part of a transactional Hive table, and may hold rows that have been deleted");
      }
      List<Field> fields =
          Streams.zip(
                  schema.getFieldNames().stream(),
                  schema.getChildren().stream(),
                  (name, type) -> new Field(name, OrcColumn.typeOf(type, name, file), true))
              .toList();
      if (fields.isEmpty()) {
        throw file.error(ErrorCode.INVALID_INPUT, "the file is empty");
      }
      int[] positions = shared.add(file, fields);
      // Of the writers that do not name their calendar, only Java's has Julian dates before 1582.
      boolean isGregorian =
          reader.getWriterVersion().getWriterImplementation()
              != OrcFile.WriterImplementation.ORC_JAVA;
      long rows = 0;
      for (StripeInformation place : reader.getStripes()) {
        stripes.add(
            new Stripe(
                file,
                positions,
                place,
                rows,
                place.getNumberOfRows(),
                place.getIndexLength() == 0 ? 0 : reader.getRowIndexStride(),
                isGregorian));
        rows += place.getNumberOfRows();
      }
    } catch (IOException | RuntimeException e) {
      throw Unpacked.damaged(file, e);
    }
  }

  private static Reader open(InputFile file, boolean isGregorian) throws IOException {
    Configuration configuration = new Configuration(false);
    OrcConf.PROLEPTIC_GREGORIAN_DEFAULT.setBoolean(configuration, isGregorian);
    file.checkUnchanged();
    RawLocalFileSystem disk =
        new RawLocalFileSystem() {
          @Override
          public FSDataInputStream open(org.apache.hadoop.fs.Path path, int bufferBytes) {
            return HadoopStream.of(file);
          }
        };
    disk.initialize(disk.getUri(), configuration);
    return OrcFile.createReader(
        new org.apache.hadoop.fs.Path("/file"),
        OrcFile.readerOptions(configuration)
            .filesystem(disk)
            .maxLength(file.size())
            .useUTCTimestamp(true)
            .convertToProlepticGregorian(true));
  }

  static final class StripeReader implements PartReading.Reader<Stripe> {
    private final List<Integer> wanted;
    private final Workspace workspace;
    private @Nullable Open current;
    private long rowsLeft;

    private record Open(
        Stripe stripe,
        RecordReader records,
        VectorizedRowBatch batch,
        List<OrcColumn> columns,
        MemoryScope memory) {}

    StripeReader(List<Integer> wanted, Workspace workspace) {
      this.wanted = wanted;
      this.workspace = workspace;
    }

    @Override
    public void open(Stripe stripe) {
      close();
      MemoryScope memory = workspace.memory().newChild();
      memory.reserve(stripe.place.getLength());
      try (Reader reader = OrcRows.open(stripe.file, stripe.isGregorian)) {
        TypeDescription schema = reader.getSchema();
        boolean[] included = new boolean[schema.getMaximumId() + 1];
        included[0] = true;
        List<OrcColumn> columns = new ArrayList<>();
        for (int column : wanted) {
          int position = stripe.positions[column];
          TypeDescription type = schema.getChildren().get(position);
          Arrays.fill(included, type.getId(), type.getMaximumId() + 1, true);
          columns.add(
              new OrcColumn(
                  type,
                  schema.getFieldNames().get(position),
                  stripe.file,
                  new Workspace(memory, workspace.kernels())));
        }
        RecordReader records =
            reader.rows(reader.options().include(included).range(stripe.place.getOffset(), 1));
        if (stripe.rows < stripe.place.getNumberOfRows()) {
          records.seekToRow(stripe.firstRow);
        }
        rowsLeft = stripe.rows;
        current =
            new Open(
                stripe,
                records,
                schema.createRowBatch(
                    TypeDescription.RowBatchVersion.USE_DECIMAL64, Batch.MAX_ROWS),
                columns,
                memory);
      } catch (IOException | RuntimeException e) {
        throw Unpacked.damaged(stripe.file, e);
      }
    }

    @Override
    public @Nullable Batch next() {
      Open open = requireNonNull(current);
      try {
        if (rowsLeft == 0 || !open.records.nextBatch(open.batch)) {
          return null;
        }
        int rows = (int) Math.min(rowsLeft, open.batch.size);
        rowsLeft -= rows;
        List<Vector> vectors = new ArrayList<>();
        for (int i = 0; i < wanted.size(); i++) {
          vectors.add(
              open.columns
                  .get(i)
                  .read(open.batch.cols[open.stripe.positions[wanted.get(i)]], 0, rows));
        }
        return Batch.of(rows, vectors);
      } catch (IOException | RuntimeException e) {
        throw Unpacked.damaged(open.stripe.file, e);
      }
    }

    @Override
    public void close() {
      Open open = current;
      current = null;
      if (open != null) {
        try (MemoryScope _ = open.memory) {
          open.records.close();
        } catch (IOException e) {
          throw InputFile.unreadable(open.stripe.file.name(), e);
        }
      }
    }
  }
}
