package dev.sheaf.planner.catalog;

import com.google.common.collect.Comparators;
import dev.sheaf.exec.type.Value;
import java.util.Comparator;
import java.util.List;

/// The keys that a partition holds. A key has a value for each partition column.
public sealed interface PartitionKeys {
  /// Column by column, with NULL first, and a prefix before the keys that extend it.
  Comparator<Iterable<Value>> ORDER = Comparators.lexicographical(Comparator.<Value>naturalOrder());

  /// The keys from `lower`, included, up to `upper`, excluded. A bound may be a prefix of a key. An
  /// empty one is no bound, so a range without a lower bound holds NULL.
  record Between(List<Value> lower, List<Value> upper) implements PartitionKeys {}

  record Listed(List<List<Value>> keys) implements PartitionKeys {}

  /// The lower bound, or the key that is listed first.
  default List<Value> first() {
    return switch (this) {
      case Between between -> between.lower();
      case Listed listed -> listed.keys().getFirst();
    };
  }

  default boolean contains(List<Value> key) {
    return switch (this) {
      case Between(List<Value> lower, List<Value> upper) ->
          ORDER.compare(lower, key) <= 0 && (upper.isEmpty() || ORDER.compare(key, upper) < 0);
      case Listed listed -> listed.keys().contains(key);
    };
  }

  static PartitionKeys all() {
    return new Between(List.of(), List.of());
  }
}
