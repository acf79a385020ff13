package dev.sheaf.external.iceberg;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.lake.DataFile;
import dev.sheaf.external.lake.LakeTable;
import dev.sheaf.planner.catalog.ExternalCatalog;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.util.SnapshotUtil;

/// Lists the files of an Iceberg table's snapshot.
final class IcebergSnapshots {
  private IcebergSnapshots() {}

  /// The past has the columns that it had then.
  static LakeTable load(
      String title, TableMetadata metadata, IcebergFiles files, ExternalCatalog.Moment moment) {
    Table table = new BaseTable(new StaticTableOperations(metadata, files), title, _ -> {});
    Snapshot snapshot =
        switch (moment) {
          case ExternalCatalog.Present _ -> table.currentSnapshot();
          case ExternalCatalog.AtTime(Instant time) ->
              table.snapshot(SnapshotUtil.snapshotIdAsOfTime(table, time.toEpochMilli()));
          case ExternalCatalog.AtVersion(long id) ->
              Optional.ofNullable(table.snapshot(id))
                  .orElseThrow(
                      () ->
                          new SheafException(
                              ErrorCode.NOT_FOUND,
                              "Table %s has no snapshot %d".formatted(title, id)));
        };
    Schema schema =
        moment instanceof ExternalCatalog.Present
            ? table.schema()
            : SnapshotUtil.schemaFor(table, snapshot.snapshotId());
    String mapping = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    IcebergColumns columns =
        new IcebergColumns(mapping == null ? null : NameMappingParser.fromJson(mapping));
    IcebergFile.Context context =
        new IcebergFile.Context(
            files,
            columns,
            Stream.concat(Stream.of(schema), metadata.schemas().reversed().stream()).toList());
    List<DataFile> found = new ArrayList<>();
    if (snapshot != null) {
      // The library's own threads are few, and all catalogs would wait for a slow one.
      try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
          CloseableIterable<FileScanTask> tasks =
              table
                  .newScan()
                  .useSnapshot(snapshot.snapshotId())
                  .includeColumnStats()
                  .planWith(threads)
                  .planFiles()) {
        tasks.forEach(task -> found.add(new IcebergFile(task, context)));
      } catch (IOException e) {
        throw InputFile.unreadable(title, e);
      }
    }
    found.sort(Comparator.comparing(DataFile::location));
    return new LakeTable(
        "%s (Iceberg, %s)"
            .formatted(title, snapshot == null ? "empty" : "snapshot " + snapshot.snapshotId()),
        schema.columns().stream().map(columns::of).toList(),
        found,
        files.lake());
  }
}
