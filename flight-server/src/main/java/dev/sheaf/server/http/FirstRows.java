package dev.sheaf.server.http;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.format.ValueText;
import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.server.statement.Cancellation;
import dev.sheaf.server.statement.Query;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The first rows of a query, as text. The query stops once there are enough.
///
/// @param hasMore whether it had further rows
record FirstRows(List<Heading> columns, List<List<@Nullable String>> rows, boolean hasMore) {
  private static final int LONGEST_CELL = 10_000;
  private static final long MOST_CHARACTERS = 4 << 20;

  record Heading(String name, String type, boolean isNumber) {}

  static FirstRows of(Query query, int mostRows, ZoneId zone) {
    Collector collector = new Collector(query.fields(), mostRows, zone);
    try {
      query.run(_ -> () -> collector, new Cancellation()).join();
    } catch (CompletionException e) {
      throw SheafException.from(e);
    }
    return new FirstRows(
        query.fields().stream()
            .map(each -> new Heading(each.name(), each.type().toString(), each.type().isNumeric()))
            .toList(),
        collector.rows,
        collector.hasMore);
  }

  /// Each row by the names of its columns.
  List<Map<String, @Nullable String>> records() {
    List<Map<String, @Nullable String>> records = new ArrayList<>();
    for (List<@Nullable String> row : rows) {
      Map<String, @Nullable String> record = new LinkedHashMap<>();
      columns.forEach(column -> record.put(column.name, row.get(record.size())));
      records.add(record);
    }
    return records;
  }

  private static final class Collector implements Sink.Writer {
    private final List<Field> fields;
    private final int mostRows;
    private final ZoneId zone;
    private final List<List<@Nullable String>> rows = new ArrayList<>();
    private long characters;
    private boolean hasMore;

    Collector(List<Field> fields, int mostRows, ZoneId zone) {
      this.fields = fields;
      this.mostRows = mostRows;
      this.zone = zone;
    }

    @Override
    public Sink.Push push(Batch batch) {
      List<Vector> columns = IntStream.range(0, fields.size()).mapToObj(batch::column).toList();
      for (int row = 0; row < batch.rows(); row++) {
        if (rows.size() == mostRows || characters > MOST_CHARACTERS) {
          hasMore = true;
          return Sink.Push.FINISHED;
        }
        List<@Nullable String> cells = new ArrayList<>();
        for (int column = 0; column < columns.size(); column++) {
          cells.add(textOf(columns.get(column).get(row), fields.get(column).type()));
        }
        rows.add(cells);
      }
      return Sink.Push.NEEDS_INPUT;
    }

    private @Nullable String textOf(Value value, DataType type) {
      String text =
          value.isNull()
              ? null
              : Ascii.truncate(ValueText.format(value, type, zone), LONGEST_CELL, "...");
      characters += Strings.nullToEmpty(text).length() + Long.BYTES;
      return text;
    }
  }
}
