package dev.sheaf.exec.domain;

import dev.sheaf.exec.kernel.BinarySearch;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Dictionary;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Hashes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// The values of one column that a predicate lets through: sorted, disjoint ranges, and maybe NULL.
public final class Domain {
  public static final Domain ALL = new Domain(List.of(Range.ALL), true);
  public static final Domain NONE = new Domain(List.of(), false);
  public static final Domain ONLY_NULL = new Domain(List.of(), true);
  public static final Domain NOT_NULL = new Domain(List.of(Range.ALL), false);

  private final List<Range> ranges;
  private final boolean includesNull;

  private Domain(List<Range> ranges, boolean includesNull) {
    this.ranges = ranges;
    this.includesNull = includesNull;
  }

  public static Domain of(Range range) {
    return of(List.of(range), false);
  }

  /// The ranges may come in any order, overlap or be empty.
  public static Domain of(Collection<Range> ranges, boolean includesNull) {
    List<Range> sorted = new ArrayList<>(ranges);
    sorted.removeIf(Range::isEmpty);
    sorted.sort(Range.BY_LOW);
    List<Range> merged = new ArrayList<>();
    for (Range range : sorted) {
      boolean joins = !merged.isEmpty() && merged.getLast().reaches(range);
      merged.add(joins ? merged.removeLast().extendedTo(range) : range);
    }
    return new Domain(List.copyOf(merged), includesNull);
  }

  /// Exactly these values, among which may be NULL.
  public static Domain ofValues(Collection<Value> values) {
    return of(
        values.stream().filter(value -> !value.isNull()).map(Range::point).toList(),
        values.stream().anyMatch(Value::isNull));
  }

  public List<Range> ranges() {
    return ranges;
  }

  public boolean includesNull() {
    return includesNull;
  }

  public boolean isNone() {
    return ranges.isEmpty() && !includesNull;
  }

  public boolean isAll() {
    return equals(ALL);
  }

  public Domain withNull(boolean included) {
    return new Domain(ranges, included);
  }

  public Domain union(Domain other) {
    List<Range> both = new ArrayList<>(ranges);
    both.addAll(other.ranges);
    return of(both, includesNull || other.includesNull);
  }

  public Domain intersect(Domain other) {
    return complement().union(other.complement()).complement();
  }

  /// Every other value, and NULL if this has none: the complement of a set, not SQL's NOT.
  public Domain complement() {
    List<Range> gaps = new ArrayList<>();
    Range rest = Range.ALL;
    for (Range range : ranges) {
      if (!range.low().isNull()) {
        gaps.add(new Range(rest.low(), rest.lowIncluded(), range.low(), !range.lowIncluded()));
      }
      if (range.high().isNull()) {
        return of(gaps, !includesNull);
      }
      rest = Range.above(range.high(), !range.highIncluded());
    }
    gaps.add(rest);
    return of(gaps, !includesNull);
  }

  public boolean contains(Value value) {
    return value.isNull() ? includesNull : testValues(value, value) != Match.NONE;
  }

  /// The domain's values, NULL included, unless there are more than `limit`.
  public Optional<List<Value>> values(int limit) {
    List<Value> values = new ArrayList<>(includesNull ? List.of(Value.NULL) : List.of());
    for (Range range : ranges) {
      if (range.isPoint()) {
        values.add(range.low());
      } else if (range.low() instanceof Value.Int(long low)
          && range.high() instanceof Value.Int(long high)
          && Long.compareUnsigned(high - low, limit) < 0) {
        LongStream.rangeClosed(low, high).forEach(value -> values.add(Value.of(value)));
      } else {
        return Optional.empty();
      }
      if (values.size() > limit) {
        return Optional.empty();
      }
    }
    return Optional.of(values);
  }

  /// The [Hashes#combine]d hash of every row that has a value from each domain, or null if there
  /// are more than `limit` such rows.
  public static long @Nullable [] rowHashes(List<Domain> columns, int limit) {
    long[] hashes = {0};
    for (Domain column : columns) {
      Optional<List<Value>> values = column.values(limit / Math.max(1, hashes.length));
      if (values.isEmpty()) {
        return null;
      }
      long[] extended = new long[hashes.length * values.get().size()];
      int count = 0;
      for (Value value : values.get()) {
        for (long hash : hashes) {
          extended[count++] = Hashes.combine(hash, Hashes.of(value));
        }
      }
      hashes = extended;
    }
    return hashes;
  }

  public Match test(Bounds bounds) {
    Match nulls = includesNull ? Match.ALL : Match.NONE;
    return switch (bounds) {
      case Bounds.AllNull _ -> nulls;
      case Bounds.Between(Value min, Value max, boolean hasNulls) -> {
        Match values = testValues(min, max);
        yield hasNulls && values != nulls ? Match.MAYBE : values;
      }
    };
  }

  /// Takes the entries from `from` up to, but not including, `to`.
  public interface RunConsumer {
    void accept(int from, int to);
  }

  /// Finds, in order, the runs of a sorted dictionary's entries that lie in the domain.
  public void forEachRunIn(Dictionary sorted, RunConsumer consumer) {
    FlatVector entries = sorted.entries();
    int end = 0;
    for (Range range : ranges) {
      int first = BinarySearch.first(end, sorted.size(), i -> !range.startsAfter(entries.get(i)));
      end = BinarySearch.first(first, sorted.size(), i -> range.endsBefore(entries.get(i)));
      if (first < end) {
        consumer.accept(first, end);
      }
    }
  }

  private Match testValues(Value min, Value max) {
    int first = BinarySearch.first(0, ranges.size(), index -> !ranges.get(index).endsBefore(min));
    if (first == ranges.size() || ranges.get(first).startsAfter(max)) {
      return Match.NONE;
    }
    Range range = ranges.get(first);
    return range.startsAfter(min) || range.endsBefore(max) ? Match.MAYBE : Match.ALL;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Domain domain
        && includesNull == domain.includesNull
        && ranges.equals(domain.ranges);
  }

  @Override
  public int hashCode() {
    return Objects.hash(ranges, includesNull);
  }

  @Override
  public String toString() {
    return ranges + (includesNull ? " or NULL" : "");
  }
}
