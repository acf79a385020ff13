package dev.sheaf.exec.join;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.spill.BatchFile;
import dev.sheaf.exec.spill.PartitionedFile;
import dev.sheaf.exec.spill.Spill;
import dev.sheaf.exec.value.StatementTime;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/// Joins inputs that are on disk, a pair of partitions to each thread. A pair whose right side is
/// too large is split again. Where that would not help, as with one very common key or no keys at
/// all, its right side is taken in pieces, and its left side is read once for each.
final class SpilledJoin implements Source {
  static final int FIRST_BITS = 6;
  private static final int LATER_BITS = 4;

  private final JoinSpec spec;
  private final RightSummary summary;
  private final Spill spill;
  private final StatementTime time;
  private final List<Pair> pairs;
  private final AtomicInteger nextPair = new AtomicInteger();
  private final AtomicInteger readers = new AtomicInteger();

  /// @param level of the partitioning that would split it
  /// @param divisible whether the last split made it much smaller
  private record Pair(BatchFile left, BatchFile right, int level, boolean divisible) {
    void release() {
      left.release();
      right.release();
    }
  }

  SpilledJoin(
      JoinSpec spec,
      PartitionedFile left,
      PartitionedFile right,
      RightSummary summary,
      Spill spill,
      StatementTime time) {
    this.spec = spec;
    this.summary = summary;
    this.spill = spill;
    this.time = time;
    this.pairs = pair(left, right, 1);
  }

  @Override
  public int parallelism() {
    return pairs.size();
  }

  @Override
  public Reader open() {
    readers.incrementAndGet();
    return new PairReader();
  }

  /// Leaves out the pairs that can give no rows.
  private List<Pair> pair(PartitionedFile left, PartitionedFile right, int nextLevel) {
    long rows = right.partitions().stream().mapToLong(BatchFile::rows).sum();
    List<Pair> useful = new ArrayList<>();
    for (int i = 0; i < left.partitions().size(); i++) {
      BatchFile lefts = left.partitions().get(i);
      BatchFile rights = right.partitions().get(i);
      Pair pair = new Pair(lefts, rights, nextLevel, rights.rows() <= rows - rows / 8 - 1);
      if ((lefts.rows() > 0 && (rights.rows() > 0 || spec.kind().keepsUnmatchedLeft()))
          || (rights.rows() > 0 && spec.kind().keepsUnmatchedRight())) {
        useful.add(pair);
      } else {
        pair.release();
      }
    }
    return useful;
  }

  /// What one thread may hold.
  private long share() {
    return spill.allowance() / readers.get();
  }

  private boolean needsSplit(Pair pair) {
    long bytes = pair.right.bytes() + pair.right.rows() * RightRows.INDEX_BYTES_PER_ROW;
    return pair.divisible && pair.right.rows() > Batch.MAX_ROWS && bytes > share();
  }

  private final class PairReader implements Reader {
    private final Deque<Pair> todo = new ArrayDeque<>();
    private final Workspace scratch = Spill.childOf(spill.workspace());
    private final Buffer buffer = scratch.newBuffer();
    private @Nullable Split split;
    private @Nullable Pair joining;
    private @Nullable PartitionJoin join;
    private int morsel;

    @Override
    public Pull next() {
      if (split != null) {
        split = split.step() ? split : null;
      } else if (join != null) {
        Batch output = join.next();
        if (output == null) {
          requireNonNull(joining).release();
          join = null;
        } else if (output.rows() > 0) {
          return new Pull.Rows(output, morsel);
        }
      } else if (!todo.isEmpty()) {
        begin(todo.pop());
      } else {
        morsel = nextPair.getAndIncrement();
        if (morsel >= pairs.size()) {
          scratch.memory().close();
          return Pull.FINISHED;
        }
        begin(pairs.get(morsel));
      }
      return new Pull.Progress(morsel);
    }

    private void begin(Pair pair) {
      if (needsSplit(pair)) {
        split = new Split(pair);
      } else {
        joining = pair;
        join = new PartitionJoin(spec, pair.left, pair.right, summary, share(), time, scratch);
      }
    }

    private final class Split {
      private final Pair whole;
      private final PartitionedFile left;
      private final PartitionedFile right;
      private final Scatter leftRows;
      private final Scatter rightRows;
      private int done;

      Split(Pair whole) {
        this.whole = whole;
        this.left = spill.newPartitions(spec.leftTypes(), LATER_BITS, whole.level);
        this.right = spill.newPartitions(spec.rightTypes(), LATER_BITS, whole.level);
        this.leftRows = new Scatter(left, spec::leftKeys, spill.workspace().kernels());
        this.rightRows = new Scatter(right, spec::rightKeys, spill.workspace().kernels());
      }

      /// Moves one batch, and returns whether there is more to do.
      boolean step() {
        int index = done++;
        if (index < whole.left.batches()) {
          leftRows.append(whole.left.read(index, buffer));
        } else if (index - whole.left.batches() < whole.right.batches()) {
          rightRows.append(whole.right.read(index - whole.left.batches(), buffer));
        } else {
          leftRows.flush();
          rightRows.flush();
          whole.release();
          pair(left, right, whole.level + 1).forEach(todo::push);
          return false;
        }
        return true;
      }
    }
  }
}
