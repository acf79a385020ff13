package dev.sheaf.store.io;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.store.schema.Compression;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/// Where a page or an index lies in its file. The checksum is kept here, by the parent, so that
/// bytes which are whole but in the wrong place fail it too.
///
/// @param checksum CRC32C of the stored bytes
public record Chunk(
    long offset, int storedBytes, int rawBytes, Compression compression, int checksum) {

  public static Chunk read(Input in) {
    return new Chunk(
        in.getLong(), in.getInt(), in.getInt(), Compression.values()[in.getByte()], in.getInt());
  }

  public static @Nullable Chunk readOptional(Input in) {
    return in.getByte() == 0 ? null : read(in);
  }

  public static void writeOptional(@Nullable Chunk chunk, Output out) {
    out.putByte(chunk == null ? 0 : 1);
    if (chunk != null) {
      chunk.write(out);
    }
  }

  public static int checksumOf(long address, int bytes) {
    CRC32C crc = new CRC32C();
    crc.update(Memory.asByteBuffer(address, bytes));
    return (int) crc.getValue();
  }

  public void write(Output out) {
    out.putLong(offset);
    out.putInt(storedBytes);
    out.putInt(rawBytes);
    out.putByte(compression.ordinal());
    out.putInt(checksum);
  }
}
