package dev.sheaf.external.delta;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.base.Strings;
import com.google.common.hash.Hashing;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.lake.DataFile;
import dev.sheaf.external.lake.Deletions;
import dev.sheaf.external.lake.FolderCatalog;
import dev.sheaf.external.lake.Lake;
import dev.sheaf.external.lake.LakeTable;
import dev.sheaf.external.lake.Snapshots;
import dev.sheaf.external.storage.Storage;
import dev.sheaf.planner.catalog.ExternalCatalog;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.SourceTable;
import io.delta.kernel.Snapshot;
import io.delta.kernel.Table;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.ScanImpl;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.deletionvectors.DeletionVectorUtils;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.roaringbitmap.RoaringBitmap;

/// Reads Delta tables' logs with Delta Kernel, which refuses the features that it does not know.
public final class DeltaFormat implements FolderCatalog.Format {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Lake lake;
  private final Engine engine;

  public DeltaFormat(Lake lake) {
    this.lake = lake;
    this.engine = DefaultEngine.create(new KernelFiles(lake.storage()));
  }

  @Override
  public String metadataFolder() {
    return "_delta_log";
  }

  @Override
  public Optional<SourceTable> read(
      String title, String location, List<Storage.Child> log, ExternalCatalog.Moment moment) {
    return log.isEmpty()
        ? Optional.empty()
        : Optional.of(
            lake.snapshots()
                .get(
                    title,
                    List.of(
                        this,
                        title,
                        location,
                        moment,
                        Hashing.sha256().hashUnencodedChars(log.toString())),
                    () -> load(title, location, moment)));
  }

  private LakeTable load(String title, String location, ExternalCatalog.Moment moment) {
    Table table = Table.forPath(engine, location);
    Snapshot snapshot =
        switch (moment) {
          case ExternalCatalog.Present _ -> table.getLatestSnapshot(engine);
          case ExternalCatalog.AtVersion(long version) ->
              table.getSnapshotAsOfVersion(engine, version);
          case ExternalCatalog.AtTime(Instant time) -> {
            Snapshot latest = table.getLatestSnapshot(engine);
            yield latest.getTimestamp(engine) <= time.toEpochMilli()
                ? latest
                : table.getSnapshotAsOfTimestamp(engine, time.toEpochMilli());
          }
        };
    List<DataFile> files = new ArrayList<>();
    try (CloseableIterator<FilteredColumnarBatch> batches =
        ((ScanImpl) snapshot.getScanBuilder().build())
            .getScanFiles(engine, /* includeStats= */ true)) {
      while (batches.hasNext()) {
        try (CloseableIterator<Row> rows = batches.next().getRows()) {
          rows.forEachRemaining(row -> files.add(fileOf(row, snapshot.getPath())));
        }
      }
    } catch (IOException e) {
      throw InputFile.unreadable(title, e);
    }
    files.sort(Comparator.comparing(DataFile::location));
    DeltaColumns columns =
        new DeltaColumns(
            Names.key(
                snapshot.getTableProperties().getOrDefault("delta.columnMapping.mode", "none")));
    return new LakeTable(
        "%s (Delta Lake, version %d)".formatted(title, snapshot.getVersion()),
        columns.of(snapshot.getSchema()),
        files,
        lake);
  }

  private DataFile fileOf(Row row, String tablePath) {
    FileStatus file = InternalScanFileUtils.getAddFileStatus(row);
    Map<String, String> partition = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    InternalScanFileUtils.getPartitionValues(row)
        .forEach((name, text) -> partition.put(name, Strings.nullToEmpty(text)));
    JsonNode stats =
        new AddFile(row.getStruct(InternalScanFileUtils.ADD_FILE_ORDINAL))
            .getStatsJson()
            .map(DeltaFormat::parse)
            .orElse(MissingNode.getInstance());
    DeletionVectorDescriptor vector = InternalScanFileUtils.getDeletionVectorDescriptorFromRow(row);
    return new DeltaFile(
        file.getPath(),
        file.getSize(),
        partition,
        stats,
        vector != null,
        () -> vector == null ? Deletions.NONE : read(vector, tablePath));
  }

  private Deletions read(DeletionVectorDescriptor vector, String tablePath) {
    long[] positions =
        Snapshots.reading(
            "A deletion vector of " + tablePath,
            () -> DeletionVectorUtils.loadNewDvAndBitmap(engine, tablePath, vector)._2.toArray());
    return new Deletions(
        RoaringBitmap.bitmapOf(LongStream.of(positions).mapToInt(Math::toIntExact).toArray()),
        List.of());
  }

  /// Some writers leave NaN in them, and no answer needs them.
  private static JsonNode parse(String stats) {
    try {
      return JSON.readTree(stats);
    } catch (JsonProcessingException _) {
      return MissingNode.getInstance();
    }
  }
}
