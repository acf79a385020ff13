package dev.sheaf.exec.join;

import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// A join as its definition says it, on boxed rows. The condition is that the left's last column is
/// less than the right's.
record JoinModel(JoinSpec spec, List<List<Value>> left, List<List<Value>> right) {
  /// Null if it is an error.
  List<List<Value>> rows() {
    Map<List<Value>, List<Integer>> byKey = new HashMap<>();
    for (int row = 0; row < right.size(); row++) {
      byKey.computeIfAbsent(keyOf(right.get(row)), _ -> new ArrayList<>()).add(row);
    }
    byKey.remove(null);
    JoinKind kind = spec.kind();
    boolean rightHasNull = right.stream().anyMatch(row -> row.getFirst().isNull());
    List<List<Value>> output = new ArrayList<>();
    BitSet matchedRight = new BitSet();
    for (List<Value> row : left) {
      List<Integer> partners = partners(row, byKey.getOrDefault(keyOf(row), List.of()));
      if (kind == JoinKind.SINGLE && partners.size() > 1) {
        return null;
      }
      partners.forEach(matchedRight::set);
      boolean matched = !partners.isEmpty();
      if (spec.outputsPairs()) {
        partners.forEach(partner -> output.add(concat(row, right.get(partner))));
        if (!matched && kind.keepsUnmatchedLeft()) {
          output.add(concat(row, nulls(spec.rightTypes())));
        }
      } else if (kind == JoinKind.IN_MARK) {
        boolean unknown = !matched && !right.isEmpty() && (rightHasNull || row.getFirst().isNull());
        output.add(concat(row, List.of(unknown ? Value.NULL : Value.of(matched))));
      } else if (kind == JoinKind.LEFT_MARK) {
        output.add(concat(row, List.of(Value.of(matched))));
      } else if (kind == (matched ? JoinKind.LEFT_SEMI : JoinKind.LEFT_ANTI)) {
        output.add(row);
      }
    }
    for (int row = 0; row < right.size(); row++) {
      boolean matched = matchedRight.get(row);
      if (kind == JoinKind.RIGHT_MARK) {
        output.add(concat(right.get(row), List.of(Value.of(matched))));
      } else if (kind == (matched ? JoinKind.RIGHT_SEMI : JoinKind.RIGHT_ANTI)) {
        output.add(right.get(row));
      } else if (!matched && (kind == JoinKind.RIGHT || kind == JoinKind.FULL)) {
        output.add(concat(nulls(spec.leftTypes()), right.get(row)));
      }
    }
    return output;
  }

  private List<Integer> partners(List<Value> row, List<Integer> group) {
    Nearest nearest = spec.nearest();
    if (nearest == null && !spec.hasCondition()) {
      return group;
    }
    ComparisonOperator operator = nearest == null ? ComparisonOperator.LESS : nearest.operator();
    List<Integer> passing =
        group.stream()
            .filter(each -> passes(row.getLast(), operator, right.get(each).getLast()))
            .toList();
    if (nearest == null || passing.isEmpty()) {
      return passing;
    }
    return List.of(
        Collections.min(
            passing,
            Comparator.comparingLong(
                each -> Math.abs(right.get(each).getLast().asLong() - row.getLast().asLong()))));
  }

  private static boolean passes(Value left, ComparisonOperator operator, Value right) {
    int order = left.compareTo(right);
    return !left.isNull()
        && !right.isNull()
        && switch (operator) {
          case LESS -> order < 0;
          case LESS_OR_EQUAL -> order <= 0;
          case GREATER -> order > 0;
          default -> order >= 0;
        };
  }

  /// Null if it can match nothing. Keys are the first columns of both sides.
  private List<Value> keyOf(List<Value> row) {
    List<Value> key = new ArrayList<>();
    for (JoinKey each : spec.keys()) {
      Value value = row.get(each.left());
      if (value.isNull() && !each.nullSafe()) {
        return null;
      }
      key.add(value instanceof Value.Real(double real) ? Value.of(real + 0.0) : value);
    }
    return key;
  }

  private static List<Value> nulls(List<DataType> types) {
    return Collections.nCopies(types.size(), Value.NULL);
  }

  private static List<Value> concat(List<Value> left, List<Value> right) {
    return Stream.concat(left.stream(), right.stream()).toList();
  }
}
