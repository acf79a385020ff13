package dev.sheaf.exec.eval;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.expr.Coercions;
import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.And;
import dev.sheaf.exec.expr.Expression.Arithmetic;
import dev.sheaf.exec.expr.Expression.Assignment;
import dev.sheaf.exec.expr.Expression.Call;
import dev.sheaf.exec.expr.Expression.Case;
import dev.sheaf.exec.expr.Expression.Cast;
import dev.sheaf.exec.expr.Expression.Coalesce;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expression.Comparison;
import dev.sheaf.exec.expr.Expression.Condition;
import dev.sheaf.exec.expr.Expression.In;
import dev.sheaf.exec.expr.Expression.IsNull;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expression.Not;
import dev.sheaf.exec.expr.Expression.Or;
import dev.sheaf.exec.expr.Expression.When;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.expr.ValueTest;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.Dictionary;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/// Picks the node for each kind of expression. Operands are compiled through the scope.
final class Compiler {
  private static final int FEW_OPERANDS = 8;

  private final Scope scope;
  private final FunctionCompiler functions;

  Compiler(Scope scope) {
    this.scope = scope;
    this.functions = new FunctionCompiler(scope);
  }

  Node compile(Expression expression) {
    return switch (expression) {
      case Column column -> Node.of(scope, () -> scope.batch().column(column.index()));
      case Literal literal -> literal(literal);
      case Call call -> asValueTest(call).orElseGet(() -> functions.call(call));
      case Arithmetic arithmetic -> functions.arithmetic(arithmetic);
      case Cast cast -> functions.cast(cast);
      case Assignment assignment -> checkNulls(functions.assign(assignment), assignment.column());
      case Case choice -> asLabels(choice).orElseGet(() -> ChoiceNode.of(scope, choice));
      case Coalesce coalesce -> ChoiceNode.of(scope, coalesce);
      case Condition condition -> asValueTest(condition).orElseGet(() -> condition(condition));
      case Expression.Mapping mapping -> new NestedCompiler(scope).mapping(mapping, false);
      case Expression.Outer _, Expression.Parameter _ ->
          throw new IllegalArgumentException(expression + " exists only during planning");
    };
  }

  private Node literal(Literal literal) {
    ConstantVector constant =
        scope.workspace().newVectorBuffer().constant(literal.value(), literal.type().physical(), 1);
    return Node.of(scope, () -> constant.slice(0, scope.rows()));
  }

  private Optional<Node> asValueTest(Expression condition) {
    if (condition.type().kind() != TypeKind.BOOLEAN) {
      return Optional.empty();
    }
    ValueTest test = ValueTest.of(condition);
    Expression subject = test.subject();
    if (subject.equals(condition)
        || (condition instanceof Not not && subject.equals(not.operand()))) {
      return Optional.empty();
    }
    PhysicalType type = subject.type().physical();
    return Optional.of(
        new MatchNode(scope, scope.node(subject), type, test.whenTrue(), test.whenFalse()));
  }

  private Node condition(Condition condition) {
    return switch (condition) {
      case And and ->
          new JunctionNode(scope, byColumn(and.operands(), And::new), /* isOr= */ false);
      case Or or -> new JunctionNode(scope, byColumn(or.operands(), Or::new), /* isOr= */ true);
      case Not not -> ConditionNode.not(scope.condition(not.operand()));
      case Comparison comparison -> comparison(comparison);
      case In(Expression value, List<Expression> candidates) -> {
        List<Expression> tests = new ArrayList<>();
        List<Expression> literals = candidates.stream().filter(Literal.class::isInstance).toList();
        if (!literals.isEmpty()) {
          tests.add(new In(value, literals));
        }
        candidates.stream()
            .filter(each -> !(each instanceof Literal))
            .forEach(each -> tests.add(new Comparison(ComparisonOperator.EQUAL, value, each)));
        yield new JunctionNode(scope, tests, /* isOr= */ true);
      }
      case IsNull _ -> throw new IllegalArgumentException("IS NULL is always a value test");
    };
  }

