package dev.sheaf.server.advice;

import static dev.sheaf.server.advice.Subject.say;

import dev.sheaf.planner.catalog.IndexDefinition;
import dev.sheaf.planner.catalog.Names;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// Finds the indexes that every write pays for, and no scan could use.
record UnusedIndexAdvice(Subject subject, Workload workload) {
  /// Fewer say too little about what is never asked.
  private static final long ENOUGH_SCANS = 50;

  Stream<Finding> findings() {
    if (workload.count() < ENOUGH_SCANS) {
      return Stream.empty();
    }
    return Stream.concat(
        subject.definition().indexes().stream()
            .filter(
                index -> !index.unique() && index.columnIds().stream().noneMatch(this::isFiltered))
            .flatMap(index -> bitmapIndex(index).stream()),
        bloomFilters().stream());
  }

  private Optional<Finding> bitmapIndex(IndexDefinition index) {
    return subject.finding(
        Finding.Kind.UNUSED_INDEX,
        evidence(index.columnIds(), "the index " + index.name()),
        say("DROP INDEX %s ON %s", Names.quote(index.name()), subject.sql()));
  }

  private Optional<Finding> bloomFilters() {
    List<Integer> all = subject.definition().bloomFilterColumnIds();
    List<Integer> unused = all.stream().filter(id -> !isFiltered(id)).toList();
    return unused.isEmpty()
        ? Optional.empty()
        : subject.finding(
            Finding.Kind.UNUSED_INDEX,
            evidence(unused, "a bloom filter"),
            subject.settingBloomFilters(all.stream().filter(this::isFiltered).toList()));
  }

  private boolean isFiltered(int columnId) {
    return workload.scans().keySet().stream().anyMatch(shape -> shape.kindOn(columnId).isPresent());
  }

  private String evidence(List<Integer> columnIds, String index) {
    return say(
        "None of the %,d scans since %s had a filter on %s, yet every write keeps %s for that.",
        workload.count(), workload.since(), subject.definition().namesOf(columnIds), index);
  }
}
