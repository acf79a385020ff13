package dev.sheaf.external.export;

import static java.util.Objects.requireNonNull;

import com.google.common.io.CountingOutputStream;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.value.Int128;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Workspace;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.DelegatingPositionOutputStream;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/// Writes Parquet, through the format's own writer.
final class ParquetOutput implements Output {
  /// A row group waits on the heap, compressed.
  private static final long GROUP_BYTES = 32 << 20;

  /// Readers give a row group to each thread.
  private static final int GROUP_ROWS = 1 << 20;

  private final MessageType schema;
  private final RowWindows rows;
  private final ParquetWriter<Integer> writer;
  private final TextForm form = new TextForm();
  private final TextBuilder text = new TextBuilder();

  ParquetOutput(List<Field> fields, String codec, OutputStream stream, Workspace workspace)
      throws IOException {
    workspace.memory().reserve(GROUP_BYTES);
    this.schema = ParquetSchemas.of(fields);
    this.rows = new RowWindows(fields, workspace);
    this.writer =
        new Builder(stream)
            .withConf(new Configuration(false))
            .withCompressionCodec(
                codec.equals("none")
                    ? CompressionCodecName.UNCOMPRESSED
                    : CompressionCodecName.fromConf(codec))
            .withRowGroupSize(GROUP_BYTES)
            .withRowGroupRowCountLimit(GROUP_ROWS)
            .withMinRowCountForPageSizeCheck(1)
            .build();
  }

  @Override
  public void write(Batch batch) throws IOException {
    rows.start(batch);
    for (int row = 0; row < batch.rows(); row++) {
      writer.write(row);
    }
  }

  @Override
  public void finish() throws IOException {
    writer.close();
  }

  private void addField(GroupType group, int index, Datum value, RecordConsumer out) {
    if (!value.isNull) {
      Type type = group.getType(index);
      out.startField(type.getName(), index);
      if (type.isPrimitive()) {
        addPrimitive(type.asPrimitiveType(), value, out);
      } else {
        addGroup(type.asGroupType(), value, out);
      }
      out.endField(type.getName(), index);
    }
  }

  private void addGroup(GroupType group, Datum value, RecordConsumer out) {
    if (value.type.kind() == TypeKind.STRUCT) {
      addEntry(group, value, out);
      return;
    }
    out.startGroup();
    if (value.hasNext()) {
      GroupType entry = group.getType(0).asGroupType();
      out.startField(entry.getName(), 0);
      while (value.hasNext()) {
        addEntry(entry, value, out);
      }
      out.endField(entry.getName(), 0);
    }
    out.endGroup();
  }

  private void addEntry(GroupType entry, Datum parts, RecordConsumer out) {
    out.startGroup();
    for (int index = 0; index < entry.getFieldCount(); index++) {
      addField(entry, index, parts.next(), out);
    }
    out.endGroup();
  }

  private void addPrimitive(PrimitiveType stored, Datum value, RecordConsumer out) {
    Int128 integer = value.integer;
    switch (stored.getPrimitiveTypeName()) {
      case BOOLEAN -> out.addBoolean(integer.low() != 0);
      case INT32 -> out.addInteger((int) integer.low());
      case INT64 -> out.addLong(integer.low());
      case FLOAT -> out.addFloat((float) value.real);
      case DOUBLE -> out.addDouble(value.real);
      case FIXED_LEN_BYTE_ARRAY, INT96 ->
          out.addBinary(
              Binary.fromConstantByteArray(
                  ByteBuffer.allocate(ParquetSchemas.WIDE_BYTES)
                      .putLong(integer.high())
                      .putLong(integer.low())
                      .array()));
      case BINARY -> {
        TypeKind kind = value.type.kind();
        TextBuilder bytes =
            kind == TypeKind.JSON || kind == TypeKind.LARGEINT
                ? form.plain(value, text.clear())
                : text.clear().append(value.bytes);
        out.addBinary(Binary.fromReusedByteArray(bytes.bytes(), 0, bytes.length()));
      }
    }
  }

  /// Hands the writer the row of the current batch that has a given number.
  private final class Records extends WriteSupport<Integer> {
    private @Nullable RecordConsumer consumer;

    @Override
    @SuppressWarnings("deprecation") // It is abstract too.
    public WriteContext init(Configuration unused) {
      return new WriteContext(schema, Map.of());
    }

    @Override
    public void prepareForWrite(RecordConsumer next) {
      consumer = next;
    }

    @Override
    public void write(Integer row) {
      RecordConsumer out = requireNonNull(consumer);
      out.startMessage();
      for (int column = 0; column < rows.columns(); column++) {
        addField(schema, column, rows.at(row, column), out);
      }
      out.endMessage();
    }
  }

  private final class Builder extends ParquetWriter.Builder<Integer, Builder> {
    Builder(OutputStream stream) {
      super(new StreamFile(stream));
    }

    @Override
    protected Builder self() {
      return this;
    }

    @Override
    @SuppressWarnings("deprecation") // It is abstract too.
    protected WriteSupport<Integer> getWriteSupport(Configuration unused) {
      return new Records();
    }
  }

  private record StreamFile(OutputStream stream) implements OutputFile {
    @Override
    public PositionOutputStream create(long blockSize) {
      CountingOutputStream counted = new CountingOutputStream(CloseShieldOutputStream.wrap(stream));
      return new DelegatingPositionOutputStream(counted) {
        @Override
        public long getPos() {
          return counted.getCount();
        }
      };
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSize) {
      return create(blockSize);
    }

    @Override
    public boolean supportsBlockSize() {
      return false;
    }

    @Override
    public long defaultBlockSize() {
      return 0;
    }
  }
}
