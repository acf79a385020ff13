package dev.sheaf.external.export;

import dev.sheaf.exec.arrow.ArrowAllocations;
import dev.sheaf.exec.arrow.ArrowExporter;
import dev.sheaf.exec.arrow.ArrowTypes;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Workspace;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.util.List;
import java.util.Map;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.compression.CompressionCodec;
import org.apache.arrow.vector.compression.CompressionUtil;
import org.apache.arrow.vector.compression.NoCompressionCodec;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.ArrowWriter;
import org.apache.arrow.vector.ipc.message.IpcOption;

/// Writes an Arrow IPC file, or a stream.
final class ArrowOutput implements Output {
  private static final long BATCH_BYTES = 4 << 20;

  private final ArrowWriter writer;
  private final ArrowExporter exporter;

  ArrowOutput(
      List<Field> fields,
      boolean isStream,
      boolean compresses,
      OutputStream stream,
      Workspace workspace) {
    VectorSchemaRoot root =
        VectorSchemaRoot.create(
            ArrowTypes.toArrow(fields), ArrowAllocations.from(workspace.memory()));
    WritableByteChannel channel = Channels.newChannel(stream);
    CompressionUtil.CodecType codec =
        compresses ? CompressionUtil.CodecType.ZSTD : CompressionUtil.CodecType.NO_COMPRESSION;
    CompressionCodec.Factory codecs =
        compresses ? CommonsCompressionFactory.INSTANCE : NoCompressionCodec.Factory.INSTANCE;
    this.writer =
        isStream
            ? new ArrowStreamWriter(root, null, channel, IpcOption.DEFAULT, codecs, codec)
            : new ArrowFileWriter(root, null, channel, Map.of(), IpcOption.DEFAULT, codecs, codec);
    this.exporter = new ArrowExporter(fields, root, BATCH_BYTES, workspace, this::writeBatch);
  }

  @Override
  public void write(Batch batch) {
    exporter.append(batch);
  }

  @Override
  public void finish() throws IOException {
    exporter.flush();
    writer.end();
  }

  private void writeBatch() {
    try {
      writer.writeBatch();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
