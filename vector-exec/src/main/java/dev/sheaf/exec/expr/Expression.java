package dev.sheaf.exec.expr;

import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.function.Volatility;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/// A typed scalar expression over the columns of a batch. Immutable, and equal by structure.
///
/// The records check nothing: [Expressions] builds them with the right types and implicit casts.
public sealed interface Expression {
  DataType type();

  record Column(int index, DataType type) implements Expression {}

  /// A column of the left input of the correlated join that has this id. It exists only between
  /// binding and decorrelation, and is neither evaluated nor counted by [#columns].
  record Outer(int applyId, int index, DataType type) implements Expression {}

  /// A parameter of a lambda. It exists only while [Lambdas] has that lambda's body built.
  record Parameter(Lambdas lambda, int index, DataType type) implements Expression {}

  record Literal(Value value, DataType type) implements Expression {
    public static final Literal NULL = new Literal(Value.NULL, DataType.NULL);
    public static final Literal TRUE = new Literal(Value.of(true), DataType.BOOLEAN);
    public static final Literal FALSE = new Literal(Value.of(false), DataType.BOOLEAN);
  }

  /// Each call of a volatile function has a `function` of its own, so that two calls never equal
  /// each other, while copies of one call all give the same value in a row.
  record Call(ScalarFunction function, List<Expression> arguments, DataType type)
      implements Expression {
    public Call {
      arguments = List.copyOf(arguments);
    }
  }

  /// The operands are both floating point, or else any mix of integers and decimals.
  record Arithmetic(ArithmeticOperator operator, Expression left, Expression right, DataType type)
      implements Expression {}

  /// With `orNull`, a value that cannot be cast gives NULL instead of an error.
  record Cast(Expression input, DataType type, boolean orNull) implements Expression {}

  /// The cast of a value that is about to be stored. It also checks NOT NULL, and checks lengths,
  /// ranges and UTF-8 even if the input claims the column's type. Its errors name the column.
  record Assignment(Expression input, Field column) implements Expression {
    @Override
    public DataType type() {
      return column.type();
    }
  }

  /// A branch is evaluated only for the rows that reach it.
  record Case(List<When> branches, Expression otherwise, DataType type) implements Expression {
    public Case {
      branches = List.copyOf(branches);
    }
  }

  record When(Expression condition, Expression result) {}

  record Coalesce(List<Expression> operands, DataType type) implements Expression {
    public Coalesce {
      operands = List.copyOf(operands);
    }
  }

  /// A nested value with an entry for each entry of the sources: one map or struct, or arrays that
  /// are equally long. It is NULL where a source is.
  ///
  /// The bodies give the parts of an entry. They are not among the node's children, since they have
  /// columns of their own: the parts of the sources' entry, and then the captures.
  record Mapping(
      List<Expression> sources, List<Expression> captures, List<Expression> bodies, DataType type)
      implements Expression {
    public Mapping {
      sources = List.copyOf(sources);
      captures = List.copyOf(captures);
      bodies = List.copyOf(bodies);
    }
  }

  /// An expression that is always BOOLEAN.
  sealed interface Condition extends Expression {
    @Override
    default DataType type() {
      return DataType.BOOLEAN;
    }
  }

  /// The operands have one physical form, except that integers and decimals may differ in scale:
  /// they are compared exactly, with no cast.
  record Comparison(ComparisonOperator operator, Expression left, Expression right)
      implements Condition {}

  /// Each candidate is to `value` as a [Comparison]'s right is to its left.
  record In(Expression value, List<Expression> candidates) implements Condition {
    public In {
      candidates = List.copyOf(candidates);
    }
  }

  /// An operand raises no error for a row that an earlier one made false.
  record And(List<Expression> operands) implements Condition {
    public And {
      operands = List.copyOf(operands);
    }
  }

  /// An operand raises no error for a row that an earlier one made true.
  record Or(List<Expression> operands) implements Condition {
    public Or {
      operands = List.copyOf(operands);
    }
  }

  record Not(Expression operand) implements Condition {}

  record IsNull(Expression operand) implements Condition {}

