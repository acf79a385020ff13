package dev.sheaf.exec.pipeline;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/// One of a pipeline's sources, and the operators between it and the sink. It has finished when all
/// its rows have reached the sink.
final class Leg extends Task {
  final Stage<Source> source;
  final List<Stage<Operator>> operators = new ArrayList<>();
  final CompletableFuture<Void> due = new CompletableFuture<>();

  /// Whether only the pipeline's first driver may read it.
  boolean onOneThread;

  private final Deque<Source.Reader> untaken = new ArrayDeque<>();
  private int parallelism;
  private boolean opened;
  private int openReaders;

  Leg(Stage<Source> source, Collection<? extends Task> prerequisites) {
    super(prerequisites);
    this.source = source;
  }

  /// How many drivers it may keep busy, as far as is known by now.
  synchronized int demand() {
    if (awaited > 0) {
      return onOneThread ? 1 : source.part().parallelismAtMost();
    }
    if (parallelism == 0) {
      parallelism = Math.max(1, source.part().parallelism());
    }
    return onOneThread ? 1 : parallelism;
  }

  /// A reader that no driver has, or null. The first call opens them all.
  synchronized Source.@Nullable Reader take(int drivers) {
    if (!opened) {
      opened = true;
      for (int wanted = Math.min(demand(), drivers); openReaders < wanted; openReaders++) {
        untaken.add(source.part().open());
      }
    }
    return untaken.poll();
  }

  /// Closes a reader, and tells whether it was the last.
  boolean close(Source.Reader reader) {
    reader.close();
    synchronized (this) {
      return --openReaders == 0;
    }
  }

  /// For an execution that has failed.
  synchronized void closeUntaken() {
    while (!untaken.isEmpty()) {
      untaken.remove().close();
    }
  }
}
