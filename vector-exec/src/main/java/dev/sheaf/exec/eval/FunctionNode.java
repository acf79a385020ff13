package dev.sheaf.exec.eval;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.value.TypeRange;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Applies a function to its arguments on as few values as it can: once for constants, once for
/// each dictionary, and not at all where a monotonic function maps the bounds to one value.
final class FunctionNode extends Node {
  private static final int NONE = -1;

  private final PhysicalType type;
  private final Node[] arguments;
  private final Vector[] values;
  private final Traits traits;
  private final Computation computation;
  private final VectorBuffer scratch;

  /// The only argument that depends on the row, if there is just one.
  private final int varying;

  private final @Nullable DictionaryResults byDictionary;
  private final @Nullable RangeDictionary smallRanges;
  private boolean boundsFail;

  /// What may be assumed of a function.
  ///
  /// @param strict whether it is NULL wherever an argument is
  /// @param monotonicOver the type of its one varying argument, if it never falls as that rises
  /// @param range the bounds of every result, if known
  record Traits(
      boolean strict,
      boolean isVolatile,
      @Nullable TypeRange monotonicOver,
      @Nullable Interval range) {
    static final Traits PLAIN = new Traits(true, false, null, null);
  }

  FunctionNode(
      Scope scope,
      List<Expression> operands,
      DataType type,
      Traits traits,
      Supplier<Computation> computations) {
    super(scope);
    Workspace workspace = scope.workspace();
    this.type = type.physical();
    this.arguments = operands.stream().map(this::compile).toArray(Node[]::new);
    this.values = new Vector[arguments.length];
    this.traits = traits;
    this.computation = computations.get();
    this.scratch = workspace.newVectorBuffer();
    int[] variables =
        IntStream.range(0, arguments.length)
            .filter(i -> !ConstantFolder.isConstant(operands.get(i)))
            .toArray();
    this.varying = variables.length == 1 ? variables[0] : NONE;
    this.byDictionary = varying == NONE ? null : new DictionaryResults(computations, workspace);
    boolean ofDates = varying != NONE && operands.get(varying).type().kind() == TypeKind.DATE;
    boolean costly =
        varying != NONE && (type.isText() || (ofDates && type.kind() != TypeKind.DATETIME));
    this.smallRanges = costly ? new RangeDictionary(ofDates, workspace) : null;
  }

  @Override
  Vector compute() {
    int rows = scope.rows();
    if (rows == 0) {
      return scratch.constant(Value.NULL, type, rows);
    }
    boolean allConstant = true;
    boolean anyNull = false;
    for (int i = 0; i < arguments.length; i++) {
      values[i] = asConstantIfSo(arguments[i].vector());
      allConstant &= values[i] instanceof ConstantVector;
      anyNull |= values[i] instanceof ConstantVector && values[i].mayHaveNulls();
    }
    if (anyNull && traits.strict) {
      return scratch.constant(Value.NULL, type, rows);
    }
    if (allConstant && !traits.isVolatile) {
      return new ConstantVector(computation.apply(resized(values, 1), 1, null), rows);
    }
    if (varying == NONE || traits.isVolatile) {
      return computation.apply(values, rows, traits.range);
    }
    if (traits.monotonicOver != null
        && !boundsFail
        && values[varying] instanceof IntegerVector integers) {
      return computeMonotonic(integers);
    }
    Vector viaDictionary = computeByDictionary();
    return viaDictionary != null ? viaDictionary : computation.apply(values, rows, traits.range);
  }

  /// The arguments with another number of rows, for those that are constant.
  static Vector[] resized(Vector[] arguments, int rows) {
    Vector[] resized = arguments.clone();
    for (int i = 0; i < resized.length; i++) {
      if (resized[i] instanceof ConstantVector constant) {
        resized[i] = constant.slice(0, rows);
      }
    }
    return resized;
  }

  /// An operand that never changes must come as a constant, whatever computes it.
  private Node compile(Expression operand) {
    Node node = scope.node(operand);
    if (operand instanceof Expression.Literal || !ConstantFolder.isConstant(operand)) {
      return node;
    }
    VectorBuffer single = scope.workspace().newVectorBuffer();
    return Node.of(
        scope, () -> new ConstantVector(single.flatten(node.vector().slice(0, 1)), scope.rows()));
  }

  private static Vector asConstantIfSo(Vector vector) {
    return vector instanceof IntegerVector integers
            && integers.min() == integers.max()
            && integers.length() > 0
            && !integers.mayHaveNulls()
        ? new ConstantVector(integers.slice(0, 1), integers.length())
        : vector;
  }

  private @Nullable Vector computeByDictionary() {
    Vector input = values[varying];
    if (smallRanges != null && input instanceof IntegerVector integers) {
      input = smallRanges.encode(integers);
    }
    return input instanceof DictionaryVector coded && (traits.strict || !coded.mayHaveNulls())
        ? requireNonNull(byDictionary).apply(values, varying, coded)
        : null;
  }

  private Vector computeMonotonic(IntegerVector input) {
    Interval bounds = resultBounds(input);
    if (bounds == null || bounds.min() != bounds.max()) {
      bounds = resultBounds(input.tightened(scope.workspace().kernels()));
      // Failing costs an exception, so it is not risked for every batch.
      boundsFail = bounds == null;
    }
    if (bounds == null || bounds.min() != bounds.max()) {
      Vector viaDictionary = computeByDictionary();
      return viaDictionary != null
          ? viaDictionary
          : computation.apply(values, input.length(), bounds);
    }
    if (!input.mayHaveNulls()) {
      return scratch.constant(Value.of(bounds.min()), type, input.length());
    }
    long address = scratch.reserve(input.length(), bounds.width());
    scope.workspace().kernels().move().fill(bounds.min(), input.length(), address, bounds.width());
    return bounds.vectorAt(address, input.length(), input.validity());
  }

  /// The function of the input's bounds, or null if that fails or does not fit 64 bits.
  private @Nullable Interval resultBounds(IntegerVector input) {
    if (!Interval.of(input).fits(requireNonNull(traits.monotonicOver))) {
      return null;
    }
    long address = scratch.reserve(2, Long.BYTES);
    Memory.putLong(address, input.min());
    Memory.putLong(address + Long.BYTES, input.max());
    Vector[] ends = resized(values, 2);
    ends[varying] = new IntegerVector(address, Long.BYTES, 2, null, input.min(), input.max());
    return Speculation.attempt(() -> computation.apply(ends, 2, null)).orElse(null)
            instanceof IntegerVector results
        ? new Interval(results.getLong(0), results.getLong(1))
        : null;
  }
}
