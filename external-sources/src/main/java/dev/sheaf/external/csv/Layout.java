package dev.sheaf.external.csv;

import java.util.List;

/// What the first lines of a CSV file show of the rest.
///
/// @param names those of a row's fields, but for any after a trailing separator
/// @param hasTitle whether lines above the header were passed over on no more than their shape
record Layout(
    Dialect dialect,
    List<String> names,
    int preambleBytes,
    long firstLine,
    boolean quotesAllNames,
    boolean hasTitle) {}
