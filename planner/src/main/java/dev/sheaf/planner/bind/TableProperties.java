package dev.sheaf.planner.bind;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.primitives.Ints;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.Compression;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.PartitionRules;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.catalog.TableKey;
import dev.sheaf.planner.catalog.TableOptions;
import dev.sheaf.planner.catalog.TimeSpan;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.TableClauses.Property;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// Applies PROPERTIES, or ALTER TABLE SET, to a definition.
final class TableProperties {
  private static final String BLOOM_FILTER_COLUMNS = "bloom_filter_columns";
  private static final String COMPRESSION = "compression";
  private static final String REPLICATION_NUM = "replication_num";
  private static final String REPLICATION_ALLOCATION = "replication_allocation";
  private static final String COLOCATE_WITH = "colocate_with";
  private static final String SEQUENCE_COLUMN = "function_column.sequence_col";
  private static final String ROW_COPY = "store_row_column";
  private static final String HISTORY = "history_retention";

  /// The peers' properties that would change results, and that Sheaf does not honour.
  private static final Set<String> REFUSED =
      Set.of(
          "function_column.sequence_type",
          "partition_retention_condition",
          "dynamic_partition.reserved_history_periods");

  /// The peers' properties that only tune those engines.
  private static final List<String> WITHOUT_EFFECT =
      List.of(
          "bucket_size",
          "datacache.enable",
          "disable_auto_compaction",
          "enable_async_write_back",
          "enable_persistent_index",
          "enable_single_replica_compaction",
          "enable_unique_key_merge_on_write",
          "fast_schema_evolution",
          "group_commit_data_bytes",
          "group_commit_interval_ms",
          "in_memory",
          "inverted_index_storage_format",
          "is_being_synced",
          "light_schema_change",
          "min_load_replica_num",
          "persistent_index_type",
          "replicated_storage",
          "storage_format",
          "storage_medium",
          "write_quorum");

  private TableProperties() {}

  static TableDefinition apply(List<Property> properties, TableDefinition table, boolean isNew) {
    Set<String> seen = new HashSet<>();
    TableDefinition changed = table;
    for (Property property : properties) {
      String key = Names.key(property.key());
      if (!seen.add(key)) {
        throw property.location().error(ErrorCode.INVALID_STATEMENT, "%s is given twice", key);
      }
      if (key.equals(SEQUENCE_COLUMN) && !isNew) {
        throw property.location().unsupported("changing the sequence column of a table");
      }
      changed = changed.with(draft -> apply(key, property, new TableColumns(table), draft));
    }
    return changed;
  }

  private static void apply(
      String key, Property property, TableColumns columns, TableDefinition.Draft draft) {
    Compression compression = draft.options.compression();
    int replicas = draft.options.replicas();
    String group = draft.options.colocateWith();
    boolean rowCopy = draft.options.rowCopy();
    Duration history = draft.options.history();
    Map<String, String> rules = new HashMap<>(draft.options.partitionRules());
    switch (key) {
      case BLOOM_FILTER_COLUMNS -> draft.bloomFilterColumnIds = columns.keyIds(names(property));
      case SEQUENCE_COLUMN -> {
        Name name = new Name(property.value(), null, property.location());
        draft.key =
            new TableKey(draft.key.model(), draft.key.columnIds(), columns.keyIds(List.of(name)));
      }
      case COMPRESSION -> compression = compression(property);
      case REPLICATION_NUM, REPLICATION_ALLOCATION -> replicas = replicas(property);
      case COLOCATE_WITH -> group = property.value();
      case ROW_COPY ->
          rowCopy =
              PartitionRules.parseFlag(property.value())
                  .orElseThrow(() -> invalid(property, "true or false"));
      case HISTORY ->
          history =
              TimeSpan.parse(property.value())
                  .orElseThrow(() -> invalid(property, "a length of time, such as '2 HOUR'"))
                  .length();
      default -> {
        if (PartitionRules.NAMES.contains(key)) {
          rules.compute(key, (_, _) -> Strings.emptyToNull(property.value()));
        } else {
          requireNoEffect(key, property);
        }
      }
    }
    draft.options =
        new TableOptions(
            compression, replicas, group, rowCopy, history, ImmutableSortedMap.copyOf(rules));
  }

  private static void requireNoEffect(String key, Property property) {
    if (REFUSED.contains(key)) {
      throw property.location().unsupported("the property " + key);
    }
    if (!WITHOUT_EFFECT.contains(key)) {
      List<String> known = new ArrayList<>(WITHOUT_EFFECT);
      known.addAll(PartitionRules.NAMES);
      known.addAll(
          List.of(
              BLOOM_FILTER_COLUMNS,
              COMPRESSION,
              REPLICATION_NUM,
              REPLICATION_ALLOCATION,
              COLOCATE_WITH,
              SEQUENCE_COLUMN,
              ROW_COPY,
              HISTORY));
      throw property
          .location()
          .error(
              ErrorCode.NOT_FOUND,
              "There is no table property %s%s",
              key,
              Names.suggest(key, known));
    }
  }

  private static List<Name> names(Property property) {
    return Splitter.on(',')
        .trimResults()
        .omitEmptyStrings()
        .splitToStream(property.value())
        .map(name -> new Name(name, null, property.location()))
        .toList();
  }

  private static Compression compression(Property property) {
    return switch (Names.key(property.value())) {
      case "lz4", "lz4_frame", "lz4f" -> Compression.LZ4;
      case "zstd" -> Compression.ZSTD;
      case "none", "no_compression" -> Compression.NONE;
      default -> throw invalid(property, "LZ4, ZSTD or NONE");
    };
  }

  private static int replicas(Property property) {
    Integer count = Ints.tryParse(property.value().replace("tag.location.default:", "").strip());
    if (count == null || count < 1) {
      throw invalid(property, "a number of replicas");
    }
    return count;
  }

  private static SheafException invalid(Property property, String wanted) {
    return property
        .location()
        .error(
            ErrorCode.INVALID_VALUE,
            "%s takes %s, not '%s'",
            property.key(),
            wanted,
            property.value());
  }
}
