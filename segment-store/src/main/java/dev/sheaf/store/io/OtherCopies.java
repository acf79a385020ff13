package dev.sheaf.store.io;

import dev.sheaf.exec.error.SheafException;
import java.nio.ByteBuffer;

/// Where bytes come from that this node's copy of a file lacks, or has wrong.
public interface OtherCopies {
  OtherCopies NONE =
      (_, _, _, _, failure) -> {
        throw failure;
      };

  /// Fills `target` from a copy for which `check` does not throw, or throws itself.
  ///
  /// @param file the file's name
  /// @param failure what reading this node's copy came to
  void read(String file, long offset, ByteBuffer target, Runnable check, SheafException failure);
}
