package dev.sheaf.external.hudi;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Streams;
import com.google.common.hash.Hashing;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.format.ValueText;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.external.lake.DataFile;
import dev.sheaf.external.lake.FolderCatalog;
import dev.sheaf.external.lake.Lake;
import dev.sheaf.external.lake.LakeTable;
import dev.sheaf.external.slice.TableColumn;
import dev.sheaf.external.storage.Storage;
import dev.sheaf.external.storage.Waits;
import dev.sheaf.planner.catalog.ExternalCatalog;
import dev.sheaf.planner.catalog.SourceTable;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.hudi.common.config.RecordMergeMode;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieFileFormat;
import org.apache.hudi.common.model.HoodieTableType;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.TableSchemaResolver;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.view.HoodieTableFileSystemView;
import org.apache.hudi.hadoop.fs.HadoopFSUtils;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.StoragePathInfo;

/// Reads Hudi tables' timelines with Hudi's library. Files are found by listing the table's
/// folders.
public record HudiFormat(Lake lake) implements FolderCatalog.Format {
  private static final String METADATA = ".hoodie";

  /// The library would take a checksum's file for the one that it is named after.
  private static final Pattern DATA_FILE =
      Pattern.compile("[^.].*\\.parquet|\\..*\\.log\\.[\\d_-]+");

  /// Any other is a class of the writer's own, which Sheaf neither has nor would load.
  private static final Pattern KNOWN_PAYLOAD =
      Pattern.compile(
          "org\\.apache\\.hudi\\.common\\.model\\.(DefaultHoodieRecord|OverwriteWithLatestAvro|EventTimeAvro)Payload");

  @Override
  public String metadataFolder() {
    return METADATA;
  }

  @Override
  public Optional<SourceTable> read(
      String title, String location, List<Storage.Child> metadata, ExternalCatalog.Moment moment) {
    if (metadata.stream()
        .noneMatch(file -> file.name().startsWith(HoodieTableConfig.HOODIE_PROPERTIES_FILE))) {
      return Optional.empty();
    }
    if (!(moment instanceof ExternalCatalog.Present)) {
      throw LakeTable.refusal(title, "time travel in Hudi tables");
    }
    List<Storage.Child> timeline =
        lake.storage().list(Storage.join(location, METADATA + "/timeline"));
    return Optional.of(
        lake.snapshots()
            .get(
                title,
                List.of(
                    this,
                    title,
                    location,
                    Hashing.sha256().hashUnencodedChars(metadata + " " + timeline)),
                () -> load(title, TableFolder.Mount.of(lake.storage(), location))));
  }

  private LakeTable load(String title, TableFolder.Mount folder) {
    HoodieTableMetaClient table =
        HoodieTableMetaClient.builder()
            .setConf(HadoopFSUtils.getStorageConf(folder.configuration()))
            .setBasePath(folder.basePath())
            .setLoadActiveTimelineOnLoad(true)
            .build();
    HoodieTableConfig config = table.getTableConfig();
    check(title, config);
    TableSchemaResolver schemas = new TableSchemaResolver(table);
    if (schemas.getTableInternalSchemaFromCommitMetadata().isPresent()) {
      throw LakeTable.refusal(title, "Hudi's schema on read (hoodie.schema.on.read.enable)");
    }
    HoodieSchema schema =
        schemas
            .getTableSchemaIfPresent(config.populateMetaFields())
            .orElseThrow(
                () ->
                    new SheafException(
                        ErrorCode.INVALID_INPUT, "Table %s has no columns yet".formatted(title)));
    String latest =
        table
            .getCommitsTimeline()
            .filterCompletedInstants()
            .lastInstant()
            .map(HoodieInstant::requestedTime)
            .orElse("");
    List<TableColumn> columns = AvroColumns.of(schema.toAvroSchema());
    List<DataFile> files = new ArrayList<>();
    if (!latest.isEmpty()) {
      Map<String, List<StoragePathInfo>> partitions = partitionsOf(folder);
      // A pending compaction starts a new slice, which is read with the one before it.
      HoodieTimeline visible =
          table.getCommitsAndCompactionTimeline().filterCompletedAndCompactionInstants();
      try (HoodieTableFileSystemView view =
          new HoodieTableFileSystemView(
              table, visible, partitions.values().stream().flatMap(List::stream).toList())) {
        for (String partition : partitions.keySet()) {
          Map<String, Value> constants = constantsOf(config, partition, columns);
          for (FileSlice slice :
              view.getLatestMergedFileSlicesBeforeOrOn(
                      partition, visible.lastInstant().get().requestedTime())
                  .sorted(Comparator.comparing(FileSlice::getFileId))
                  .toList()) {
            files.addAll(
                new FileGroup(title, folder, table, schema, latest, slice, lake.snapshots())
                    .files(constants));
          }
        }
      }
    }
    return new LakeTable(
        "%s (Hudi, %s)".formatted(title, latest.isEmpty() ? "empty" : "commit " + latest),
        columns,
        files,
        lake);
  }

