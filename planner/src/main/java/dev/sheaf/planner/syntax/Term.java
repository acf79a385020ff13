package dev.sheaf.planner.syntax;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.expr.ArithmeticOperator;
import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.type.DataType;
import java.util.List;
import java.util.Optional;

/// An expression as it was written.
///
/// @param height the number of levels in its tree, which is at most [#MAX_NESTING]
public record Term(Form form, List<Term> operands, Location location, int height) {
  /// Everything that works on expressions and plans recurses, so their depth is limited.
  public static final int MAX_NESTING = 200;

  public static Term of(Form form, List<Term> operands, Location location) {
    int height = 1;
    for (Term operand : operands) {
      height = Math.max(height, operand.height + 1);
    }
    checkNesting(height, location);
    return new Term(form, operands, location, height);
  }

  public static void checkNesting(int depth, Location location) {
    if (depth > MAX_NESTING) {
      throw location.error(
          ErrorCode.LIMIT_EXCEEDED, "The statement nests more than %d levels deep", MAX_NESTING);
    }
  }

  /// The name, if the term is one and has no qualifier.
  public Optional<Name> asName() {
    return form instanceof Reference(List<Name> parts) && parts.size() == 1
        ? Optional.of(parts.getFirst())
        : Optional.empty();
  }

  /// What a term does with its operands.
  public sealed interface Form {}

  public record Constant(Expression.Literal literal) implements Form {}

  public record Reference(List<Name> parts) implements Form {}

  public record Parameter(int index) implements Form {}

  public record Variable(Name name) implements Form {}

  /// `count(*)` has no operands.
  public record Call(Name name, boolean distinct) implements Form {}

  public record Arithmetic(ArithmeticOperator operator) implements Form {}

  public record Comparison(ComparisonOperator operator) implements Form {}

  public record Cast(DataType type, boolean orNull) implements Form {}

  public record Interval(String unit) implements Form {}

  public record Extract(String field) implements Form {}

  public enum Operator implements Form {
    AND,
    OR,
    NOT,
    NEGATE,
    CONCATENATE,
    IS_NULL,
    IS_TRUE,
    IS_FALSE,
    BETWEEN,
    IN,
    /// The value, the pattern and maybe the escape character.
    LIKE,
    ILIKE,
    /// Pairs of a condition and a result, then the ELSE.
    CASE,
    /// The value, pairs of a candidate and a result, then the ELSE.
    CASE_OF,
    /// The word DEFAULT in a row of an INSERT.
    DEFAULT
  }
}
