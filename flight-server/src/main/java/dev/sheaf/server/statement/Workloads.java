package dev.sheaf.server.statement;

import com.google.common.base.Stopwatch;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryCap;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.planner.catalog.WorkloadGroup;
import dev.sheaf.server.peer.Waiting;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.SequencedSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/// Holds each workload group to its number of statements, and to its memory, on this node.
final class Workloads {
  private final MemoryBudget budget;
  private final Map<String, Usage> byName = new HashMap<>();

  private static final class Usage {
    final MemoryCap memory;
    final Set<Turn> running = new HashSet<>();
    final SequencedSet<Turn> waiting = new LinkedHashSet<>();
    int most;

    Usage(String name) {
      this.memory = new MemoryCap("workload group " + name, 0);
    }
  }

  Workloads(MemoryBudget budget) {
    this.budget = budget;
  }

  synchronized MemoryScope newScope(WorkloadGroup group) {
    if (group.memoryPercent() == 100) {
      return budget.newScope();
    }
    MemoryCap cap = usageOf(group).memory;
    cap.setLimit(budget.limit() / 100 * group.memoryPercent());
    return budget.newScope(cap);
  }

  /// A place among those that run, or else at the end of the queue.
  synchronized Turn enter(WorkloadGroup group) {
    Usage usage = usageOf(group);
    Turn turn = new Turn(group, usage);
    usage.waiting.add(turn);
    admit(group);
    if (usage.waiting.size() > group.maxQueueSize() && usage.waiting.remove(turn)) {
      throw new SheafException(
          ErrorCode.LIMIT_EXCEEDED,
          "Workload group %s runs %d statements, and its queue of %d is full; try again later"
              .formatted(group.name(), usage.running.size(), group.maxQueueSize()));
    }
    return turn;
  }

  /// Lets as many run as the group now allows.
  synchronized void admit(WorkloadGroup group) {
    Usage usage = usageOf(group);
    usage.most = group.maxConcurrency();
    admit(usage);
  }

  private static void admit(Usage usage) {
    while (usage.running.size() < usage.most && !usage.waiting.isEmpty()) {
      Turn next = usage.waiting.removeFirst();
      usage.running.add(next);
      next.come.complete(true);
    }
  }

  private Usage usageOf(WorkloadGroup group) {
    return byName.computeIfAbsent(group.name(), Usage::new);
  }

  final class Turn {
    private final CompletableFuture<Boolean> come = new CompletableFuture<>();
    private final WorkloadGroup group;
    private final Usage usage;

    private Turn(WorkloadGroup group, Usage usage) {
      this.group = group;
      this.usage = usage;
    }

    boolean hasCome() {
      return come.isDone();
    }

    /// @param checkpoint runs while it waits, and gives up by throwing
    void await(Runnable checkpoint) {
      Stopwatch waited = Stopwatch.createStarted();
      Waiting.on(
          come,
          () -> {
            checkpoint.run();
            if (waited.elapsed().toMillis() >= group.queueTimeoutMillis()) {
              throw new SheafException(
                  ErrorCode.TIMED_OUT,
                  "The statement waited in the queue of workload group %s for its queue_timeout of %d ms"
                      .formatted(group.name(), group.queueTimeoutMillis()));
            }
          });
    }

    void end() {
      synchronized (Workloads.this) {
        usage.waiting.remove(this);
        usage.running.remove(this);
        admit(usage);
      }
    }
  }
}
