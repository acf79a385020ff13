package dev.sheaf.server.cluster;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.log.SharedLog;
import dev.sheaf.server.peer.Call;
import dev.sheaf.server.peer.Inlet;
import dev.sheaf.server.peer.PeerServer;
import dev.sheaf.server.peer.Peers;
import dev.sheaf.server.peer.Waiting;
import dev.sheaf.server.write.PartitionLocks;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/// Has the leader queue the claims of all nodes. A lock is a stream that stays open, so it ends
/// with its holder. A new leader knows nothing of the old one's locks, which is safe: they only
/// spare writes the conflicts that their entries would otherwise meet.
final class LeaderLocks implements PartitionLocks.Arbiter {
  /// The answer is how far the leader has got in the log.
  private static final Call<Request, Long> LOCK = new Call<>("lock", Request.class, Long.class);

  private static final Duration RETRY = Duration.ofMillis(25);

  private final PartitionLocks queue = new PartitionLocks();
  private final SharedLog log;
  private final Peers peers;

  private record Request(UUID node, PartitionLocks.Claim claim) {}

  LeaderLocks(SharedLog log, Peers peers, PeerServer port) {
    this.log = log;
    this.peers = peers;
    port.serve(
        LOCK,
        (request, outlet) -> {
          PartitionLocks.Lease lease =
              acquireHere(
                  request.claim,
                  () -> {
                    if (outlet.closed().isDone()) {
                      throw new SheafException(ErrorCode.CANCELLED, "The lock is no longer wanted");
                    }
                  });
          var _ = outlet.closed().thenRun(lease::close);
          log.nudge(request.node);
          outlet.send(log.appliedIndex());
        });
  }

  @Override
  public Runnable acquire(PartitionLocks.Claim claim, Runnable checkpoint) {
    while (true) {
      UUID leader = log.leader().orElse(null);
      try {
        if (leader != null) {
          return leader.equals(peers.self())
              ? acquireHere(claim, checkpoint)::close
              : acquireAt(leader, claim, checkpoint);
        }
      } catch (SheafException e) {
        if (e.code() != ErrorCode.UNAVAILABLE) {
          throw e;
        }
      }
      checkpoint.run();
      Uninterruptibles.sleepUninterruptibly(RETRY);
      // It waits for a leader, or fails for want of one.
      log.catchUp();
    }
  }

  private PartitionLocks.Lease acquireHere(PartitionLocks.Claim claim, Runnable checkpoint) {
    Runnable whileLeading =
        () -> {
          checkpoint.run();
          if (!log.isLeader()) {
            throw new SheafException(ErrorCode.UNAVAILABLE, "The node does not lead the cluster");
          }
        };
    whileLeading.run();
    return queue.acquire(claim, whileLeading);
  }

  private Runnable acquireAt(UUID leader, PartitionLocks.Claim claim, Runnable checkpoint) {
    CompletableFuture<Long> granted = new CompletableFuture<>();
    Inlet lock =
        peers.open(
            leader,
            LOCK,
            new Request(peers.self(), claim),
            granted::complete,
            failure ->
                granted.completeExceptionally(
                    new SheafException(ErrorCode.UNAVAILABLE, "The leader gave no lock", failure)));
    try {
      lock.request(1);
      log.await(Waiting.on(granted, checkpoint), checkpoint);
      return lock::cancel;
    } catch (RuntimeException | Error e) {
      lock.cancel();
      throw e;
    }
  }
}
