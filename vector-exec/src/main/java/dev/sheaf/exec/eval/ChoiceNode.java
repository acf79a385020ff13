package dev.sheaf.exec.eval;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// CASE and COALESCE: each row takes its value from the first alternative that accepts it.
final class ChoiceNode extends Node {
  private final List<Alternative> alternatives;
  private final Blender blender;
  private final long[] remaining = Masks.create();
  private final long[] taken = Masks.create();

  /// Without a condition, an alternative accepts the rows for which its value is not NULL.
  private record Alternative(@Nullable Branch condition, Branch value) {}

  private ChoiceNode(Scope scope, List<Alternative> alternatives, DataType type) {
    super(scope);
    this.alternatives = alternatives;
    this.blender = new Blender(type.physical(), scope.workspace());
  }

  static ChoiceNode of(Scope scope, Expression.Case choice) {
    List<Alternative> alternatives = new ArrayList<>();
    for (Expression.When when : choice.branches()) {
      alternatives.add(
          new Alternative(new Branch(scope, when.condition()), new Branch(scope, when.result())));
    }
    alternatives.add(new Alternative(null, new Branch(scope, choice.otherwise())));
    return new ChoiceNode(scope, alternatives, choice.type());
  }

  static ChoiceNode of(Scope scope, Expression.Coalesce coalesce) {
    List<Alternative> alternatives =
        coalesce.operands().stream()
            .map(operand -> new Alternative(null, new Branch(scope, operand)))
            .toList();
    return new ChoiceNode(scope, alternatives, coalesce.type());
  }

  @Override
  Vector compute() {
    int rows = scope.rows();
    Bits.fill(remaining, rows, true);
    blender.start(rows);
    for (Alternative alternative : alternatives) {
      if (Bits.count(remaining, rows) == 0) {
        break;
      }
      Masks.copy(remaining, taken, rows);
      if (alternative.condition != null) {
        Bits.and(taken, alternative.condition.truth(remaining).trues(), rows);
        Bits.andNot(remaining, taken, rows);
        if (Bits.count(taken, rows) == 0) {
          continue;
        }
      }
      Vector values = alternative.value.vector(taken);
      Masks.clearNulls(taken, values);
      Bits.andNot(remaining, taken, rows);
      int count = Bits.count(taken, rows);
      if (count == rows) {
        return values;
      }
      if (count > 0) {
        blender.add(values, taken);
      }
    }
    return blender.finish();
  }
}
