package dev.sheaf.planner.catalog;

import com.google.common.base.Suppliers;
import dev.sheaf.exec.kernel.BinarySearch;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.catalog.PartitionKeys.Between;
import dev.sheaf.planner.catalog.PartitionKeys.Listed;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// A table's partitions, indexed by their keys. It is immutable and takes a sort to build, so the
/// catalog keeps one until the table gains or loses a partition.
public final class Partitions {
  /// The most partitions in one table.
  public static final int MAX_COUNT = 10_000;

  /// The most buckets in all of them, each of which takes some of every node's heap.
  public static final int MAX_TABLETS = 500_000;

  private final List<Partition> list;
  private final List<Span> spans;
  private final Supplier<Map<String, Partition>> byName = Suppliers.memoize(this::indexNames);

  /// A range, or one listed key as both ends. Spans do not overlap.
  ///
  /// @param position the partition's place in [#list]
  public record Span(List<Value> lower, List<Value> upper, boolean isPoint, int position) {
    /// Whether `key` is greater than every key in the span.
    public boolean endsBefore(List<Value> key) {
      return !upper.isEmpty() && PartitionKeys.ORDER.compare(upper, key) < (isPoint ? 0 : 1);
    }
  }

  /// The partitions may come in any order.
  public Partitions(Collection<Partition> partitions) {
    List<Partition> sorted = new ArrayList<>(partitions);
    sorted.sort(Comparator.comparing(partition -> partition.keys().first(), PartitionKeys.ORDER));
    List<Span> all = new ArrayList<>();
    for (int position = 0; position < sorted.size(); position++) {
      switch (sorted.get(position).keys()) {
        case Between(List<Value> lower, List<Value> upper) ->
            all.add(new Span(lower, upper, false, position));
        case Listed(List<List<Value>> keys) -> {
          for (List<Value> key : keys) {
            all.add(new Span(key, key, true, position));
          }
        }
      }
    }
    all.sort(Comparator.comparing(Span::lower, PartitionKeys.ORDER));
    this.list = List.copyOf(sorted);
    this.spans = List.copyOf(all);
  }

  /// In the order of their keys.
  public List<Partition> list() {
    return list;
  }

  /// In ascending order.
  public List<Span> spans() {
    return spans;
  }

  public Partitions with(Collection<Partition> added) {
    return new Partitions(Stream.concat(list.stream(), added.stream()).toList());
  }

  /// Partitions that have no ids yet.
  public static Partitions ofDefinitions(Collection<PartitionDefinition> definitions) {
    return new Partitions(definitions.stream().map(each -> new Partition(0, each)).toList());
  }

  public Optional<Partition> named(String name) {
    return Optional.ofNullable(byName.get().get(Names.key(name)));
  }

  /// One that has the other's name, or any of its keys.
  public Optional<Partition> clashWith(PartitionDefinition other) {
    Optional<Span> overlap =
        switch (other.keys()) {
          case Listed(List<List<Value>> keys) ->
              keys.stream().flatMap(key -> find(key).stream()).findFirst();
          case Between(List<Value> lower, List<Value> upper) ->
              spans.stream()
                  .skip(BinarySearch.first(0, spans.size(), at -> !spans.get(at).endsBefore(lower)))
                  .findFirst()
                  .filter(
                      span ->
                          upper.isEmpty() || PartitionKeys.ORDER.compare(span.lower(), upper) < 0);
        };
    return named(other.name()).or(() -> overlap.map(span -> list.get(span.position())));
  }

  /// The span that holds a key.
  public Optional<Span> find(List<Value> key) {
    int index = BinarySearch.first(0, spans.size(), at -> !spans.get(at).endsBefore(key));
    return index < spans.size() && PartitionKeys.ORDER.compare(spans.get(index).lower(), key) <= 0
        ? Optional.of(spans.get(index))
        : Optional.empty();
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Partitions partitions && list.equals(partitions.list);
  }

  @Override
  public int hashCode() {
    return list.hashCode();
  }

  @Override
  public String toString() {
    return list.toString();
  }

  private Map<String, Partition> indexNames() {
    Map<String, Partition> names = new HashMap<>();
    list.forEach(partition -> names.put(Names.key(partition.name()), partition));
    return names;
  }
}
