package dev.sheaf.external.arrow;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.sheaf.external.file.OpenFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.vector.ipc.message.ArrowFooter;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// Where the messages of an Arrow IPC file or stream are, so that its record batches can be read
/// side by side.
///
/// @param entries in the order in which they apply
record MessageIndex(Schema schema, List<Entry> entries) {
  private static final String MAGIC = "ARROW1";
  private static final int MAX_METADATA_BYTES = 64 << 20;

  /// @param rows -1 for a dictionary
  record Entry(long offset, long bytes, long rows) {}

  private record Header(Message message, long bytes) {}

  static MessageIndex of(OpenFile open) {
    return isMagic(open, 0) ? ofFile(open) : ofStream(open);
  }

  private static MessageIndex ofFile(OpenFile open) {
    long end = open.file().size() - MAGIC.length() - Integer.BYTES;
    checkArgument(end > 0 && isMagic(open, end + Integer.BYTES), "it has no footer");
    int length = intAt(open, end);
    ArrowFooter footer =
        new ArrowFooter(Footer.getRootAsFooter(metadata(open, end - length, length)));
    List<Entry> entries =
        Stream.concat(footer.getDictionaries().stream(), footer.getRecordBatches().stream())
            .map(block -> entry(block.getOffset(), requireNonNull(header(open, block.getOffset()))))
            .toList();
    return new MessageIndex(footer.getSchema(), entries);
  }

  private static MessageIndex ofStream(OpenFile open) {
    Header first = header(open, 0);
    checkArgument(
        first != null && first.message.headerType() == MessageHeader.Schema, "it has no schema");
    List<Entry> entries = new ArrayList<>();
    long offset = requireNonNull(first).bytes;
    for (Header next = header(open, offset); next != null; next = header(open, offset)) {
      entries.add(entry(offset, next));
      offset += next.bytes;
    }
    checkArgument(open.file().size() - offset <= 2 * Integer.BYTES, "more follows its end");
    return new MessageIndex(MessageSerializer.deserializeSchema(first.message), entries);
  }

  private static Entry entry(long offset, Header header) {
    if (header.message.headerType() == MessageHeader.DictionaryBatch) {
      return new Entry(offset, header.bytes, -1);
    }
    checkArgument(
        header.message.headerType() == MessageHeader.RecordBatch,
        "a message is of an unknown kind");
    long rows = ((RecordBatch) header.message.header(new RecordBatch())).length();
    checkArgument(rows >= 0, "a record batch has fewer than no rows");
    return new Entry(offset, header.bytes, rows);
  }

  /// Null for the mark that ends a stream.
  private static @Nullable Header header(OpenFile open, long offset) {
    int prefix =
        intAt(open, offset) == MessageSerializer.IPC_CONTINUATION_TOKEN
            ? 2 * Integer.BYTES
            : Integer.BYTES;
    int length = intAt(open, offset + prefix - Integer.BYTES);
    if (length == 0) {
      return null;
    }
    Message message = Message.getRootAsMessage(metadata(open, offset + prefix, length));
    checkArgument(
        message.bodyLength() >= 0
            && message.bodyLength() <= open.file().size() - offset - prefix - length,
        "a message runs past its end");
    return new Header(message, prefix + length + message.bodyLength());
  }

  private static boolean isMagic(OpenFile open, long offset) {
    return StandardCharsets.ISO_8859_1
        .decode(metadata(open, offset, MAGIC.length()))
        .toString()
        .equals(MAGIC);
  }

  private static int intAt(OpenFile open, long offset) {
    return metadata(open, offset, Integer.BYTES).getInt();
  }

  private static ByteBuffer metadata(OpenFile open, long offset, int length) {
    checkArgument(
        offset >= 0
            && length >= 0
            && length <= MAX_METADATA_BYTES
            && offset + length <= open.file().size(),
        "it ends too soon");
    return ByteBuffer.wrap(open.read(offset, length)).order(ByteOrder.LITTLE_ENDIAN);
  }
}
