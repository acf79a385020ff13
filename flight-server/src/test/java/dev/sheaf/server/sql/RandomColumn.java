package dev.sheaf.server.sql;

import com.google.common.collect.Lists;
import dev.sheaf.exec.nested.NestedValues;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.value.Dates;
import dev.sheaf.exec.value.TypeRange;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/// A column of generated data, or an expression over such columns.
///
/// @param values those of a table's rows, or else some that are worth comparing it with
/// @param tame whether arithmetic and sums on it are exact and cannot overflow
record RandomColumn(String sql, DataType type, List<Value> values, boolean tame) {
  static final DataType MAP = DataType.map(DataType.VARCHAR, DataType.INT);
  static final DataType STRUCT =
      DataType.struct(
          List.of(new Field("a", DataType.INT, true), new Field("b", DataType.VARCHAR, true)));

  private static final List<DataType> TYPES =
      List.of(
          DataType.BOOLEAN,
          DataType.TINYINT,
          DataType.SMALLINT,
          DataType.INT,
          DataType.INT,
          DataType.BIGINT,
          DataType.BIGINT,
          DataType.FLOAT,
          DataType.DOUBLE,
          DataType.decimal(9, 2),
          DataType.decimal(18, 4),
          DataType.decimal(30, 3),
          DataType.VARCHAR,
          DataType.varchar(60),
          DataType.VARBINARY,
          DataType.DATE,
          DataType.DATETIME,
          DataType.DATETIME,
          DataType.TIMESTAMPTZ,
          DataType.TIME,
          DataType.LARGEINT,
          DataType.VARCHAR,
          DataType.DATE,
          DataType.array(DataType.INT),
          DataType.array(DataType.VARCHAR),
          DataType.array(DataType.array(DataType.INT)),
          DataType.array(STRUCT),
          MAP,
          STRUCT);

  private static final List<String> SYLLABLES =
      List.of("a", "b", "ab", "Z", "é", "日本", "😀", " ", "%", "_", "'", "0", "https://", "/shop/");

  private static final List<Double> ODD_REALS =
      List.of(
          Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, -0.0, 0.0, 3e38, -1e-30);

  /// 2026-02-20, so that nearby days cross the end of a month.
  private static final long SOME_DAY = 20_504;

  static RandomColumn integer(String sql, List<Value> values) {
    return new RandomColumn(sql, DataType.BIGINT, values, true);
  }

  /// An integer that is usually very small.
  static RandomColumn counter(String sql) {
    return integer(sql, LongStream.of(1, 0, 2, 3, 10).mapToObj(Value::of).toList());
  }

  /// A type and some values, for the columns of several tables to draw from.
  static RandomColumn pool(int rows, Chance chance) {
    DataType type = chance.pick(TYPES);
    boolean tame = !chance.oneIn(3);
    int distinct = chance.pick(List.of(1, 3, 5, 10, 100, rows / 4 + 1, rows + 1));
    long spread = chance.pick(List.of(5L, 100L, 30_000L, 1_000_000L));
    List<Value> values =
        Stream.generate(() -> value(type, tame, spread, chance))
            .limit(type.isNested() ? Math.min(distinct, 100) : distinct)
            .toList();
    return new RandomColumn("", type, values, tame);
  }

  /// A column of this pool's values and NULLs.
  RandomColumn draw(String name, int rows, Chance chance) {
    List<Value> pool = values;
    int distinct = Math.min(pool.size(), rows);
    double nulls =
        chance.pick(chance.oneIn(15) ? List.of(0.9, 1.0) : List.of(0.0, 0.0, 0.01, 0.1, 0.2, 0.3));
    double skew = chance.pick(List.of(1.0, 1.0, 5.0));
    List<Value> drawn = new ArrayList<>();
    for (int row = 0; row < rows; row++) {
      int index = (int) (Math.pow(chance.fraction(), skew) * distinct);
      drawn.add(chance.fraction() < nulls ? Value.NULL : pool.get(index));
    }
    if (chance.oneIn(3)) {
      int run = 1 + chance.below(rows + 1);
      for (int from = 0; from < rows; from += run) {
        Collections.sort(drawn.subList(from, Math.min(rows, from + run)));
      }
    }
    return new RandomColumn(name, type, drawn, tame);
  }

