package dev.sheaf.perf.suite;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Hashes;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.TimeStampMicroVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/// The table `calls`, with a column for each kind of argument that functions take. Flat columns are
/// generated, and each engine makes the nested ones from them.
final class ArgumentTable {
  private static final long SEED = 3;
  private static final int FIRST_DAY = (int) LocalDate.of(2000, 1, 1).toEpochDay();
  private static final int DAYS = 30 * 365;
  private static final List<String> WORDS = words(new SplittableRandom(SEED));

  private static final List<Column> COLUMNS =
      List.of(
          new Column("id", DataType.BIGINT, (row, _) -> row),
          new Column("g", DataType.INT, (_, random) -> random.nextInt(1000)),
          new Column("k", DataType.INT, (_, random) -> random.nextInt(1, 21)),
          new Column(
              "i",
              DataType.INT,
              (_, random) ->
                  random.nextInt(20) == 0 ? null : random.nextInt(-1_000_000, 1_000_000)),
          new Column("j", DataType.INT, (_, random) -> random.nextInt(1, 1_000_000)),
          new Column(
              "b", DataType.BIGINT, (_, random) -> random.nextLong((long) -1e15, (long) 1e15)),
          new Column("x", DataType.DOUBLE, (_, random) -> random.nextDouble(-1000, 1000)),
          new Column("u", DataType.DOUBLE, (_, random) -> random.nextDouble(1e-9, 1)),
          new Column("m", DataType.decimal(12, 2), (_, random) -> random.nextLong(10_000_000)),
          new Column("flag", DataType.BOOLEAN, (_, random) -> random.nextInt(2)),
          new Column("d", DataType.DATE, (_, random) -> FIRST_DAY + random.nextInt(DAYS)),
          new Column("d2", DataType.DATE, (_, random) -> FIRST_DAY + random.nextInt(DAYS)),
          new Column("t", DataType.DATETIME, (_, random) -> second(random) * 1_000_000),
          new Column("t2", DataType.DATETIME, (_, random) -> second(random) * 1_000_000),
          new Column("w", DataType.VARCHAR, (_, random) -> word(random)),
          new Column("s", DataType.VARCHAR, (_, random) -> sentence(random)),
          new Column(
              "csv",
              DataType.VARCHAR,
              (_, random) -> several(random, 1, 6, ",", () -> word(random))),
          new Column("num", DataType.VARCHAR, (_, random) -> "" + random.nextInt(100_000_000)),
          new Column("ts", DataType.VARCHAR, (_, random) -> dateTime(random)),
          new Column("url", DataType.VARCHAR, (_, random) -> url(random)),
          new Column("doc", DataType.VARCHAR, ArgumentTable::document),
          new Column(
              "numbers",
              DataType.VARCHAR,
              (_, random) ->
                  "[" + several(random, 0, 9, ",", () -> "" + random.nextInt(1, 21)) + "]"));

  private static final List<Field> FIELDS =
      COLUMNS.stream().map(column -> new Field(column.name, column.type, true)).toList();

  private static final String NESTED =
      """
      parse_json(doc) AS js, CAST(numbers AS ARRAY<INT>) AS ai, split(csv, ',') AS aw,
      map('a', k, 'b', j, 'c', g, 'd', i) AS mp, named_struct('a', i, 'b', w) AS st""";
  private static final String PEER_NESTED =
      """
      CAST(doc AS JSON) AS js, CAST(numbers AS INT[]) AS ai, string_split(csv, ',') AS aw,
      MAP {'a': k, 'b': j, 'c': g, 'd': i} AS mp, struct_pack(a := i, b := w) AS st""";

  private record Column(String name, DataType type, Maker maker) {}

  private interface Maker {
    @Nullable Object make(long row, SplittableRandom random);
  }

  private ArgumentTable() {}

  static Table flat(long rows) {
    String definition = Table.define("flat", FIELDS, "DUPLICATE KEY (id)");
    return new Table("flat", FIELDS, definition, Table.numbered(rows, ArgumentTable::fill));
  }

