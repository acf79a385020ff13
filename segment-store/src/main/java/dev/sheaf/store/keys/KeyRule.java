package dev.sheaf.store.keys;

/// What becomes of rows that meet on a key.
public enum KeyRule {
  /// The one with the greatest sequence value stays, or else the latest.
  REPLACE,
  /// Likewise, but a new row that stays is to be completed from the one that it replaces.
  COMPLETE,
  /// As [#COMPLETE], for new rows that have no sequence value and so always stay.
  COMPLETE_UNRANKED,
  /// They are all to be aggregated.
  AGGREGATE
}
