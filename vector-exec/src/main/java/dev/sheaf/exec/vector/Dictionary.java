package dev.sheaf.exec.vector;

import static com.google.common.base.Preconditions.checkArgument;

/// The values that codes stand for. There is at least one, none is NULL, and they may repeat.
///
/// A dictionary is compared by identity: while one object keeps arriving, its entries are the same,
/// so whatever was worked out from them holds. Its memory is borrowed like a batch's, so a consumer
/// copies the entries that it keeps.
public final class Dictionary {
  private final FlatVector entries;
  private final boolean sorted;

  /// @param sorted whether the entries are strictly ascending, so that codes compare as they do
  public Dictionary(FlatVector entries, boolean sorted) {
    checkArgument(entries.length() > 0 && !entries.mayHaveNulls());
    this.entries = entries;
    this.sorted = sorted;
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
