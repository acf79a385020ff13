package dev.sheaf.exec.scan;

import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.type.DataType;

/// A filter that an operator downstream narrows while the scan runs, such as the running threshold
/// of a top N. It only saves work: the operator gives the same answer if the scan ignores it.
public final class RuntimeFilter {
  private final int columnId;
  private final DataType type;
  private final Preference preference;
  private volatile Domain domain = Domain.ALL;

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

  public synchronized void narrow(Domain bound) {
    Domain narrowed = domain.intersect(bound);
    if (!narrowed.equals(domain)) {
      domain = narrowed;
    }
  }
}
