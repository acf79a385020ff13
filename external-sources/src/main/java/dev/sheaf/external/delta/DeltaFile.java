package dev.sheaf.external.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import dev.sheaf.exec.domain.Bounds;
import dev.sheaf.exec.format.ValueText;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.external.lake.DataFile;
import dev.sheaf.external.lake.DeleteFiles;
import dev.sheaf.external.lake.Deletions;
import dev.sheaf.external.slice.TableColumn;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// A file that a Delta table's log has added.
///
/// @param partition the text of its partition's values, by stored name. Empty text is NULL
/// @param stats as its writer gave them, or a missing node
record DeltaFile(
    String location,
    long size,
    Map<String, String> partition,
    JsonNode stats,
    boolean hasChanges,
    Supplier<Deletions> deletionVector)
    implements DataFile {
  private static final int GUESSED_BYTES_PER_ROW = 50;

  /// Writers cut longer strings short, each in its own way.
  private static final int LONGEST_WHOLE_STRING = 31;

  /// Some write a decimal as a double, which holds so many digits.
  private static final int EXACT_DIGITS = 15;

  private static final long MICROS_PER_MILLI = 1000;

  @Override
  public long rows() {
    return stats.path("numRecords").asLong(size / GUESSED_BYTES_PER_ROW);
  }

  @Override
  public Optional<Value> constant(TableColumn column) {
    return column.storedNames().stream()
        .flatMap(name -> Stream.ofNullable(partition.get(name)))
        .findFirst()
        .map(
            text -> {
              if (text.isEmpty()) {
                return Value.NULL;
              }
              return column.type().equals(DataType.VARBINARY)
                  ? Value.of(text)
                  : ValueText.parse(text, column.type(), ZoneOffset.UTC);
            });
  }

  @Override
  public Optional<Bounds> bounds(TableColumn column) {
    DataType type = column.type();
    if (column.storedNames().isEmpty() || type.isNested()) {
      return Optional.empty();
    }
    String name = column.storedNames().getFirst();
    long nulls = stats.path("nullCount").path(name).asLong(-1);
    if (nulls > 0 && nulls == stats.path("numRecords").asLong(-1)) {
      return Optional.of(Bounds.ALL_NULL);
    }
    // A time is cut to its millisecond.
    boolean isTime = type.equals(DataType.TIMESTAMPTZ) || type.equals(DataType.DATETIME);
    return bound(stats.path("minValues").path(name), type)
        .flatMap(
            min ->
                bound(stats.path("maxValues").path(name), type)
                    .map(
                        max ->
                            new Bounds.Between(
                                isTime ? Value.of(min.asLong() - MICROS_PER_MILLI) : min,
                                isTime ? Value.of(max.asLong() + MICROS_PER_MILLI) : max,
                                nulls != 0)));
  }

  @Override
  public Deletions deletions(DeleteFiles files) {
    return deletionVector.get();
  }

  private static Optional<Value> bound(JsonNode json, DataType type) {
    boolean isExact =
        switch (type.kind()) {
          case TINYINT, SMALLINT, INT, BIGINT -> json.isIntegralNumber();
          case DECIMAL -> json.isNumber() && type.precision() <= EXACT_DIGITS;
          case VARCHAR ->
              json.isTextual()
                  && json.asText().getBytes(StandardCharsets.UTF_8).length <= LONGEST_WHOLE_STRING
                  && CharMatcher.anyOf("\u007F\uFFFD").matchesNoneOf(json.asText());
          case DATE, DATETIME, TIMESTAMPTZ -> json.isTextual();
          default -> false;
        };
    return isExact
        ? ValueText.tryParse(
            json.isNumber() ? json.decimalValue().toPlainString() : json.asText(),
            type,
            ZoneOffset.UTC)
        : Optional.empty();
  }
}
