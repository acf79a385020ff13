package dev.sheaf.exec.eval;

import dev.sheaf.exec.expr.Coercions;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Assignment;
import dev.sheaf.exec.expr.Expression.Call;
import dev.sheaf.exec.expr.Expression.Cast;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expression.Mapping;
import dev.sheaf.exec.function.BatchCall;
import dev.sheaf.exec.function.BatchFunction;
import dev.sheaf.exec.nested.Packer;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.LazyBatch;
import java.util.ArrayList;
import java.util.List;

/// Compiles the expressions that work on nested values while those are apart. Values stay so from
/// the scan through any chain of them, and are packed only where a vector is asked for.
final class NestedCompiler {
  private final Scope scope;

  NestedCompiler(Scope scope) {
    this.scope = scope;
  }

  NestedNode compile(Expression expression) {
    return switch (expression) {
      case Column column ->
          new NestedNode(scope, () -> LazyBatch.columnOf(scope.batch(), column.index()));
      case Call call when call.function().body() instanceof BatchFunction body -> call(call, body);
      case Cast cast when Coercions.keepsValue(cast.input().type(), cast.type()) ->
          scope.nested(cast.input());
      case Cast cast when cast.input().type().isNested() ->
          scope.nested(byParts(cast, cast.input()));
      case Mapping mapping when !changesKeys(mapping) -> {
        MappingComputation computation = new MappingComputation(mapping, scope);
        Packer packer = new Packer(mapping.type(), Packer.Keys.TRUSTED, scope.workspace());
        yield new NestedNode(scope, () -> packer.lazily(computation.compute()));
      }
      default ->
          new NestedNode(
              scope, () -> new LazyBatch(scope.rows(), 1, _ -> scope.node(expression).vector()));
    };
  }

  /// The vector of an expression that is computed apart.
  Node packed(Expression expression) {
    NestedNode node = scope.nested(expression);
    return Node.of(scope, () -> node.result().column(0));
  }

  /// @param orNull whether a map with a NULL key is NULL, instead of an error
  Node mapping(Mapping mapping, boolean orNull) {
    if (!changesKeys(mapping)) {
      return packed(mapping);
    }
    MappingComputation unsorted = new MappingComputation(mapping, scope);
    Packer packer =
        new Packer(
            mapping.type(), orNull ? Packer.Keys.OR_NULL : Packer.Keys.CHECKED, scope.workspace());
    return Node.of(scope, () -> packer.pack(unsorted.compute()));
  }

  /// Converts a nested value by converting each of its parts.
  static Mapping byParts(Expression conversion, Expression input) {
    DataType to = conversion.type();
    List<Expression> parts = new ArrayList<>();
    for (int i = 0; i < to.fields().size(); i++) {
      Expression part = new Column(i, input.type().part(i));
      parts.add(
          conversion instanceof Assignment(Expression _, Field column)
              ? new Assignment(part, new Field(column.name(), to.part(i), true))
              : new Cast(part, to.part(i), ((Cast) conversion).orNull()));
    }
    return new Mapping(List.of(input), List.of(), parts, to);
  }

  private NestedNode call(Call call, BatchFunction body) {
    Operands operands = new Operands(scope, call.arguments());
    BatchCall state =
        new BatchCall(
            call.arguments().stream().map(Expression::type).toList(),
            call.type(),
            call.function().declaration().strict(),
            new BatchHost(call, operands, scope),
            scope.workspace());
    return new NestedNode(scope, () -> body.apply(state, operands));
  }

  /// Whether the result is a map whose keys have to be put in order, which only packing does.
  private static boolean changesKeys(Mapping mapping) {
    return mapping.type().kind() == TypeKind.MAP
        && MappingComputation.passedOn(mapping.bodies().getFirst()) != 0;
  }
}
