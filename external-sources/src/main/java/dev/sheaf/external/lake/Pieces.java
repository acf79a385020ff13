package dev.sheaf.external.lake;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.RangeSet;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.orc.SlicedOrc;
import dev.sheaf.external.parquet.ParquetFile;
import dev.sheaf.external.slice.Slice;
import dev.sheaf.external.slice.SlicedFile;
import dev.sheaf.external.slice.TableColumn;
import dev.sheaf.external.storage.Blob;
import dev.sheaf.external.storage.Waits;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/// Deals out the row groups that a scan cannot skip, in order. It opens files and fetches bytes a
/// little ahead, on threads that are not the workers.
final class Pieces {
  private static final int FILES_AHEAD = 8;
  private static final int PIECES_AHEAD = 2;

  /// A scan keeps nothing unless this much for each of its values would fit in the cache.
  private static final int GUESSED_VALUE_BYTES = 4;

  private final List<TableColumn> read;
  private final Lake lake;
  private final boolean usesCache;
  private final Workspace workspace;
  private final Profile profile;
  private final DeleteFiles deleteFiles;
  private final Supplier<Pruning> pruning;
  private final Supplier<List<DataFile>> wanted;
  private final Supplier<Long> rows;
  private final Deque<CompletableFuture<List<Piece>>> opening = new ArrayDeque<>();
  private final Deque<Piece> opened = new ArrayDeque<>();
  private final Set<Piece> holding = new HashSet<>();
  private int nextFile;
  private long dealt;

  sealed interface Next {}

  record Ready(Piece piece) implements Next {}

  record Waiting(CompletableFuture<?> until) implements Next {}

  record None() implements Next {}

  Pieces(
      List<TableColumn> read,
      List<DataFile> files,
      Supplier<Pruning> pruning,
      Lake lake,
      boolean usesCache,
      Workspace workspace,
      Profile profile) {
    this.read = read;
    this.lake = lake;
    this.usesCache = usesCache;
    this.workspace = workspace;
    this.profile = profile;
    this.deleteFiles = new DeleteFiles(lake.storage(), workspace);
    this.pruning = Suppliers.memoize(pruning::get);
    this.wanted = Suppliers.memoize(() -> this.pruning.get().kept(files));
    this.rows = Suppliers.memoize(() -> wanted.get().stream().mapToLong(DataFile::rows).sum());
  }

  /// No more rows than this will be dealt out, as far as the metadata tells.
  long rows() {
    return rows.get();
  }

  synchronized Next claim() {
    while (true) {
      while (opening.size() < FILES_AHEAD && nextFile < wanted.get().size()) {
        DataFile file = wanted.get().get(nextFile++);
        opening.add(Waits.start(() -> open(file)));
      }
      if (opened.size() > PIECES_AHEAD || opening.isEmpty() || !opening.element().isDone()) {
        break;
      }
      opened.addAll(Waits.resultOf(opening.remove()));
    }
    for (Piece piece : Iterables.limit(opened, PIECES_AHEAD + 1)) {
      if (holding.add(piece)) {
        fetch(piece);
      }
    }
    Piece piece = opened.poll();
    if (piece == null) {
      return opening.isEmpty() ? new None() : new Waiting(opening.element());
    }
    piece.morsel = dealt++;
    return new Ready(piece);
  }

  synchronized void release(Piece piece) {
    holding.remove(piece);
    workspace.memory().unreserve(piece.fetchedBytes);
    for (Piece.Part part : piece.parts) {
      if (part.cached != null) {
        lake.columns().release(part.cached);
      }
    }
  }

  /// Once no reader is left.
  synchronized void close() {
    List.copyOf(holding).forEach(this::release);
  }

  private void fetch(Piece piece) {
    for (Piece.Part part : piece.parts) {
      if (usesCache && part.needsReading()) {
        part.cached = lake.columns().find(piece.keyOf(part));
        profile.count("column chunks cached", part.cached == null ? 0 : 1);
      }
    }
    List<Integer> missing = piece.toRead();
    List<Blob.Span> spans = piece.slice.spans(missing);
    long bytes = piece.file.fetchedBytes(spans);
    workspace.memory().reserve(bytes);
    piece.fetchedBytes = bytes;
    profile.count("column chunks read", missing.size());
    profile.count("bytes fetched", bytes);
    piece.bytes =
        bytes == 0
            ? CompletableFuture.completedFuture(piece.file.fetch(spans))
            : Waits.start(() -> piece.file.fetch(spans));
  }

  private List<Piece> open(DataFile file) {
    Deletions deletions = file.deletions(deleteFiles);
    Blob blob = file.blob(lake.storage()).orElse(null);
    if (blob == null) {
      return List.of();
    }
    List<TableColumn> needed = new ArrayList<>(read);
    deletions
        .keys()
        .forEach(
            keys ->
                keys.columns().stream()
                    .filter(each -> !needed.contains(each))
                    .forEachOrdered(needed::add));
    List<TableColumn> stored =
        needed.stream().filter(each -> file.constant(each).isEmpty()).toList();
    List<Piece> pieces = new ArrayList<>();
    for (Slice slice :
        lake.snapshots()
            .get(
                blob.version(),
                SlicedFile.class,
                () -> file.isOrc() ? new SlicedOrc(blob) : new ParquetFile(blob),
                SlicedFile::weight)
            .slices(stored)) {
      if (pruning.get().keeps(slice, stored)) {
        List<Piece.Part> parts =
            needed.stream()
                .map(
                    each -> {
                      int at = stored.indexOf(each);
                      return new Piece.Part(
                          each,
                          file.constant(each)
                              .orElse(at < 0 || slice.has(at) ? null : each.ifAbsent()),
                          at);
                    })
                .toList();
        boolean isCached =
            usesCache
                && parts.stream()
                    .filter(Piece.Part::needsReading)
                    .allMatch(
                        part ->
                            lake.columns()
                                .has(
                                    new ColumnCache.Key(
                                        blob.version(), slice.firstRow(), part.column)));
        RangeSet<Long> outside =
            isCached ? ImmutableRangeSet.of() : pruning.get().rowsOutside(slice, stored, blob);
        long skipped =
            outside.asRanges().stream()
                .mapToLong(range -> range.upperEndpoint() - range.lowerEndpoint())
                .sum();
        pieces.add(
            new Piece(
                blob,
                slice,
                parts,
                deletions,
                outside,
                usesCache
                    && skipped < slice.rows() / 2 + 1
                    && rows() * stored.size() < lake.columns().capacity() / GUESSED_VALUE_BYTES));
      }
    }
    return pieces;
  }
}
