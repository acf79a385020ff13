package dev.sheaf.exec.join;

import com.google.common.collect.Lists;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.SelectedBatch;
import dev.sheaf.exec.vector.SlicedBatch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// What a join gives of one side's rows, other than pairs, once it knows which of them have
/// matched.
final class LoneRows {
  private final JoinSpec spec;
  private final Workspace workspace;
  private final SelectedBatch selected;
  private final VectorBuffer markBuffer;
  private final long[] unmatched = new long[Bits.words(Batch.MAX_ROWS)];
  private final Map<PhysicalType, ConstantVector> nulls = new EnumMap<>(PhysicalType.class);

  LoneRows(JoinSpec spec, Workspace workspace) {
    this.spec = spec;
    this.workspace = workspace;
    this.selected = new SelectedBatch(workspace);
    this.markBuffer = workspace.newVectorBuffer();
  }

  /// @param right what IN must know of the whole right input
  Batch ofLeft(Batch rows, long[] matched, RightSummary right) {
    return switch (spec.kind()) {
      case LEFT_SEMI -> selected.select(rows, matched);
      case LEFT_ANTI -> unmatched(rows, matched);
      case LEFT_MARK -> marked(rows, matched, null);
      case IN_MARK -> marked(rows, matched, knownRows(rows, matched, right));
      case LEFT, FULL, SINGLE -> {
        Batch lone = unmatched(rows, matched);
        yield new SideBySide(lone, nulls(spec.rightTypes(), lone.rows()));
      }
      case INNER, RIGHT, RIGHT_SEMI, RIGHT_ANTI, RIGHT_MARK -> Prober.NOTHING;
    };
  }

  /// Some of the table's rows, after all the left's have been probed.
  Batch ofRight(JoinTable table, int from) {
    int count = Math.min(Batch.MAX_ROWS, table.rows() - from);
    Batch rows = new SlicedBatch(table.output(), from, count);
    long[] matched = new long[Bits.words(count)];
    table.matched(from, count, matched);
    return switch (spec.kind()) {
      case RIGHT_SEMI -> selected.select(rows, matched);
      case RIGHT_ANTI -> unmatched(rows, matched);
      case RIGHT_MARK -> marked(rows, matched, null);
      case RIGHT, FULL -> {
        Batch lone = unmatched(rows, matched);
        yield new SideBySide(nulls(spec.leftTypes(), lone.rows()), lone);
      }
      case INNER, LEFT, SINGLE, LEFT_SEMI, LEFT_ANTI, LEFT_MARK, IN_MARK -> Prober.NOTHING;
    };
  }

  private Batch unmatched(Batch rows, long[] matched) {
    System.arraycopy(matched, 0, unmatched, 0, Bits.words(rows.rows()));
    Bits.not(unmatched, rows.rows());
    return selected.select(rows, unmatched);
  }

  /// The rows for which IN is not NULL, or null if that is all.
  private long @Nullable [] knownRows(Batch rows, long[] matched, RightSummary right) {
    if (right.hasNullKey()) {
      return matched;
    }
    Vector key = spec.leftKeys(rows).getFirst();
    if (right.isEmpty() || !key.mayHaveNulls()) {
      return null;
    }
    long[] known = markBuffer.validity(rows.rows());
    Bits.fill(known, rows.rows(), false);
    for (int row = 0; row < rows.rows(); row++) {
      known[row >>> 6] |= (key.isNull(row) ? 0L : 1L) << row;
    }
    return known;
  }

  private Batch marked(Batch rows, long[] matched, long @Nullable [] validity) {
    int count = rows.rows();
    long address = markBuffer.reserve(count, Byte.BYTES);
    for (int row = 0; row < count; row++) {
      Memory.putByte(address + row, (byte) ((matched[row >>> 6] >>> row) & 1));
    }
    Vector mark = new IntegerVector(address, Byte.BYTES, count, validity, 0, 1);
    return new SideBySide(rows, Batch.of(count, List.of(mark)));
  }

  private Batch nulls(List<DataType> types, int rows) {
    return Batch.of(rows, Lists.transform(types, type -> nullOf(type.physical()).slice(0, rows)));
  }

  private ConstantVector nullOf(PhysicalType type) {
    return nulls.computeIfAbsent(
        type, _ -> workspace.newVectorBuffer().constant(Value.NULL, type, Batch.MAX_ROWS));
  }
}