  default List<Expression> children() {
    return switch (this) {
      case Column _, Outer _, Parameter _, Literal _ -> List.of();
      case Mapping mapping ->
          Stream.concat(mapping.sources().stream(), mapping.captures().stream()).toList();
      case Call call -> call.arguments();
      case Arithmetic arithmetic -> List.of(arithmetic.left(), arithmetic.right());
      case Comparison comparison -> List.of(comparison.left(), comparison.right());
      case Cast cast -> List.of(cast.input());
      case Assignment assignment -> List.of(assignment.input());
      case Coalesce coalesce -> coalesce.operands();
      case And and -> and.operands();
      case Or or -> or.operands();
      case Not not -> List.of(not.operand());
      case IsNull isNull -> List.of(isNull.operand());
      case In in -> Stream.concat(Stream.of(in.value()), in.candidates().stream()).toList();
      case Case choice -> {
        List<Expression> children = new ArrayList<>();
        for (When branch : choice.branches()) {
          children.add(branch.condition());
          children.add(branch.result());
        }
        children.add(choice.otherwise());
        yield children;
      }
    };
  }

  /// The same node over other children, which have the types of the present ones.
  default Expression withChildren(List<Expression> children) {
    return switch (this) {
      case Column _, Outer _, Parameter _, Literal _ -> this;
      case Mapping mapping -> {
        int sources = mapping.sources().size();
        yield new Mapping(
            children.subList(0, sources),
            children.subList(sources, children.size()),
            mapping.bodies(),
            type());
      }
      case Call call -> new Call(call.function(), children, type());
      case Arithmetic arithmetic ->
          new Arithmetic(arithmetic.operator(), children.get(0), children.get(1), type());
      case Comparison comparison ->
          new Comparison(comparison.operator(), children.get(0), children.get(1));
      case Cast cast -> new Cast(children.getFirst(), type(), cast.orNull());
      case Assignment assignment -> new Assignment(children.getFirst(), assignment.column());
      case Coalesce _ -> new Coalesce(children, type());
      case And _ -> new And(children);
      case Or _ -> new Or(children);
      case Not _ -> new Not(children.getFirst());
      case IsNull _ -> new IsNull(children.getFirst());
      case In _ -> new In(children.getFirst(), children.subList(1, children.size()));
      case Case _ -> {
        List<When> branches = new ArrayList<>();
        for (int i = 0; i + 1 < children.size(); i += 2) {
          branches.add(new When(children.get(i), children.get(i + 1)));
        }
        yield new Case(branches, children.getLast(), type());
      }
    };
  }

  default Expression mapChildren(UnaryOperator<Expression> mapper) {
    List<Expression> children = new ArrayList<>(children());
    children.replaceAll(mapper);
    return withChildren(children);
  }

  /// Applies a rule to every node, children first.
  default Expression rewrite(UnaryOperator<Expression> rule) {
    return rule.apply(mapChildren(child -> child.rewrite(rule)));
  }

  default Expression replaceColumns(Function<Column, Expression> replacement) {
    return rewrite(node -> node instanceof Column column ? replacement.apply(column) : node);
  }

  /// Whether this node, or any below it, passes the test.
  default boolean anyMatch(Predicate<Expression> test) {
    if (test.test(this)) {
      return true;
    }
    for (Expression child : children()) {
      if (child.anyMatch(test)) {
        return true;
      }
    }
    return false;
  }

  /// Whether this node stands for a value from outside the expression.
  default boolean isVariable() {
    return this instanceof Column || this instanceof Outer || this instanceof Parameter;
  }

  /// Whether only some rows reach this node's children after the first.
  default boolean isBranching() {
    return this instanceof And
        || this instanceof Or
        || this instanceof Case
        || this instanceof Coalesce;
  }

  /// The indexes of the columns that are read.
  default BitSet columns() {
    BitSet columns = new BitSet();
    if (this instanceof Column column) {
      columns.set(column.index());
    }
    children().forEach(child -> columns.or(child.columns()));
    return columns;
  }

  /// Whether equal rows give equal values throughout a statement.
  default boolean isDeterministic() {
    return !calls(Volatility.VOLATILE);
  }

  default boolean readsClock() {
    return calls(Volatility.CLOCK);
  }

  private boolean calls(Volatility volatility) {
    return anyMatch(
        node ->
            node instanceof Mapping mapping
                ? mapping.bodies().stream().anyMatch(body -> body.calls(volatility))
                : node instanceof Call call && call.function().volatility() == volatility);
  }

  /// Whether the value depends on the row alone: not on chance, the time or the time zone.
  default boolean isImmutable() {
    return !anyMatch(
        node ->
            switch (node) {
              case Call call -> call.function().volatility() != Volatility.IMMUTABLE;
              case Mapping mapping -> !mapping.bodies().stream().allMatch(Expression::isImmutable);
              case Cast cast -> Coercions.usesZone(cast.input().type(), cast.type());
              default -> false;
            });
  }

  /// The expression as SQL, given the SQL for each column index.
  default String toSql(IntFunction<String> columnNames) {
    return new SqlPrinter(columnNames).print(this);
  }
}
