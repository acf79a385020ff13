package dev.sheaf.perf.engine;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.perf.suite.Table;
import dev.sheaf.planner.catalog.PartitionScheme;
import dev.sheaf.planner.catalog.TableDefinition;
import java.util.Set;
import java.util.stream.Collectors;

/// A table as a user of ClickHouse would declare it, with Sheaf's partitions and sort key.
///
/// @param lowCardinality the names of the text columns that have few values
record MergeTreeTable(Table table, Set<String> lowCardinality, Engine.Compression compression) {
  /// The other engines' writes are durable, and ClickHouse's are not unless it is asked.
  private static final String DURABLE =
      "fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1";

  /// Parts that have been merged would otherwise stay on disk for up to five minutes.
  private static final String PROMPT_CLEANUP =
      "cleanup_delay_period = 1, max_cleanup_delay_period = 3, cleanup_delay_period_random_add = 0";

  /// At Sheaf's level.
  private static final String ZSTD = " CODEC(ZSTD(3))";

  String definition() {
    return "CREATE TABLE %s (%s) ENGINE = MergeTree PARTITION BY (%s) ORDER BY (%s) SETTINGS %s"
        .formatted(
            table.name(),
            table.fields().stream().map(this::column).collect(Collectors.joining(", ")),
            partitionKey(table.layout()),
            table.sortKey(),
            String.join(", ", DURABLE, PROMPT_CLEANUP, "allow_nullable_key = 1"));
  }

  private static String partitionKey(TableDefinition layout) {
    return switch (layout.partitioning()) {
      case PartitionScheme.Single _ -> "";
      case PartitionScheme.ByTime time ->
          "toStartOfInterval(%s, INTERVAL %s %s)"
              .formatted(layout.namesOf(time.columnIds()), time.count(), time.unit().name());
      case PartitionScheme.ByList list when list.automatic() -> layout.namesOf(list.columnIds());
      case PartitionScheme.ByList _, PartitionScheme.ByRange _ ->
          throw new IllegalArgumentException("ClickHouse has no declared partitions");
    };
  }

  private String column(Field field) {
    String type = typeOf(field.type());
    if (field.nullable()) {
      type = "Nullable(" + type + ")";
    }
    if (lowCardinality.contains(field.name())) {
      type = "LowCardinality(" + type + ")";
    }
    return field.name() + " " + type + (compression == Engine.Compression.ZSTD ? ZSTD : "");
  }

  private static String typeOf(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> "Bool";
      case TINYINT -> "Int8";
      case SMALLINT -> "Int16";
      case INT -> "Int32";
      case BIGINT -> "Int64";
      case FLOAT -> "Float32";
      case DOUBLE -> "Float64";
      case DECIMAL -> "Decimal(%s, %s)".formatted(type.precision(), type.scale());
      case CHAR, VARCHAR -> "String";
      case DATE -> "Date";
      case DATETIME -> "DateTime64(6, 'UTC')";
      default -> throw new IllegalArgumentException("No type of ClickHouse stands for " + type);
    };
  }
}
