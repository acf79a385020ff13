package dev.sheaf.server.statement;

import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;
import java.util.function.Consumer;

/// Rows that a client sends: those of a bulk ingest, or the parameter rows of a statement.
public interface Upload {
  List<Field> fields();

  /// Hands over every batch, on the thread that runs the statement. Called at most once.
  ///
  /// @param rows takes batches of up to [Batch#MAX_ROWS]. It blocks while the statement is behind,
  ///   and throws once the statement has failed
  /// @param workspace the statement's memory
  void writeTo(Consumer<Batch> rows, Workspace workspace);
}
