package dev.sheaf.server.log;

import java.nio.ByteBuffer;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.thirdparty.com.google.protobuf.UnsafeByteOperations;

/// An entry as Ratis stores it.
///
/// @param syncedIndex an index that was on disk before the entry was appended. Damage up to there
///   cannot be a torn write
record Envelope(long syncedIndex, ByteBuffer entry) {
  static Envelope of(LogEntryProto record) {
    ByteBuffer data = record.getStateMachineLogEntry().getLogData().asReadOnlyByteBuffer();
    return new Envelope(data.getLong(), data.slice());
  }

  ByteString toBytes() {
    ByteBuffer data = ByteBuffer.allocate(Long.BYTES + entry.remaining());
    return UnsafeByteOperations.unsafeWrap(data.putLong(syncedIndex).put(entry.slice()).array());
  }
}
