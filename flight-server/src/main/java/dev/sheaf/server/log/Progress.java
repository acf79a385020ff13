package dev.sheaf.server.log;

import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/// How far a [LogState] has got. It outlasts a Ratis server, whose successor replays entries that
/// have been applied already.
final class Progress {
  private final NavigableMap<Long, CompletableFuture<Void>> waiting = new TreeMap<>();
  private volatile long index;

  Progress(long index) {
    this.index = index;
  }

  long index() {
    return index;
  }

  void advanceTo(long applied) {
    List<CompletableFuture<Void>> reached;
    synchronized (this) {
      index = Math.max(index, applied);
      if (waiting.isEmpty()) {
        return;
      }
      Map<Long, CompletableFuture<Void>> passed = waiting.headMap(index, true);
      reached = List.copyOf(passed.values());
      passed.clear();
    }
    reached.forEach(each -> each.complete(null));
  }

  synchronized CompletableFuture<Void> reaching(long wanted) {
    return wanted <= index
        ? CompletableFuture.completedFuture(null)
        : waiting.computeIfAbsent(wanted, _ -> new CompletableFuture<>());
  }
}
