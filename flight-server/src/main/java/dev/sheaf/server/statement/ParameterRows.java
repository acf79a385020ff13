package dev.sheaf.server.statement;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.session.Parameters;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/// Turns what a client sent for a statement's `?` marks into what the planner takes.
final class ParameterRows {
  /// Parameters are held on the heap, a value at a time. Bulk ingest has no such limit.
  private static final long MAX_BYTES = Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 8);

  private static final int VALUE_BYTES = 32;

  private ParameterRows() {}

  static Parameters of(List<Parameter> row) {
    return row.isEmpty()
        ? Parameters.NONE
        : new Parameters(
            row.stream().map(Parameter::type).toList(),
            List.of(row.stream().map(Parameter::value).toList()));
  }

  /// An upload without columns is how clients say that there are no parameters.
  static Parameters read(Upload upload, Workspace workspace) {
    List<DataType> types = upload.fields().stream().map(Field::type).toList();
    if (types.isEmpty()) {
      return Parameters.NONE;
    }
    List<List<Value>> rows = new ArrayList<>();
    AtomicLong bytes = new AtomicLong();
    upload.writeTo(
        batch -> {
          if (bytes.addAndGet(appendRows(batch, rows)) > MAX_BYTES) {
            throw new SheafException(
                ErrorCode.LIMIT_EXCEEDED,
                "The parameters take more than %d MiB; send smaller batches, or use bulk ingest"
                    .formatted(MAX_BYTES >> 20));
          }
        },
        workspace);
    return new Parameters(types, rows);
  }

  /// Returns about how much memory the new rows take.
  private static long appendRows(Batch batch, List<List<Value>> rows) {
    Vector[] columns = new Vector[batch.columnCount()];
    Arrays.setAll(columns, batch::column);
    long bytes = 0;
    for (int row = 0; row < batch.rows(); row++) {
      List<Value> values = new ArrayList<>(columns.length);
      for (Vector column : columns) {
        values.add(column.get(row));
        bytes += VALUE_BYTES + (values.getLast() instanceof Value.Bytes(byte[] b) ? b.length : 0);
      }
      rows.add(values);
    }
    return bytes;
  }
}
