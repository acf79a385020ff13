package dev.sheaf.server.node;

import com.google.common.base.Splitter;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.LazyColumns;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.server.log.LogOptions;
import dev.sheaf.server.statement.Cancellation;
import dev.sheaf.server.statement.IngestMode;
import dev.sheaf.server.statement.IngestOptions;
import dev.sheaf.server.statement.Query;
import dev.sheaf.server.statement.Session;
import dev.sheaf.server.statement.Upload;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Runs statements in a session, and gives each row as text with bars between its values.
public record Sql(Session session) {
  public Sql(Node node) {
    this(node.openSession());
  }

  public static NodeConfig config(Path folder) {
    return NodeConfig.of(folder)
        .withMemory(512 << 20)
        .withThreads(2)
        .withLog(new LogOptions(16 << 20, 1024));
  }

  public long update(String script) {
    return session.update(script, new Cancellation());
  }

  public List<String> rows(String query) {
    return rows(session.prepare(query).bind(List.of()));
  }

  List<String> rows(String query, Runnable oncePinned) {
    return rows(session.prepare(query).bind(List.of()), oncePinned);
  }

  /// Each rowset of a table's first tablet, as its versions and its state.
  List<String> rowsets(String table) {
    String command =
        Splitter.on('|').splitToList(rows("SHOW TABLETS FROM " + table).getFirst()).getLast();
    return rows(command).stream()
        .map(row -> String.join(" ", Splitter.on('|').splitToList(row).subList(1, 3)))
        .toList();
  }

  public long number(String query) {
    return Long.parseLong(rows(query).getFirst());
  }

  long ingest(String table, IngestMode mode, Upload upload) {
    return session.ingest(null, table, new IngestOptions(mode), upload, new Cancellation());
  }

  static List<String> rows(Query query) {
    return rows(query, () -> {});
  }

  /// `oncePinned` runs when the query has its snapshot, and has read nothing yet.
  static List<String> rows(Query query, Runnable oncePinned) {
    List<String> rows = new ArrayList<>();
    Sink sink =
        () ->
            batch -> {
              for (int row = 0; row < batch.rows(); row++) {
                rows.add(text(batch, row));
              }
              return Sink.Push.NEEDS_INPUT;
            };
    try {
      query
          .run(
              _ -> {
                oncePinned.run();
                return sink;
              },
              new Cancellation())
          .join();
    } catch (CompletionException e) {
      throw SheafException.from(e);
    }
    return rows;
  }

  /// The numbers from 0 in a BIGINT column `n`. `beforeEnd` runs once they have all been sent.
  static Upload numbers(int count, Runnable beforeEnd) {
    return upload(count, Map.of("n", row -> row), beforeEnd);
  }

  /// The given BIGINT columns of so many rows, each a function of the row's number.
  static Upload upload(int count, Map<String, LongUnaryOperator> columns, Runnable beforeEnd) {
    List<String> names = List.copyOf(columns.keySet());
    return new Upload() {
      @Override
      public List<Field> fields() {
        return names.stream().map(name -> new Field(name, DataType.BIGINT, true)).toList();
      }

      @Override
      public void writeTo(Consumer<Batch> rows, Workspace workspace) {
        LazyColumns buffers = new LazyColumns(workspace);
        for (int from = 0; from < count; from += Batch.MAX_ROWS) {
          int length = Math.min(Batch.MAX_ROWS, count - from);
          List<Vector> vectors = new ArrayList<>();
          for (String name : names) {
            long address = buffers.buffer(vectors.size()).reserve(length, Long.BYTES);
            for (int row = 0; row < length; row++) {
              Memory.putInteger(
                  address, Long.BYTES, row, columns.get(name).applyAsLong(from + row));
            }
            vectors.add(IntegerVector.unbounded(address, Long.BYTES, length, null));
          }
          rows.accept(Batch.of(length, vectors));
        }
        beforeEnd.run();
      }
    };
  }

  static Upload numbers(int count) {
    return numbers(count, () -> {});
  }

  /// A table of the numbers from 1, in a column `n`.
  static String series(long count) {
    return "(SELECT generate_series AS n FROM generate_series(1, " + count + ")) AS series";
  }

  private static String text(Batch batch, int row) {
    return IntStream.range(0, batch.columnCount())
        .mapToObj(
            column ->
                switch (batch.column(column).get(row)) {
                  case Value.Null _ -> "NULL";
                  case Value.Int(long value) -> Long.toString(value);
                  case Value.Wide(BigInteger value) -> value.toString();
                  case Value.Real(double value) -> Double.toString(value);
                  case Value.Bytes bytes -> bytes.text();
                })
        .collect(Collectors.joining("|"));
  }
}
