package dev.sheaf.planner.catalog;

import java.util.List;

/// A bitmap index on each of some columns.
///
/// @param unique whether no two rows may be alike in all of them, unless one is NULL
public record IndexDefinition(
    String name, List<Integer> columnIds, boolean unique, String comment) {}
