package dev.sheaf.external.parquet;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.file.OpenFile;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/// The pages of a column chunk, verified and decompressed.
final class Pages {
  private static final int MAX_BYTES = 256 << 20;

  private final InputFile file;
  private final InputStream input;
  private final CompressionCodec codec;
  private final ChunkMemory memory;
  private @Nullable PageHeader peeked;

  /// @param body valid until the next page is read
  record Page(PageHeader header, ByteBuffer body) {}

  Pages(OpenFile open, ColumnMetaData chunk, ChunkMemory memory) {

    this.file = open.file();
    this.input = new BufferedInputStream(open.streamFrom(startOf(chunk)));
    this.codec = chunk.getCodec();
    this.memory = memory;
  }

  static long startOf(ColumnMetaData chunk) {
    // Some writers give a dictionary's offset as zero, meaning that there is none.
    long dictionary = chunk.getDictionary_page_offset();
    long data = chunk.getData_page_offset();
    return dictionary > 0 && (dictionary < data || data == 0) ? dictionary : data;
  }

  Page next() throws IOException {
    PageHeader header = peek();
    peeked = null;
    int storedBytes = header.getCompressed_page_size();
    int bytes = header.getUncompressed_page_size();
    Damage.check(
        bytes >= 0 && storedBytes >= 0 && storedBytes < file.size(), "a page's size is impossible");
    if (Math.max(bytes, storedBytes) > MAX_BYTES) {
      throw file.error(
          ErrorCode.LIMIT_EXCEEDED, "a page is over %d MiB".formatted(MAX_BYTES >> 20));
    }
    byte[] stored = memory.stored.reserve(storedBytes);
    Damage.check(input.readNBytes(stored, 0, storedBytes) == storedBytes, "a page is cut short");
    if (header.isSetCrc()) {
      CRC32 checksum = new CRC32();
      checksum.update(stored, 0, storedBytes);
      Damage.check((int) checksum.getValue() == header.getCrc(), "a page fails its checksum");
    }
    DataPageHeaderV2 second = header.getData_page_header_v2();
    if (codec == CompressionCodec.UNCOMPRESSED || (second != null && !second.isIs_compressed())) {
      return new Page(header, littleEndian(stored, storedBytes));
    }
    // The second kind of data page keeps its levels uncompressed, ahead of its values.
    int levels =
        second == null
            ? 0
            : second.getRepetition_levels_byte_length() + second.getDefinition_levels_byte_length();
    byte[] body = memory.decompressed.reserve(bytes);
    System.arraycopy(stored, 0, body, 0, levels);
    if (bytes > levels) {
      Codecs.decompress(
          codec,
          ByteBuffer.wrap(stored, levels, storedBytes - levels),
          ByteBuffer.wrap(body, levels, bytes - levels));
    }
    return new Page(header, littleEndian(body, bytes));
  }

  /// Passes over the next page of a flat column, unread, if it has no more rows than this. Returns
  /// how many it had, or 0.
  int skip(long mostRows) throws IOException {
    PageHeader header = peek();
    int rows =
        switch (header.getType()) {
          case DATA_PAGE -> header.getData_page_header().getNum_values();
          case DATA_PAGE_V2 -> header.getData_page_header_v2().getNum_values();
          default -> 0;
        };
    if (rows <= 0 || rows > mostRows) {
      return 0;
    }
    input.skipNBytes(header.getCompressed_page_size());
    peeked = null;
    return rows;
  }

  private PageHeader peek() throws IOException {
    if (peeked == null) {
      peeked = Util.readPageHeader(input);
    }
    return peeked;
  }

  private static ByteBuffer littleEndian(byte[] bytes, int length) {
    return ByteBuffer.wrap(bytes, 0, length).order(ByteOrder.LITTLE_ENDIAN);
  }
}
