package dev.sheaf.server.cluster;

import com.google.common.base.Stopwatch;
import dev.sheaf.server.peer.Call;
import dev.sheaf.server.peer.Directory;
import dev.sheaf.server.peer.PeerServer;
import dev.sheaf.server.peer.Peers;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Asks every other node how it is, and so finds out which are down.
final class Heartbeats {
  static final Duration PERIOD = Duration.ofMillis(500);

  private static final Call<Boolean, Pulse> BEAT =
      new Call<>("heartbeat", Boolean.class, Pulse.class);
  private static final Duration PATIENCE = Duration.ofSeconds(4);

  private final Peers peers;
  private final PeerServer port;
  private final Directory directory;
  private final Set<UUID> asked = ConcurrentHashMap.newKeySet();
  private final Map<UUID, Pulse> pulses = new ConcurrentHashMap<>();
  private final Map<UUID, Stopwatch> silences = new ConcurrentHashMap<>();

  /// @param oldestIndex it reads no version of the catalog before this
  /// @param isSettled see [SharedLog#isSettled]
  /// @param askerHasLeft whether the node that asked has been decommissioned
  record Pulse(
      Instant time,
      long oldestIndex,
      boolean isSettled,
      boolean isLeader,
      long freeBytes,
      boolean askerHasLeft) {}

  Heartbeats(Peers peers, PeerServer port, Directory directory) {
    this.peers = peers;
    this.port = port;
    this.directory = directory;
  }

  /// @param own takes the id of the node that asks
  void answerWith(Function<UUID, Pulse> own) {
    port.answer(BEAT, (asker, _) -> own.apply(asker));
  }

  void beat() {
    Set<UUID> nodes = directory.addresses().keySet();
    pulses.keySet().retainAll(nodes);
    for (UUID node : nodes) {
      if (!node.equals(peers.self()) && asked.add(node)) {
        var _ = peers.ask(node, BEAT, true, PATIENCE).whenComplete((pulse, _) -> hear(node, pulse));
      }
    }
  }

  /// The last that was heard, however long ago.
  Optional<Pulse> of(UUID node) {
    return Optional.ofNullable(pulses.get(node));
  }

  /// Whether it has answered the last heartbeat.
  boolean answers(UUID node) {
    return node.equals(peers.self()) || (pulses.containsKey(node) && !silences.containsKey(node));
  }

  /// Counted from the first heartbeat that it missed, so a pause of this node does not add to it.
  Duration silenceOf(UUID node) {
    Stopwatch silence = silences.get(node);
    return silence == null ? Duration.ZERO : silence.elapsed();
  }

  Optional<UUID> leader() {
    return pulses.entrySet().stream()
        .filter(each -> each.getValue().isLeader && peers.isUp(each.getKey()))
        .map(Map.Entry::getKey)
        .findAny();
  }

  boolean tellOfOwnDeparture() {
    return pulses.values().stream().anyMatch(Pulse::askerHasLeft);
  }

  private void hear(UUID node, @Nullable Pulse pulse) {
    if (pulse == null) {
      silences.computeIfAbsent(node, _ -> Stopwatch.createStarted());
      peers.markDown(node);
      port.abandon(node);
    } else {
      pulses.put(node, pulse);
      silences.remove(node);
      peers.markUp(node);
    }
    asked.remove(node);
  }
}
