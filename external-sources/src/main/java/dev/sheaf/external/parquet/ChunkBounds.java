package dev.sheaf.external.parquet;
import java.nio.ByteOrder;
import java.math.BigInteger;
import java.util.Optional;
import java.nio.ByteBuffer;
import dev.sheaf.exec.type.Value;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;
import com.google.common.math.LongMath;
import dev.sheaf.exec.domain.Bounds;

import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;

/// What a column chunk's statistics prove. Only those count whose order every writer has got right.
final class ChunkBounds {
  private ChunkBounds() {}

  static Optional<Bounds> of(ParquetColumn.Flat column, RowGroup group) {
    ColumnMetaData chunk = group.getColumns().get(column.chunk()).getMeta_data();
    Statistics known = chunk == null ? null : chunk.getStatistics();
    if (known == null) {
      return Optional.empty();
    }
    if (known.isSetNull_count() && known.getNull_count() == group.getNum_rows()) {
      return Optional.of(Bounds.ALL_NULL);
    }
    boolean hasNulls = !known.isSetNull_count() || known.getNull_count() > 0;
    return known.isSetMin_value() && known.isSetMax_value()
        ? valueOf(column, known.getMin_value()).flatMap(min -> valueOf(column, known.getMax_value()).filter(max -> min.compareTo(max) <= 0).map(max -> new Bounds.Between(min, max, hasNulls)))
        : Optional.empty();
  }

  private static Optional<Value> valueOf(ParquetColumn.Flat column, byte[] bytes) {
    boolean isInteger = (column.stored() == Type.INT32 || column.stored() == Type.INT64) && bytes.length == column.fixedLength();
    ByteBuffer number = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    return switch (column.conversion()) {
      case SAME, MILLIS -> isInteger
          ? Optional.of(Value.of(LongMath.saturatedMultiply(bytes.length == Integer.BYTES ? number.getInt() : number.getLong(), column.conversion() == Conversion.MILLIS ? 1000 : 1)))
          : Optional.empty();
      case TEXT, BINARY -> Optional.of(Value.of(bytes));
      case BIG_ENDIAN_DECIMAL -> bytes.length == 0 ? Optional.empty() : Optional.of(Value.of(new BigInteger(bytes)));
      default -> Optional.empty();
    };
  }
}
