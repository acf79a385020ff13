package dev.sheaf.planner.catalog;

import com.google.common.collect.ImmutableSortedMap;

/// An external catalog, as it was created.
///
/// @param properties by lower-case key. They may hold passwords and keys
public record CatalogDefinition(
    String name, String comment, ImmutableSortedMap<String, String> properties) {
  public String type() {
    return Names.key(properties.getOrDefault("type", ""));
  }

  @Override
  public String toString() {
    return name;
  }
}
