package dev.sheaf.external.hudi;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.type.Value;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.file.StreamFile;
import dev.sheaf.external.lake.DataFile;
import dev.sheaf.external.lake.DeleteFiles;
import dev.sheaf.external.lake.Deletions;
import dev.sheaf.external.lake.Snapshots;
import dev.sheaf.external.slice.TableColumn;
import dev.sheaf.external.storage.Blob;
import dev.sheaf.external.storage.LocalBlob;
import dev.sheaf.external.storage.Storage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hudi.avro.HoodieAvroReaderContext;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieBaseFile;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.read.HoodieFileGroupReader;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.collection.ClosableIterator;
import org.apache.hudi.common.util.collection.CloseableMappingIterator;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.StoragePathInfo;
import org.apache.parquet.avro.AvroParquetWriter;
import org.apache.parquet.avro.AvroWriteSupport;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// A base file and its logs. Hudi's reader merges them once, into the positions of the base's rows
/// that have gone and a small Parquet file of the rows that have come; scans then read Parquet.
final class FileGroup {
  private static final int GUESSED_BYTES_PER_ROW = 50;
  private static final int ROW_GROUP_BYTES = 8 << 20;

  /// Each merge holds a row group and its logs on the heap.
  private static final Semaphore MERGES = new Semaphore(2);

  private final String title;
  private final TableFolder.Mount folder;
  private final HoodieTableMetaClient table;
  private final HoodieSchema schema;
  private final String latestCommit;
  private final FileSlice slice;
  private final Snapshots snapshots;

  private record Merged(RoaringBitmap gone, Optional<Blob> come) {
    long weight() {
      return gone.getLongSizeInBytes() + come.map(Blob::size).orElse(0L);
    }
  }

  FileGroup(
      String title,
      TableFolder.Mount folder,
      HoodieTableMetaClient table,
      HoodieSchema schema,
      String latestCommit,
      FileSlice slice,
      Snapshots snapshots) {
    this.title = title;
    this.folder = folder;
    this.table = table;
    this.schema = schema;
    this.latestCommit = latestCommit;
    this.slice = slice;
    this.snapshots = snapshots;
  }

  /// @param partition the values that it is known to have, by column
  List<DataFile> files(Map<String, Value> partition) {
    List<DataFile> files = new ArrayList<>();
    slice.getBaseFile().ifPresent(base -> files.add(new Part(base.getPathInfo(), true, partition)));
    slice
        .getLatestLogFile()
        .ifPresent(log -> files.add(new Part(log.getPathInfo(), false, partition)));
    return files;
  }

  private final class Part implements DataFile {
    private final StoragePathInfo file;
    private final boolean isBase;
    private final Map<String, Value> partition;

    Part(StoragePathInfo file, boolean isBase, Map<String, Value> partition) {
      this.file = file;
      this.isBase = isBase;
      this.partition = partition;
    }

    @Override
    public String location() {
      return folder.locationOf(file.getPath().toUri());
    }

    @Override
    public String version() {
      return location()
          + slice.getAllFileNames()
          + slice.getTotalFileSize()
          + " "
          + table.getActiveTimeline().filterCompletedInstants().countInstants();
    }

    @Override
    public boolean hasChanges() {
      return slice.hasLogFiles();
    }

    @Override
    public long rows() {
      return file.getLength() / GUESSED_BYTES_PER_ROW;
    }

    @Override
    public Optional<Value> constant(TableColumn column) {
      return Optional.ofNullable(partition.get(column.field().name()));
    }

    @Override
    public Optional<Blob> blob(Storage storage) {
      return isBase ? DataFile.super.blob(storage) : merged().come;
    }

    @Override
    public Deletions deletions(DeleteFiles files) {
      return isBase && slice.hasLogFiles()
          ? new Deletions(merged().gone, List.of())
          : Deletions.NONE;
    }
  }

