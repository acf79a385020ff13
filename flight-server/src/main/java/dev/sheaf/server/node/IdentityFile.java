package dev.sheaf.server.node;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/// The file that holds a node's id and the version of its folder's layout.
final class IdentityFile {
  private static final CheckedText TEXT = new CheckedText("Sheaf data folder");
  private static final String PREFIX = "node ";

  private IdentityFile() {}

  static void write(Path file, UUID id) throws IOException {
    TEXT.write(file, List.of(PREFIX + id));
  }

  static UUID read(Path file) throws IOException {
    return UUID.fromString(TEXT.read(file).getFirst().substring(PREFIX.length()));
  }
}
