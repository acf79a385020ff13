package dev.sheaf.planner.catalog;

import java.util.List;

/// A bitmap index on each of some columns.
public record IndexDefinition(String name, List<Integer> columnIds, String comment) {}
