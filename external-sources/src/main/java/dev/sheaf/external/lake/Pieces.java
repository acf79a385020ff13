package dev.sheaf.external.lake;
import static java.util.Objects.requireNonNull;
import java.util.ArrayDeque;
import java.util.function.Supplier;
import com.google.common.collect.Lists;
import java.util.List;
import org.jspecify.annotations.Nullable;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.exec.domain.Match;
import java.util.Deque;
import dev.sheaf.planner.catalog.SourceTable;
import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.pipeline.Profile;
import java.util.Optional;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.scan.PruningStep;
import java.util.stream.Stream;
import dev.sheaf.external.parquet.TableColumn;
import dev.sheaf.exec.scan.ColumnFilter;
import dev.sheaf.external.parquet.ParquetSlice;
import dev.sheaf.external.file.InputFile;
import com.google.common.collect.Iterables;
import java.util.concurrent.CompletableFuture;
import java.util.ArrayList;
import dev.sheaf.external.storage.Waits;
import dev.sheaf.external.storage.Storage;
import dev.sheaf.exec.scan.RuntimeFilter;
import com.google.common.base.Suppliers;
import java.util.stream.IntStream;

/// Deals out the row groups that a scan cannot skip, in order. It opens files and fetches bytes a
/// little ahead, on threads that are not the workers.
final class Pieces {
  private static final int FILES_AHEAD = 8;
  private static final int PIECES_AHEAD = 2;

  private final List<TableColumn> columns;
  private final List<DataFile> files;
  private final Storage storage;
  private final SourceTable.Demand demand;
  private final Workspace workspace;
  private final Profile profile;
  private final DeleteFiles deleteFiles;
  private final Supplier<List<ColumnFilter>> filters = Suppliers.memoize(this::settledFilters);
  private final Supplier<List<DataFile>> wanted = Suppliers.memoize(this::prunedFiles);
  private final Deque<CompletableFuture<List<Piece>>> opening = new ArrayDeque<>();
  private final Deque<Piece> opened = new ArrayDeque<>();
  private int nextFile;
  private long dealt;

  /// A row group.
  static final class Piece {
    final ParquetSlice slice;

    /// Those of the scan, and then those by which rows are deleted.
    final List<TableColumn> columns;

    /// For each of those, its one value, or empty if it is read.
    final List<Optional<Value>> constants;

    /// Positions among the slice's columns, one for each that is read.
    final List<Integer> read;

    final Deletions deletions;
    private @Nullable CompletableFuture<InputFile> bytes;
    long morsel;

    Piece(ParquetSlice slice, List<TableColumn> columns, List<Optional<Value>> constants, List<Integer> read, Deletions deletions) {
      this.slice = slice;
      this.columns = columns;
      this.constants = constants;
      this.read = read;
      this.deletions = deletions;
    }

    CompletableFuture<InputFile> bytes() {
      return requireNonNull(bytes);
    }
  }

  sealed interface Next {}

  record Ready(Piece piece) implements Next {}

  record Waiting(CompletableFuture<?> until) implements Next {}

  record None() implements Next {}

  Pieces(List<TableColumn> columns, List<DataFile> files, Storage storage, SourceTable.Demand demand, Workspace workspace, Profile profile) {
    this.columns = columns;
    this.files = files;
    this.storage = storage;
    this.demand = demand;
    this.workspace = workspace;
    this.profile = profile;
    this.deleteFiles = new DeleteFiles(storage, workspace);
  }

  int width() {
    return demand.columns().size();
  }

  /// No more rows than this will be dealt out, as far as the metadata tells.
  long rows() {
    return wanted.get().stream().mapToLong(DataFile::rows).sum();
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
      if (piece.bytes == null) {
        long bytes = piece.slice.fetchedBytes(piece.read);
        workspace.memory().reserve(bytes);
        profile.count("bytes fetched", bytes);
        piece.bytes = bytes == 0 ? CompletableFuture.completedFuture(piece.slice.fetch(piece.read)) : Waits.start(() -> piece.slice.fetch(piece.read));
      }
    }
    Piece piece = opened.poll();
    if (piece == null) {
      return opening.isEmpty() ? new None() : new Waiting(opening.element());
    }
    piece.morsel = dealt++;
    return new Ready(piece);
  }

  void release(Piece piece) {
    workspace.memory().unreserve(piece.slice.fetchedBytes(piece.read));
  }

  private List<ColumnFilter> settledFilters() {
    return Stream.concat(demand.filters().stream(), demand.runtimeFilters().stream().map(RuntimeFilter::asItStands)).toList();
  }

  private List<DataFile> prunedFiles() {
    List<DataFile> kept = files.stream().filter(file -> !demand.steps().contains(PruningStep.PARTITIONS)
        || filters.get().stream().allMatch(each -> file.mayHave(columns.get(each.columnId()), each.domain()))).toList();
    profile.count("files read", kept.size());
    profile.count("files skipped", files.size() - kept.size());
    return kept;
  }

  private List<Piece> open(DataFile file) {
    Deletions deletions = file.deletions(deleteFiles);
    List<TableColumn> needed = new ArrayList<>(Lists.transform(demand.columns(), columns::get));
    deletions.keys().forEach(keys -> keys.columns().stream().filter(each -> !needed.contains(each)).forEachOrdered(needed::add));
    List<TableColumn> stored = needed.stream().filter(each -> file.constant(each).isEmpty()).toList();
    List<Piece> pieces = new ArrayList<>();
    for (ParquetSlice slice : ParquetSlice.of(storage.get(file.location()), stored)) {
      boolean isKept = !demand.steps().contains(PruningStep.SEGMENT_ZONE_MAPS) || filters.get().stream().allMatch(each -> mayPass(slice, stored.indexOf(columns.get(each.columnId())), each.domain()));
      profile.count(isKept ? "row groups read" : "row groups skipped", 1);
      if (isKept) {
        List<Optional<Value>> constants = needed.stream().map(each -> file.constant(each).or(() -> slice.has(stored.indexOf(each)) ? Optional.empty() : Optional.of(each.ifAbsent()))).toList();
        pieces.add(new Piece(slice, needed, constants, IntStream.range(0, stored.size()).filter(slice::has).boxed().toList(), deletions));
      }
    }
    return pieces;
  }

  private static boolean mayPass(ParquetSlice slice, int column, Domain domain) {
    return column < 0 || slice.bounds(column).map(bounds -> domain.test(bounds) != Match.NONE).orElse(true);
  }
}
