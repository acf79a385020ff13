package dev.sheaf.spark;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.apache.spark.sql.connector.expressions.aggregate.AggregateFunc;
import org.apache.spark.sql.connector.expressions.aggregate.Avg;
import org.apache.spark.sql.connector.expressions.aggregate.Count;
import org.apache.spark.sql.connector.expressions.aggregate.CountStar;
import org.apache.spark.sql.connector.expressions.aggregate.Max;
import org.apache.spark.sql.connector.expressions.aggregate.Min;
import org.apache.spark.sql.connector.expressions.aggregate.Sum;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.NumericType;

/**
 * Spark's expressions over one table, as SQL. It gives nothing for one that might mean something
 * else to Sheaf, and Spark then works that out itself.
 */
final class Translator {
  private final Map<String, Field> columns = new HashMap<>();

  Translator(List<Field> fields) {
    fields.forEach(field -> columns.put(field.getName(), field));
  }

  Optional<String> of(Expression expression) {
    if (expression instanceof NamedReference) {
      return column(expression).map(field -> Sql.name(field.getName()));
    }
    if (expression instanceof Literal<?> literal) {
      return Sql.literal(literal.value(), literal.dataType());
    }
    if (expression instanceof Predicate predicate) {
      return all(predicate.children())
          .flatMap(operands -> predicate(predicate.name(), operands))
          .map(sql -> "(" + sql + ")");
    }
    if (expression instanceof SortOrder order) {
      return of(order.expression())
          .filter(sql -> !(order.expression() instanceof Literal<?>))
          .map(sql -> sql + " " + order.direction() + " " + order.nullOrdering());
    }
    return expression instanceof AggregateFunc aggregate ? aggregate(aggregate) : Optional.empty();
  }

  /** Empty unless every one can be translated. */
  Optional<List<String>> all(Expression[] expressions) {
    List<String> translated =
        Stream.of(expressions).map(this::of).flatMap(Optional::stream).toList();
    return translated.size() == expressions.length ? Optional.of(translated) : Optional.empty();
  }

  boolean isColumn(Expression expression) {
    return column(expression).isPresent();
  }

  private static Optional<String> predicate(String name, List<String> operands) {
    return Optional.ofNullable(
        switch (name) {
          case "=", "<>", "<=>", "<", "<=", ">", ">=", "AND", "OR" ->
              operands.get(0) + " " + name + " " + operands.get(1);
          case "NOT" -> "NOT " + operands.get(0);
          case "IS_NULL" -> operands.get(0) + " IS NULL";
          case "IS_NOT_NULL" -> operands.get(0) + " IS NOT NULL";
          case "IN" ->
              operands.size() < 2
                  ? null
                  : operands.get(0)
                      + " IN ("
                      + String.join(", ", operands.subList(1, operands.size()))
                      + ")";
          case "STARTS_WITH", "ENDS_WITH" -> name + "(" + String.join(", ", operands) + ")";
          case "CONTAINS" -> "instr(" + String.join(", ", operands) + ") > 0";
          default -> null;
        });
  }

  /**
   * An average of decimals rounds differently here. Declined, it comes back as a sum and a count.
   */
  private Optional<String> aggregate(AggregateFunc aggregate) {
    if (aggregate instanceof CountStar) {
      return Optional.of("count(*)");
    }
    Expression[] operands = aggregate.children();
    Field field = operands.length == 1 ? column(operands[0]).orElse(null) : null;
    if (field == null) {
      return Optional.empty();
    }
    String column = Sql.name(field.getName());
    DataType type = Types.toSpark(field);
    if (aggregate instanceof Min || aggregate instanceof Max) {
      return Optional.of((aggregate instanceof Min ? "min(" : "max(") + column + ")");
    }
    if (aggregate instanceof Count count) {
      return Optional.of(call("count", count.isDistinct(), column));
    }
    if (aggregate instanceof Sum sum && type instanceof NumericType) {
      String total = call("sum", sum.isDistinct(), column);
      return Optional.of(type instanceof IntegralType ? "CAST(" + total + " AS BIGINT)" : total);
    }
    if (aggregate instanceof Avg average
        && type instanceof NumericType
        && !(type instanceof DecimalType)) {
      return Optional.of(call("avg", average.isDistinct(), column));
    }
    return Optional.empty();
  }

  private static String call(String function, boolean distinct, String column) {
    return function + (distinct ? "(DISTINCT " : "(") + column + ")";
  }

  private Optional<Field> column(Expression expression) {
    return expression instanceof NamedReference reference && reference.fieldNames().length == 1
        ? Optional.ofNullable(columns.get(reference.fieldNames()[0])).filter(Types::comparesAlike)
        : Optional.empty();
  }
}
