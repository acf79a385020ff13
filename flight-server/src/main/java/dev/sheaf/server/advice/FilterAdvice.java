package dev.sheaf.server.advice;

import static dev.sheaf.server.advice.Subject.say;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import dev.sheaf.planner.catalog.Names;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Finds the filters that read many rows to keep few, and the order or the index that would spare
/// them that.
record FilterAdvice(Subject subject, Workload workload) {
  /// The share of its rows that a filter must remove to be worth a new order.
  private static final double SORT_SHARE = 0.9;

  /// An index finds rows that lie scattered, and gains only if they are very few.
  private static final double INDEX_SHARE = 0.99;

  /// With this many values, most pages lack any one, and a bitmap for each would be large.
  private static final long BLOOM_VALUES = 100_000;

  private static final int LONGEST_SORT_KEY = 3;

  Stream<Finding> findings() {
    Workload.Waste worst =
        wastes(Set.of(ScanShape.Kind.EQUALITY, ScanShape.Kind.RANGE), SORT_SHARE)
            .findFirst()
            .orElse(null);
    Optional<Finding> sort = worst == null ? Optional.empty() : sortKey(worst);
    Map<Boolean, List<Workload.Waste>> byBloom =
        wastes(Set.of(ScanShape.Kind.EQUALITY), INDEX_SHARE)
            .filter(each -> worst == null || sort.isEmpty() || each.columnId() != worst.columnId())
            .filter(each -> !subject.definition().hasBitmapIndex(each.columnId()))
            .filter(each -> !subject.definition().hasBloomFilter(each.columnId()))
            .collect(
                Collectors.partitioningBy(
                    each -> subject.statistics(each.columnId()).distinct() >= BLOOM_VALUES));
    return Streams.concat(
        sort.stream(),
        requireNonNull(byBloom.get(false)).stream().flatMap(each -> bitmapIndex(each).stream()),
        bloomFilters(requireNonNull(byBloom.get(true))).stream());
  }

  /// The largest first.
  private Stream<Workload.Waste> wastes(Set<ScanShape.Kind> kinds, double leastShare) {
    return subject
        .columnIds()
        .map(id -> workload.wasteOn(id, kinds))
        .filter(
            each ->
                each.scans() >= Advisor.REPEATS
                    && each.tested() / each.scans() >= Advisor.MANY_ROWS)
        .filter(each -> each.share() >= leastShare)
        .sorted(Comparator.comparingLong(Workload.Waste::removed).reversed());
  }

  /// Not if the present order saves other scans even half as much.
  private Optional<Finding> sortKey(Workload.Waste waste) {
    int column = waste.columnId();
    List<Integer> present = subject.definition().sortColumnIds();
    long saved = workload.sum(shape -> shape.kindOn(column).isEmpty(), ScanTotals::skippedByOrder);
    boolean servesTopN =
        !present.isEmpty()
            && workload.sum(
                    shape ->
                        shape
                            .kindOn(present.getFirst())
                            .equals(Optional.of(ScanShape.Kind.RUNTIME)),
                    ScanTotals::scans)
                >= waste.scans();
    if (present.indexOf(column) == 0 || servesTopN || 2 * saved > waste.removed()) {
      return Optional.empty();
    }
    List<Integer> key =
        Stream.concat(Stream.of(column), present.stream())
            .distinct()
            .limit(LONGEST_SORT_KEY)
            .toList();
    return subject.finding(
        Finding.Kind.SORT_KEY,
        evidence(waste)
            + say(
                " The present order, %s, spared the other scans %,d rows in all.",
                present.isEmpty()
                    ? "that of arrival"
                    : "by " + subject.definition().namesOf(present),
                saved),
        say("ALTER TABLE %s ORDER BY (%s)", subject.sql(), subject.sqlOf(key)));
  }

  private Optional<Finding> bitmapIndex(Workload.Waste waste) {
    return subject.finding(
        Finding.Kind.BITMAP_INDEX,
        evidence(waste) + values(waste),
        say(
            "CREATE INDEX %s ON %s (%s) USING BITMAP",
            Names.quote(Subject.nameFrom("by " + subject.nameOf(waste.columnId()))),
            subject.sql(),
            subject.sqlOf(List.of(waste.columnId()))));
  }

  /// One property lists them all.
  private Optional<Finding> bloomFilters(List<Workload.Waste> wastes) {
    if (wastes.isEmpty()) {
      return Optional.empty();
    }
    List<Integer> columns = new ArrayList<>(subject.definition().bloomFilterColumnIds());
    wastes.forEach(each -> columns.add(each.columnId()));
    return subject.finding(
        Finding.Kind.BLOOM_FILTER,
        wastes.stream().map(each -> evidence(each) + values(each)).collect(Collectors.joining(" ")),
        subject.settingBloomFilters(columns));
  }

  private String evidence(Workload.Waste waste) {
    return say(
        "%,d scans with a filter on %s read %,d rows each, and kept %,d.",
        waste.scans(),
        subject.nameOf(waste.columnId()),
        waste.tested() / waste.scans(),
        (waste.tested() - waste.removed()) / waste.scans());
  }

  private String values(Workload.Waste waste) {
    return say(
        " The column has about %,d values.", subject.statistics(waste.columnId()).distinct());
  }
}