  private static Value value(DataType type, boolean tame, long spread, Chance chance) {
    long small = chance.between(-spread / 4, spread);
    return switch (type.kind()) {
      case FLOAT, DOUBLE -> {
        double wild =
            chance.oneIn(3)
                ? chance.pick(ODD_REALS)
                : small / 100.0 + chance.below(2) * chance.fraction();
        double real = tame ? small / 4.0 : wild;
        yield Value.of(type.kind() == TypeKind.FLOAT ? (float) real : real);
      }
      case CHAR, VARCHAR, VARBINARY ->
          Value.of(
              Stream.generate(() -> chance.pick(SYLLABLES))
                  .limit(chance.below(spread > 100 ? 8 : 3))
                  .collect(Collectors.joining()));
      case ARRAY, MAP, STRUCT -> nested(type, chance);
      default ->
          type.isWide() && !tame
              ? wide(type, chance)
              : Value.of(integer(type, tame, small, chance));
    };
  }

  /// A map's keys are in order, since DuckDB's maps differ by their order.
  private static Value nested(DataType type, Chance chance) {
    List<Value> elements = new ArrayList<>();
    Consumer<Field> add =
        field -> elements.add(chance.oneIn(8) ? Value.NULL : value(field.type(), true, 5, chance));
    if (type.kind() == TypeKind.STRUCT) {
      type.fields().forEach(add);
    } else {
      for (String key : List.of("a", "ab", "b", "é")) {
        if (chance.oneIn(2)) {
          if (type.kind() == TypeKind.MAP) {
            elements.add(Value.of(key));
          }
          add.accept(type.fields().getLast());
        }
      }
    }
    return NestedValues.of(type, elements);
  }

  private static Value wide(DataType type, Chance chance) {
    BigInteger bound =
        type.isDecimal() ? BigInteger.TEN.pow(type.precision()) : BigInteger.TWO.pow(127);
    BigInteger most = bound.subtract(BigInteger.ONE);
    BigInteger magnitude =
        most.shiftRight(chance.below(2) * chance.below(100))
            .subtract(BigInteger.valueOf(chance.below(3)));
    return Value.of(chance.oneIn(2) ? magnitude : magnitude.negate());
  }

  private static long integer(DataType type, boolean tame, long small, Chance chance) {
    TypeRange range = range(type);
    if (!tame) {
      return chance.pick(
          List.of(
              range.min(),
              range.max(),
              chance.between(range.min(), range.max()),
              Math.clamp(small, range.min(), range.max())));
    }
    long hours = small % 400 * Dates.HOUR + chance.below(2) * chance.between(0, Dates.HOUR);
    return switch (type.kind()) {
      case BOOLEAN -> small & 1;
      case DATE -> SOME_DAY + small % 40;
      case DATETIME, TIMESTAMPTZ -> SOME_DAY * Dates.DAY + hours;
      case TIME -> Math.floorMod(hours, Dates.DAY);
      default -> small % range.max();
    };
  }

  /// DuckDB has no year 0, and writes the years before 1 in its own way.
  private static TypeRange range(DataType type) {
    long firstDay = Dates.of(1, 1, 1);
    return switch (type.kind()) {
      case DATE -> new TypeRange(firstDay, Dates.LAST_DAY);
      case DATETIME, TIMESTAMPTZ -> new TypeRange(firstDay * Dates.DAY, Dates.LAST_MICROS);
      case LARGEINT -> TypeRange.of(DataType.BIGINT);
      default -> TypeRange.of(type);
    };
  }

  RandomColumn as(String expression) {
    return new RandomColumn(expression, type, values, tame);
  }

  RandomColumn wild() {
    return new RandomColumn(sql, type, values, false);
  }

  /// A column that holds values of this one and of one like it.
  RandomColumn or(RandomColumn other) {
    DataType common = type.isInteger() && !type.equals(other.type) ? DataType.BIGINT : type;
    return new RandomColumn(sql, common, values, tame && other.tame);
  }