  private synchronized Merged merged() {
    return snapshots.get(
        this,
        Merged.class,
        () ->
            Snapshots.reading(
                title,
                () -> {
                  MERGES.acquireUninterruptibly();
                  try {
                    return merge();
                  } catch (IOException e) {
                    throw new UncheckedIOException(e);
                  } finally {
                    MERGES.release();
                    Reference.reachabilityFence(folder);
                  }
                }),
        Merged::weight);
  }

  @SuppressWarnings(
      "ReferenceEquality") // A row that no log touches comes out as the object that went in.
  private Merged merge() throws IOException {
    TypedProperties options = new TypedProperties();
    options.setProperty(
        "hoodie.memory.merge.max.size", String.valueOf(Runtime.getRuntime().maxMemory() / 16));
    options.setProperty("hoodie.memory.spillable.map.path", System.getProperty("java.io.tmpdir"));
    WatchedBase base = new WatchedBase();
    RoaringBitmap kept = new RoaringBitmap();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    boolean hasNew = false;
    try (HoodieFileGroupReader<IndexedRecord> reader =
            HoodieFileGroupReader.<IndexedRecord>builder()
                .withReaderContext(base)
                .withHoodieTableMetaClient(table)
                .withLatestCommitTime(latestCommit)
                .withDataSchema(schema)
                .withRequestedSchema(schema)
                .withProps(options)
                .withPartitionPath(slice.getPartitionPath())
                .withBaseFileOption(slice.getBaseFile())
                .withLogFiles(slice.getLogFiles())
                .build();
        ParquetWriter<IndexedRecord> writer =
            AvroParquetWriter.<IndexedRecord>builder(new StreamFile(bytes))
                .withConf(folder.configuration())
                .config(AvroWriteSupport.WRITE_OLD_LIST_STRUCTURE, "false")
                .withSchema(schema.toAvroSchema())
                .withDataModel(new GenericData())
                .withCompressionCodec(CompressionCodecName.SNAPPY)
                .withRowGroupSize((long) ROW_GROUP_BYTES)
                .build()) {
      for (ClosableIterator<IndexedRecord> rows = reader.getClosableIterator(); rows.hasNext(); ) {
        IndexedRecord row = rows.next();
        if (row == base.last) {
          kept.add(base.rows - 1);
        } else {
          writer.write(row);
          hasNew = true;
        }
        if (bytes.size() > Runtime.getRuntime().maxMemory() / 32) {
          throw new SheafException(
              ErrorCode.LIMIT_EXCEEDED,
              "%s: the logs of file group %s are too large to merge; compact the table, or raise --memory"
                  .formatted(title, slice.getFileId()));
        }
      }
    }
    kept.flip(0L, base.rows);
    InputFile come =
        InputFile.ofSpans(title, bytes.size(), new TreeMap<>(Map.of(0L, bytes.toByteArray())));
    return new Merged(
        kept, hasNew ? Optional.of(new LocalBlob(come, new Object())) : Optional.empty());
  }

  /// Counts the base file's rows as the merge takes them.
  private final class WatchedBase extends HoodieAvroReaderContext {
    private @Nullable IndexedRecord last;
    private int rows;

    WatchedBase() {
      super(table.getStorageConf(), table.getTableConfig(), Option.empty(), Option.empty());
    }

    @Override
    public ClosableIterator<IndexedRecord> getFileRecordIterator(
        StoragePathInfo file,
        long start,
        long length,
        HoodieSchema stored,
        HoodieSchema wanted,
        HoodieStorage storage)
        throws IOException {
      return getFileRecordIterator(file.getPath(), start, length, stored, wanted, storage);
    }

    @Override
    public ClosableIterator<IndexedRecord> getFileRecordIterator(
        StoragePath file,
        long start,
        long length,
        HoodieSchema stored,
        HoodieSchema wanted,
        HoodieStorage storage)
        throws IOException {
      ClosableIterator<IndexedRecord> records =
          ParquetRecords.read(file, storage, wanted.toAvroSchema());
      return slice.getBaseFile().map(HoodieBaseFile::getStoragePath).map(file::equals).orElse(false)
          ? new CloseableMappingIterator<>(
              records,
              row -> {
                last = row;
                rows++;
                return row;
              })
          : records;
    }
  }
}
