package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.sketch.Bitmap;
import dev.sheaf.exec.sketch.Bitmaps;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Rows;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;
import java.util.HashMap;
import java.util.Map;

/// The aggregates on bitmaps. An entry is a label, a length, and so many bytes of [Bitmaps]. Only
/// while a state is compacted, to one entry for each label, are its bitmaps on the heap.
final class BitmapLog extends Log {
  private static final int LEAST_COMPACTED_BYTES = 4000;
  private static final int ENTRY_HEADER_BYTES = 2 * Integer.BYTES;

  /// The heap has to hold it.
  private static final int MAX_BYTES = 64 << 20;

  private final AggregateFunction function;
  private final long labels;
  private final Kernels kernels;
  private final VectorBuffer flat;
  private final VectorBuffer flatLabels;
  private final TextBuilder out = new TextBuilder();

  BitmapLog(AggregateCall call, Workspace workspace) {
    super(LEAST_COMPACTED_BYTES);
    this.function = call.function();
    this.labels = call.parameters().isEmpty() ? 1 : call.parameters().getFirst().asLong();
    this.kernels = workspace.kernels();
    this.flat = workspace.newVectorBuffer();
    this.flatLabels = workspace.newVectorBuffer();
  }

  @Override
  public void add(States states, Groups groups, Batch values) {
    FlatVector vector = flat.flatten(values.column(0));
    FlatVector labelled = values.columnCount() > 1 ? flatLabels.flatten(values.column(1)) : null;
    for (int row = 0; row < groups.count(); row++) {
      int label = labelled == null ? 0 : (int) Rows.low(labelled, row);
      if (vector instanceof BytesVector bitmaps) {
        int bytes = Views.length(bitmaps.view(row));
        long entry = append(states, groups.get(row), ENTRY_HEADER_BYTES + bytes);
        Records.copy(Views.data(bitmaps.view(row)), start(entry, label, bytes), bytes);
      } else {
        long value = Bitmaps.member(Rows.high(vector, row), Rows.low(vector, row));
        long entry = append(states, groups.get(row), ENTRY_HEADER_BYTES + Bitmaps.SINGLE_BYTES);
        Bitmaps.writeSingle(start(entry, label, Bitmaps.SINGLE_BYTES), value);
      }
    }
  }

  @Override
  void compact(Blobs blobs, long word) {
    Map<Integer, Bitmap> byLabel = read(word);
    Blobs.shorten(word, 0);
    byLabel.forEach(
        (label, bitmap) -> {
          long bytes = Bitmaps.prepare(bitmap);
          if (Blobs.length(word) + bytes > MAX_BYTES) {
            throw new SheafException(
                ErrorCode.LIMIT_EXCEEDED,
                "The bitmaps of one group take more than %d MiB; use count(DISTINCT), or more groups"
                    .formatted(MAX_BYTES >> 20));
          }
          long body = start(blobs.append(word, ENTRY_HEADER_BYTES + bytes), label, (int) bytes);
          Bitmaps.write(bitmap, Memory.asByteBuffer(body, (int) bytes));
        });
  }

  @Override
  public Vector results(States states, Groups groups, VectorBuffer into) {
    boolean counts =
        function == AggregateFunction.BITMAP_UNION_COUNT
            || function == AggregateFunction.INTERSECT_COUNT;
    Results results = new Results(into, groups.count());
    for (int i = 0; i < groups.count(); i++) {
      Map<Integer, Bitmap> byLabel = read(states.at(groups.get(i), 0));
      Bitmap common =
          byLabel.size() < labels
              ? new Bitmap()
              : byLabel.values().stream().reduce(Bitmap::and).orElseThrow();
      if (counts) {
        results.set(i, common.count());
      } else {
        results.copyBytes(i, Bitmaps.append(out.clear(), common));
      }
    }
    return counts ? results.asIntegers(kernels) : results.asBytes();
  }

  private Map<Integer, Bitmap> read(long word) {
    Map<Integer, Bitmap> byLabel = new HashMap<>();
    for (long at = Blobs.data(word), end = at + Blobs.length(word); at < end; ) {
      int label = Memory.getInt(at);
      int bytes = Memory.getInt(at + Integer.BYTES);
      at += ENTRY_HEADER_BYTES;
      if (function == AggregateFunction.BITMAP_INTERSECT) {
        byLabel.merge(label, Bitmaps.read(at, bytes), Bitmap::and);
      } else {
        Bitmaps.addTo(byLabel.computeIfAbsent(label, _ -> new Bitmap()), at, bytes);
      }
      at += bytes;
    }
    return byLabel;
  }

  /// Returns where the bitmap goes.
  private static long start(long entry, int label, int bytes) {
    Memory.putInt(entry, label);
    Memory.putInt(entry + Integer.BYTES, bytes);
    return entry + ENTRY_HEADER_BYTES;
  }
}
