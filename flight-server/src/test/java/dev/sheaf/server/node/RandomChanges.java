package dev.sheaf.server.node;

import com.google.common.collect.Maps;
import dev.sheaf.planner.catalog.ColumnMerge;
import dev.sheaf.planner.catalog.KeyModel;
import dev.sheaf.server.node.ModelTable.Input;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/// Makes up statements for the table `t`, and does to its model what each should do. The columns
/// `a` and `seq` are always there.
final class RandomChanges {
  static final int PARTITIONS = 3;
  static final int KEYS = 40;
  private static final List<ColumnMerge> MERGES =
      List.of(
          ColumnMerge.SUM,
          ColumnMerge.MIN,
          ColumnMerge.MAX,
          ColumnMerge.REPLACE,
          ColumnMerge.REPLACE_IF_NOT_NULL);

  private final ModelTable table;
  private final Random random;
  private final Set<String> narrow = new HashSet<>();
  private int names;

  /// A WHERE, and the same as a test.
  record Condition(String sql, Predicate<Map<String, Long>> test) {}

  RandomChanges(ModelTable table, Random random) {
    this.table = table;
    this.random = random;
  }

  String create() {
    return """
        CREATE TABLE t (p INT, k INT, %s, %s, %s) %s KEY (%s) PARTITION BY (p) %s %s
        PROPERTIES ("history_retention" = "1 HOUR"%s%s)
        """
        .formatted(
            define("a"),
            define(ModelTable.SEQUENCE),
            define("c" + names++),
            table.model,
            pick("p, k", "k, p"),
            distribution(),
            random.nextBoolean() ? "" : order(),
            table.sequenced ? ", 'function_column.sequence_col' = 'seq'" : "",
            table.model.hasUniqueKeys() && random.nextBoolean()
                ? ", 'store_row_column' = 'true'"
                : "");
  }

  /// One that takes rows or keys away, or adds them.
  String write() {
    return switch (random.nextInt(20)) {
      case 0, 1, 2 -> update();
      case 3, 4 -> delete();
      case 5, 6 -> merge();
      case 7 -> random.nextInt(3) == 0 ? overwrite() : insert();
      default -> insert();
    };
  }

  String alter() {
    List<String> added =
        table.columns.keySet().stream().filter(name -> name.startsWith("c")).toList();
    String column = added.isEmpty() ? "" : added.get(random.nextInt(added.size()));
    return "ALTER TABLE t "
        + switch (random.nextInt(column.isEmpty() ? 5 : 8)) {
          case 0, 1 -> addColumn();
          case 2 -> distribution();
          case 3 -> order();
          case 4 ->
              pick(
                  "ADD INDEX IF NOT EXISTS i (a, k)",
                  "DROP INDEX IF EXISTS i",
                  "SET ('bloom_filter_columns' = 'a')");
          case 5 -> {
            table.columns.remove(column);
            yield "DROP COLUMN " + column;
          }
          case 6 -> "MODIFY " + column + (narrow.remove(column) ? " BIGINT" : "");
          default ->
              "RENAME COLUMN %s TO other, RENAME COLUMN other TO %s".formatted(column, column);
        };
  }

  Condition condition() {
    long key = random.nextInt(KEYS);
    long part = random.nextInt(PARTITIONS);
    long value = random.nextInt(10);
    return switch (random.nextInt(5)) {
      case 0 ->
          new Condition(
              "k = %d AND p = %d".formatted(key, part),
              row -> row.get("k") == key && row.get("p") == part);
      case 1 ->
          new Condition(
              "k BETWEEN %d AND %d".formatted(key, key + 3),
              row -> row.get("k") >= key && row.get("k") <= key + 3);
      case 2 -> new Condition("a = " + value, row -> Long.valueOf(value).equals(row.get("a")));
      case 3 ->
          new Condition(
              "a IS NULL AND p = " + part, row -> row.get("a") == null && row.get("p") == part);
      default ->
          new Condition(
              "k IN (SELECT n * 7 + %d FROM generate_series(0, 3) AS s (n))".formatted(value),
              row ->
                  row.get("k") >= value
                      && row.get("k") <= value + 21
                      && (row.get("k") - value) % 7 == 0);
    };
  }

  private String insert() {
    List<String> given = new ArrayList<>(table.names());
    Set<String> omitted = new HashSet<>();
    if (table.model == KeyModel.PRIMARY && random.nextInt(3) == 0) {
      table.columns.keySet().stream().filter(_ -> random.nextBoolean()).forEach(omitted::add);
      given.removeAll(omitted);
    }
    boolean deletes = table.model.replacesRows() && random.nextInt(3) == 0;
    List<Input> inputs = inputs(given, deletes, random.nextInt(PARTITIONS + 1));
    table.write(inputs, omitted);
    return "INSERT INTO t (%s%s) %s"
        .formatted(
            String.join(", ", given), deletes ? ", __op" : "", values(inputs, given, deletes));
  }

