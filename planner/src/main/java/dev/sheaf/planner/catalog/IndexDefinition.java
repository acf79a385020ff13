package dev.sheaf.planner.catalog;

/// A bitmap index.
public record IndexDefinition(String name, int columnId, String comment) {}
