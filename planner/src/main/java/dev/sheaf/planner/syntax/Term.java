package dev.sheaf.planner.syntax;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.expr.ArithmeticOperator;
import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.type.DataType;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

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

  public static Term constant(Expression.Literal literal, Location location) {
    return new Term(new Constant(literal), List.of(), location, 1);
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

  /// The values of `(a, b)`, or else the term alone.
  public List<Term> rowValues() {
    return form == Operator.ROW ? operands : List.of(this);
  }

  /// Whether this term or an operand at any depth passes the test. Subqueries are not entered.
  public boolean anyMatch(Predicate<Term> test) {
    if (test.test(this)) {
      return true;
    }
    for (Term operand : operands) {
      if (operand.anyMatch(test)) {
        return true;
      }
    }
    return false;
  }

  /// What a term does with its operands.
  public sealed interface Form {}

  public record Constant(Expression.Literal literal) implements Form {}

  public record Reference(List<Name> parts) implements Form {}

  public record Parameter(int index) implements Form {}

  public record Variable(Name name) implements Form {}

  /// `count(*)` has no operands.
  public record Call(Name name, CallOptions options) implements Form {
    public Call(Name name) {
      this(name, CallOptions.NONE);
    }
  }

  /// What only the calls of aggregates and window functions may have.
  ///
  /// @param withinGroup whether the `order` was written as WITHIN GROUP
  public record CallOptions(
      boolean distinct,
      List<Query.SortItem> order,
      boolean withinGroup,
      @Nullable Term separator,
      @Nullable Term filter,
      boolean ignoreNulls,
      @Nullable Window over) {
    public static final CallOptions NONE =
        new CallOptions(false, List.of(), false, null, null, false, null);
  }

  /// Its one operand is the body.
  public record Lambda(List<Name> parameters) implements Form {}

  /// A field of a struct.
  public record Member(Name name) implements Form {}

  /// A query in an expression. The operands are the values that are compared with its rows.
  ///
  /// @param text as it was written, by which GROUP BY and ORDER BY recognise a selected one
  public record Subquery(Query query, Use use, String text) implements Form {}

  /// What an expression wants of a subquery.
  public sealed interface Use {}

  public record ItsValue() implements Use {}

  public record Exists() implements Use {}

  /// Whether a comparison holds for any row, as in IN, or for `all`.
  public record Quantified(ComparisonOperator operator, boolean all) implements Use {}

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
    /// `(a, b)`, which can only be compared.
    ROW,
    ARRAY,
    /// Pairs of a key and a value.
    MAP,
    SUBSCRIPT,
    /// `json -> 'path'`.
    ARROW,
    /// The time, and the zone.
    AT_TIME_ZONE,
    /// The word DEFAULT in a row of an INSERT.
    DEFAULT
  }
}