  private static void check(String title, HoodieTableConfig config) {
    if (config.getBaseFileFormat() != HoodieFileFormat.PARQUET
        || config.isMultipleBaseFileFormatsEnabled()) {
      throw LakeTable.refusal(title, "Hudi base files other than Parquet");
    }
    if (config.getBootstrapBasePath().isPresent()) {
      throw LakeTable.refusal(title, "bootstrapped Hudi tables");
    }
    if (config.shouldDropPartitionColumns()) {
      throw LakeTable.refusal(title, "hoodie.datasource.write.drop.partition.columns");
    }
    String payload = config.getPayloadClassIfPresent().orElse("");
    if (config.getTableType() == HoodieTableType.MERGE_ON_READ
        && (payload.isEmpty()
            ? config.getRecordMergeMode() == RecordMergeMode.CUSTOM
            : !KNOWN_PAYLOAD.matcher(payload).matches())) {
      throw LakeTable.refusal(title, ("merging by a class of the writer's own " + payload).strip());
    }
  }

  /// The files of each, by its path within the table. A level of folders is listed at once.
  private Map<String, List<StoragePathInfo>> partitionsOf(TableFolder.Mount folder) {
    Map<String, List<StoragePathInfo>> partitions = new TreeMap<>();
    for (List<String> level = List.of(""); !level.isEmpty(); ) {
      List<List<Storage.Child>> listings =
          Waits.map(level, path -> lake.storage().list(Storage.join(folder.location(), path)));
      List<String> below = new ArrayList<>();
      Streams.forEachPair(
          level.stream(),
          listings.stream(),
          (path, children) -> {
            String prefix = path.isEmpty() ? "" : path + "/";
            if (children.stream()
                .anyMatch(child -> child.name().startsWith(".hoodie_partition_metadata"))) {
              partitions.put(
                  path,
                  children.stream()
                      .filter(
                          child -> !child.isFolder() && DATA_FILE.matcher(child.name()).matches())
                      .map(
                          child ->
                              new StoragePathInfo(
                                  new StoragePath(folder.basePath() + "/" + prefix + child.name()),
                                  child.size(),
                                  false,
                                  (short) 1,
                                  0,
                                  child.modified().toEpochMilli()))
                      .toList());
            } else {
              children.stream()
                  .filter(child -> child.isFolder() && !child.name().equals(METADATA))
                  .forEach(child -> below.add(prefix + child.name()));
            }
          });
      level = below;
    }
    return partitions;
  }

  /// Only where the folder's name is the value itself, and not something made from it. A default
  /// folder holds both NULL and the empty string.
  private static Map<String, Value> constantsOf(
      HoodieTableConfig config, String partition, List<TableColumn> columns) {
    List<String> names = List.of(config.getPartitionFields().orElse(new String[0]));
    List<String> steps = Splitter.on('/').splitToList(partition);
    Map<String, Value> constants = new HashMap<>();
    if (names.size() == steps.size()
        && Strings.nullToEmpty(config.getKeyGeneratorClassName())
            .matches("org\\.apache\\.hudi\\.keygen\\.(Simple|Complex)(Avro)?KeyGenerator")) {
      for (TableColumn column : columns) {
        int at = names.indexOf(column.field().name());
        if (at >= 0
            && (column.type().isInteger()
                || column.type().isText()
                || column.type().equals(DataType.DATE))) {
          String text =
              Boolean.parseBoolean(config.getHiveStylePartitioningEnable())
                  ? steps.get(at).substring(steps.get(at).indexOf('=') + 1)
                  : steps.get(at);
          if (text.matches("(?!default$|__)[\\w-]+")) {
            ValueText.tryParse(text, column.type(), ZoneOffset.UTC)
                .filter(value -> ValueText.format(value, column.type()).equals(text))
                .ifPresent(value -> constants.put(column.field().name(), value));
          }
        }
      }
    }
    return constants;
  }
}
