package dev.sheaf.server.node;

import dev.sheaf.planner.catalog.ColumnMerge;
import dev.sheaf.planner.catalog.KeyModel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// What a table should hold, worked out a row at a time. A row maps names to values, and lacks
/// those that are NULL. The key is `p` and `k`.
final class ModelTable {
  static final String SEQUENCE = "seq";

  final KeyModel model;
  final boolean sequenced;

  /// Those outside the key, with their defaults, which may be null.
  final Map<String, Long> columns = new LinkedHashMap<>();

  final Map<String, ColumnMerge> merges = new HashMap<>();
  final List<Map<String, Long>> rows = new ArrayList<>();

  /// By key, the sequence at which it was deleted.
  private final Map<List<Long>, Long> tombstones = new HashMap<>();

  /// One row of a write.
  record Input(Map<String, Long> values, boolean deletes) {}

  ModelTable(KeyModel model, boolean sequenced) {
    this.model = model;
    this.sequenced = sequenced;
  }

  /// @param omitted the columns that keep their values
  void write(List<Input> inputs, Set<String> omitted) {
    if (!model.replacesRows()) {
      inputs.forEach(input -> add(new HashMap<>(input.values)));
      return;
    }
    boolean ranked = sequenced && !omitted.contains(SEQUENCE);
    Map<List<Long>, Input> winners = new LinkedHashMap<>();
    for (Input input : inputs) {
      winners.merge(
          keyOf(input.values),
          input,
          (held, next) -> ranked && rank(held.values) > rank(next.values) ? held : next);
    }
    winners.forEach((key, input) -> replace(key, input, omitted, ranked));
  }

  void delete(Predicate<Map<String, Long>> condition) {
    if (sequenced) {
      rows.stream().filter(condition).forEach(row -> tombstones.put(keyOf(row), rank(row)));
    }
    rows.removeIf(condition);
  }

  void clear(LongPredicate partitions) {
    rows.removeIf(row -> partitions.test(row.get("p")));
    tombstones.keySet().removeIf(key -> partitions.test(key.getFirst()));
  }

  List<String> names() {
    return Stream.concat(Stream.of("p", "k"), columns.keySet().stream()).toList();
  }

  List<String> lines(Predicate<Map<String, Long>> condition) {
    return rows.stream()
        .filter(condition)
        .map(
            row ->
                names().stream()
                    .map(name -> Objects.toString(row.get(name), "NULL"))
                    .collect(Collectors.joining("|")))
        .toList();
  }

  static void put(Map<String, Long> row, String column, Long value) {
    row.compute(column, (_, _) -> value);
  }

  private void replace(List<Long> key, Input input, Set<String> omitted, boolean ranked) {
    Map<String, Long> old = find(key);
    long oldRank = old == null ? tombstones.getOrDefault(key, Long.MIN_VALUE) : rank(old);
    if (ranked && oldRank > rank(input.values)) {
      return;
    }
    rows.remove(old);
    tombstones.remove(key);
    if (!input.deletes) {
      Map<String, Long> row = new HashMap<>(input.values);
      omitted.stream()
          .filter(_ -> old != null)
          .forEach(column -> put(row, column, old.get(column)));
      rows.add(row);
    } else if (sequenced) {
      tombstones.put(key, ranked ? rank(input.values) : oldRank);
    }
  }

  private void add(Map<String, Long> row) {
    Map<String, Long> old = model == KeyModel.AGGREGATE ? find(keyOf(row)) : null;
    if (old == null) {
      rows.add(row);
    } else {
      columns
          .keySet()
          .forEach(name -> put(old, name, merge(merges.get(name), old.get(name), row.get(name))));
    }
  }

  private static Long merge(ColumnMerge merge, Long old, Long next) {
    if (merge == ColumnMerge.REPLACE || old == null) {
      return next;
    }
    if (next == null) {
      return old;
    }
    return switch (merge) {
      case SUM -> old + next;
      case MIN -> Math.min(old, next);
      case MAX -> Math.max(old, next);
      default -> next;
    };
  }

  Map<String, Long> find(List<Long> key) {
    return rows.stream().filter(row -> keyOf(row).equals(key)).findFirst().orElse(null);
  }

  static List<Long> keyOf(Map<String, Long> row) {
    return List.of(row.get("p"), row.get("k"));
  }

  private static long rank(Map<String, Long> row) {
    return row.getOrDefault(SEQUENCE, Long.MIN_VALUE);
  }
}
