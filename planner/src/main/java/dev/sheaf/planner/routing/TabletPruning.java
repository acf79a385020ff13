package dev.sheaf.planner.routing;

import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.domain.Range;
import dev.sheaf.exec.kernel.BinarySearch;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Hashes;
import dev.sheaf.planner.catalog.Distribution;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.Partitions.Span;
import dev.sheaf.planner.catalog.Table;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Predicate;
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
    for (Range range : key.getFirst().ranges()) {
      int from = BinarySearch.first(0, spans.size(), at -> reaches(spans.get(at), range));
      select(spans, from, span -> startsBy(span, range), key, selected);
    }
    return selected.stream().mapToObj(all::get).toList();
  }

  /// Null unless the filters leave only a few values for every bucket column.
  public static long @Nullable [] bucketHashes(Table table, IntFunction<Domain> domains) {
    Distribution distribution = table.definition().distribution();
    if (!distribution.hashes()) {
      return null;
    }
    long[] hashes = {0};
    for (int columnId : distribution.columnIds()) {
      Optional<List<Value>> values =
          domains.apply(columnId).values(MAX_BUCKET_KEYS / Math.max(1, hashes.length));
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

  private static void select(
      List<Span> spans, int from, Predicate<Span> inReach, List<Domain> key, BitSet selected) {
    for (int at = from; at < spans.size() && inReach.test(spans.get(at)); at++) {
      if (mayHold(spans.get(at), key)) {
        selected.set(spans.get(at).position());
      }
    }
  }

  private static boolean reaches(Span span, Range range) {
    return span.upper().isEmpty() || range.low().compareTo(span.upper().getFirst()) <= 0;
  }

  private static boolean startsBy(Span span, Range range) {
    return first(span.lower()).isNull() || !range.endsBefore(first(span.lower()));
  }

  /// A range says something of a later column only while the earlier ones are fixed.
  private static boolean mayHold(Span span, List<Domain> key) {
    for (int column = 0; column < key.size(); column++) {
      Value low = column < span.lower().size() ? span.lower().get(column) : Value.NULL;
      Value high = column < span.upper().size() ? span.upper().get(column) : Value.NULL;
      boolean isFixed = span.isPoint() || (!low.isNull() && low.compareTo(high) == 0);
      if (!isFixed) {
        Range range = new Range(low, true, high, column + 1 < span.upper().size());
        return !key.get(column).intersect(Domain.of(List.of(range), low.isNull())).isNone();
      }
      if (!key.get(column).contains(low)) {
        return false;
      }
    }
    return true;
  }

  private static Value first(List<Value> bound) {
    return bound.isEmpty() ? Value.NULL : bound.getFirst();
  }
}