  /// An expression that gives elements of this array.
  RandomColumn element(String expression) {
    return new RandomColumn(expression, type.fields().getFirst().type(), List.of(), false);
  }

  /// An integer in a form that DuckDB's arithmetic does not overflow. Sheaf's widens by itself.
  String widened() {
    return Dialects.either("(", "CAST(") + sql + Dialects.either(")", " AS BIGINT)");
  }

  /// The engines put NULLs inside nested values at different ends.
  boolean isOrderable() {
    return !type.isNested();
  }

  /// Whether the two can be compared and mixed with no loss.
  boolean isLike(RandomColumn other) {
    return areAlike(type, other.type);
  }

  static boolean areAlike(DataType one, DataType other) {
    if (one.kind() == TypeKind.ARRAY && other.kind() == TypeKind.ARRAY) {
      return areAlike(one.fields().getFirst().type(), other.fields().getFirst().type());
    }
    return one.equals(other)
        || (one.isText() && other.isText())
        || (one.isInteger() && other.isInteger() && !one.isWide() && !other.isWide());
  }

  /// A value that the column holds, or one right beside such a value. Never NULL.
  Value sample(Chance chance) {
    Value value = Value.NULL;
    for (int attempt = 0; attempt < 5 && value.isNull() && !values.isEmpty(); attempt++) {
      value = chance.pick(values);
    }
    if (value instanceof Value.Int(long number) && chance.oneIn(4)) {
      long beside = number + (chance.oneIn(2) ? 1 : -1);
      return range(type).contains(beside) ? Value.of(beside) : value;
    }
    return value.isNull() ? value(type, true, 100, chance) : value;
  }

  /// A value as both engines read it, written with none of Sheaf's own code.
  String text(Value value) {
    return switch (type.kind()) {
      case BOOLEAN -> String.valueOf(value.asLong() != 0);
      case FLOAT, DOUBLE -> Double.toString(value.asDouble());
      case CHAR, VARCHAR, VARBINARY -> ((Value.Bytes) value).text();
      case DATE -> LocalDate.ofEpochDay(value.asLong()).toString();
      case DATETIME, TIMESTAMPTZ ->
          Instant.EPOCH
              .plus(value.asLong(), ChronoUnit.MICROS)
              .toString()
              .replace('T', ' ')
              .replace("Z", "");
      case TIME ->
          DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.ofNanoOfDay(value.asLong() * 1000));
      default -> new BigDecimal(value.asBigInteger(), type.scale()).toPlainString();
    };
  }

  /// A value as SQL, in the two dialects of [Dialects].
  String literal(Value value) {
    if (value.isNull()) {
      return "NULL";
    }
    if (type.isNested()) {
      return "CAST(" + nestedLiteral(value) + " AS " + typeName() + ")";
    }
    String quoted = "'" + text(value).replace("'", "''") + "'";
    String cast = "CAST(" + quoted + " AS " + DuckDb.typeName(type) + ")";
    return switch (type.kind()) {
      case FLOAT, DOUBLE -> cast;
      case CHAR, VARCHAR -> quoted;
      case VARBINARY ->
          Dialects.either(
              "x'" + HexFormat.of().formatHex(value.asBytes()) + "'", "encode(" + quoted + ")");
      case DATE, DATETIME, TIMESTAMPTZ, TIME -> Dialects.either(quoted, cast);
      default -> text(value);
    };
  }

  String typeName() {
    return Dialects.either(type.isText() ? "VARCHAR" : type.toString(), DuckDb.typeName(type));
  }

  private String nestedLiteral(Value value) {
    List<Field> fields = type.fields();
    List<String> parts = new ArrayList<>();
    for (Value element : NestedValues.elements(value, type)) {
      DataType of = fields.get(parts.size() % fields.size()).type();
      parts.add(new RandomColumn("", of, List.of(), tame).literal(element));
    }
    return switch (type.kind()) {
      case ARRAY -> "[" + String.join(", ", parts) + "]";
      case MAP ->
          Lists.partition(parts, 2).stream()
              .map(entry -> String.join(": ", entry))
              .collect(Collectors.joining(", ", "map{", "}"));
      default -> "row(" + String.join(", ", parts) + ")";
    };
  }
}
