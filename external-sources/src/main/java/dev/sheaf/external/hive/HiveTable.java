package dev.sheaf.external.hive;

import com.google.common.base.Strings;
import com.google.common.collect.Streams;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.format.ValueText;
import dev.sheaf.exec.type.Value;
import dev.sheaf.external.lake.DataFile;
import dev.sheaf.external.lake.Lake;
import dev.sheaf.external.lake.LakeTable;
import dev.sheaf.external.orc.SlicedOrc;
import dev.sheaf.external.slice.TableColumn;
import dev.sheaf.external.storage.Storage;
import dev.sheaf.external.storage.Waits;
import dev.sheaf.planner.catalog.SourceTable;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.orc.TypeDescription;

/// Lists the files of a plain Hive table: all that lie in its partitions' folders.
record HiveTable(String title, Table table, Metastore metastore, Lake lake) {
  private static final int GUESSED_BYTES_PER_ROW = 30;

  private record Folder(StorageDescriptor stored, Map<String, Value> partition) {}

  private record HiveFile(
      String location, Storage.Child found, boolean isOrc, Map<String, Value> partition)
      implements DataFile {
    @Override
    public String version() {
      return toString();
    }

    @Override
    public long rows() {
      return found.size() / GUESSED_BYTES_PER_ROW + 1;
    }

    @Override
    public Optional<Value> constant(TableColumn column) {
      return Optional.ofNullable(partition.get(column.field().name()));
    }
  }

  SourceTable read() {
    Map<String, String> parameters = table.getParameters();
    if (Boolean.parseBoolean(parameters.get("transactional"))) {
      throw LakeTable.refusal(title, "transactional Hive tables");
    }
    if (parameters.containsKey("storage_handler")) {
      throw LakeTable.refusal(title, "the storage handler " + parameters.get("storage_handler"));
    }
    if (parameters.containsKey("spark.sql.sources.schema.numPartCols")
        && parameters.containsKey("spark.sql.sources.provider")
        && !"catalog".equals(parameters.get("spark.sql.partitionProvider"))) {
      throw LakeTable.refusal(title, "partitions that the metastore does not list");
    }
    for (String byPosition :
        List.of("parquet.column.index.access", "orc.force.positional.evolution")) {
      if (Boolean.parseBoolean(parameters.get(byPosition))) {
        throw LakeTable.refusal(title, byPosition);
      }
    }
    var _ = isOrc(table.getSd());
    List<TableColumn> keys = table.getPartitionKeys().stream().map(HiveTable::columnOf).toList();
    List<Folder> folders =
        keys.isEmpty()
            ? List.of(new Folder(table.getSd(), Map.of()))
            : metastore.partitions(table).stream()
                .map(each -> new Folder(each.getSd(), valuesOf(keys, each.getValues())))
                .toList();
    List<DataFile> files =
        Waits.map(folders, folder -> filesIn(folder.stored.getLocation(), folder).toList()).stream()
            .flatMap(List::stream)
            .toList();
    List<TableColumn> columns =
        Stream.concat(table.getSd().getCols().stream().map(HiveTable::columnOf), keys.stream())
            .toList();
    return lake.snapshots()
        .get(
            title,
            List.of(lake, title, columns, files),
            () -> new LakeTable(title + " (Hive)", columns, files, lake));
  }

  private Stream<DataFile> filesIn(String location, Folder folder) {
    boolean isOrc = isOrc(folder.stored);
    return lake.storage().list(location).stream()
        .filter(
            child -> !child.name().matches("(?s)[._].*") && (child.isFolder() || child.size() > 0))
        .flatMap(
            child ->
                child.isFolder()
                    ? filesIn(Storage.join(location, child.name()), folder)
                    : Stream.of(
                        new HiveFile(
                            Storage.join(location, child.name()), child, isOrc, folder.partition)));
  }

  private boolean isOrc(StorageDescriptor stored) {
    return switch (Strings.nullToEmpty(stored.getInputFormat())) {
      case "org.apache.hadoop.hive.ql.io.orc.OrcInputFormat" -> true;
      case "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat" -> false;
      default ->
          throw LakeTable.refusal(
              title,
              "Hive tables stored as %s, only as Parquet or ORC"
                  .formatted(stored.getInputFormat()));
    };
  }

  private static Map<String, Value> valuesOf(List<TableColumn> keys, List<String> texts) {
    Map<String, Value> values = new HashMap<>();
    Streams.forEachPair(
        keys.stream(),
        texts.stream(),
        (key, text) ->
            values.put(
                key.field().name(),
                text.equals("__HIVE_DEFAULT_PARTITION__")
                    ? Value.NULL
                    : ValueText.parse(text, key.type(), ZoneOffset.UTC)));
    return values;
  }

  /// ORC spells types as Hive does.
  private static TableColumn columnOf(FieldSchema column) {
    try {
      return TableColumn.named(
          column.getName(), SlicedOrc.typeOf(TypeDescription.fromString(column.getType())));
    } catch (IllegalArgumentException | SheafException _) {
      return TableColumn.unsupported(column.getName(), column.getType());
    }
  }
}
