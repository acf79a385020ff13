package dev.sheaf.planner.catalog;

import java.util.Map;

/// Finds the files of a `FILES(...)` call, and their columns.
public interface FileResolver {
  /// The call's arguments come by lower-case key, and `path` is always among them.
  ExternalTable resolve(Map<String, String> properties);
}
