package dev.sheaf.server.write;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.pipeline.WorkerPool;
import dev.sheaf.server.log.Log;
import dev.sheaf.store.keys.KeyRule;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Commits the small writes that wait at the same time as one. The first of them leads: it takes
/// the locks, commits all that have come by then, and hands over to the next that is still waiting.
final class GroupCommit {
  private static final long GROUP_BYTES = Log.MAX_ENTRY_BYTES / 4;

  /// About three times the processor time that a small write takes from end to end.
  private static final Duration TURN_PER_WRITE = Duration.ofMillis(1);

  private static final long POLL_NANOS = 500_000;

  private final PartitionLocks locks;
  private final WorkerPool pool;
  private final Consumer<List<StagedWrite>> publisher;

  /// Those whose writes wait, the leader first.
  private final Map<Kind, Deque<Member>> queues = new HashMap<>();

  private record Kind(PartitionLocks.Claim claim, @Nullable KeyRule keys, Set<Integer> omitted) {}

  private static final class Member {
    final StagedWrite write;

    /// Opens when the write has an outcome, or must lead.
    final CountDownLatch turn = new CountDownLatch(1);

    boolean taken;
    volatile boolean done;
    @Nullable SheafException failure;

    Member(StagedWrite write) {
      this.write = write;
    }
  }

  /// @param publisher commits writes as one, under their locks
  GroupCommit(PartitionLocks locks, WorkerPool pool, Consumer<List<StagedWrite>> publisher) {
    this.locks = locks;
    this.pool = pool;
    this.publisher = publisher;
  }

  /// @param checkpoint runs while the write waits, and withdraws it by throwing
  void commit(StagedWrite write, Runnable checkpoint) {
    Kind kind = new Kind(write.claim(), write.keys(), write.omitted());
    Member member = new Member(write);
    join(kind, member);
    try {
      PartitionLocks.await(member.turn, () -> withdrawIfCancelled(kind, member, checkpoint));
      if (!member.done) {
        lead(kind, checkpoint);
      }
    } finally {
      if (!member.done) {
        leave(kind, List.of(member));
      }
    }
    if (member.failure != null) {
      throw member.failure;
    }
  }

  private synchronized void join(Kind kind, Member member) {
    Deque<Member> queue = queues.computeIfAbsent(kind, _ -> new ArrayDeque<>());
    queue.add(member);
    queue.element().turn.countDown();
  }

  /// A write that has been taken must stay, since its leader is reading its memory.
  private synchronized void withdrawIfCancelled(Kind kind, Member member, Runnable checkpoint) {
    try {
      if (!member.taken) {
        checkpoint.run();
      }
    } catch (RuntimeException e) {
      leave(kind, List.of(member));
      throw e;
    }
  }

  private void lead(Kind kind, Runnable checkpoint) {
    List<Member> group;
    try (var _ = locks.acquire(kind.claim, checkpoint)) {
      group = take(kind);
      publish(group);
    }
    yieldToQueries(group.size());
    group.forEach(member -> member.done = true);
    leave(kind, group);
    group.forEach(member -> member.turn.countDown());
  }

  /// Small writes run on a thread for each connection, so the system would give them nearly all the
  /// time. While queries want every core, answers are paced so as to leave those about two thirds.
  private void yieldToQueries(int writes) {
    long end = System.nanoTime() + TURN_PER_WRITE.toNanos() * writes / pool.threads();
    for (long left = end - System.nanoTime();
        left > 0 && pool.isSaturated();
        left = end - System.nanoTime()) {
      LockSupport.parkNanos(Math.min(left, POLL_NANOS));
    }
  }

  /// One write's fault, such as a sum that overflows, must not fail the others.
  private void publish(List<Member> group) {
    try {
      publisher.accept(group.stream().map(member -> member.write).toList());
    } catch (RuntimeException | Error e) {
      SheafException failure = SheafException.from(e);
      boolean mayHaveCommitted =
          failure.code() == ErrorCode.UNAVAILABLE || failure.code() == ErrorCode.INTERNAL;
      for (Member member : group) {
        if (group.size() == 1 || mayHaveCommitted) {
          member.failure = failure;
        } else {
          publish(List.of(member));
        }
      }
    }
  }

  private synchronized List<Member> take(Kind kind) {
    List<Member> group = new ArrayList<>();
    long bytes = 0;
    for (Member member : requireNonNull(queues.get(kind))) {
      if (bytes < GROUP_BYTES) {
        member.taken = true;
        group.add(member);
        bytes += member.write.bytes();
      }
    }
    return group;
  }

  private synchronized void leave(Kind kind, List<Member> members) {
    Deque<Member> queue = queues.get(kind);
    if (queue != null) {
      members.forEach(queue::remove);
      if (queue.isEmpty()) {
        queues.remove(kind);
      } else {
        queue.element().turn.countDown();
      }
    }
  }
}
