package dev.sheaf.planner.routing;

import com.google.common.collect.Lists;
import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.domain.Range;
import dev.sheaf.exec.kernel.BinarySearch;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.catalog.Distribution;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.Partitions.Span;
import dev.sheaf.planner.catalog.Table;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Picks the tablets to which a [Router] could have sent a row that passes a scan's filters.
public final class TabletPruning {
  /// With more keys than this, hardly a bucket would be left out.
  private static final int MAX_BUCKET_KEYS = 1024;

  private TabletPruning() {}

  /// The domains are by column id, with [Domain#ALL] for a column that has no filter.
  public static List<Partition> partitions(Table table, IntFunction<Domain> domains) {
    List<Domain> key =
        table.definition().partitioning().columnIds().stream().map(domains::apply).toList();
    List<Partition> all = table.partitions().list();
    if (key.stream().allMatch(Domain::isAll)) {
      return all;
    }
    List<Span> spans = table.partitions().spans();
    BitSet selected = new BitSet();
    if (key.getFirst().includesNull()) {
      select(spans, 0, span -> first(span.lower()).isNull(), key, selected);
    }
    int next = 0;
    for (Range range : key.getFirst().ranges()) {
      int from = BinarySearch.first(next, spans.size(), at -> reaches(spans.get(at), range));
      next = select(spans, from, span -> startsBy(span, range), key, selected);
    }
    return selected.stream().mapToObj(all::get).toList();
  }

  /// Null unless the filters leave only a few values for every bucket column.
  public static long @Nullable [] bucketHashes(Table table, IntFunction<Domain> domains) {
    Distribution distribution = table.definition().distribution();
    return distribution.hashes()
        ? Domain.rowHashes(
            Lists.transform(distribution.columnIds(), domains::apply), MAX_BUCKET_KEYS)
        : null;
  }

  /// Tests the spans while they are in reach, and returns the first that is not.
  private static int select(
      List<Span> spans, int from, Predicate<Span> inReach, List<Domain> key, BitSet selected) {
    int at = from;
    for (; at < spans.size() && inReach.test(spans.get(at)); at++) {
      Span span = spans.get(at);
      if (span.isPoint()
          ? IntStream.range(0, key.size()).allMatch(i -> key.get(i).contains(span.lower().get(i)))
          : mayHold(key, span.lower(), span.upper().isEmpty() ? null : span.upper())) {
        selected.set(span.position());
      }
    }
    return at;
  }

  private static boolean reaches(Span span, Range range) {
    return span.upper().isEmpty() || range.low().compareTo(span.upper().getFirst()) <= 0;
  }

  private static boolean startsBy(Span span, Range range) {
    return first(span.lower()).isNull() || !range.endsBefore(first(span.lower()));
  }

  /// Whether some key of these domains is at least `lower` and below `upper`, if there is one. A
  /// bound says something of a later column only for the keys that start as it does.
  private static boolean mayHold(List<Domain> key, List<Value> lower, @Nullable List<Value> upper) {
    if (upper == null ? lower.isEmpty() : upper.isEmpty()) {
      return upper == null;
    }
    Domain domain = key.getFirst();
    Value low = first(lower);
    Value high = upper == null ? Value.NULL : upper.getFirst();
    List<Value> restOfUpper = upper == null ? null : rest(upper);
    if (upper != null && low.compareTo(high) == 0) {
      return domain.contains(low) && mayHold(rest(key), rest(lower), restOfUpper);
    }
    return (domain.contains(low) && mayHold(rest(key), rest(lower), null))
        || overlaps(domain, new Range(low, false, high, false))
        || (upper != null && domain.contains(high) && mayHold(rest(key), List.of(), restOfUpper));
  }

  /// Looks only at the domain's ranges around the start of `range`, since there may be many.
  private static boolean overlaps(Domain domain, Range range) {
    List<Range> ranges = domain.ranges();
    int first = BinarySearch.first(0, ranges.size(), at -> !ranges.get(at).endsBefore(range.low()));
    Domain near = Domain.of(ranges.subList(first, Math.min(first + 2, ranges.size())), false);
    return !near.intersect(Domain.of(range)).isNone();
  }

  private static <T> List<T> rest(List<T> list) {
    return list.isEmpty() ? list : list.subList(1, list.size());
  }

  private static Value first(List<Value> bound) {
    return bound.isEmpty() ? Value.NULL : bound.getFirst();
  }
}
