package dev.sheaf.server.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.catalog.EntryFormat;
import dev.sheaf.server.catalog.FormatTest;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/// The decoder of log entries. Each input gets a right checksum, or none would get past that.
final class LogTarget implements FuzzTarget {
  @Override
  public List<byte[]> seeds() {
    return FormatTest.sampleEntries().stream()
        .map(entry -> Arrays.copyOf(entry, entry.length - Integer.BYTES))
        .toList();
  }

  @Override
  public boolean accepts(byte[] input) {
    byte[] sealed =
        Bytes.concat(input, Ints.toByteArray(Hashing.crc32c().hashBytes(input).asInt()));
    try {
      var _ = EntryFormat.decodeProposal(ByteBuffer.wrap(sealed));
      return true;
    } catch (SheafException e) {
      assertThat(e.code()).as(e.getMessage()).isEqualTo(ErrorCode.CORRUPT_DATA);
      return false;
    }
  }
}
