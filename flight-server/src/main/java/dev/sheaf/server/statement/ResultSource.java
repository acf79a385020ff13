package dev.sheaf.server.statement;

import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/// Gives the rows of a result each time that it is run.
public interface ResultSource {
  List<Field> fields();

  /// Its first few milliseconds run on the calling thread.
  ///
  /// @param results makes the sink, which is asked for one writer and gets the rows in order. The
  ///   workspace lasts until the run ends
  /// @return completes when the run has ended and released its memory, or fails with a
  ///   `SheafException`; this method itself never throws
  CompletableFuture<Void> run(Function<Workspace, Sink> results, Cancellation cancellation);
}
