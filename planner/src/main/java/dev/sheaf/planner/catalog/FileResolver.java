package dev.sheaf.planner.catalog;

import java.util.Map;

/// Finds the files of a `FILES(...)` call, and their columns.
public interface FileResolver {
  /// @param properties the call's arguments, by lower-case key; `path` is always there
  ExternalTable resolve(Map<String, String> properties);
}
