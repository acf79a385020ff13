package dev.sheaf.server.node;

import java.nio.file.Path;

/// Another node, in this process or another, holds the data folder.
public final class FolderInUseException extends RuntimeException {
  private static final long serialVersionUID = 1;

  FolderInUseException(Path folder) {
    super("A running node holds the data folder " + folder);
  }
}
