package dev.sheaf.server.log;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.io.IOException;
import java.util.UUID;
import java.util.concurrent.CompletionException;

/// The log of a node that runs alone: a Ratis group of one.
public final class LoneLog implements Log {
  private final RatisServer server;

  private LoneLog(RatisServer server) {
    this.server = server;
  }

  /// Opens or makes the log, and returns once `state` has every entry in it.
  public static Log open(LogFolder folder, UUID node, LogState state, LogOptions options)
      throws IOException {
    RatisServer server =
        RatisServer.start(
            new RatisServer.Setup(folder, node, state, folder.restore(state), options, null, true));
    try {
      server.ready().join();
      return new LoneLog(server);
    } catch (RuntimeException e) {
      server.close();
      throw SheafException.from(e);
    }
  }

  @Override
  public byte[] append(byte[] entry, Purpose purpose) {
    server.admit(entry, purpose);
    try {
      return server.submit(entry).join().answer();
    } catch (CompletionException e) {
      server.fail(e);
      throw new SheafException(
          ErrorCode.UNAVAILABLE,
          "The log failed, and the statement may or may not have taken effect. Cause: "
              + SheafException.from(e).getMessage(),
          e);
    }
  }

  @Override
  public void close() {
    server.close();
  }
}
