package dev.sheaf.exec.sort;

import dev.sheaf.exec.kernel.BinarySearch;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ColumnsBuilder;
import dev.sheaf.exec.vector.SlicedBatch;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Merges sources whose rows are sorted, and in flat vectors, on one thread.
///
/// Each round takes all the rows at hand up to the least of the batches' last rows, and sorts them
/// again, as a [MorselMerger] does.
public final class StreamMerger implements Source {
  private final List<Source> sources;
  private final List<SortKey> keys;
  private final ColumnsBuilder taken;
  private final SortedBatch sorted;

  public StreamMerger(
      List<Source> sources, List<DataType> types, List<SortKey> keys, Workspace workspace) {
    this.sources = sources;
    this.keys = keys;
    this.taken = new ColumnsBuilder(types, workspace);
    this.sorted = new SortedBatch(keys, workspace);
  }

  @Override
  public int parallelism() {
    return 1;
  }

  @Override
  public Reader open() {
    return new Merge(sources.stream().map(source -> new Head(source.open())).toList());
  }

  /// A source's present batch, and how many of its rows have been taken.
  private final class Head {
    final Reader reader;
    Batch batch = Batch.of(0, List.of());
    int next;

    Head(Reader reader) {
      this.reader = reader;
    }

    int compare(int row, Head other) {
      return SortKey.compare(
          keys,
          SortKey.columnsOf(keys, batch),
          row,
          SortKey.columnsOf(keys, other.batch),
          other.batch.rows() - 1);
    }
  }

  private final class Merge implements Reader {
    private final List<Head> all;
    private final List<Head> unfinished;
    private Batch merged = Batch.of(0, List.of());
    private int next;

    Merge(List<Head> all) {
      this.all = all;
      this.unfinished = new ArrayList<>(all);
    }

    @Override
    public Pull next() {
      if (next == merged.rows()) {
        Pull pause = refill();
        if (pause != null) {
          return pause;
        }
        mergeRound();
      }
      int rows = Math.min(Batch.MAX_ROWS, merged.rows() - next);
      next += rows;
      return new Pull.Rows(new SlicedBatch(merged, next - rows, rows), 0);
    }

    @Override
    public void close() {
      all.forEach(head -> head.reader.close());
    }

    /// Null once each source that has not ended has rows at hand.
    private @Nullable Pull refill() {
      for (Head head : List.copyOf(unfinished)) {
        if (head.next == head.batch.rows()) {
          switch (head.reader.next()) {
            case Pull.Rows(Batch batch, long _) -> {
              head.batch = batch;
              head.next = 0;
            }
            case Pull.Finished _ -> unfinished.remove(head);
            case Pull.Progress _ -> {
              return new Pull.Progress(0);
            }
            case Pull.Blocked blocked -> {
              return blocked;
            }
          }
        }
      }
      return unfinished.isEmpty() ? Pull.FINISHED : null;
    }

    private void mergeRound() {
      Head least =
          Collections.min(unfinished, (one, other) -> one.compare(one.batch.rows() - 1, other));
      taken.reset();
      for (Head head : unfinished) {
        int end =
            BinarySearch.first(head.next, head.batch.rows(), row -> head.compare(row, least) > 0);
        if (end > head.next) {
          taken.append(new SlicedBatch(head.batch, head.next, end - head.next));
          head.next = end;
        }
      }
      merged = sorted.sort(taken.build());
      next = 0;
    }
  }
}
