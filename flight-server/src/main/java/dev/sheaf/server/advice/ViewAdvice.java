package dev.sheaf.server.advice;

import static dev.sheaf.server.advice.Subject.say;

import com.google.common.collect.Lists;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.catalog.ColumnStatistics;
import dev.sheaf.planner.catalog.Names;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Finds the aggregations that are asked again and again, and have far fewer groups than rows.
record ViewAdvice(Subject subject, Workload workload) {
  private static final int MOST_VIEWS = 3;

  /// A view costs every write, so it must be at least this many times smaller than what is read.
  private static final int GAIN = 20;

  private static final Map<String, Double> DAYS =
      Map.of(
          "minute",
          1 / 1440.0,
          "hour",
          1 / 24.0,
          "day",
          1.0,
          "week",
          7.0,
          "month",
          30.0,
          "quarter",
          91.0,
          "year",
          365.0);
  private static final double MICROS_PER_DAY = 86_400e6;

  private record Candidate(List<Grouping.Key> keys, List<String> measures, long scans, long rows) {}

  Stream<Finding> findings() {
    return groupings()
        .map(Grouping::keys)
        .distinct()
        .map(this::candidate)
        .filter(
            each ->
                each.scans >= Advisor.REPEATS
                    && GAIN * groupsOf(each.keys) <= subject.table().rows())
        .sorted(Comparator.comparingLong(Candidate::rows).reversed())
        .flatMap(each -> view(each).stream())
        .limit(MOST_VIEWS);
  }

  private Stream<Grouping> groupings() {
    return workload.scans().keySet().stream().flatMap(shape -> Stream.ofNullable(shape.grouping()));
  }

  private Candidate candidate(List<Grouping.Key> keys) {
    Predicate<ScanShape> served =
        shape -> Stream.ofNullable(shape.grouping()).anyMatch(each -> each.keys().equals(keys));
    return new Candidate(
        keys,
        groupings()
            .filter(each -> each.keys().equals(keys))
            .flatMap(each -> each.measures().stream())
            .distinct()
            .sorted()
            .toList(),
        workload.sum(served, ScanTotals::scans),
        workload.sum(served, ScanTotals::passed));
  }

  private Optional<Finding> view(Candidate view) {
    List<String> keys = Lists.transform(view.keys, Grouping.Key::sql);
    String words = view.keys.stream().map(this::wordFor).collect(Collectors.joining(" "));
    String name =
        Subject.nameFrom(
            subject.definition().name() + (keys.isEmpty() ? " totals" : " by " + words));
    String columns =
        Stream.concat(keys.stream(), view.measures.stream())
            .map(
                sql ->
                    sql.startsWith("`") && sql.indexOf('`', 1) == sql.length() - 1
                        ? sql
                        : sql + " AS " + Names.quote(Subject.nameFrom(sql)))
            .collect(Collectors.joining(", "));
    return subject.finding(
        Finding.Kind.VIEW,
        say(
            "%,d queries aggregated %,d rows each%s. A view would hold at most about %,.0f.",
            view.scans,
            view.rows / view.scans,
            keys.isEmpty()
                ? ""
                : ", grouped or filtered by " + String.join(", ", keys).replace("`", ""),
            groupsOf(view.keys)),
        say(
            "CREATE MATERIALIZED VIEW %s AS SELECT %s FROM %s%s",
            subject.beside(name),
            columns,
            subject.sql(),
            keys.isEmpty() ? "" : " GROUP BY " + String.join(", ", keys)));
  }

  private String wordFor(Grouping.Key key) {
    return key.unit().isEmpty() ? subject.definition().namesOf(key.columnIds()) : key.unit();
  }

  /// Each partition has groups of its own, unless a key already tells partitions apart.
  private double groupsOf(List<Grouping.Key> keys) {
    List<Integer> partitionColumns = subject.definition().partitioning().columnIds();
    double ofPartitions = 1;
    double others = 1;
    for (Grouping.Key key : keys) {
      if (partitionColumns.containsAll(key.columnIds())) {
        ofPartitions *= valuesOf(key);
      } else {
        others *= valuesOf(key);
      }
    }
    return others * Math.max(ofPartitions, subject.table().table().partitions().list().size());
  }

  private double valuesOf(Grouping.Key key) {
    double values = 1;
    for (int id : key.columnIds()) {
      ColumnStatistics column = subject.statistics(id);
      double distinct = column.distinct() + Math.ceil(column.nullFraction());
      Double unit = DAYS.get(key.unit());
      if (unit != null
          && column.min() instanceof Value.Int(long min)
          && column.max() instanceof Value.Int(long max)) {
        boolean inDays = subject.definition().column(id).type().kind() == TypeKind.DATE;
        double days = ((double) max - (double) min) / (inDays ? 1 : MICROS_PER_DAY);
        distinct = Math.min(distinct, Math.ceil(days / unit) + 1);
      }
      values *= distinct;
    }
    return values;
  }
}
