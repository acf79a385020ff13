package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.spill.BatchFile;
import dev.sheaf.exec.spill.PartitionedFile;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/// Returns the groups of a [Grouping] that went to disk. Each thread takes a partition at a time
/// and merges it as a grouping of its own, which is split again if it does not fit either.
final class SpilledSource implements Source {
  /// Splitting a partition this small would free less memory than it took.
  private static final long UNSPLIT_BYTES = 64 << 10;

  private final Grouping grouping;
  private final List<BatchFile> partitions;
  private final AtomicInteger nextPartition = new AtomicInteger();

  SpilledSource(Grouping grouping, PartitionedFile file) {
    this.grouping = grouping;
    this.partitions = file.partitions().stream().filter(each -> each.rows() > 0).toList();
  }

  @Override
  public int parallelism() {
    return partitions.size();
  }

  @Override
  public Reader open() {
    return new Reader() {
      private @Nullable Merge merge;
      private int morsel;

      @Override
      public Pull next() {
        if (merge == null) {
          morsel = nextPartition.getAndIncrement();
          if (morsel >= partitions.size()) {
            return Pull.FINISHED;
          }
          merge = new Merge(partitions.get(morsel));
        }
        Pull pull = merge.step();
        if (pull instanceof Pull.Rows rows) {
          return new Pull.Rows(rows.batch(), morsel);
        }
        if (pull instanceof Pull.Finished) {
          close();
        }
        return new Pull.Progress(morsel);
      }

      @Override
      public void close() {
        if (merge != null) {
          merge.part.workspace.memory().close();
          merge = null;
        }
      }
    };
  }

  /// Reads one partition, a batch at each step, and then returns its groups.
  private final class Merge {
    private final BatchFile file;
    private final Grouping part = grouping.newPart();
    private final Buffer block = part.workspace.newBuffer();
    private int batchesRead;
    private @Nullable Reader groups;

    Merge(BatchFile file) {
      this.file = file;
    }

    Pull step() {
      if (groups != null) {
        return groups.next();
      }
      Grouper grouper = part.grouper(0);
      grouper.mergeSpilled(file.read(batchesRead++, block));
      if (batchesRead == file.batches()) {
        file.release();
        block.release();
        GroupSource source = new GroupSource(part);
        var _ = source.parallelism();
        groups = source.open();
      } else if (file.bytes() > UNSPLIT_BYTES) {
        grouper.spillIfDue();
      }
      return new Pull.Progress(0);
    }
  }
}
