package dev.sheaf.exec.scan;

import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.type.DataType;
import org.jspecify.annotations.Nullable;

/// A filter from an operator downstream: a top N narrows it while the scan runs, and a join settles
/// it before the scan starts. It only saves work: the operator gives the same answer if the scan
/// ignores it.
public final class RuntimeFilter {
  private final int columnId;
  private final DataType type;
  private final Preference preference;
  private volatile Domain domain = Domain.ALL;
  private volatile boolean settled;
  private volatile @Nullable KeySet keys;

  /// Which values, if read first, narrow the filter soonest.
  public enum Preference {
    NONE,
    SMALLEST_FIRST,
    LARGEST_FIRST
  }

  public RuntimeFilter(int columnId, DataType type, Preference preference) {
    this.columnId = columnId;
    this.type = type;
    this.preference = preference;
  }

  public int columnId() {
    return columnId;
  }

  public DataType type() {
    return type;
  }

  public Preference preference() {
    return preference;
  }

  /// The same object until the filter narrows.
  public Domain domain() {
    return domain;
  }

  public ColumnFilter asItStands() {
    return new ColumnFilter(columnId, type, domain);
  }

  /// Whether the domain will never change, so that every index of the scan may be asked about it.
  public boolean isSettled() {
    return settled;
  }

  /// If there is one, it is a closer test of single rows than the domain.
  public @Nullable KeySet keys() {
    return keys;
  }

  public void settle(Domain values, @Nullable KeySet closer) {
    domain = values;
    keys = closer;
    settled = true;
  }

  public synchronized void narrow(Domain bound) {
    Domain narrowed = domain.intersect(bound);
    if (!narrowed.equals(domain)) {
      domain = narrowed;
    }
  }
}
