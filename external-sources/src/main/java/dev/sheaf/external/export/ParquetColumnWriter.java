package dev.sheaf.external.export;

import com.google.common.collect.ObjectArrays;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.value.Int128;
import dev.sheaf.exec.vector.FlatVector;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/// One top-level column of one row group, whose pages wait on the heap.
final class ParquetColumnWriter {
  private final Datum value;
  private final MessageType schema;
  private final ColumnChunkPageWriteStore pages;
  private final ColumnWriteStore store;
  private final Level top;
  private final TextForm form = new TextForm();
  private final TextBuilder text = new TextBuilder();

  /// A field at any depth, with the levels that Parquet gives a value that is there.
  private record Level(int repetition, int definition, List<Level> parts, @Nullable Leaf leaf) {}

  private record Leaf(PrimitiveTypeName stored, ColumnWriter out) {}

  ParquetColumnWriter(
      Type field, Datum value, ParquetProperties properties, BytesInputCompressor codec) {
    this.value = value;
    this.schema = new MessageType("column", field);
    this.pages =
        ColumnChunkPageWriteStore.builder()
            .withCompressorProvider(_ -> codec)
            .withSchema(schema)
            .withAllocator(properties.getAllocator())
            .withColumnIndexTruncateLength(properties.getColumnIndexTruncateLength())
            .withPageWriteChecksumEnabled(true)
            .build();
    this.store = properties.newColumnWriteStore(schema, pages);
    this.top = levelOf(field, new String[] {field.getName()});
  }

  void add(FlatVector vector) {
    for (int row = 0; row < vector.length(); row++) {
      add(top, value.at(vector, row), 0);
      store.endRecord();
    }
  }

  long bytes() {
    return store.getBufferedSize();
  }

  /// Ends the last pages.
  void finish() {
    store.flush();
  }

  void moveTo(ParquetFileWriter file) throws IOException {
    try (pages;
        store) {
      pages.flushToFileWriter(file);
    }
  }

  private Level levelOf(Type field, String[] path) {
    return new Level(
        schema.getMaxRepetitionLevel(path),
        schema.getMaxDefinitionLevel(path),
        field.isPrimitive()
            ? List.of()
            : field.asGroupType().getFields().stream()
                .map(part -> levelOf(part, ObjectArrays.concat(path, part.getName())))
                .toList(),
        field.isPrimitive()
            ? new Leaf(
                field.asPrimitiveType().getPrimitiveTypeName(),
                store.getColumnWriter(schema.getColumnDescription(path)))
            : null);
  }

  private void add(Level level, Datum datum, int repetition) {
    if (datum.isNull) {
      addNothing(level, repetition, level.definition - 1);
    } else if (level.leaf != null) {
      addPrimitive(level.leaf, datum, repetition, level.definition);
    } else if (datum.type.kind() == TypeKind.STRUCT) {
      addParts(level, datum, repetition);
    } else if (!datum.hasNext()) {
      addNothing(level, repetition, level.definition);
    } else {
      Level entry = level.parts.getFirst();
      for (int next = repetition; datum.hasNext(); next = entry.repetition) {
        addParts(entry, datum, next);
      }
    }
  }

  private void addParts(Level group, Datum parts, int repetition) {
    for (Level part : group.parts) {
      add(part, parts.next(), repetition);
    }
  }

  private static void addNothing(Level level, int repetition, int definition) {
    if (level.leaf != null) {
      level.leaf.out.writeNull(repetition, definition);
    }
    for (Level part : level.parts) {
      addNothing(part, repetition, definition);
    }
  }

  private void addPrimitive(Leaf leaf, Datum datum, int repetition, int definition) {
    ColumnWriter out = leaf.out;
    switch (leaf.stored) {
      case BOOLEAN -> out.write(datum.integer.low() != 0, repetition, definition);
      case INT32 -> out.write((int) datum.integer.low(), repetition, definition);
      case INT64 -> out.write(datum.integer.low(), repetition, definition);
      case FLOAT -> out.write((float) datum.real, repetition, definition);
      case DOUBLE -> out.write(datum.real, repetition, definition);
      case FIXED_LEN_BYTE_ARRAY, INT96 -> out.write(wide(datum.integer), repetition, definition);
      case BINARY -> out.write(bytesOf(datum), repetition, definition);
    }
  }

  private static Binary wide(Int128 integer) {
    return Binary.fromConstantByteArray(
        ByteBuffer.allocate(ParquetSchemas.WIDE_BYTES)
            .putLong(integer.high())
            .putLong(integer.low())
            .array());
  }

  private Binary bytesOf(Datum datum) {
    TypeKind kind = datum.type.kind();
    TextBuilder bytes =
        kind == TypeKind.JSON || kind == TypeKind.LARGEINT
            ? form.plain(datum, text.clear())
            : text.clear().append(datum.bytes);
    return Binary.fromReusedByteArray(bytes.bytes(), 0, bytes.length());
  }
}
