package dev.sheaf.planner.explain;

import dev.sheaf.exec.format.ValueText;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.catalog.ColumnDefinition;
import dev.sheaf.planner.catalog.ColumnMerge;
import dev.sheaf.planner.catalog.Distribution;
import dev.sheaf.planner.catalog.IndexDefinition;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.PartitionKeys;
import dev.sheaf.planner.catalog.PartitionKeys.Between;
import dev.sheaf.planner.catalog.PartitionKeys.Listed;
import dev.sheaf.planner.catalog.PartitionScheme;
import dev.sheaf.planner.catalog.Period;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.catalog.TableOptions;
import dev.sheaf.planner.catalog.TimeSpan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Writes a table's definition as SQL.
public final class TableText {
  private TableText() {}

  /// A statement that makes an empty table with the same definition.
  public static String createStatement(Table table) {
    TableDefinition definition = table.definition();
    List<String> elements = new ArrayList<>();
    for (ColumnDefinition column : definition.columns()) {
      elements.add(
          Names.quote(column.name())
              + " "
              + column.type()
              + (column.merge() == ColumnMerge.NONE ? "" : " " + column.merge())
              + (column.nullable() ? "" : " NOT NULL")
              + (column.isAutoIncrement() ? " AUTO_INCREMENT" : "")
              + (column.autoIncrementFrom() > 1 ? "(" + column.autoIncrementFrom() + ")" : "")
              + (column.defaultSql() == null ? "" : " DEFAULT " + column.defaultSql())
              + comment(column.comment()));
    }
    for (IndexDefinition index : definition.indexes()) {
      elements.add(
          "%sINDEX %s %s USING BITMAP%s"
              .formatted(
                  index.unique() ? "UNIQUE " : "",
                  Names.quote(index.name()),
                  columns(definition, index.columnIds()),
                  comment(index.comment())));
    }
    List<String> clauses = new ArrayList<>();
    clauses.add("CREATE TABLE " + Names.quote(definition.name()) + " " + block(elements));
    if (!definition.key().columnIds().isEmpty()) {
      clauses.add(definition.model() + " KEY " + columns(definition, definition.key().columnIds()));
    }
    clauses.add(comment(definition.comment()).strip());
    clauses.add(partitioning(table));
    clauses.add(distribution(definition));
    if (!definition.sortColumnIds().equals(definition.key().columnIds())) {
      clauses.add("ORDER BY " + columns(definition, definition.sortColumnIds()));
    }
    clauses.add("PROPERTIES " + block(properties(definition)));
    clauses.removeIf(String::isEmpty);
    return String.join("\n", clauses);
  }

  /// A partition's keys as they follow VALUES.
  public static String keys(TableDefinition table, PartitionKeys keys) {
    if (table.partitioning() instanceof PartitionScheme.Single) {
      return "";
    }
    return switch (keys) {
      case Listed(List<List<Value>> listed) ->
          listed.stream()
              .map(key -> key.size() == 1 ? values(table, key) : bound(table, key))
              .collect(Collectors.joining(", ", "IN (", ")"));
      case Between(List<Value> lower, List<Value> upper) when lower.isEmpty() ->
          table.partitioning() instanceof PartitionScheme.ByTime
              ? "IN (NULL)"
              : "LESS THAN " + bound(table, upper);
      case Between(List<Value> lower, List<Value> upper) ->
          "[" + bound(table, lower) + ", " + bound(table, upper) + ")";
    };
  }

  private static String partitioning(Table table) {
    TableDefinition definition = table.definition();
    String columns = columns(definition, definition.partitioning().columnIds());
    return switch (definition.partitioning()) {
      case PartitionScheme.Single _ -> "";
      case PartitionScheme.ByRange _ -> "PARTITION BY RANGE " + columns + " " + partitions(table);
      case PartitionScheme.ByList list when !list.automatic() ->
          "PARTITION BY LIST " + columns + " " + partitions(table);
      case PartitionScheme.ByList _ ->
          table.partitions().spans().size() == table.partitions().list().size()
              ? "PARTITION BY " + columns
              : "AUTO PARTITION BY LIST " + columns + " " + partitions(table);
      case PartitionScheme.ByTime(int columnId, Period unit, int count) -> {
        String column = Names.quote(definition.column(columnId).name());
        yield count == 1
            ? "PARTITION BY date_trunc('%s', %s)".formatted(Names.key(unit.name()), column)
            : "PARTITION BY time_slice(%s, INTERVAL %d %s)".formatted(column, count, unit);
      }
    };
  }

  private static String partitions(Table table) {
    return block(
        table.partitions().list().stream()
            .map(
                partition ->
                    "PARTITION %s VALUES %s"
                        .formatted(
                            Names.quote(partition.name()),
                            keys(table.definition(), partition.keys())))
            .toList());
  }

  private static String distribution(TableDefinition table) {
    Distribution distribution = table.distribution();
    return "DISTRIBUTED BY "
        + (distribution.hashes() ? "HASH " + columns(table, distribution.columnIds()) : "RANDOM")
        + (distribution.buckets() == 0 ? "" : " BUCKETS " + distribution.buckets());
  }

  private static List<String> properties(TableDefinition table) {
    TableOptions options = table.options();
    Map<String, String> properties = new TreeMap<>(options.partitionRules());
    properties.put("bloom_filter_columns", table.namesOf(table.bloomFilterColumnIds()));
    properties.put("compression", options.compression().name());
    properties.put("function_column.sequence_col", table.namesOf(table.key().sequence()));
    properties.put(
        "history_retention", options.history().isZero() ? "" : TimeSpan.format(options.history()));
    properties.put("replication_num", String.valueOf(options.replicas()));
    if (!options.colocateWith().isEmpty()) {
      properties.put("colocate_with", options.colocateWith());
    }
    properties.put("store_row_column", options.rowCopy() ? "true" : "");
    return properties.entrySet().stream()
        .filter(property -> !property.getValue().isEmpty())
        .map(property -> string(property.getKey()) + " = " + string(property.getValue()))
        .toList();
  }

  private static String bound(TableDefinition table, List<Value> bound) {
    return "(" + (bound.isEmpty() ? "MAXVALUE" : values(table, bound)) + ")";
  }

  private static String values(TableDefinition table, List<Value> key) {
    List<Integer> ids = table.partitioning().columnIds();
    return IntStream.range(0, key.size())
        .mapToObj(at -> ValueText.toSql(key.get(at), table.column(ids.get(at)).type()))
        .collect(Collectors.joining(", "));
  }

  private static String columns(TableDefinition table, List<Integer> ids) {
    return ids.stream()
        .map(id -> Names.quote(table.column(id).name()))
        .collect(Collectors.joining(", ", "(", ")"));
  }

  private static String block(List<String> items) {
    return items.isEmpty() ? "()" : "(\n  " + String.join(",\n  ", items) + "\n)";
  }

  private static String comment(String comment) {
    return comment.isEmpty() ? "" : " COMMENT " + string(comment);
  }

  private static String string(String text) {
    return ValueText.toSql(Value.of(text), DataType.VARCHAR);
  }
}
