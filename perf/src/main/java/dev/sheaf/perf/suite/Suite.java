package dev.sheaf.perf.suite;

import java.util.List;
import java.util.regex.Pattern;

/// Some data, and the queries to time on it.
///
/// @param size how much data, in words
/// @param setUp the statements that follow the loading of the tables
public record Suite(
    String name, String size, List<Table> tables, List<Query> setUp, List<Query> queries) {
  /// Tells its data from that of other suites and sizes.
  public String folderName() {
    return name + "-" + size.replaceAll("[^0-9.]", "");
  }

  /// The suite with only the queries in whose names `filter` is found.
  public Suite filtered(Pattern filter) {
    List<Query> kept =
        queries.stream().filter(query -> filter.matcher(query.name()).find()).toList();
    if (kept.isEmpty()) {
      throw new IllegalArgumentException(
          "No query matches '%s'; they are %s"
              .formatted(filter, queries.stream().map(Query::name).toList()));
    }
    return new Suite(name, size, tables, setUp, kept);
  }
}
