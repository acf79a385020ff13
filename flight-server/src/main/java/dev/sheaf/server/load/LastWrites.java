package dev.sheaf.server.load;

import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.exec.pipeline.Source;
import java.util.concurrent.CompletableFuture;

/// A load's second pipeline, through which no rows flow: its readers write the remaining tablets,
/// one at each call, and its sink then hands the result over.
final class LastWrites {
  private final Load load;

  LastWrites(Load load) {
    this.load = load;
  }

  Source source() {
    return new Source() {
      @Override
      public int parallelism() {
        return load.endInput();
      }

      @Override
      public Reader open() {
        return () ->
            switch (load.writeNext()) {
              case TabletBuffers.Task.Write _ -> new Pull.Progress(0);
              case TabletBuffers.Task.Wait(CompletableFuture<?> until) -> new Pull.Blocked(until);
              case TabletBuffers.Task.None _ -> Pull.FINISHED;
            };
      }
    };
  }

  Sink sink() {
    return new Sink() {
      @Override
      public Writer open() {
        return _ -> Push.NEEDS_INPUT;
      }

      @Override
      public void finish() {
        load.finish();
      }
    };
  }
}