  /// The statements that turn [#flat] into `calls`.
  static List<Query> nest() {
    return List.of(
        Query.fixed(
            "nest",
            "CREATE TABLE calls DUPLICATE KEY (id) AS SELECT *, " + NESTED + " FROM flat",
            "CREATE TABLE calls AS SELECT *, " + PEER_NESTED + " FROM flat"),
        Query.fixed("drop", "DROP TABLE flat FORCE", "DROP TABLE flat"),
        Query.fixed("settle", "ALTER TABLE calls COMPACT", "CHECKPOINT"));
  }

  /// A subquery with the columns of `calls`, for Sheaf to find types with.
  static String likeCalls() {
    String nulls =
        FIELDS.stream()
            .map(field -> "CAST(NULL AS %s) AS %s".formatted(field.type(), field.name()))
            .collect(Collectors.joining(", "));
    return "(SELECT *, %s FROM (SELECT %s) flat) calls".formatted(NESTED, nulls);
  }

  private static void fill(VectorSchemaRoot root, long first, int count) {
    root.allocateNew();
    IntStream.range(0, COLUMNS.size())
        .parallel()
        .forEach(
            column -> {
              SplittableRandom random =
                  new SplittableRandom(Hashes.ofLong(SEED + 64 * first + column));
              for (int i = 0; i < count; i++) {
                set(root.getVector(column), i, COLUMNS.get(column).maker.make(first + i, random));
              }
            });
    root.setRowCount(count);
  }

  private static void set(FieldVector vector, int row, @Nullable Object value) {
    if (value == null) {
      vector.setNull(row);
      return;
    }
    switch (vector) {
      case IntVector ints -> ints.setSafe(row, (int) value);
      case DateDayVector days -> days.setSafe(row, (int) value);
      case BitVector bits -> bits.setSafe(row, (int) value);
      case BigIntVector longs -> longs.setSafe(row, (long) value);
      case DecimalVector decimals -> decimals.setSafe(row, (long) value);
      case TimeStampMicroVector times -> times.setSafe(row, (long) value);
      case Float8Vector reals -> reals.setSafe(row, (double) value);
      default ->
          ((VarCharVector) vector).setSafe(row, ((String) value).getBytes(StandardCharsets.UTF_8));
    }
  }

  private static List<String> words(SplittableRandom random) {
    Supplier<String> syllable =
        () ->
            "" + "bcdfghklmnprstvz".charAt(random.nextInt(16)) + "aeiou".charAt(random.nextInt(5));
    return Stream.generate(() -> several(random, 1, 5, "", syllable))
        .distinct()
        .limit(1000)
        .toList();
  }

  private static String several(
      SplittableRandom random, int least, int bound, String separator, Supplier<String> item) {
    StringJoiner items = new StringJoiner(separator);
    for (int count = random.nextInt(least, bound); count > 0; count--) {
      items.add(item.get());
    }
    return items.toString();
  }

  private static String word(SplittableRandom random) {
    return WORDS.get(random.nextInt(WORDS.size()));
  }

  private static String sentence(SplittableRandom random) {
    String text =
        several(
            random,
            3,
            9,
            " ",
            () -> random.nextInt(4) == 0 ? word(random).toUpperCase(Locale.ROOT) : word(random));
    return random.nextInt(20) == 0 ? text + " Café Привет" : text;
  }

  private static long second(SplittableRandom random) {
    return 86_400L * FIRST_DAY + random.nextLong(86_400L * DAYS);
  }

  private static String dateTime(SplittableRandom random) {
    LocalDateTime time = LocalDateTime.ofEpochSecond(second(random), 0, ZoneOffset.UTC);
    return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time).replace('T', ' ');
  }

  private static String url(SplittableRandom random) {
    return "https://www."
        + word(random)
        + ".example/"
        + several(random, 1, 4, "/", () -> word(random))
        + "?id="
        + random.nextInt(1_000_000)
        + "&q="
        + word(random)
        + "#top";
  }

  private static String document(long row, SplittableRandom random) {
    return "{\"id\": "
        + row
        + ", \"name\": \""
        + word(random)
        + "\", \"price\": "
        + random.nextInt(1000)
        + ".5, \"ok\": "
        + random.nextBoolean()
        + ", \"tags\": [\""
        + word(random)
        + "\", \""
        + word(random)
        + "\"], \"user\": {\"age\": "
        + random.nextInt(18, 90)
        + "}}";
  }
}
