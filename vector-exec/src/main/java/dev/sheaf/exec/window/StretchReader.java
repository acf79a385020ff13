package dev.sheaf.exec.window;

import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.spill.BatchFile;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.LazyBatch;
import dev.sheaf.exec.vector.RealVector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.VectorBuilder;
import dev.sheaf.exec.vector.Workspace;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// Reads any rows of the stretch that a [Page] is in. What it returns is flat, and valid until it
/// is called again.
final class StretchReader {
  private final Page page;
  private final List<DataType> types;
  private final Workspace workspace;

  /// Two pages of each column that is on disk, one even and one odd: neighbours never collide.
  private final Map<Integer, Loaded> loaded = new HashMap<>();

  private final Map<Integer, Gatherer> gatherers = new HashMap<>();
  private int[] local = new int[0];

  StretchReader(Page page) {
    this.page = page;
    this.types = page.spec().types();
    this.workspace = page.workspace();
  }

  /// Rows whose values lie side by side: a part that is in memory, or a page of one that is not.
  record Piece(int start, int end, IntFunction<FlatVector> columns) {
    FlatVector column(int index) {
      return columns.apply(index);
    }
  }

  Piece pieceOf(int row) {
    Stretch stretch = page.stretch();
    int part = stretch.partOf(row);
    int start = stretch.startOfPart(part);
    int end = stretch.startOfPart(part + 1);
    return switch (stretch.storageOf(part)) {
      case Part.Storage.InMemory(List<FlatVector> columns) -> new Piece(start, end, columns::get);
      case Part.Storage.OnDisk(BatchFile file) -> {
        int inPart = (row - start) / Batch.MAX_ROWS;
        int first = start + inPart * Batch.MAX_ROWS;
        int parity = stretch.pageOf(row) & 1;
        yield new Piece(
            first,
            Math.min(end, first + Batch.MAX_ROWS),
            column ->
                loaded
                    .computeIfAbsent(2 * column + parity, _ -> new Loaded())
                    .read(file, inPart * types.size() + column));
      }
    };
  }

  /// Consecutive rows of one page.
  Batch range(int from, int count) {
    Piece piece = pieceOf(from);
    return new LazyBatch(
        count, types.size(), column -> piece.column(column).slice(from - piece.start, count));
  }

  /// The rows with these numbers, which may come in any order and repeat. Each column is gathered
  /// anew whenever it is asked for.
  Batch gather(int[] rows, int count) {
    return new LazyBatch(
        count,
        types.size(),
        column -> gatherers.computeIfAbsent(column, Gatherer::new).gather(rows, count));
  }

  private final class Loaded {
    private final Buffer buffer = workspace.newBuffer();
    private @Nullable BatchFile file;
    private int index;
    private FlatVector values = new RealVector(0, 0, null);

    FlatVector read(BatchFile wantedFile, int wantedIndex) {
      if (file != wantedFile || index != wantedIndex) {
        values = (FlatVector) wantedFile.read(wantedIndex, buffer).column(0);
        file = wantedFile;
        index = wantedIndex;
      }
      return values;
    }
  }

  private final class Gatherer {
    private final int column;
    private final VectorBuffer gathered = workspace.newVectorBuffer();
    private final VectorBuilder collected;

    Gatherer(int column) {
      this.column = column;
      this.collected = new VectorBuilder(types.get(column).physical(), workspace);
    }

    FlatVector gather(int[] rows, int count) {
      if (local.length < count) {
        local = new int[count];
      }
      Piece piece = pieceOf(rows[0]);
      int outside = 0;
      for (int i = 0; i < count; i++) {
        local[i] = rows[i] - piece.start;
        outside |= local[i] | (piece.end - 1 - rows[i]);
      }
      return outside >= 0
          ? gathered.gather(piece.column(column), local, count)
          : gatherFromPieces(rows, count);
    }

    /// Goes through the rows in ascending order, so that no page is read twice.
    private FlatVector gatherFromPieces(int[] rows, int count) {
      long[] ordered = new long[count];
      Arrays.setAll(ordered, i -> (long) rows[i] << Integer.SIZE | i);
      Arrays.sort(ordered);
      collected.reset();
      for (int from = 0, to = 0; from < count; from = to) {
        Piece piece = pieceOf((int) (ordered[from] >>> Integer.SIZE));
        for (; to < count && (ordered[to] >>> Integer.SIZE) < piece.end; to++) {
          local[to - from] = (int) (ordered[to] >>> Integer.SIZE) - piece.start;
        }
        collected.append(gathered.gather(piece.column(column), local, to - from));
      }
      for (int i = 0; i < count; i++) {
        local[(int) ordered[i]] = i;
      }
      return gathered.gather(collected.build(), local, count);
    }
  }
}
