package dev.sheaf.server.flight;

import dev.sheaf.exec.arrow.ArrowImporter;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.server.statement.Parameter;
import dev.sheaf.server.statement.Upload;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.arrow.flight.FlightRuntimeException;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.memory.OutOfMemoryException;

/// The rows of a DoPut call.
final class StreamUpload implements Upload {
  private final FlightStream stream;
  private final List<Field> fields;
  private boolean hasBatch;

  /// Waits for the first record batch or the end. Waiting for the schema instead would be for ever
  /// if the client sends none.
  StreamUpload(FlightStream stream) {
    this.stream = stream;
    this.hasBatch = advance();
    this.fields =
        stream.hasRoot()
            ? ArrowImporter.fields(stream.getSchema(), stream.getDictionaryProvider())
            : List.of();
  }

  @Override
  public List<Field> fields() {
    return fields;
  }

  @Override
  public void writeTo(Consumer<Batch> rows, Workspace workspace) {
    if (fields.isEmpty()) {
      return;
    }
    var importer = new ArrowImporter(stream.getSchema(), stream.getDictionaryProvider(), workspace);
    for (; hasBatch; hasBatch = advance()) {
      importer.read(stream.getRoot(), rows);
    }
  }

  /// The values of the only row, or none if there is no row.
  List<Parameter> toParameters(MemoryBudget budget) {
    List<Parameter> parameters = new ArrayList<>();
    try (MemoryScope memory = budget.newScope()) {
      writeTo(
          batch -> {
            if (batch.rows() > 1 || !parameters.isEmpty()) {
              throw new SheafException(
                  ErrorCode.INVALID_STATEMENT,
                  "A query takes one row of parameters; run an INSERT of many as a batch update");
            }
            for (int i = 0; i < fields.size(); i++) {
              parameters.add(new Parameter(fields.get(i).type(), batch.column(i).get(0)));
            }
          },
          new Workspace(memory, Kernels.BEST));
    }
    return parameters;
  }

  private boolean advance() {
    try {
      return stream.next();
    } catch (OutOfMemoryException e) {
      throw MessageMeter.tooLarge(e);
    } catch (FlightRuntimeException e) {
      throw new SheafException(ErrorCode.CANCELLED, "The upload was broken off", e);
    } catch (RuntimeException e) {
      throw new SheafException(
          ErrorCode.INVALID_INPUT, "The upload is not valid Arrow data: " + e.getMessage(), e);
    }
  }
}
