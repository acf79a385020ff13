package dev.sheaf.server.peer;

import dev.sheaf.exec.error.SheafException;
import org.jspecify.annotations.Nullable;

/// The receiving end of a stream from another node.
public interface Inlet {
  /// Lets so many more messages come.
  void request(int messages);

  void cancel();

  /// Its calls come on a network thread, and must not wait.
  interface Listener<A> {
    void onMessage(A message);

    /// @param failure null only if the sender said that nothing is missing
    void onEnd(@Nullable SheafException failure);
  }
}
