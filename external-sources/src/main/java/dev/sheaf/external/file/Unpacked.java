package dev.sheaf.external.file;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.google.common.io.CountingInputStream;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HexFormat;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;

/// A file's bytes, without the compression that its first ones may show.
public final class Unpacked extends FilterInputStream {
  private static final int BUFFER_BYTES = 64 << 10;
  private static final int SIGNATURE_BYTES = 10;

  private final OpenFile open;
  private final CountingInputStream stored;

  private Unpacked(OpenFile open, CountingInputStream stored, InputStream plain) {
    super(plain);
    this.open = open;
    this.stored = stored;
  }

  public static Unpacked of(InputFile file) {
    OpenFile open = file.open();
    CountingInputStream stored = new CountingInputStream(open.streamFrom(0));
    try {
      return new Unpacked(open, stored, unpack(open, stored));
    } catch (IOException | RuntimeException e) {
      open.close();
      throw damaged(file, e);
    }
  }

  public boolean isCompressed() {
    return !in.equals(stored);
  }

  /// About how many of the file's own bytes have been read.
  public long consumed() {
    return stored.getCount();
  }

  public static SheafException damaged(InputFile file, Exception cause) {
    return cause instanceof SheafException known
        ? known
        : new SheafException(
            ErrorCode.INVALID_INPUT,
            "%s: the file is damaged or cut short (%s)".formatted(file.name(), cause.getMessage()),
            cause);
  }

  @Override
  public void close() {
    try (open) {
      in.close();
    } catch (IOException e) {
      throw damaged(open.file(), e);
    }
  }

  private static InputStream unpack(OpenFile open, InputStream stored) throws IOException {
    String start =
        HexFormat.of().formatHex(open.read(0, (int) Math.min(SIGNATURE_BYTES, open.file().size())));
    if (start.startsWith("1f8b")) {
      // The JDK's would take a later member that is cut short for garbage, and ignore it.
      return GzipCompressorInputStream.builder()
          .setInputStream(new BufferedInputStream(stored, BUFFER_BYTES))
          .setDecompressConcatenated(true)
          .get();
    }
    if (start.startsWith("28b52ffd")) {
      return new ZstdInputStreamNoFinalizer(stored);
    }
    if (start.startsWith("04224d18")) {
      return new FramedLZ4CompressorInputStream(new BufferedInputStream(stored), true);
    }
    if (start.startsWith("425a68") && start.endsWith("314159265359")) {
      return new BZip2CompressorInputStream(new BufferedInputStream(stored), true);
    }
    return stored;
  }
}
