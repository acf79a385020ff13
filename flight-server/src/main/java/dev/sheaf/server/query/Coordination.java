package dev.sheaf.server.query;

import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.pipeline.Source;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/// A query that this node has begun, alone or with others.
///
/// @param name this node's, or empty if it is alone
/// @param others what each will report, by its name
/// @param failure completes if one of them fails, or is lost
record Coordination(
    QueryRun own,
    String name,
    Map<String, CompletableFuture<Figures>> others,
    CompletableFuture<SheafException> failure) {
  /// A node that is still at work on rows that nobody wants is not waited for any longer.
  private static final long PATIENCE_SECONDS = 2;

  CompletableFuture<?> reported() {
    return CompletableFuture.allOf(others.values().toArray(CompletableFuture[]::new));
  }

  /// Those that have come so far.
  Map<String, Figures> reports() {
    Map<String, Figures> reports = new TreeMap<>();
    others.forEach(
        (node, report) -> {
          if (report.isDone()) {
            reports.put(node, report.join());
          }
        });
    return reports;
  }

  /// Gives no rows, and ends when the others have reported, or at once if no profile is wanted.
  Source waitingFor(Observer observer) {
    return new Source() {
      @Override
      public int parallelism() {
        return 1;
      }

      @Override
      public Reader open() {
        if (!observer.wantsProfile()) {
          return () -> Pull.FINISHED;
        }
        CompletableFuture<?> wait =
            reported().completeOnTimeout(null, PATIENCE_SECONDS, TimeUnit.SECONDS);
        return () -> wait.isDone() ? Pull.FINISHED : new Pull.Blocked(wait);
      }
    };
  }
}
