package dev.sheaf.perf.engine;

import com.google.common.base.Stopwatch;
import dev.sheaf.perf.suite.Dialect;
import dev.sheaf.perf.suite.Table;
import java.nio.file.Path;
import java.time.Duration;

/// Sheaf or a peer, with a folder of its own for its data.
public interface Engine {
  String name();

  Dialect dialect();

  /// Whether its tables can be created with [Compression#ZSTD].
  boolean offersZstd();

  /// Starts afresh on whatever the folder holds. One instance runs at a time.
  Instance start(Path folder, Limits limits) throws Exception;

  /// What every engine is given.
  record Limits(int threads, long memoryMebibytes) {}

  enum Compression {
    DEFAULT,
    ZSTD
  }

  record TimedAnswer(Answer answer, double millis) {}

  interface Instance extends AutoCloseable {
    String version() throws Exception;

    /// Creates the table, empty, in the engine's own format.
    void create(Table table, Compression compression) throws Exception;

    /// Creates and fills the table, and leaves it durable and at rest.
    ///
    /// @return how long the filling and the settling took
    default Duration load(Table table) throws Exception {
      create(table, Compression.DEFAULT);
      Stopwatch stopwatch = Stopwatch.createStarted();
      write(table, "");
      Duration writing = stopwatch.elapsed();
      return writing.plus(settle(table));
    }

    /// Adds a file's rows to their table, in the order of its sort key, and leaves them durable.
    void insert(RowFile file) throws Exception;

    /// Lets the engine finish the work that follows a load, such as merging.
    ///
    /// @return how long that work went on
    Duration settle(Table table) throws Exception;

    /// Writes rows to the table that has their name. Each replaces any row with its `key`, unless
    /// that is empty.
    void write(Table rows, String key) throws Exception;

    /// Runs a statement that gives no rows.
    void update(String sql) throws Exception;

    /// Takes SQL text in, and the last row out.
    Answer run(String sql) throws Exception;

    /// Runs a query, and times it as its client sees it.
    default TimedAnswer time(String sql) throws Exception {
      long start = System.nanoTime();
      Answer answer = run(sql);
      return new TimedAnswer(answer, (System.nanoTime() - start) / 1e6);
    }

    /// The process whose memory is the engine's.
    ProcessHandle process();

    @Override
    void close();
  }
}
