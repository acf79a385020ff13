package dev.sheaf.external.export;

import com.google.common.collect.Streams;
import dev.sheaf.exec.pipeline.Crew;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.file.StreamFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.MessageType;

/// Writes Parquet, through the format's own writers. Columns are encoded side by side.
final class ParquetOutput implements Output {
  /// A row group waits on the heap, compressed.
  private static final long GROUP_BYTES = 32 << 20;

  /// Readers give a row group to each thread.
  private static final int GROUP_ROWS = 1 << 20;

  /// A column's size is looked at from its first row on, since one value may be a page's worth.
  private final ParquetProperties properties =
      ParquetProperties.builder().withMinRowCountForPageSizeCheck(1).build();

  private final MessageType schema;
  private final List<Datum> values;
  private final Compressor compressor;
  private final Crew crew;
  private final Rounds rounds;
  private final ParquetFileWriter file;
  private List<ParquetColumnWriter> columns = List.of();
  private long groupRows;

  ParquetOutput(
      List<Field> fields, FileCodec codec, OutputStream stream, Crew crew, Workspace workspace)
      throws IOException {
    workspace.memory().reserve(GROUP_BYTES);
    this.schema = ParquetSchemas.of(fields);
    this.values = fields.stream().map(field -> new Datum(field.type(), workspace)).toList();
    this.compressor = new Compressor(codec);
    this.crew = crew;
    this.rounds = new Rounds(crew.threads(), workspace, this::encode);
    this.file =
        new ParquetFileWriter(
            new StreamFile(stream),
            schema,
            ParquetFileWriter.Mode.CREATE,
            GROUP_BYTES,
            0,
            null,
            properties);
    file.start();
  }

  @Override
  public void write(Batch batch) throws IOException {
    rounds.add(batch);
  }

  @Override
  public void finish() throws IOException {
    rounds.flush();
    endGroup();
    file.end(Map.of());
  }

  private void encode(List<Batch> pieces) throws IOException {
    if (columns.isEmpty()) {
      columns =
          Streams.zip(
                  schema.getFields().stream(),
                  values.stream(),
                  (field, value) -> new ParquetColumnWriter(field, value, properties, compressor))
              .toList();
    }
    forEachColumn(
        at -> pieces.forEach(piece -> columns.get(at).add((FlatVector) piece.column(at))));
    groupRows += pieces.stream().mapToLong(Batch::rows).sum();
    if (groupRows >= GROUP_ROWS
        || columns.stream().mapToLong(ParquetColumnWriter::bytes).sum() >= GROUP_BYTES) {
      endGroup();
    }
  }

  private void endGroup() throws IOException {
    if (groupRows > 0) {
      forEachColumn(at -> columns.get(at).finish());
      file.startBlock(groupRows);
      for (ParquetColumnWriter column : columns) {
        column.moveTo(file);
      }
      file.endBlock();
    }
    columns = List.of();
    groupRows = 0;
  }

  private void forEachColumn(IntConsumer task) {
    crew.run(
        IntStream.range(0, columns.size()).<Runnable>mapToObj(at -> () -> task.accept(at)).toList(),
        () -> {});
  }

  /// Unlike Hadoop's codecs, it serves many threads, and has no buffers for each column.
  private record Compressor(FileCodec codec) implements BytesInputCompressor {
    @Override
    public BytesInput compress(BytesInput page) throws IOException {
      ByteArrayOutputStream plain = new ByteArrayOutputStream(Math.toIntExact(page.size()));
      page.writeAllTo(plain);
      return BytesInput.from(codec.pack(plain.toByteArray()));
    }

    @Override
    public CompressionCodecName getCodecName() {
      return codec == FileCodec.NONE
          ? CompressionCodecName.UNCOMPRESSED
          : CompressionCodecName.valueOf(codec.name());
    }

    @Override
    public void release() {}
  }
}
