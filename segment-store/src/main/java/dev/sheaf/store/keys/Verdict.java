package dev.sheaf.store.keys;

import dev.sheaf.store.rowset.RowSets;

/// What the keys of a write have decided, for old parts and new ones alike.
///
/// @param deleted the rows that must go
/// @param merged those of them whose values are to live on in a row that is made from them
public record Verdict(RowSets deleted, RowSets merged) {
  public Verdict() {
    this(new RowSets(), new RowSets());
  }

  public synchronized void add(Verdict other) {
    deleted.addAll(other.deleted);
    merged.addAll(other.merged);
  }

  void merge(long rowId) {
    deleted.add(rowId);
    merged.add(rowId);
  }
}
