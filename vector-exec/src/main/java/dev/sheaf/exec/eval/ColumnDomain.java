package dev.sheaf.exec.eval;

import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.domain.Range;
import dev.sheaf.exec.expr.Coercions;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Prefix;
import dev.sheaf.exec.expr.ValueTest;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.value.StatementTime;
import dev.sheaf.exec.value.TypeRange;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongPredicate;

/// The values of one column for which a condition may be true.
///
/// @param exact whether it is true for all of them, so that the domain can stand in for it
public record ColumnDomain(Column column, Domain domain, boolean exact) {
  /// Each range takes a search, so a longer list is left to the filter.
  private static final int MOST_RANGES = 64;

  /// Understands a [ValueTest] of a column or of monotonic functions of one, such as
  /// `date_trunc('day', t) = …` and `year(t) IN (…)`, and the start of a LIKE pattern.
  ///
  /// @param condition with its constants folded
  public static Optional<ColumnDomain> of(Expression condition, StatementTime time) {
    if (condition instanceof Expression.Call call
        && Prefix.of(call).orElse(null)
            instanceof Prefix(Column column, Domain domain, boolean all)) {
      return Optional.of(new ColumnDomain(column, domain, all));
    }
    ValueTest test = ValueTest.of(condition);
    return where(test.subject(), test.whenTrue(), time);
  }

  /// The values of a column for which `subject`, a monotonic function of it, lies in a domain.
  public static Optional<ColumnDomain> where(
      Expression subject, Domain domain, StatementTime time) {
    if (subject instanceof Column column) {
      return Optional.of(new ColumnDomain(column, domain, true));
    }
    if (subject instanceof Expression.Cast(Expression input, DataType type, boolean _)
        && Coercions.keepsValue(input.type(), type)) {
      return where(input, domain, time);
    }
    Expression input = Monotonicity.input(subject, time).orElse(null);
    if (input == null
        || input.type().isWide()
        || ConstantFolder.isConstant(input)
        || domain.ranges().size() > MOST_RANGES) {
      return Optional.empty();
    }
    Expression function =
        subject.mapChildren(child -> child.equals(input) ? new Column(0, input.type()) : child);
    try (Calculator calculator = new Calculator(function, time)) {
      TypeRange inputs = TypeRange.of(input.type());
      return Speculation.attempt(() -> preimage(calculator, inputs, domain))
          .flatMap(Function.identity())
          .flatMap(preimage -> where(input, preimage, time));
    }
  }

  private static Optional<Domain> preimage(Calculator function, TypeRange inputs, Domain domain) {
    if (function.valueAt(0).isNull()) {
      return Optional.empty(); // Some other argument is NULL.
    }
    List<Range> ranges = new ArrayList<>();
    for (Range range : domain.ranges()) {
      Value first =
          range.low().isNull()
              ? Value.NULL
              : first(inputs, input -> !range.startsAfter(function.valueAt(input)));
      Value end =
          range.high().isNull()
              ? Value.NULL
              : first(inputs, input -> range.endsBefore(function.valueAt(input)));
      ranges.add(new Range(first, true, end, false));
    }
    return Optional.of(Domain.of(ranges, domain.includesNull()));
  }

  /// The least input that passes a test which all greater ones pass, or one past the greatest.
  private static Value first(TypeRange inputs, LongPredicate test) {
    long low = inputs.min();
    long high = inputs.max();
    while (low < high) {
      long middle = low + ((high - low) >>> 1);
      if (test.test(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return test.test(low) ? Value.of(low) : Value.of(BigInteger.valueOf(low).add(BigInteger.ONE));
  }
}
