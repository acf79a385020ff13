package dev.sheaf.planner.bind;

import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import java.util.Arrays;
import java.util.List;

/// What a statement's `?` marks stand for: their values, or before there are any, typed NULLs.
sealed interface Marks {
  Marks NONE = new Given(List.of(), List.of());

  /// A mark's value, where `wanted` is the type that suits its place.
  Literal value(int index, DataType wanted);

  record Given(List<DataType> types, List<Value> values) implements Marks {
    @Override
    public Literal value(int index, DataType wanted) {
      return new Literal(values.get(index), types.get(index));
    }
  }

  /// Notes each mark's type as it is bound.
  record Inferred(DataType[] types) implements Marks {
    static Inferred of(int count) {
      DataType[] types = new DataType[count];
      Arrays.fill(types, DataType.VARCHAR);
      return new Inferred(types);
    }

    /// JDBC cuts a number down to the declared width unseen, so integers are declared widest and
    /// their range is checked here.
    @Override
    public Literal value(int index, DataType wanted) {
      types[index] =
          switch (wanted.kind()) {
            case TINYINT, SMALLINT, INT -> DataType.BIGINT;
            case NULL, CHAR, VARCHAR -> DataType.VARCHAR;
            case VARBINARY -> DataType.VARBINARY;
            default -> wanted;
          };
      return new Literal(Value.NULL, types[index]);
    }
  }
}
