package dev.sheaf.server.ingest;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.history.Json;
import dev.sheaf.server.history.LoadRecord;
import dev.sheaf.server.statement.LoadRequest;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/// All that the commit of a prepared load takes, beside its files. On disk it is JSON, and then the
/// CRC32C of that as four bytes.
///
/// @param checksums the CRC32C of each file
record Prepared(
    int version, LoadRecord record, LoadRequest request, List<String> names, List<Long> checksums) {
  static final int VERSION = 1;

  static Prepared of(byte[] bytes, Path source) {
    int length = bytes.length - Integer.BYTES;
    if (length < 0
        || Hashing.crc32c().hashBytes(bytes, 0, length).asInt()
            != ByteBuffer.wrap(bytes).getInt(length)) {
      throw new SheafException(
          ErrorCode.CORRUPT_DATA, source + " is damaged; to give up that load, remove its folder");
    }
    Prepared prepared = Json.read(Arrays.copyOf(bytes, length), Prepared.class);
    if (prepared.version != VERSION) {
      throw new SheafException(
          ErrorCode.CORRUPT_DATA, source + " was written by a later release of Sheaf");
    }
    return prepared;
  }

  byte[] toBytes() {
    byte[] json = Json.write(this).getBytes(StandardCharsets.UTF_8);
    return Bytes.concat(json, Ints.toByteArray(Hashing.crc32c().hashBytes(json).asInt()));
  }
}
