package dev.sheaf.external.export;

import dev.sheaf.exec.vector.Batch;
import java.io.IOException;

/// Writes rows in one format.
interface Output {
  void write(Batch batch) throws IOException;

  /// Writes what ends the file, and leaves its stream open.
  void finish() throws IOException;
}
