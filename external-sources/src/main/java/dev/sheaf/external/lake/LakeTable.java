package dev.sheaf.external.lake;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.math.LongMath;
import dev.sheaf.exec.domain.Bounds;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.scan.ColumnFilter;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.slice.TableColumn;
import dev.sheaf.external.storage.Storage;
import dev.sheaf.planner.catalog.ColumnStatistics;
import dev.sheaf.planner.catalog.SourceTable;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// One snapshot of a table whose rows are in files.
public final class LakeTable implements SourceTable {
  private final String description;
  private final List<TableColumn> columns;
  private final List<DataFile> files;
  private final Lake lake;
  private final List<Field> fields;
  private final long rows;
  private final Supplier<Long> sharedRows;
  private final Supplier<Long> snapshot;
  private final Map<Integer, Optional<ColumnStatistics>> statistics = new ConcurrentHashMap<>();

  public LakeTable(String description, List<TableColumn> columns, List<DataFile> files, Lake lake) {
    this.description = description;
    this.columns = columns;
    this.files = files;
    this.lake = lake;
    this.sharedRows =
        Suppliers.memoize(
            () -> files.stream().filter(LakeTable::isShared).mapToLong(DataFile::rows).sum());
    this.snapshot =
        Suppliers.memoize(
            () -> {
              Hasher hash = Hashing.sha256().newHasher().putUnencodedChars(description + columns);
              files.forEach(file -> hash.putUnencodedChars(file.version()).putChar('\0'));
              return hash.hash().asLong();
            });
    this.fields = columns.stream().map(TableColumn::field).toList();
    this.rows = files.stream().mapToLong(DataFile::rows).sum();
  }

  @Override
  public List<Field> fields() {
    return fields;
  }

  @Override
  public String description() {
    return description;
  }

  @Override
  public long rows() {
    return rows;
  }

  public static SheafException refusal(String title, String feature) {
    return new SheafException(
        ErrorCode.NOT_SUPPORTED, "%s: Sheaf does not support %s".formatted(title, feature));
  }

  /// About how much of the heap it takes.
  long weight() {
    return (files.size() + 1L) * (500 + 100L * columns.size());
  }

  @Override
  public Source open(Demand demand, Workspace workspace, Profile profile) {
    List<Integer> read =
        Stream.concat(
                demand.columns().stream(),
                demand.filters().stream()
                    .map(ColumnFilter::columnId)
                    .distinct()
                    .filter(at -> !demand.columns().contains(at)))
            .toList();
    for (TableColumn column : Lists.transform(read, columns::get)) {
      if (!column.unsupported().isEmpty()) {
        throw new SheafException(
            ErrorCode.NOT_SUPPORTED,
            "Column %s of %s is %s, which Sheaf cannot read; select the other columns by name"
                .formatted(column.field().name(), description, column.unsupported()));
      }
    }
    Pieces pieces =
        new Pieces(
            Lists.transform(read, columns::get),
            files,
            () -> new Pruning(columns, demand, profile),
            lake,
            demand.usesCache(),
            workspace,
            profile);
    workspace.memory().onClose(pieces::close);
    return new LakeScan(
        pieces,
        demand.columns().size(),
        () -> new Sieve(read, demand, workspace, profile),
        lake.columns(),
        workspace,
        profile);
  }

  @Override
  public boolean enforces(ColumnFilter filter) {
    return true;
  }

  @Override
  public OptionalLong snapshot() {
    return OptionalLong.of(snapshot.get());
  }

  @Override
  public List<String> explain(List<Integer> read, List<ColumnFilter> filters, long limit) {
    long kept = kept(filters).count();
    return List.of("files=%d/%d".formatted(kept, files.size()));
  }

  /// No format counts distinct values, but a range of whole numbers bounds them.
  @Override
  public Optional<ColumnStatistics> statistics(int position) {
    return statistics.computeIfAbsent(
        position,
        _ -> {
          TableColumn column = columns.get(position);
          LongSummaryStatistics ends = new LongSummaryStatistics();
          for (DataFile file : files) {
            Bounds bounds =
                file.constant(column)
                    .map(
                        value ->
                            value.isNull()
                                ? Bounds.ALL_NULL
                                : new Bounds.Between(value, value, false))
                    .or(() -> file.bounds(column))
                    .orElse(null);
            if (bounds instanceof Bounds.Between(Value.Int(long min), Value.Int(long max), _)) {
              ends.accept(min);
              ends.accept(max);
            } else if (!(bounds instanceof Bounds.AllNull)) {
              return Optional.empty();
            }
          }
          long distinct =
              Math.min(rows - 1, LongMath.saturatedSubtract(ends.getMax(), ends.getMin())) + 1;
          return ends.getCount() == 0
              ? Optional.empty()
              : Optional.of(
                  new ColumnStatistics(
                      0, distinct, Value.of(ends.getMin()), Value.of(ends.getMax()), Long.BYTES));
        });
  }

  @Override
  public long sharedRows() {
    return sharedRows.get();
  }

  /// A file goes by its name to the same node each time, whose cache may have it.
  @Override
  public SourceTable shareOf(int node, int nodes, List<ColumnFilter> filters) {
    Predicate<DataFile> isOwn =
        file ->
            node
                == (isShared(file)
                    ? Hashing.consistentHash(
                        Hashing.murmur3_128().hashUnencodedChars(file.location()), nodes)
                    : 0);
    return node == 0
        ? new LakeTable(description, columns, files.stream().filter(isOwn).toList(), lake)
        : new Share(
            lake.catalog(),
            description,
            columns,
            kept(filters).filter(isOwn).map(file -> Share.File.of(file, columns)).toList());
  }

  private Stream<DataFile> kept(List<ColumnFilter> filters) {
    return files.stream().filter(file -> file.mayPass(columns, filters));
  }

  /// Another node's disk may have other files under the same names.
  private static boolean isShared(DataFile file) {
    return !file.hasChanges() && Storage.isInS3(file.location());
  }
}
