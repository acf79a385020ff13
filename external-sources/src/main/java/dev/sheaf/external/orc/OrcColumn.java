package dev.sheaf.external.orc;

import com.google.common.base.Utf8;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.nested.Packer;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.value.Int128;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.file.VectorWriter;
import dev.sheaf.external.text.Decoded;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MultiValuedColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.orc.TypeDescription;
import org.jspecify.annotations.Nullable;

/// Copies the ORC reader's vectors for a column, or for a part of one, and refuses any value that
/// its Sheaf type cannot hold exactly.
final class OrcColumn {
  /// Past this, a dictionary takes longer to check than the strings that a batch has of it.
  private static final int SHARED_BYTES_PER_ROW = 256;

  private final String name;
  private final InputFile file;
  private final DataType type;
  private final VectorWriter writer;
  private final List<OrcColumn> parts;
  private final @Nullable Packer packer;
  private final Int128 wide = new Int128();
  private final int[] lengths;
  private final long[] validity;

  OrcColumn(TypeDescription stored, String name, InputFile file, Workspace workspace) {
    this.name = name;
    this.file = file;
    this.type = typeOf(stored, name, file);
    this.writer = new VectorWriter(type, workspace.newVectorBuffer(), workspace.kernels());
    this.parts =
        type.isNested()
            ? stored.getChildren().stream()
                .map(part -> new OrcColumn(part, name, file, workspace))
                .toList()
            : List.of();
    this.packer = type.isNested() ? new Packer(type, workspace) : null;
    this.lengths = new int[type.isNested() ? Batch.MAX_ROWS : 0];
    this.validity = new long[Bits.words(lengths.length)];
  }

  static DataType typeOf(TypeDescription stored, String name, InputFile file) {
    Supplier<List<DataType>> parts =
        () -> stored.getChildren().stream().map(part -> typeOf(part, name, file)).toList();
    return switch (stored.getCategory()) {
      case BOOLEAN -> DataType.BOOLEAN;
      case BYTE -> DataType.TINYINT;
      case SHORT -> DataType.SMALLINT;
      case INT -> DataType.INT;
      case LONG -> DataType.BIGINT;
      case FLOAT -> DataType.FLOAT;
      case DOUBLE -> DataType.DOUBLE;
      case DECIMAL -> DataType.decimal(stored.getPrecision(), stored.getScale());
      case STRING, CHAR, VARCHAR -> DataType.VARCHAR;
      case BINARY -> DataType.VARBINARY;
      case DATE -> DataType.DATE;
      case TIMESTAMP -> DataType.DATETIME;
      case TIMESTAMP_INSTANT -> DataType.TIMESTAMPTZ;
      case LIST -> DataType.array(parts.get().getFirst());
      case MAP -> DataType.map(parts.get().getFirst(), parts.get().getLast());
      case STRUCT -> DataType.struct(stored.getFieldNames(), parts.get());
      default ->
          throw file.error(
              ErrorCode.NOT_SUPPORTED,
              "column '%s' is a %s, which Sheaf cannot read"
                  .formatted(name, stored.getCategory().getName()));
    };
  }

  FlatVector read(ColumnVector vector, int from, int count) {
    if (packer != null) {
      return readNested(vector, from, count, packer);
    }
    writer.start(count);
    if (vector.noNulls && !vector.isRepeating && from == 0) {
      addDense(vector, count);
    }
    for (int row = from + writer.rows(); row < from + count; row++) {
      int at = vector.isRepeating ? 0 : row;
      if (!vector.noNulls && vector.isNull[at]) {
        writer.addNull();
      } else {
        add(vector, at);
      }
    }
    FlatVector values = writer.finish();
    if (!writer.isInRange(values)) {
      throw invalid("has a value outside the range of " + type);
    }
    return values;
  }

  /// The usual kinds of vector have loops of their own. Others are left.
  private void addDense(ColumnVector vector, int count) {
    switch (vector) {
      case LongColumnVector integers -> writer.addAll(integers.vector, count);
      case TimestampColumnVector times -> {
        for (int row = 0; row < count; row++) {
          writer.add(micros(times.time[row], times.nanos[row]));
        }
      }
      case BytesColumnVector strings -> addAscii(strings, count);
      default -> {}
    }
  }

