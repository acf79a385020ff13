package dev.sheaf.perf.engine;

import dev.sheaf.perf.suite.Table;
import java.nio.file.Path;

/// Sheaf or a peer, with a folder of its own for its data.
public interface Engine {
  String name();

  /// Starts afresh on whatever the folder holds. One instance runs at a time.
  Instance start(Path folder, Limits limits) throws Exception;

  /// What every engine is given.
  record Limits(int threads, long memoryMebibytes) {}

  interface Instance extends AutoCloseable {
    String version() throws Exception;

    /// Creates and fills the table, and leaves it durable, in the engine's own format.
    void load(Table table) throws Exception;

    /// Writes rows to the table that has their name. Each replaces any row with its `key`, unless
    /// that is empty.
    void write(Table rows, String key) throws Exception;

    /// Runs a statement that gives no rows.
    void update(String sql) throws Exception;

    /// Takes SQL text in, and the last row out.
    Answer run(String sql) throws Exception;

    /// The process whose memory is the engine's.
    ProcessHandle process();

    @Override
    void close();
  }
}
