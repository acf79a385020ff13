package dev.sheaf.store.segment;

import dev.sheaf.store.io.Chunk;
import dev.sheaf.store.io.ChunkReader;
import dev.sheaf.store.io.Output;
import dev.sheaf.store.schema.Compression;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32C;

/// The last 24 bytes of a segment, little-endian. The footer lies just before them.
///
///      0  i32  footerBytes
///      4  i32  footerChecksum  CRC32C, as in the catalog
///      8  i32  version         readers refuse one that they do not know
///     12  i32  checksum        CRC32C of the 12 bytes above
///     16  u8[8]                "SHEAFSEG"
final class Trailer {
  static final int BYTES = 24;

  private static final int VERSION = 1;
  private static final int CHECKED_BYTES = 12;
  private static final long MAGIC = 0x4745534641454853L;

  private Trailer() {}

  static void write(Chunk footer, Output out) {
    out.putInt(footer.storedBytes());
    out.putInt(footer.checksum());
    out.putInt(VERSION);
    out.putInt(Chunk.checksumOf(out.address() + out.size() - CHECKED_BYTES, CHECKED_BYTES));
    out.putLong(MAGIC);
  }

  /// Finds the footer, and makes sure that it is the one which the catalog expects.
  static Chunk readFooterChunk(ChunkReader file, SegmentInfo info) {
    ByteBuffer trailer = ByteBuffer.allocate(BYTES).order(ByteOrder.LITTLE_ENDIAN);
    file.readEnd(info.bytes(), trailer, () -> check(trailer, file, info));
    int bytes = trailer.getInt(0);
    return new Chunk(info.bytes() - BYTES - bytes, bytes, bytes, Compression.NONE, info.checksum());
  }

  private static void check(ByteBuffer trailer, ChunkReader file, SegmentInfo info) {
    CRC32C crc = new CRC32C();
    crc.update(trailer.slice(0, CHECKED_BYTES));
    if (trailer.getLong(16) != MAGIC || trailer.getInt(12) != (int) crc.getValue()) {
      throw file.damage("its trailer fails its checksum");
    }
    if (trailer.getInt(8) != VERSION) {
      throw file.damage(
          "it has format version %d, which this release cannot read".formatted(trailer.getInt(8)));
    }
    if (trailer.getInt(4) != info.checksum()) {
      throw file.damage("it is not the file that was committed under this name");
    }
  }
}
