package dev.sheaf.external.lake;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Range;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.pipeline.Source.Pull;
import dev.sheaf.exec.scan.PruningStep;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.LazyColumns;
import dev.sheaf.exec.vector.SelectedBatch;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.slice.Slice;
import dev.sheaf.external.storage.Waits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.orc.Reader;
import org.jspecify.annotations.Nullable;

/// One reading of a [LakeTable], by many threads. Each row group is a morsel.
///
/// @param width how many of a piece's columns are the scan's
record LakeScan(
    Pieces pieces,
    int width,
    Supplier<Sieve> sieves,
    ColumnCache cache,
    Workspace workspace,
    Profile profile)
    implements Source {
  /// A column is kept only if this many of it fit in what its statement may take.
  private static final int KEPT_SHARE = 8;

  @Override
  public int parallelism() {
    return Math.clamp(pieces.rows() / Batch.MAX_ROWS, 1, Integer.MAX_VALUE);
  }

  @Override
  public Reader open() {
    return new PieceReader();
  }

  private final class PieceReader implements Reader {
    private final Map<Class<?>, Slice.Reader> readers = new HashMap<>();
    private final Sieve sieve = sieves.get();
    private final LazyColumns constants = new LazyColumns(workspace);
    private final SelectedBatch selected = new SelectedBatch(workspace);
    private @Nullable Piece piece;

    /// Null if no column of the piece comes from its file.
    private Slice.@Nullable Reader stored;

    private int nextToKeep;
    private boolean isOpen;
    private long position;

    @Override
    public Pull next() {
      Piece current = piece;
      if (current == null) {
        return claim();
      }
      if (!isOpen) {
        CompletableFuture<InputFile> bytes = requireNonNull(current.bytes);
        if (!bytes.isDone()) {
          return blockedBy(bytes);
        }
        if (keepOne(current, Waits.resultOf(bytes))) {
          return new Pull.Progress(current.morsel);
        }
        List<Integer> read = current.toRead();
        stored = read.isEmpty() ? null : opened(current, read, Waits.resultOf(bytes));
        isOpen = true;
      }
      skipPages(current);
      if (position == current.slice.rows()) {
        sieve.report();
        pieces.release(current);
        piece = null;
        return claim();
      }
      Batch read =
          stored == null
              ? Batch.of((int) Math.min(Batch.MAX_ROWS, current.slice.rows() - position), List.of())
              : requireNonNull(stored.next());
      List<Vector> vectors = vectorsOf(current, read);
      Selection left =
          sieve.apply(current, vectors, current.slice.firstRow() + position, read.rows());
      position += read.rows();
      return left.isEmpty()
          ? new Pull.Progress(current.morsel)
          : new Pull.Rows(
              selected.select(Batch.of(read.rows(), vectors.subList(0, width)), left.mask()),
              current.morsel);
    }

    @Override
    public void close() {
      sieve.report();
      readers.values().forEach(Slice.Reader::close);
    }

    private Pull claim() {
      return switch (pieces.claim()) {
        case Pieces.None _ -> Pull.FINISHED;
        case Pieces.Waiting(CompletableFuture<?> until) -> blockedBy(until);
        case Pieces.Ready(Piece next) -> {
          piece = next;
          isOpen = false;
          nextToKeep = 0;
          position = 0;
          yield new Pull.Progress(next.morsel);
        }
      };
    }

    private static Pull blockedBy(CompletableFuture<?> work) {
      return new Pull.Blocked(work.handle((_, _) -> true));
    }

    private Slice.Reader opened(Piece current, List<Integer> read, InputFile fetched) {
      Slice.Reader reader =
          readers.computeIfAbsent(
              current.slice.getClass(), _ -> current.slice.newReader(workspace));
      reader.open(current.slice, read, fetched);
      return reader;
    }

    /// Returns false once each column has had its turn. One for which there is no room is read
    /// batch by batch.
    private boolean keepOne(Piece current, InputFile fetched) {
      while (current.isWorthKeeping && nextToKeep < current.parts.size()) {
        Piece.Part part = current.parts.get(nextToKeep++);
        if (part.needsReading()
            && current.slice.rows()
                < Math.min(Integer.MAX_VALUE, workspace.memory().allowance() / KEPT_SHARE)
                    / Views.BYTES) {
          try (MemoryScope memory = workspace.memory().newChild()) {
            part.cached =
                new WholeColumn(
                        cache,
                        current.keyOf(part),
                        () -> opened(current, List.of(part.stored), fetched),
                        new Workspace(memory, workspace.kernels()))
                    .keep();
          } catch (SheafException e) {
            if (e.code() != ErrorCode.OUT_OF_MEMORY) {
              throw e;
            }
          }
          return true;
        }
      }
      return false;
    }

    private void skipPages(Piece current) {
      Range<Long> outside = current.outside.rangeContaining(position);
      if (outside != null) {
        long rows = outside.upperEndpoint() - position;
        position += rows;
        profile.count(PruningStep.PAGE_ZONE_MAPS.counterName(), rows);
        if (stored != null && position < current.slice.rows()) {
          stored.skip(rows);
        }
      }
    }

    private List<Vector> vectorsOf(Piece current, Batch read) {
      List<Vector> vectors = new ArrayList<>(current.parts.size());
      int next = 0;
      for (Piece.Part part : current.parts) {
        if (part.cached != null) {
          vectors.add(part.cached.vector().slice((int) position, read.rows()));
        } else if (part.constant != null) {
          vectors.add(
              constants
                  .buffer(vectors.size())
                  .constant(part.constant, part.column.type().physical(), read.rows()));
        } else {
          vectors.add(read.column(next++));
        }
      }
      return vectors;
    }
  }
}