  /// Joins the tests of each column against constants into one, where the first of them stood. They
  /// cannot fail, so moving them forward is safe. A few are left in their writer's order.
  private static List<Expression> byColumn(
      List<Expression> operands, Function<List<Expression>, Expression> junction) {
    if (operands.size() <= FEW_OPERANDS) {
      return operands;
    }
    Map<Object, List<Expression>> groups = new LinkedHashMap<>();
    for (Expression operand : operands) {
      Object key =
          ValueTest.of(operand).subject() instanceof Column column ? column : groups.size();
      groups.computeIfAbsent(key, _ -> new ArrayList<>()).add(operand);
    }
    return groups.values().stream()
        .map(group -> group.size() == 1 ? group.getFirst() : junction.apply(group))
        .toList();
  }

  private Node comparison(Comparison comparison) {
    ComparisonOperator operator = comparison.operator();
    Expression left = comparison.left();
    Expression right = comparison.right();
    if (operator == ComparisonOperator.NULL_SAFE_EQUAL) {
      Expression equal = new Comparison(ComparisonOperator.EQUAL, left, right);
      Expression bothNull = new And(List.of(new IsNull(left), new IsNull(right)));
      return scope.node(new Coalesce(List.of(equal, bothNull), DataType.BOOLEAN));
    }
    int scale = Math.max(left.type().scale(), right.type().scale());
    if (!canScale(left.type(), scale) || !canScale(right.type(), scale)) {
      Node order = functions.compareDecimals(left, right);
      return new ComparisonNode(scope, operator, order, scope.node(Expressions.literal(0)));
    }
    return new ComparisonNode(scope, operator, atScale(left, scale), atScale(right, scale));
  }

  private static boolean canScale(DataType type, int scale) {
    return type.scale() == scale
        || Coercions.asDecimal(type).precision() + scale - type.scale()
            <= DataType.MAX_DECIMAL_DIGITS;
  }

  private Node atScale(Expression operand, int scale) {
    return scope.node(
        operand.type().scale() == scale
            ? operand
            : Expressions.cast(operand, DataType.decimal(DataType.MAX_DECIMAL_DIGITS, scale)));
  }

  /// A CASE that picks among string literals gives codes, so that what follows works on those.
  private Optional<Node> asLabels(Case choice) {
    List<Expression> results = new ArrayList<>(List.of(choice.otherwise()));
    choice.branches().forEach(branch -> results.add(branch.result()));
    if (!choice.type().isText() || !results.stream().allMatch(Literal.class::isInstance)) {
      return Optional.empty();
    }
    List<Value> labels =
        results.stream()
            .map(result -> ((Literal) result).value())
            .filter(label -> !label.isNull())
            .distinct()
            .sorted()
            .toList();
    if (labels.isEmpty()) {
      return Optional.empty();
    }
    List<When> branches =
        choice.branches().stream()
            .map(branch -> new When(branch.condition(), code(branch.result(), labels)))
            .toList();
    Node codes = scope.node(new Case(branches, code(choice.otherwise(), labels), DataType.INT));
    Dictionary dictionary =
        new Dictionary(VectorBuilder.of(PhysicalType.BYTES, labels, scope.workspace()), true);
    VectorBuffer flat = scope.workspace().newVectorBuffer();
    return Optional.of(
        Node.of(
            scope,
            () -> new DictionaryVector(dictionary, (IntegerVector) flat.flatten(codes.vector()))));
  }

  private static Literal code(Expression label, List<Value> labels) {
    int index = Collections.binarySearch(labels, ((Literal) label).value());
    return new Literal(index < 0 ? Value.NULL : Value.of(index), DataType.INT);
  }

  private Node checkNulls(Node input, Field column) {
    if (column.nullable()) {
      return input;
    }
    long[] present = Masks.create();
    return Node.of(
        scope,
        () -> {
          Bits.fill(present, scope.rows(), true);
          Masks.clearNulls(present, input.vector());
          if (Bits.count(present, scope.rows()) < scope.rows()) {
            throw new SheafException(
                ErrorCode.INVALID_VALUE,
                "Cannot store NULL in column " + column.name() + ", which is NOT NULL");
          }
          return input.vector();
        });
  }
}
