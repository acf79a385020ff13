package dev.sheaf.external.lake;
import dev.sheaf.exec.vector.LazyColumns;
import java.util.ArrayList;
import dev.sheaf.exec.pipeline.Profile;
import java.util.Optional;
import com.google.common.collect.Lists;
import dev.sheaf.external.storage.Waits;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.SelectedBatch;
import dev.sheaf.exec.pipeline.Source;
import java.util.List;
import dev.sheaf.external.parquet.ParquetSlice;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.vector.Vector;
import org.jspecify.annotations.Nullable;
import dev.sheaf.exec.vector.Workspace;
import java.util.concurrent.CompletableFuture;

/// One reading of a [LakeTable], by many threads. Each row group is a morsel.
record LakeScan(Pieces pieces, Workspace workspace, Profile profile) implements Source {
  @Override
  public int parallelism() {
    return Math.clamp(pieces.rows() / Batch.MAX_ROWS, 1, Integer.MAX_VALUE);
  }

  @Override
  public Reader open() {
    return new PieceReader();
  }

  private final class PieceReader implements Reader {
    private final ParquetSlice.Reader rows = new ParquetSlice.Reader(workspace);
    private final LazyColumns constants = new LazyColumns(workspace);
    private final SelectedBatch selected = new SelectedBatch(workspace);
    private final long[] live = new long[Bits.words(Batch.MAX_ROWS)];
    private Pieces.@Nullable Piece piece;
    private boolean isOpen;
    private long position;

    @Override
    public Pull next() {
      Pieces.Piece current = piece;
      if (current == null) {
        return claim();
      }
      if (!isOpen) {
        if (!current.bytes().isDone()) {
          return blockedBy(current.bytes());
        }
        rows.open(current.slice, current.read, Waits.resultOf(current.bytes()));
        position = current.slice.firstRow();
        isOpen = true;
      }
      Batch stored = rows.next();
      if (stored == null) {
        pieces.release(current);
        piece = null;
        return claim();
      }
      Batch batch = withoutDeleted(current, withConstants(current, stored), stored.rows());
      position += stored.rows();
      return batch.rows() == 0 ? new Pull.Progress(current.morsel) : new Pull.Rows(batch, current.morsel);
    }

    @Override
    public void close() {
      rows.close();
    }

    private Pull claim() {
      return switch (pieces.claim()) {
        case Pieces.None _ -> Pull.FINISHED;
        case Pieces.Waiting(CompletableFuture<?> until) -> blockedBy(until);
        case Pieces.Ready(Pieces.Piece next) -> {
          piece = next;
          isOpen = false;
          yield new Pull.Progress(next.morsel);
        }
      };
    }

    private static Pull blockedBy(CompletableFuture<?> work) {
      return new Pull.Blocked(work.handle((_, _) -> true));
    }

    private List<Vector> withConstants(Pieces.Piece current, Batch stored) {
      List<Vector> vectors = new ArrayList<>(current.columns.size());
      int read = 0;
      for (Optional<Value> constant : current.constants) {
        int at = vectors.size();
        vectors.add(constant.isEmpty() ? stored.column(read++) : constants.buffer(at).constant(constant.orElseThrow(), current.columns.get(at).type().physical(), stored.rows()));
      }
      return vectors;
    }

    private Batch withoutDeleted(Pieces.Piece current, List<Vector> vectors, int count) {
      Batch all = Batch.of(count, vectors.subList(0, pieces.width()));
      Deletions deletions = current.deletions;
      if (deletions.isEmpty()) {
        return all;
      }
      Bits.fill(live, count, true);
      int first = Math.toIntExact(position);
      deletions.positions().forEachInRange(first, count, row -> Bits.clear(live, row - first));
      for (Deletions.Keys keys : deletions.keys()) {
        List<Vector> key = Lists.transform(keys.columns(), column -> vectors.get(current.columns.indexOf(column))).stream().toList();
        for (int row = 0; row < count; row++) {
          int at = row;
          if (keys.values().contains(Lists.transform(key, vector -> vector.get(at)))) {
            Bits.clear(live, row);
          }
        }
      }
      Batch left = selected.select(all, live);
      profile.count("rows deleted", count - left.rows());
      return left;
    }
  }
}
