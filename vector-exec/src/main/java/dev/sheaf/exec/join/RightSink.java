package dev.sheaf.exec.join;

import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.exec.spill.PartitionedFile;
import dev.sheaf.exec.spill.Spill;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// Collects the right input: in memory, or once that is too much, all of it in partitions on disk.
final class RightSink implements Sink {
  private final JoinSpec spec;
  private final Spill spill;
  private final List<Collector> collectors = new ArrayList<>();
  private final AtomicLong rows = new AtomicLong();
  private volatile boolean sawNullKey;
  private volatile @Nullable PartitionedFile spilled;

  RightSink(JoinSpec spec, Spill spill) {
    this.spec = spec;
    this.spill = spill;
  }

  @Override
  public synchronized Writer open() {
    Collector collector = new Collector();
    collectors.add(collector);
    return collector;
  }

  /// A thread may have finished before another found the memory short.
  @Override
  public synchronized void finish() {
    collectors.forEach(Collector::finish);
  }

  long rows() {
    return rows.get();
  }

  /// Known only for [JoinKind#IN_MARK].
  boolean sawNullKey() {
    return sawNullKey;
  }

  /// Null if the rows are in memory.
  @Nullable PartitionedFile spilled() {
    return spilled;
  }

  synchronized List<RightRows> parts() {
    return collectors.isEmpty()
        ? List.of(new RightRows(spec.rightTypes(), spill.workspace()))
        : collectors.stream().map(collector -> collector.held).toList();
  }

  private synchronized void startSpilling() {
    if (spilled == null) {
      spilled = spill.newPartitions(spec.rightTypes(), SpilledJoin.FIRST_BITS, 0);
    }
  }

  private final class Collector implements Writer {
    private final RightRows held = new RightRows(spec.rightTypes(), spill.workspace());
    private @Nullable Scatter scatter;

    @Override
    public Push push(Batch batch) {
      long total = rows.addAndGet(batch.rows());
      if (spec.kind() == JoinKind.IN_MARK && !sawNullKey) {
        noteNulls(spec.rightKeys(batch).getFirst());
      }
      Scatter disk = scatter();
      if (disk != null) {
        disk.append(batch);
      } else {
        held.append(batch);
        if (total > RightRows.MAX_ROWS || spill.isDue(total * RightRows.INDEX_BYTES_PER_ROW)) {
          startSpilling();
        }
      }
      return Push.NEEDS_INPUT;
    }

    @Override
    public void finish() {
      Scatter disk = scatter();
      if (disk != null) {
        disk.flush();
      }
    }

    private @Nullable Scatter scatter() {
      PartitionedFile file = spilled;
      if (file != null && scatter == null) {
        scatter = new Scatter(file, spec::rightKeys, spill.workspace().kernels());
        held.forEachBatch(scatter::append);
        held.release();
      }
      return scatter;
    }

    private void noteNulls(Vector key) {
      for (int row = 0; key.mayHaveNulls() && row < key.length() && !sawNullKey; row++) {
        if (key.isNull(row)) {
          sawNullKey = true;
        }
      }
    }
  }
}
