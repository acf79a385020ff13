package dev.sheaf.server.write;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/// Lets one statement at a time delete from a partition, or decide its keys. A statement asks once,
/// for all that it needs, and requests are granted in their order, so none starves and none can
/// deadlock. Appends take no lock.
public final class PartitionLocks {
  private static final long CHECK_MILLIS = 20;

  /// By table, held and waiting, oldest first.
  private final Map<Long, List<Lease>> requests = new HashMap<>();

  private final Arbiter arbiter;

  /// Decides between this node's claims and those of others.
  public interface Arbiter {
    Arbiter NONE = (_, _) -> () -> {};

    /// Returns, with what releases the claim, once this node has applied what its last holder
    /// wrote.
    Runnable acquire(Claim claim, Runnable checkpoint);
  }

  public PartitionLocks() {
    this(Arbiter.NONE);
  }

  public PartitionLocks(Arbiter arbiter) {
    this.arbiter = arbiter;
  }

  /// Some partitions of a table, by id; or with `all`, those that it has and those that it gets.
  public record Claim(long tableId, Set<Long> partitionIds, boolean all) {
    public static Claim of(long tableId, Collection<Long> partitionIds) {
      return new Claim(tableId, Set.copyOf(partitionIds), false);
    }

    public static Claim ofAll(long tableId) {
      return new Claim(tableId, Set.of(), true);
    }

    public boolean covers(Claim other) {
      return tableId == other.tableId
          && (all || (!other.all && partitionIds.containsAll(other.partitionIds)));
    }

    boolean isEmpty() {
      return !all && partitionIds.isEmpty();
    }

    private boolean meets(Claim other) {
      return !isEmpty()
          && !other.isEmpty()
          && (all || other.all || !Collections.disjoint(partitionIds, other.partitionIds));
    }
  }

  /// Waits for the claim's turn.
  ///
  /// @param checkpoint runs while this waits, and gives up by throwing
  public Lease acquire(Claim claim, Runnable checkpoint) {
    Lease lease = new Lease(claim);
    synchronized (this) {
      List<Lease> queue = requests.computeIfAbsent(claim.tableId, _ -> new ArrayList<>());
      queue.add(lease);
      grantIfFree(queue, queue.size() - 1);
    }
    try {
      await(lease.granted, checkpoint);
      if (!claim.isEmpty()) {
        lease.elsewhere = arbiter.acquire(claim, checkpoint);
      }
      return lease;
    } catch (RuntimeException | Error e) {
      lease.close();
      throw e;
    }
  }

  static void await(CountDownLatch latch, Runnable checkpoint) {
    while (!Uninterruptibles.awaitUninterruptibly(latch, CHECK_MILLIS, TimeUnit.MILLISECONDS)) {
      checkpoint.run();
    }
  }

  private synchronized void release(Lease lease) {
    List<Lease> queue = requests.get(lease.claim.tableId);
    if (queue != null && queue.remove(lease)) {
      for (int position = 0; position < queue.size(); position++) {
        grantIfFree(queue, position);
      }
      if (queue.isEmpty()) {
        requests.remove(lease.claim.tableId);
      }
    }
  }

  private static void grantIfFree(List<Lease> queue, int position) {
    Lease lease = queue.get(position);
    if (queue.subList(0, position).stream()
        .noneMatch(earlier -> earlier.claim.meets(lease.claim))) {
      lease.granted.countDown();
    }
  }

  /// Closing it again does nothing.
  public final class Lease implements AutoCloseable {
    private final Claim claim;
    private final CountDownLatch granted = new CountDownLatch(1);

    private volatile Runnable elsewhere = () -> {};

    private Lease(Claim claim) {
      this.claim = claim;
    }

    public Claim claim() {
      return claim;
    }

    @Override
    public void close() {
      elsewhere.run();
      release(this);
    }
  }
}
