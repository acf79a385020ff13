package dev.sheaf.exec.window;

import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.RealVector;
import dev.sheaf.exec.vector.Vector;
import org.jspecify.annotations.Nullable;

/// The functions of a row's place in its partition. Each does a whole page at once.
final class RankColumn implements WindowColumn {
  private final Page page;
  private final WindowCall.Positional call;
  private final StretchReader reader;
  private final Buffer values;

  RankColumn(Page page, WindowCall.Positional call) {
    this.page = page;
    this.call = call;
    this.reader = new StretchReader(page);
    this.values = page.workspace().newBuffer();
  }

  @Override
  public Vector valuesFrom(int row) {
    long address = values.reserve((long) Long.BYTES * page.rows());
    return switch (call.function()) {
      case ROW_NUMBER -> rowNumbers(address);
      case RANK -> ranks(address);
      case DENSE_RANK -> denseRanks(address);
      case PERCENT_RANK -> shares(address, page.peerStarts(), 1);
      case CUME_DIST -> shares(address, page.peerEnds(), 0);
      case NTILE -> tiles(address);
      case LAG, LEAD, FIRST_VALUE, LAST_VALUE, NTH_VALUE -> throw new IllegalStateException();
    };
  }

  private Vector rowNumbers(long address) {
    int[] starts = page.partitionStarts();
    for (int i = 0, rows = page.rows(), next = page.start() + 1; i < rows; i++) {
      Memory.putInt(address + 4L * i, next + i - starts[i]);
    }
    return integers(address, null);
  }

  private Vector ranks(long address) {
    int[] starts = page.partitionStarts();
    int[] peers = page.peerStarts();
    for (int i = 0, rows = page.rows(); i < rows; i++) {
      Memory.putInt(address + 4L * i, peers[i] - starts[i] + 1);
    }
    return integers(address, null);
  }

  private Vector denseRanks(long address) {
    int[] starts = page.partitionStarts();
    Marks groups = page.stretch().peerStarts();
    int first = page.start();
    int rank = groups.countBefore(first) - groups.countBefore(starts[0]);
    for (int i = 0, rows = page.rows(); i < rows; i++) {
      rank = starts[i] == first + i ? 1 : rank + (groups.has(first + i) ? 1 : 0);
      Memory.putInt(address + 4L * i, rank);
    }
    return integers(address, null);
  }

  /// The share of each partition, less `omitted` rows, that lies before a bound.
  private Vector shares(long address, int[] bounds, int omitted) {
    int[] starts = page.partitionStarts();
    int[] ends = page.partitionEnds();
    for (int i = 0, rows = page.rows(); i < rows; i++) {
      double whole = Math.max(1, ends[i] - starts[i] - omitted);
      Memory.putDouble(address + 8L * i, (bounds[i] - starts[i]) / whole);
    }
    return new RealVector(address, page.rows(), null);
  }

  private Vector tiles(long address) {
    int[] starts = page.partitionStarts();
    int[] ends = page.partitionEnds();
    IntegerVector counts =
        (IntegerVector) reader.range(page.start(), page.rows()).column(call.arguments().getFirst());
    for (int i = 0; i < page.rows(); i++) {
      long wanted = counts.isNull(i) ? 1 : call.function().requirePositive(counts.getLong(i));
      int rows = ends[i] - starts[i];
      int tiles = (int) Math.min(wanted, rows);
      int size = rows / tiles;
      int larger = rows - size * tiles;
      int row = page.start() + i - starts[i];
      int tile = row < larger * (size + 1) ? row / (size + 1) : (row - larger) / size;
      Memory.putInt(address + 4L * i, tile + 1);
    }
    return integers(address, counts.validity());
  }

  private Vector integers(long address, long @Nullable [] validity) {
    return IntegerVector.measured(
        address, Integer.BYTES, page.rows(), validity, page.workspace().kernels());
  }
}