  /// Strings mostly share one array, and none of them needs a check if all of that is ASCII.
  @SuppressWarnings("ReferenceEquality")
  private void addAscii(BytesColumnVector strings, int count) {
    byte[] shared = strings.vector[0];
    if (shared != null
        && shared.length <= (long) count * SHARED_BYTES_PER_ROW
        && Decoded.asciiPrefix(shared, 0, shared.length) == shared.length) {
      for (int row = 0; row < count && strings.vector[row] == shared; row++) {
        writer.add(shared, strings.start[row], strings.length[row]);
      }
    }
  }

  private void add(ColumnVector vector, int at) {
    switch (vector) {
      case LongColumnVector integers -> writer.add(integers.vector[at]);
      case BytesColumnVector strings -> addBytes(strings, at);
      case DoubleColumnVector reals -> writer.add(Double.doubleToRawLongBits(reals.vector[at]));
      case TimestampColumnVector times -> writer.add(micros(times.time[at], times.nanos[at]));
      default -> {
        BigDecimal value =
            ((DecimalColumnVector) vector).vector[at].getHiveDecimal().bigDecimalValue();
        wide.set(value.setScale(type.scale()).unscaledValue());
        writer.add(wide.high(), wide.low());
      }
    }
  }

  private void addBytes(BytesColumnVector strings, int at) {
    byte[] bytes = strings.length[at] == 0 ? new byte[0] : strings.vector[at];
    int start = strings.length[at] == 0 ? 0 : strings.start[at];
    if (type.isText() && !Utf8.isWellFormed(bytes, start, strings.length[at])) {
      throw invalid("has a string that is not valid UTF-8");
    }
    writer.add(bytes, start, strings.length[at]);
  }

  /// The nanoseconds repeat the milliseconds, and before 1970 some writers make them negative.
  private long micros(long millis, int nanos) {
    if (nanos % 1000 != 0) {
      throw invalid("has a time with nanoseconds, and a %s holds microseconds".formatted(type));
    }
    // Far outside every type's range, and far from overflowing.
    return 1000 * Math.clamp(millis, -1L << 52, 1L << 52) + nanos % 1_000_000 / 1000;
  }

  private FlatVector readNested(ColumnVector vector, int from, int count, Packer values) {
    long first = vector instanceof MultiValuedColumnVector ? -1 : from;
    long entries = 0;
    Bits.fill(validity, count, true);
    for (int row = 0; row < count; row++) {
      boolean isNull = !vector.noNulls && vector.isNull[vector.isRepeating ? 0 : from + row];
      if (isNull) {
        Bits.clear(validity, row);
      }
      lengths[row] = 1;
      if (vector instanceof MultiValuedColumnVector lists) {
        lengths[row] = isNull ? 0 : Math.toIntExact(lists.lengths[from + row]);
        first = first < 0 && !isNull ? lists.offsets[from + row] : first;
      }
      entries += lengths[row];
    }
    ColumnVector[] children =
        switch (vector) {
          case ListColumnVector list -> new ColumnVector[] {list.child};
          case MapColumnVector map -> new ColumnVector[] {map.keys, map.values};
          default -> ((StructColumnVector) vector).fields;
        };
    values.start(lengths, count, validity);
    for (long done = 0; done < entries; done += Batch.MAX_ROWS) {
      List<FlatVector> piece = new ArrayList<>();
      for (OrcColumn part : parts) {
        piece.add(
            part.read(
                children[piece.size()],
                (int) (first + done),
                (int) Math.min(Batch.MAX_ROWS, entries - done)));
      }
      if (type.kind() == TypeKind.MAP && piece.getFirst().mayHaveNulls()) {
        throw invalid("has a map with a NULL key");
      }
      values.append(piece);
    }
    return values.finish();
  }

  private SheafException invalid(String problem) {
    return file.error(ErrorCode.INVALID_VALUE, "column '%s' %s".formatted(name, problem));
  }
}
