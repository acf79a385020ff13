package dev.sheaf.external.arrow;

import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.file.OpenFile;
import java.io.IOException;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Schema;

/// Reads some of an Arrow file's record batches, in order, and the dictionaries that come before
/// them.
final class IndexedReader extends ArrowReader {
  private final MessageIndex index;
  private final OpenFile open;
  private int next;

  IndexedReader(InputFile file, MessageIndex index, BufferAllocator allocator) {
    super(allocator, CommonsCompressionFactory.INSTANCE);
    this.index = index;
    this.open = file.open();
  }

  /// Passes over the record batches before this entry.
  void moveTo(int entry) throws IOException {
    ensureInitialized();
    for (; next < entry; next++) {
      if (index.entries().get(next).rows() < 0) {
        loadDictionary(MessageSerializer.deserializeDictionaryBatch(channel(), allocator));
      }
    }
  }

  @Override
  public boolean loadNextBatch() throws IOException {
    prepareLoadNextBatch();
    loadRecordBatch(MessageSerializer.deserializeRecordBatch(channel(), allocator));
    return true;
  }

  @Override
  public long bytesRead() {
    return index.entries().get(next).offset();
  }

  @Override
  protected Schema readSchema() {
    return index.schema();
  }

  @Override
  protected void closeReadSource() {
    open.close();
  }

  private ReadChannel channel() throws IOException {
    return new ReadChannel(open.channelFrom(index.entries().get(next).offset()));
  }
}