  private String overwrite() {
    int part = random.nextInt(PARTITIONS);
    boolean whole = random.nextInt(4) == 0;
    table.clear(each -> whole || each == part);
    if (whole && random.nextBoolean()) {
      return "TRUNCATE TABLE t";
    }
    List<Input> inputs = inputs(table.names(), false, part);
    table.write(inputs, Set.of());
    return "INSERT OVERWRITE t %s %s"
        .formatted(whole ? "" : "PARTITION (*)", values(inputs, table.names(), false));
  }

  private String update() {
    Condition condition = condition();
    table.rows.stream()
        .filter(condition.test)
        .forEach(row -> row.put("a", (row.getOrDefault("a", 3L) + 1) % 10));
    return "UPDATE t SET a = (coalesce(a, 3) + 1) % 10 WHERE " + condition.sql;
  }

  private String delete() {
    Condition condition = condition();
    table.delete(condition.test);
    return "DELETE FROM t WHERE " + condition.sql;
  }

  private String merge() {
    Map<List<Long>, Input> source = new LinkedHashMap<>();
    inputs(table.names(), false, PARTITIONS)
        .forEach(input -> source.put(ModelTable.keyOf(input.values()), input));
    List<Input> unmatched =
        List.copyOf(Maps.filterKeys(source, key -> table.find(key) == null).values());
    table.delete(row -> source.containsKey(ModelTable.keyOf(row)) && row.get("k") % 3 == 0);
    for (Map<String, Long> row : table.rows) {
      Input match = source.get(ModelTable.keyOf(row));
      ModelTable.put(row, "a", match == null ? row.get("a") : match.values().get("a"));
    }
    table.write(unmatched, Set.of());
    return """
        MERGE INTO t USING (%s) AS s (%s) ON s.p = t.p AND s.k = t.k
        WHEN MATCHED AND t.k %% 3 = 0 THEN DELETE WHEN MATCHED THEN UPDATE SET a = s.a
        WHEN NOT MATCHED THEN INSERT *
        """
        .formatted(
            values(List.copyOf(source.values()), table.names(), false),
            String.join(", ", table.names()));
  }

  /// @param part the partition of all the rows, or [#PARTITIONS] for any
  private List<Input> inputs(List<String> given, boolean deletes, int part) {
    List<Input> inputs = new ArrayList<>();
    int keys = random.nextBoolean() ? KEYS : 3;
    for (int left = random.nextInt(3) == 0 ? 1 : random.nextInt(1, 25); left > 0; left--) {
      Map<String, Long> row = new HashMap<>();
      row.put("p", (long) (part < PARTITIONS ? part : random.nextInt(PARTITIONS)));
      row.put("k", (long) random.nextInt(keys));
      table.columns.forEach(
          (name, otherwise) ->
              ModelTable.put(row, name, given.contains(name) ? value() : otherwise));
      inputs.add(new Input(row, deletes && random.nextInt(3) == 0));
    }
    return inputs;
  }

  private static String values(List<Input> inputs, List<String> given, boolean deletes) {
    return inputs.stream()
        .map(
            input ->
                given.stream()
                    .map(name -> Objects.toString(input.values().get(name), "NULL"))
                    .collect(
                        Collectors.joining(
                            ", ", "(", deletes ? ", " + input.deletes() + ")" : ")")))
        .collect(Collectors.joining(", ", "VALUES ", ""));
  }

  private String addColumn() {
    String name = "c" + names++;
    String definition = define(name);
    table.rows.forEach(row -> ModelTable.put(row, name, table.columns.get(name)));
    return "ADD COLUMN " + definition;
  }

  private String define(String name) {
    Long otherwise = name.startsWith("c") ? value() : null;
    ColumnMerge merge = MERGES.get(random.nextInt(MERGES.size()));
    table.columns.put(name, otherwise);
    table.merges.put(name, merge);
    narrow.add(name);
    return name
        + " INT"
        + (table.model == KeyModel.AGGREGATE ? " " + merge : "")
        + (otherwise == null ? "" : " DEFAULT " + otherwise);
  }

  private String distribution() {
    String by =
        pick("HASH (k)", "RANDOM", table.model == KeyModel.AGGREGATE ? "HASH (p, k)" : "HASH (a)");
    return "DISTRIBUTED BY " + by + " BUCKETS " + random.nextInt(1, 4);
  }

  private String order() {
    return "ORDER BY (" + pick("a", "k", "seq, k", "p") + ")";
  }

  private Long value() {
    return random.nextInt(8) == 0 ? null : Long.valueOf(random.nextInt(10));
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
