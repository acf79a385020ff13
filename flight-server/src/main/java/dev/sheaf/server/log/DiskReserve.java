package dev.sheaf.server.log;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.function.LongSupplier;

/// Keeps the log from meeting a full disk, after which Ratis would take no entry until a restart.
///
/// A file of ballast holds some space. When the disk is nearly full the ballast is dropped, and
/// until there is room for it again only entries that free space are let in.
final class DiskReserve {
  private final Path ballast;
  private final int reserveBytes;
  private final LongSupplier usableBytes;
  private boolean held;

  DiskReserve(Path ballast, int reserveBytes, LongSupplier usableBytes) {
    this.ballast = ballast;
    this.reserveBytes = reserveBytes;
    this.usableBytes = usableBytes;
    this.held = ballast.toFile().length() == reserveBytes;
  }

  synchronized void admit(int entryBytes, Log.Purpose purpose) throws IOException {
    long spare = usableBytes.getAsLong() - entryBytes;
    if (held && spare < reserveBytes) {
      Files.deleteIfExists(ballast);
      held = false;
    } else if (!held && spare >= 3L * reserveBytes) {
      // Random, so that a compressing file system really sets the space aside.
      byte[] filler = new byte[reserveBytes];
      new SplittableRandom().nextBytes(filler);
      Files.write(ballast, filler);
      held = true;
    }
    if (!held && purpose == Log.Purpose.ORDINARY) {
      throw new SheafException(
          ErrorCode.IO_ERROR,
          "The disk that holds %s is full; drop a table or free some space"
              .formatted(ballast.getParent()));
    }
  }
}
