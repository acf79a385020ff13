package dev.sheaf.exec.eval;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.kernel.Bits;
import java.util.List;

/// AND, and by De Morgan's law OR. Each operand sees the rows that are still undecided.
final class JunctionNode extends ConditionNode {
  private final List<Branch> operands;
  private final boolean isOr;
  private final Truth conjunction = new Truth();
  private final long[] undecided = Masks.create();

  JunctionNode(Scope scope, List<Expression> operands, boolean isOr) {
    super(scope);
    this.operands = operands.stream().map(operand -> new Branch(scope, operand)).toList();
    this.isOr = isOr;
  }

  @Override
  Truth test() {
    int rows = scope.rows();
    Bits.fill(conjunction.trues(), rows, true);
    Bits.fill(conjunction.falses(), rows, false);
    for (Branch operand : operands) {
      Bits.not(Masks.copy(conjunction.falses(), undecided, rows), rows);
      if (Bits.count(undecided, rows) == 0) {
        break;
      }
      Truth next = isOr ? operand.truth(undecided).negated() : operand.truth(undecided);
      Bits.and(conjunction.trues(), next.trues(), rows);
      Bits.or(conjunction.falses(), next.falses(), rows);
    }
    return isOr ? conjunction.negated() : conjunction;
  }
}
