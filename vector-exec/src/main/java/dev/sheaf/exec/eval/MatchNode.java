package dev.sheaf.exec.eval;

import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.domain.DomainMatcher;
import dev.sheaf.exec.domain.Range;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Vector;
import org.jspecify.annotations.Nullable;

/// A [ValueTest]: a comparison with constants, in any of its forms.
final class MatchNode extends ConditionNode {
  private static final Domain TRUE = Domain.of(Range.point(Value.of(true)));
  private static final Domain FALSE = TRUE.complement().withNull(false);

  private final Node subject;
  private final DomainMatcher whenTrue;
  private final boolean nullForNull;

  /// Needed only if some value makes the test NULL.
  private final @Nullable DomainMatcher whenFalse;

  private final Truth result = new Truth();

  MatchNode(Scope scope, Node subject, PhysicalType type, Domain whenTrue, Domain whenFalse) {
    super(scope);
    Domain decided = whenTrue.union(whenFalse);
    this.subject = subject;
    this.whenTrue = new DomainMatcher(whenTrue, type, scope.workspace());
    this.nullForNull = !decided.includesNull();
    this.whenFalse =
        decided.withNull(true).isAll()
            ? null
            : new DomainMatcher(whenFalse, type, scope.workspace());
  }

  static MatchNode ofBoolean(Scope scope, Node subject) {
    return new MatchNode(scope, subject, PhysicalType.INTEGER, TRUE, FALSE);
  }

  @Override
  Truth test() {
    Vector values = subject.vector();
    whenTrue.match(values, result.trues());
    if (whenFalse != null) {
      whenFalse.match(values, result.falses());
    } else {
      result.completeFalses(scope.rows());
      if (nullForNull) {
        result.clearNulls(values);
      }
    }
    return result;
  }
}
