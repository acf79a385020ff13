package dev.sheaf.perf.engine;

import java.io.IOException;
import java.io.Serial;

/// A peer cannot run a statement within the memory that every engine is given.
public final class PeerOutOfMemoryException extends IOException {
  @Serial private static final long serialVersionUID = 1;

  PeerOutOfMemoryException(String message) {
    super(message);
  }
}
