package dev.sheaf.server.advice;

import static dev.sheaf.server.advice.Subject.say;

import dev.sheaf.planner.catalog.Distribution;
import dev.sheaf.server.catalog.PartitionState;
import dev.sheaf.server.catalog.Rowset;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/// Finds buckets that are too many or too uneven. Only one of the two is advised at a time, since
/// both change the same clause.
record BucketAdvice(Subject subject) {
  /// Hundreds of small tablets cost next to nothing.
  private static final long MANY_TABLETS = 500;

  private static final long TINY_ROWS = 20_000;
  private static final long GOOD_TABLET_BYTES = 256 << 20;

  /// How many times the mean the fullest buckets must hold. Two buckets can hardly reach twice.
  private static final double SKEW = 1.8;

  /// With fewer rows for each, buckets are uneven by chance.
  private static final long EVEN_ROWS = 1000;

  Optional<Finding> finding() {
    // Such a table must keep the buckets of its group.
    if (!subject.definition().options().colocateWith().isEmpty()) {
      return Optional.empty();
    }
    List<PartitionState> partitions =
        subject.table().visiblePartitions().filter(each -> each.rows() > 0).toList();
    return partitions.isEmpty()
        ? Optional.empty()
        : tinyTablets(partitions).or(() -> skew(partitions));
  }

  private Optional<Finding> tinyTablets(List<PartitionState> partitions) {
    long tablets = tabletsOf(partitions);
    long largest = partitions.stream().mapToLong(PartitionState::bytes).max().orElseThrow();
    long buckets = Math.max(1, Math.ceilDiv(largest, GOOD_TABLET_BYTES));
    long rows = subject.table().rows();
    if (tablets < MANY_TABLETS
        || rows / tablets >= TINY_ROWS
        || 2 * buckets * partitions.size() > tablets) {
      return Optional.empty();
    }
    return subject.finding(
        Finding.Kind.TINY_TABLETS,
        say(
            "%,d tablets hold %,d rows each. Every scan opens, and every load writes, a file for each; %,d would do.",
            tablets, rows / tablets, buckets * partitions.size()),
        distributing(subject.definition().distribution().columnIds(), buckets));
  }

  private Optional<Finding> skew(List<PartitionState> partitions) {
    Distribution present = subject.definition().distribution();
    long rows = subject.table().rows();
    long fullest = partitions.stream().mapToLong(BucketAdvice::fullestOf).sum();
    double even =
        partitions.stream()
            .mapToDouble(each -> each.rows() / (double) each.partition().buckets())
            .sum();
    if (!present.hashes()
        || rows < Advisor.MANY_ROWS
        || rows / tabletsOf(partitions) < EVEN_ROWS
        || fullest < SKEW * even) {
      return Optional.empty();
    }
    List<Integer> key = evenKey();
    if (Set.copyOf(key).equals(Set.copyOf(present.columnIds()))) {
      return Optional.empty();
    }
    return subject.finding(
        Finding.Kind.SKEW,
        say(
            "Hashed by %s, the fullest buckets hold %.0f%% of the rows, which is %.1f times their share.",
            subject.definition().namesOf(present.columnIds()),
            100.0 * fullest / rows,
            fullest / even),
        distributing(key, present.buckets()));
  }

  /// The table's key; or else a column that is all but unique, or none for random buckets.
  private List<Integer> evenKey() {
    if (!subject.definition().key().columnIds().isEmpty()) {
      return subject.definition().key().columnIds();
    }
    return subject
        .columnIds()
        .filter(id -> subject.statistics(id).distinct() >= 0.9 * subject.table().rows())
        .filter(id -> subject.isValid().test(distributing(List.of(id), 0)))
        .limit(1)
        .toList();
  }

  private String distributing(List<Integer> columnIds, long buckets) {
    return say(
        "ALTER TABLE %s DISTRIBUTED BY %s%s",
        subject.sql(),
        columnIds.isEmpty() ? "RANDOM" : "HASH (" + subject.sqlOf(columnIds) + ")",
        buckets == 0 ? "" : " BUCKETS " + buckets);
  }

  private static long tabletsOf(List<PartitionState> partitions) {
    return partitions.stream().mapToLong(each -> each.partition().buckets()).sum();
  }

  private static long fullestOf(PartitionState partition) {
    return IntStream.range(0, partition.partition().buckets())
        .mapToLong(bucket -> partition.rowsets(bucket).stream().mapToLong(Rowset::liveRows).sum())
        .max()
        .orElseThrow();
  }
}
