package dev.sheaf.server.peer;

import com.google.common.collect.Sets;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/// Where the other nodes take calls. What a node says of itself counts for more than what the log
/// says, which may be old, and which nobody can change until the nodes have found each other.
public final class Directory {
  private final Map<UUID, String> listed = new ConcurrentHashMap<>();
  private final Map<UUID, String> heard = new ConcurrentHashMap<>();

  /// Makes these the nodes that there are, apart from any that call.
  public void list(Map<UUID, String> addresses) {
    heard.keySet().removeAll(Sets.difference(listed.keySet(), addresses.keySet()));
    listed.keySet().retainAll(addresses.keySet());
    listed.putAll(addresses);
  }

  public void hearFrom(UUID node, String address) {
    heard.put(node, address);
  }

  public Map<UUID, String> addresses() {
    Map<UUID, String> all = new TreeMap<>(listed);
    all.putAll(heard);
    return all;
  }

  Optional<String> addressOf(UUID node) {
    return Optional.ofNullable(heard.getOrDefault(node, listed.get(node)));
  }
}
