package dev.sheaf.server.catalog;

/// How often a table's definition has changed, in each of the ways that matter to its rows.
///
/// @param definition in any way
/// @param segments so that segments written before are to be written again
/// @param buckets so that rows routed before are in the wrong tablets
public record Epochs(int definition, int segments, int buckets) {
  static final Epochs FIRST = new Epochs(1, 1, 1);
}
