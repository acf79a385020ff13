package dev.sheaf.planner.distribute;

import com.google.common.collect.Iterables;
import dev.sheaf.planner.plan.Plan;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// How an operator's rows lie on the nodes.
///
/// @param isSpread false if they are all on the coordinator
/// @param keys none if nothing is known. Otherwise a row is on the owner of the bucket that these
///   hash to; each is a set of columns that have one value
/// @param owners the node of each bucket
/// @param basis the scans that must be read by bucket for this to hold
record Partitioning(
    boolean isSpread, List<Set<Integer>> keys, List<UUID> owners, List<Plan.Scan> basis) {
  static final Partitioning SINGLE = new Partitioning(false, List.of(), List.of(), List.of());
  static final Partitioning ANY = new Partitioning(true, List.of(), List.of(), List.of());

  static Partitioning hashed(List<Integer> columns, List<UUID> owners, List<Plan.Scan> basis) {
    return new Partitioning(true, columns.stream().map(Set::of).toList(), owners, basis);
  }

  /// Whether rows that agree on these columns are on one node.
  boolean keepsTogether(List<Integer> columns) {
    return !keys.isEmpty() && keys.stream().noneMatch(key -> Collections.disjoint(key, columns));
  }

  /// For each key, the position in `columns` of one that has it. They must be kept together.
  List<Integer> positionsIn(List<Integer> columns) {
    return keys.stream().map(key -> Iterables.indexOf(columns, key::contains)).toList();
  }

  /// That of an operator with `width` columns, each of which is one of its input's or none.
  Partitioning through(int width, IntUnaryOperator source) {
    List<Set<Integer>> moved =
        keys.stream()
            .map(
                key ->
                    IntStream.range(0, width)
                        .filter(column -> key.contains(source.applyAsInt(column)))
                        .boxed()
                        .collect(Collectors.toSet()))
            .toList();
    return moved.contains(Set.of()) ? ANY : new Partitioning(isSpread, moved, owners, basis);
  }
}
