package dev.sheaf.external.csv;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.text.ValueParser;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.file.Morsel;
import dev.sheaf.external.file.VectorWriter;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The second pass over CSV files: parses chunks into batches.
final class ChunkParser implements Morsel.Reader {
  /// A batch of long rows ends early, so that its size is bounded.
  private static final int MAX_BATCH_BYTES = 4 << 20;

  private final List<Chunk> chunks;
  private final List<Column> columns = new ArrayList<>();
  private final ValueParser parser = new ValueParser(ZoneOffset.UTC);
  private int chunk;
  private @Nullable Records records;

  /// @param index its place among the table's columns
  private record Column(int index, Field field, VectorWriter writer) {}

  ChunkParser(List<Chunk> chunks, List<Field> fields, List<Integer> wanted, Workspace workspace) {
    this.chunks = chunks;
    for (int index : wanted) {
      Field field = fields.get(index);
      VectorBuffer buffer = workspace.newVectorBuffer();
      columns.add(
          new Column(index, field, new VectorWriter(field.type(), buffer, workspace.kernels())));
    }
  }

  @Override
  public void open(int morsel) {
    close();
    chunk = morsel;
    Chunk next = chunks.get(morsel);
    records = new Records(next.file().input(), next.start(), next.end(), next.firstLine());
    if (next.start() == 0) {
      records.nextNotBlank(); // The header.
    }
  }

  @Override
  public Batch next(int maxRows) {
    Records row = requireNonNull(records);
    CsvFile file = chunks.get(chunk).file();
    int[] positions = file.positions();
    columns.forEach(column -> column.writer().start(maxRows));
    int rows = 0;
    for (int bytes = 0; rows < maxRows && bytes < MAX_BATCH_BYTES; rows++) {
      if (!row.nextRow(positions.length)) {
        throw file.input().changed();
      }
      for (Column column : columns) {
        int position = positions[column.index()];
        if (file.header().spaced()
            && column.field().type().isText()
            && row.startsWithSpace(position)) {
          throw invalid(
              row,
              position,
              column.field(),
              "starts with a space, as the names do; remove the spaces after the commas");
        }
        add(row, position, column.field(), column.writer());
      }
      bytes += row.recordBytes();
    }
    return Batch.of(rows, columns.stream().map(column -> column.writer().finish()).toList());
  }

  @Override
  public void close() {
    if (records != null) {
      records.close();
    }
  }

  private void add(Records row, int position, Field field, VectorWriter writer) {
    DataType type = field.type();
    int start = row.start(position);
    int length = row.length(position);
    boolean string = type.physical() == PhysicalType.BYTES;
    if (string ? length == 0 && !row.isQuoted(position) : row.isBlank(position)) {
      if (!field.nullable()) {
        throw invalid(row, position, field, "is NULL, and the column is NOT NULL");
      }
      writer.addNull();
    } else if (string) {
      if (isTooLong(row, position, type)) {
        throw invalid(row, position, field, "is too long for " + type);
      }
      writer.add(row.bytes(), start, length);
    } else if (!parser.parse(row.bytes(), start, start + length, type)) {
      throw invalid(row, position, field, "is not a value of type " + type);
    } else if (type.isFloatingPoint()) {
      writer.add(Double.doubleToRawLongBits(parser.real()));
    } else {
      writer.add(parser.integer().high(), parser.integer().low());
    }
  }

  private static boolean isTooLong(Records row, int position, DataType type) {
    int length = row.length(position);
    if (type.precision() == 0 || length <= type.precision()) {
      return false;
    }
    for (int at = row.start(position), end = at + length; at < end && type.isText(); at++) {
      length -= (row.bytes()[at] & 0xC0) == 0x80 ? 1 : 0; // A character's later bytes.
    }
    return length > type.precision();
  }

  private static SheafException invalid(Records row, int position, Field field, String problem) {
    return row.error(ErrorCode.INVALID_VALUE, position, field.name(), problem);
  }
}
