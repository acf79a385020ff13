package dev.sheaf.external.scan;

import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.pipeline.Completion;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.storage.Waits;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.apache.orc.Reader;
import org.jspecify.annotations.Nullable;

/// Reads a source that may wait for the network on threads that are not the workers. Such a thread
/// can outlast the statement, so the source has memory of its own.
final class Detached implements Source {
  private final MemoryScope memory;
  private final Source source;
  private final List<CompletableFuture<?>> closings = new CopyOnWriteArrayList<>();

  Detached(Function<Workspace, Source> opener, Workspace statement) {
    this.memory = statement.memory().budget().newScope();
    statement
        .memory()
        .onClose(
            () -> {
              var _ =
                  CompletableFuture.allOf(closings.toArray(CompletableFuture<?>[]::new))
                      .whenComplete((_, _) -> memory.close());
            });
    this.source = opener.apply(new Workspace(memory, statement.kernels()));
  }

  @Override
  public int parallelism() {
    return source.parallelism();
  }

  @Override
  public Completion completion() {
    return source.completion();
  }

  @Override
  public Reader open() {
    Reader reader = source.open();
    return new Reader() {
      private @Nullable CompletableFuture<Pull> pending;

      @Override
      public Pull next() {
        CompletableFuture<Pull> pull = pending == null ? Waits.start(reader::next) : pending;
        if (!pull.isDone()) {
          pending = pull;
          return new Pull.Blocked(pull.handle((_, _) -> true));
        }
        pending = null;
        return Waits.resultOf(pull);
      }

      @Override
      public void close() {
        closings.add(
            (pending == null ? CompletableFuture.completedFuture(Pull.FINISHED) : pending)
                .whenComplete((_, _) -> reader.close()));
      }
    };
  }
}
