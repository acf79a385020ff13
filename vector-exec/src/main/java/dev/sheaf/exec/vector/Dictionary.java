package dev.sheaf.exec.vector;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.concurrent.atomic.AtomicLong;

/// The values that codes stand for. There is at least one, none is NULL, and they may repeat.
///
/// A dictionary is compared by identity: while one object keeps arriving, its entries are the same,
/// so whatever was worked out from them holds. Its memory is borrowed like a batch's, so a consumer
/// copies the entries that it keeps.
public final class Dictionary {
  private static final AtomicLong IDS = new AtomicLong();

  private final long id = IDS.incrementAndGet();
  private final FlatVector entries;
  private final boolean sorted;

  /// @param sorted whether the entries are strictly ascending, so that codes compare as they do
  public Dictionary(FlatVector entries, boolean sorted) {
    checkArgument(entries.length() > 0 && !entries.mayHaveNulls());
    this.entries = entries;
    this.sorted = sorted;
  }

  /// Stands for its identity where there is only room for a number. It is above zero.
  public long id() {
    return id;
  }

  public FlatVector entries() {
    return entries;
  }

  public int size() {
    return entries.length();
  }

  public boolean isSorted() {
    return sorted;
  }
}
