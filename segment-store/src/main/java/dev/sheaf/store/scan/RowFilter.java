package dev.sheaf.store.scan;

import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.domain.DomainMatcher;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.scan.ColumnFilter;
import dev.sheaf.exec.scan.ColumnPart;
import dev.sheaf.exec.scan.RuntimeFilter;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One filter of a scan, for one thread, with a record of how well it has done.
final class RowFilter {
  final int columnId;
  final ColumnPart part;
  private final PhysicalType type;
  private final Workspace workspace;
  private final @Nullable RuntimeFilter runtime;
  private DomainMatcher matcher;
  private long rowsTested;
  private long rowsRemoved;

  RowFilter(ColumnFilter filter, Workspace workspace) {
    this(filter.columnId(), filter.type(), filter.domain(), null, workspace);
  }

  RowFilter(RuntimeFilter filter, Workspace workspace) {
    this(filter.columnId(), filter.type(), filter.domain(), filter, workspace);
  }

  private RowFilter(
      int columnId,
      DataType type,
      Domain domain,
      @Nullable RuntimeFilter runtime,
      Workspace workspace) {
    this.columnId = columnId;
    this.part = new ColumnPart(columnId, type, List.of());
    this.type = type.physical();
    this.workspace = workspace;
    this.runtime = runtime;
    this.matcher = new DomainMatcher(domain, this.type, workspace);
  }

  boolean isRuntime() {
    return runtime != null;
  }

  boolean mayNarrow() {
    return runtime != null && !runtime.isSettled();
  }

  /// Whether single rows are left to a [KeyFilter].
  boolean onlyPrunes() {
    return runtime != null && runtime.keys() != null;
  }

  Domain domain() {
    return runtime == null ? matcher.domain() : runtime.domain();
  }

  @SuppressWarnings("ReferenceEquality") // A runtime filter keeps its domain until it narrows.
  DomainMatcher matcher() {
    Domain current = domain();
    if (current != matcher.domain()) {
      matcher.release();
      matcher = new DomainMatcher(current, type, workspace);
    }
    return matcher;
  }

  void record(int tested, int removed) {
    rowsTested += tested;
    rowsRemoved += removed;
  }

  void addTo(Profile profile) {
    if (runtime == null && rowsRemoved > 0) {
      profile.count(TableScan.rowsTestedOn(columnId), rowsTested);
      profile.count(TableScan.rowsRemovedOn(columnId), rowsRemoved);
    }
  }

  /// The work that it takes to remove a row. Lowest goes first.
  double rank(boolean coded) {
    int cost = coded || type == PhysicalType.INTEGER ? 1 : type == PhysicalType.REAL ? 3 : 20;
    return cost * (rowsTested + 2.0) / (rowsRemoved + 1.0);
  }
}
