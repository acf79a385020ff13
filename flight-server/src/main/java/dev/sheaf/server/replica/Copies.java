package dev.sheaf.server.replica;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.catalog.Cluster;
import dev.sheaf.server.peer.Call;
import dev.sheaf.server.peer.PeerServer;
import dev.sheaf.server.peer.Peers;
import dev.sheaf.server.peer.Waiting;
import dev.sheaf.store.io.OtherCopies;
import dev.sheaf.store.segment.SegmentId;
import dev.sheaf.store.segment.SegmentInfo;
import dev.sheaf.store.segment.SegmentStore;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// Moves the bytes of segments between nodes: whole files for replicas, and pieces for readers that
/// lack a sound copy of their own.
public final class Copies implements OtherCopies {
  private static final Call<Piece, byte[]> READ =
      new Call<>("read segment", Piece.class, byte[].class);
  private static final Call<SegmentId, Boolean> DOUBT =
      new Call<>("doubt segment", SegmentId.class, Boolean.class);
  private static final int PIECE_BYTES = 2 << 20;
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final Peers peers;
  private final Supplier<Catalog> catalog;
  private final Set<SegmentId> doubted = ConcurrentHashMap.newKeySet();

  private record Piece(SegmentId segment, long offset, int length) {}

  public Copies(Peers peers, Supplier<Catalog> catalog) {
    this.peers = peers;
    this.catalog = catalog;
  }

  public void answerOn(PeerServer port, SegmentStore store) {
    port.answer(READ, (_, piece) -> store.readRaw(piece.segment, piece.offset, piece.length));
    port.answer(DOUBT, (_, segment) -> doubted.add(segment));
  }

  /// After its holders come all other nodes, since this node's catalog may be behind or ahead.
  @Override
  public void read(
      String file, long offset, ByteBuffer target, Runnable check, SheafException failure) {
    SegmentId segment = SegmentId.ofFileName(file).orElseThrow();
    Cluster cluster = catalog.get().cluster();
    List<UUID> holders = cluster.holdersOf(segment);
    if (holders.contains(peers.self())) {
      doubted.add(segment);
    }
    Piece piece = new Piece(segment, offset, target.remaining());
    for (UUID node :
        others(
            Stream.concat(holders.stream(), cluster.members().keySet().stream())
                .distinct()
                .toList())) {
      try {
        target.clear().put(Waiting.on(peers.ask(node, READ, piece, PATIENCE)));
        check.run();
        return;
      } catch (SheafException e) {
        failure.addSuppressed(e);
        doubt(node, segment, e);
      }
    }
    if (holders.contains(peers.self())) {
      throw failure;
    }
    throw new SheafException(
        ErrorCode.UNAVAILABLE,
        holders.isEmpty()
            ? "No node has segment %s any more; if the statement was held up for long, run it again"
                .formatted(file)
            : "Segment %s cannot be read from any node that has it: %s"
                .formatted(file, cluster.namesOf(holders)),
        failure);
  }

  /// Gives this node a sound and synced file, though not yet its name.
  ///
  /// @param pace hears of each piece's size, and may wait, or give up by throwing
  void fetch(SegmentStore store, SegmentInfo segment, List<UUID> sources, IntConsumer pace) {
    if (isSound(store, segment)) {
      return;
    }
    SheafException failure =
        new SheafException(
            ErrorCode.UNAVAILABLE,
            "No other node that is up has segment " + segment.id().fileName());
    for (UUID node : others(sources)) {
      try {
        store.receive(
            segment,
            offset -> {
              int length = (int) Math.min(PIECE_BYTES, segment.bytes() - offset);
              pace.accept(length);
              return Waiting.on(
                  peers.ask(node, READ, new Piece(segment.id(), offset, length), PATIENCE));
            });
        return;
      } catch (SheafException e) {
        failure = e;
        doubt(node, segment.id(), e);
      }
    }
    throw failure;
  }

  /// The segments whose files here have been found wanting since the last call.
  Set<SegmentId> takeDoubted() {
    Set<SegmentId> taken = Set.copyOf(doubted);
    doubted.removeAll(taken);
    return taken;
  }

  boolean hasDoubts() {
    return !doubted.isEmpty();
  }

  static boolean isSound(SegmentStore store, SegmentInfo segment) {
    return store.damageOf(segment).isEmpty();
  }

  private void doubt(UUID node, SegmentId segment, SheafException failure) {
    if (failure.code() == ErrorCode.CORRUPT_DATA) {
      var _ = peers.ask(node, DOUBT, segment, PATIENCE);
    }
  }

  /// Those that are thought to be down come last.
  private List<UUID> others(List<UUID> nodes) {
    return nodes.stream()
        .filter(node -> !node.equals(peers.self()))
        .sorted(Comparator.comparing(node -> !peers.isUp(node)))
        .toList();
  }
}
