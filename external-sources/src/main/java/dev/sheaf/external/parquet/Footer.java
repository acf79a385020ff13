package dev.sheaf.external.parquet;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.file.OpenFile;
import dev.sheaf.external.storage.Blob;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;

/// What the end of a Parquet file says about the rest.
record Footer(SchemaTree schema, List<RowGroup> groups) {
  private static final int MAX_BYTES = 64 << 20;
  private static final int USUAL_BYTES = 64 << 10;
  private static final int MAGIC_BYTES = 4;

  /// The length of the metadata, and then the magic.
  private static final int TRAILER_BYTES = Integer.BYTES + MAGIC_BYTES;

  static Footer read(InputFile file) {
    byte[] bytes;
    try (OpenFile open = file.open()) {
      int length = metadataLength(file, open);
      bytes = open.read(file.size() - TRAILER_BYTES - length, length);
    }
    try {
      return of(file, Util.readFileMetaData(new ByteArrayInputStream(bytes), MAX_BYTES));
    } catch (IOException | RuntimeException e) {
      throw Damage.report(file, "the footer", e);
    }
  }

  /// Most footers come with the first request.
  static Footer read(Blob blob) {
    InputFile tail = blob.fetch(List.of(new Blob.Span(blob.size() - USUAL_BYTES, blob.size())));
    long bytes;
    try (OpenFile open = tail.open()) {
      bytes = (long) metadataLength(tail, open) + TRAILER_BYTES;
    }
    return read(
        bytes <= USUAL_BYTES
            ? tail
            : blob.fetch(List.of(new Blob.Span(blob.size() - bytes, blob.size()))));
  }

  List<ParquetColumn> columns() {
    return schema.columns();
  }

  private static int metadataLength(InputFile file, OpenFile open) {
    byte[] trailer =
        file.size() < MAGIC_BYTES + TRAILER_BYTES
            ? new byte[TRAILER_BYTES]
            : open.read(file.size() - TRAILER_BYTES, TRAILER_BYTES);
    String magic = new String(trailer, Integer.BYTES, MAGIC_BYTES, StandardCharsets.US_ASCII);
    if (magic.equals("PARE")) {
      throw encrypted(file);
    }
    int length = ByteBuffer.wrap(trailer).order(ByteOrder.LITTLE_ENDIAN).getInt();
    if (!magic.equals("PAR1") || length < 0 || length > file.size() - TRAILER_BYTES) {
      throw file.error(
          ErrorCode.INVALID_INPUT, "there is no Parquet footer; the file may have been cut short");
    }
    if (length > MAX_BYTES) {
      throw file.error(
          ErrorCode.LIMIT_EXCEEDED, "the footer is over %d MiB".formatted(MAX_BYTES >> 20));
    }
    return length;
  }

  private static Footer of(InputFile file, FileMetaData metadata) {
    if (metadata.isSetEncryption_algorithm()) {
      throw encrypted(file);
    }
    SchemaTree schema = new SchemaTree(metadata.getSchema());
    for (RowGroup group : metadata.getRow_groups()) {
      Damage.check(
          group.getColumnsSize() == schema.leaves() && group.getNum_rows() >= 0,
          "a row group does not match the schema");
    }
    return new Footer(schema, metadata.getRow_groups());
  }

  private static SheafException encrypted(InputFile file) {
    return file.error(ErrorCode.NOT_SUPPORTED, "the file is encrypted");
  }
}
