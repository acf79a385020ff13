package dev.sheaf.perf.engine;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.TimeStampMicroTZVector;
import org.apache.arrow.vector.TimeStampSecTZVector;
import org.apache.arrow.vector.UInt1Vector;
import org.apache.arrow.vector.UInt2Vector;
import org.apache.arrow.vector.UInt4Vector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.jspecify.annotations.Nullable;

/// The values of a record batch as Java objects.
final class ArrowRows {
  private ArrowRows() {}

  /// Arrow gives dates and times as bare numbers, and unsigned numbers as signed.
  private static @Nullable Object valueOf(FieldVector column, int row) {
    if (column.isNull(row)) {
      return null;
    }
    return switch (column) {
      case DateDayVector days -> LocalDate.ofEpochDay(days.get(row));
      case TimeMicroVector times -> LocalTime.ofNanoOfDay(1000 * times.get(row));
      case TimeStampMicroTZVector times -> Instant.EPOCH.plus(times.get(row), ChronoUnit.MICROS);
      case TimeStampSecTZVector times -> Instant.ofEpochSecond(times.get(row));
      case UInt1Vector numbers -> numbers.getValueAsLong(row);
      case UInt2Vector numbers -> numbers.getValueAsLong(row);
      case UInt4Vector numbers -> numbers.getValueAsLong(row);
      case UInt8Vector numbers -> numbers.getObjectNoOverflow(row);
      case ListVector lists ->
          IntStream.range(lists.getElementStartIndex(row), lists.getElementEndIndex(row))
              .<@Nullable Object>mapToObj(item -> valueOf(lists.getDataVector(), item))
              .toList();
      case StructVector structs ->
          structs.getChildrenFromFields().stream()
              .<@Nullable Object>map(field -> valueOf(field, row))
              .toList();
      default -> column.getObject(row);
    };
  }

  static void addRows(VectorSchemaRoot batch, List<List<@Nullable Object>> rows) {
    for (int index = 0; index < batch.getRowCount(); index++) {
      List<@Nullable Object> row = new ArrayList<>(batch.getFieldVectors().size());
      for (FieldVector column : batch.getFieldVectors()) {
        row.add(valueOf(column, index));
      }
      rows.add(row);
    }
  }
}
