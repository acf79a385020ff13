package dev.sheaf.store.index;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.store.io.Input;
import dev.sheaf.store.io.Output;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.roaringbitmap.RoaringBitmap;

/// The Roaring bitmaps of some consecutive entries of a bitmap index: about a page's worth.
///
/// @param ends where each bitmap ends, from `data`
public record BitmapGroup(long ends, long data) {
  private static final int TARGET_BYTES = 64 << 10;

  /// Takes a group once it has been written.
  public interface Listener {
    void groupWritten(int firstEntry);
  }

  public static BitmapGroup parse(Input in) {
    int count = in.getInt();
    long ends = in.skip(4L * count);
    return new BitmapGroup(ends, in.skip(Memory.getInt(ends + 4L * (count - 1))));
  }

  /// Writes the rows of each code from 0 to `entries - 1`, and then the NULL rows as one more.
  public static void writeAll(IntegerVector codes, int entries, Output out, Listener listener) {
    int[] starts = new int[entries + 3];
    for (int row = 0; row < codes.length(); row++) {
      starts[entryOf(codes, row, entries) + 2]++;
    }
    Arrays.parallelPrefix(starts, Integer::sum);
    int[] rowsByEntry = new int[codes.length()];
    for (int row = 0; row < codes.length(); row++) {
      rowsByEntry[starts[entryOf(codes, row, entries) + 1]++] = row;
    }
    List<RoaringBitmap> group = new ArrayList<>();
    for (int entry = 0, bytes = 0; entry <= entries; entry++) {
      RoaringBitmap rows = new RoaringBitmap();
      rows.addN(rowsByEntry, starts[entry], starts[entry + 1] - starts[entry]);
      rows.runOptimize();
      group.add(rows);
      bytes += rows.serializedSizeInBytes();
      if (bytes >= TARGET_BYTES || entry == entries) {
        write(group, out);
        listener.groupWritten(entry + 1 - group.size());
        group.clear();
        bytes = 0;
      }
    }
  }

  public RoaringBitmap get(int index) {
    int start = index == 0 ? 0 : Memory.getInt(ends + 4L * (index - 1));
    int end = Memory.getInt(ends + 4L * index);
    RoaringBitmap rows = new RoaringBitmap();
    try {
      rows.deserialize(Memory.asByteBuffer(data + start, end - start));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return rows;
  }

  private static int entryOf(IntegerVector codes, int row, int nullEntry) {
    return codes.isNull(row) ? nullEntry : (int) codes.getLong(row);
  }

  private static void write(List<RoaringBitmap> group, Output out) {
    out.putInt(group.size());
    int end = 0;
    for (RoaringBitmap rows : group) {
      end += rows.serializedSizeInBytes();
      out.putInt(end);
    }
    for (RoaringBitmap rows : group) {
      int bytes = rows.serializedSizeInBytes();
      rows.serialize(Memory.asByteBuffer(out.append(bytes), bytes));
    }
  }
}
