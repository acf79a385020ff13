package dev.sheaf.server.sql;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuilder;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.catalog.PartitionKeys;
import dev.sheaf.planner.catalog.Period;
import dev.sheaf.server.statement.Cancellation;
import dev.sheaf.server.statement.IngestMode;
import dev.sheaf.server.statement.IngestOptions;
import dev.sheaf.server.statement.Upload;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/// A generated table, with any kind of partitions, buckets, sort key and indexes.
///
/// Its first column is a unique id, and its second has a few small numbers.
///
/// @param loadSeed decides how its rows are written, and which are flushed
record RandomTable(
    String name, List<RandomColumn> columns, int rows, String definition, long loadSeed) {
  static RandomTable generate(char letter, int rows, List<RandomColumn> pools, Chance chance) {
    List<Value> numbers = LongStream.rangeClosed(0, rows).mapToObj(Value::of).toList();
    List<Value> ids = new ArrayList<>(numbers.subList(0, rows));
    if (chance.oneIn(2)) {
      IntStream.range(0, rows).forEach(row -> Collections.swap(ids, row, chance.below(rows)));
    }
    Supplier<DataType> integer = () -> chance.pick(List.of(DataType.INT, DataType.BIGINT));
    List<Value> few = numbers.subList(0, Math.min(rows + 1, chance.pick(List.of(3, 6, 20))));
    List<RandomColumn> all = new ArrayList<>();
    all.add(new RandomColumn(letter + "0", integer.get(), ids, true));
    all.add(new RandomColumn("", integer.get(), few, true).draw(letter + "1", rows, chance));
    for (int count = 2 + chance.below(4); count > 0; count--) {
      all.add(chance.pick(pools).draw(letter + "" + all.size(), rows, chance));
    }
    return new RandomTable(
        "t" + letter,
        all,
        rows,
        definition("t" + letter, all, chance),
        chance.draw(Long.MAX_VALUE));
  }

  /// The same columns with no clauses, and without a range of rows.
  RandomTable without(int from, int to) {
    List<Integer> kept =
        IntStream.range(0, rows).filter(row -> row < from || row >= to).boxed().toList();
    List<RandomColumn> shorter =
        columns.stream()
            .map(
                each ->
                    new RandomColumn(
                        each.sql(),
                        each.type(),
                        kept.stream().map(each.values()::get).toList(),
                        each.tame()))
            .toList();
    return new RandomTable(name, shorter, kept.size(), plainDefinition(name, shorter), loadSeed);
  }

  /// The same rows in the columns that a query names, with no clauses.
  RandomTable plainFor(String query) {
    List<RandomColumn> named =
        columns.stream()
            .filter(each -> each.equals(columns.getFirst()) || query.contains("." + each.sql()))
            .toList();
    return new RandomTable(name, named, rows, plainDefinition(name, named), loadSeed);
  }

  private static String plainDefinition(String name, List<RandomColumn> columns) {
    return columns.stream()
        .map(column -> column.sql() + " " + column.type())
        .collect(Collectors.joining(", ", "CREATE TABLE " + name + " (", ")"));
  }

  private static String definition(String name, List<RandomColumn> all, Chance chance) {
    List<RandomColumn> columns = all.stream().filter(RandomColumn::isOrderable).toList();
    List<String> elements = new ArrayList<>();
    for (RandomColumn column : all) {
      boolean required = !column.values().contains(Value.NULL) && chance.oneIn(2);
      elements.add(column.sql() + " " + column.type() + (required ? " NOT NULL" : ""));
    }
    columns.stream()
        .filter(_ -> chance.oneIn(4))
        .forEach(each -> elements.add("INDEX i%1$s (%1$s) USING BITMAP".formatted(each.sql())));
    String definition =
        String.join(
            " ",
            "CREATE TABLE " + name + " (" + String.join(", ", elements) + ")",
            chance.oneIn(2) ? "" : partitions(columns, chance),
            chance.pick(
                "",
                "DISTRIBUTED BY RANDOM BUCKETS 3",
                "DISTRIBUTED BY HASH(%s)".formatted(names(chance.some(columns, 1))),
                "DISTRIBUTED BY HASH(%s) BUCKETS 5".formatted(names(chance.some(columns, 2)))),
            chance.oneIn(4) ? "" : "ORDER BY (" + names(chance.some(columns, 3)) + ")",
            "PROPERTIES ('bloom_filter_columns' = '%s', 'compression' = '%s')"
                .formatted(names(chance.some(columns, 2)), chance.pick("lz4", "zstd", "none")));
    return Dialects.forSheaf(definition);
  }

  private static String partitions(List<RandomColumn> columns, Chance chance) {
    List<RandomColumn> key = chance.some(columns, chance.oneIn(3) ? 2 : 1);
    RandomColumn first = key.getFirst();
    if (key.stream().anyMatch(column -> column.type().isFloatingPoint())) {
      return "";
    }
    if (Period.isDateOrTimestamp(first.type()) && first.tame() && !chance.oneIn(3)) {
      return "PARTITION BY "
          + chance
              .pick(
                  "date_trunc('day', $)",
                  "date_trunc('week', $)",
                  "date_trunc($, 'month')",
                  "time_slice($, INTERVAL 3 DAY)")
              .replace("$", first.sql());
    }
    Set<List<Value>> keys = new TreeSet<>(PartitionKeys.ORDER);
    IntStream.range(0, first.values().size())
        .forEach(row -> keys.add(key.stream().map(column -> column.values().get(row)).toList()));
    if (!keys.isEmpty() && keys.size() <= 15 && !chance.oneIn(3)) {
      return chance.oneIn(2) ? "PARTITION BY (" + names(key) + ")" : lists(key, keys, chance);
    }
    Set<List<Value>> bounds = new TreeSet<>(PartitionKeys.ORDER);
    for (int count = 0; count < 4; count++) {
      bounds.add(
          key.stream().limit(1 + chance.below(2)).map(column -> column.sample(chance)).toList());
    }
    List<String> ranges = new ArrayList<>();
    Stream.concat(bounds.stream().map(bound -> tuple(key, bound)), Stream.of("MAXVALUE"))
        .forEach(bound -> ranges.add("PARTITION p" + ranges.size() + " VALUES LESS THAN " + bound));
    return "PARTITION BY RANGE (%s) (%s)".formatted(names(key), String.join(", ", ranges));
  }

  private static String lists(List<RandomColumn> key, Set<List<Value>> keys, Chance chance) {
    Map<Integer, List<String>> lists = new TreeMap<>();
    keys.forEach(
        each ->
            lists.computeIfAbsent(chance.below(4), _ -> new ArrayList<>()).add(tuple(key, each)));
    return lists.entrySet().stream()
        .map(
            list ->
                "PARTITION p%d VALUES IN (%s)"
                    .formatted(list.getKey(), String.join(", ", list.getValue())))
        .collect(Collectors.joining(", ", "PARTITION BY LIST (" + names(key) + ") (", ")"));
  }

  private static String tuple(List<RandomColumn> columns, List<Value> values) {
    return IntStream.range(0, values.size())
        .mapToObj(at -> columns.get(at).literal(values.get(at)))
        .collect(Collectors.joining(", ", "(", ")"));
  }

  static String names(List<RandomColumn> columns) {
    return columns.stream().map(RandomColumn::sql).collect(Collectors.joining(", "));
  }

  /// Creates the table and fills it in a few writes, of which some are flushed.
  void loadInto(SqlClient client) {
    Chance chance = new Chance(loadSeed);
    client.run(definition);
    for (int from = 0; from < rows; ) {
      int to = chance.oneIn(3) ? rows : from + 1 + chance.below(rows - from);
      if (to - from <= 500 && chance.oneIn(2)) {
        client.run(Dialects.forSheaf(insert(from, to)));
      } else {
        client
            .session()
            .ingest(
                null,
                name,
                new IngestOptions(IngestMode.APPEND),
                upload(from, to),
                new Cancellation());
      }
      if (chance.oneIn(2)) {
        client.run("ALTER TABLE " + name + " COMPACT");
      }
      from = to;
    }
  }

  String insert(int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(
            row -> tuple(columns, columns.stream().map(each -> each.values().get(row)).toList()))
        .collect(Collectors.joining(", ", "INSERT INTO " + name + " VALUES ", ""));
  }

  private Upload upload(int from, int to) {
    return new Upload() {
      @Override
      public List<Field> fields() {
        return columns.stream().map(each -> new Field(each.sql(), each.type(), true)).toList();
      }

      @Override
      public void writeTo(Consumer<Batch> batches, Workspace workspace) {
        for (int start = from; start < to; start += Batch.MAX_ROWS) {
          int end = Math.min(to, start + Batch.MAX_ROWS);
          List<Vector> vectors = new ArrayList<>();
          for (RandomColumn each : columns) {
            vectors.add(
                VectorBuilder.of(
                    each.type().physical(), each.values().subList(start, end), workspace));
          }
          batches.accept(Batch.of(end - start, vectors));
        }
      }
    };
  }
}
