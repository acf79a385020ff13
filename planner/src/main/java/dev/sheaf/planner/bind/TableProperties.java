package dev.sheaf.planner.bind;

import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.Compression;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.TableClauses.Property;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// What PROPERTIES says of a table.
record TableProperties(List<Name> bloomFilterColumns, Compression compression, int replicas) {
  private static final String BLOOM_FILTER_COLUMNS = "bloom_filter_columns";
  private static final String COMPRESSION = "compression";
  private static final String REPLICATION_NUM = "replication_num";
  private static final String REPLICATION_ALLOCATION = "replication_allocation";

  /// The peers' properties that only tune those engines.
  private static final List<String> WITHOUT_EFFECT =
      List.of(
          "bucket_size",
          "colocate_with",
          "datacache.enable",
          "disable_auto_compaction",
          "enable_async_write_back",
          "enable_persistent_index",
          "enable_single_replica_compaction",
          "fast_schema_evolution",
          "group_commit_data_bytes",
          "group_commit_interval_ms",
          "in_memory",
          "inverted_index_storage_format",
          "is_being_synced",
          "light_schema_change",
          "min_load_replica_num",
          "replicated_storage",
          "storage_format",
          "storage_medium",
          "write_quorum");

  static TableProperties of(List<Property> properties) {
    List<Name> bloomFilterColumns = List.of();
    Compression compression = Compression.LZ4;
    int replicas = TableDefinition.DEFAULT_REPLICAS;
    Set<String> seen = new HashSet<>();
    for (Property property : properties) {
      String key = Names.key(property.key());
      if (!seen.add(key)) {
        throw property.location().error(ErrorCode.INVALID_STATEMENT, "%s is given twice", key);
      }
      switch (key) {
        case BLOOM_FILTER_COLUMNS -> bloomFilterColumns = names(property);
        case COMPRESSION -> compression = compression(property);
        case REPLICATION_NUM, REPLICATION_ALLOCATION -> replicas = replicas(property);
        default -> requireNoEffect(property);
      }
    }
    return new TableProperties(bloomFilterColumns, compression, replicas);
  }

  private static void requireNoEffect(Property property) {
    String key = Names.key(property.key());
    if (key.startsWith("dynamic_partition.") || key.startsWith("partition_")) {
      throw property.location().unsupported("the property " + key);
    }
    if (!WITHOUT_EFFECT.contains(key)) {
      List<String> known = new ArrayList<>(WITHOUT_EFFECT);
      known.addAll(
          List.of(BLOOM_FILTER_COLUMNS, COMPRESSION, REPLICATION_NUM, REPLICATION_ALLOCATION));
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
