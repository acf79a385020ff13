package dev.sheaf.server.log;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/// What a log's entries build. One thread at a time calls it.
public interface LogState {
  /// The same entries must always give the same state and answers.
  byte[] apply(long index, ByteBuffer entry);

  /// The present state. This must be quick, since entries wait for it.
  Image capture();

  /// Replaces the state with one that an [Image] wrote.
  void restore(InputStream image) throws IOException;

  /// A state that later entries do not change.
  interface Image {
    void writeTo(OutputStream out) throws IOException;
  }
}
