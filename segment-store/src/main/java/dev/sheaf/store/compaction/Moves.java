package dev.sheaf.store.compaction;

import dev.sheaf.exec.kernel.BinarySearch;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.memory.SpillFile;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.store.rowset.PartRange;
import dev.sheaf.store.rowset.RowSets;
import dev.sheaf.store.rowset.SpilledLongs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;
import org.roaringbitmap.RoaringBitmap;

/// Where a merge put each row, so that rows that were deleted while it ran can be deleted from what
/// it wrote. Safe for many threads.
public final class Moves {
  private final SpillFile file;
  private final Map<Integer, List<Moved>> byPart = new HashMap<>();

  /// The new ids of a part's rows from `from` up to `to`, or -1 for those that were gone.
  private record Moved(int from, int to, SpilledLongs newIds) {}

  public Moves(SpillFile file) {
    this.file = file;
  }

  /// Records one write.
  ///
  /// @param oldIds of the rows that were written, each part's together and in ascending order
  /// @param newIds of the same rows
  public void add(IntegerVector oldIds, IntegerVector newIds, Workspace workspace) {
    VectorBuffer spread = workspace.newVectorBuffer();
    VectorBuffer scratch = workspace.newVectorBuffer();
    for (int start = 0, end; start < oldIds.length(); start = end) {
      int part = PartRange.numberOf(oldIds.getLong(start));
      end =
          BinarySearch.first(
              start, oldIds.length(), row -> PartRange.numberOf(oldIds.getLong(row)) != part);
      int from = PartRange.rowOf(oldIds.getLong(start));
      int rows = PartRange.rowOf(oldIds.getLong(end - 1)) + 1 - from;
      long address = spread.reserve(rows, Long.BYTES);
      Memory.fill(address, (long) Long.BYTES * rows, (byte) -1);
      for (int row = start; row < end; row++) {
        int at = PartRange.rowOf(oldIds.getLong(row)) - from;
        Memory.putLong(address + (long) Long.BYTES * at, newIds.getLong(row));
      }
      IntegerVector ids = IntegerVector.unbounded(address, Long.BYTES, rows, null);
      Moved moved = new Moved(from, from + rows, new SpilledLongs(ids, file, scratch));
      synchronized (this) {
        byPart.computeIfAbsent(part, _ -> new ArrayList<>()).add(moved);
      }
    }
    spread.release();
    scratch.release();
  }

  /// Adds the new ids of some rows of the part with this number.
  public synchronized void follow(int part, RoaringBitmap rows, RowSets newIds, Buffer memory) {
    for (Moved moved : byPart.getOrDefault(part, List.of())) {
      IntToLongFunction reader = moved.newIds.newReader(memory);
      rows.forEachInRange(
          moved.from,
          moved.to - moved.from,
          (int row) -> {
            long id = reader.applyAsLong(row - moved.from);
            if (id >= 0) {
              newIds.add(id);
            }
          });
    }
  }
}
