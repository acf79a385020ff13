package dev.sheaf.server.node;

import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.cluster.Roster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;

/// A [Roster] on disk: the cluster's id, and then a line with each node's id and address.
record RosterFile(Path file) {
  private static final CheckedText TEXT = new CheckedText("Sheaf cluster");

  Optional<Roster> read() throws IOException {
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    List<String> lines = TEXT.read(file);
    Map<UUID, String> addresses = new TreeMap<>();
    for (String line : lines.subList(1, lines.size())) {
      addresses.put(
          UUID.fromString(line.substring(0, line.indexOf(' '))),
          line.substring(line.indexOf(' ') + 1));
    }
    return Optional.of(new Roster(UUID.fromString(lines.getFirst()), addresses));
  }

  void write(Roster roster) {
    List<String> lines = new ArrayList<>(List.of(roster.cluster().toString()));
    roster.addresses().forEach((node, address) -> lines.add(node + " " + address));
    try {
      TEXT.write(file, lines);
    } catch (IOException e) {
      throw SheafException.from(e);
    }
  }

  void delete() throws IOException {
    Files.deleteIfExists(file);
  }
}
