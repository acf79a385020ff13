package dev.sheaf.server.history;

import com.google.common.base.Strings;
import dev.sheaf.external.scan.Tally;
import org.jspecify.annotations.Nullable;

/// What is known of a load.
///
/// @param label empty if it has none
/// @param table for a query over `FILES`, its path
/// @param endMillis 0 until it has ended
/// @param error empty if there was none
public record LoadRecord(
    long id,
    long userId,
    String label,
    String database,
    String table,
    Kind kind,
    State state,
    Tally.Counts counts,
    long bytes,
    long startMillis,
    long endMillis,
    String error) {
  /// The way in.
  public enum Kind {
    COMMAND,
    STREAM,
    FILES
  }

  public enum State {
    LOADING,
    /// Checked and kept on disk, for a later commit.
    PREPARED,
    FINISHED,
    CANCELLED
  }

  public LoadRecord with(State next, Tally.Counts rows, long received) {
    return new LoadRecord(
        id,
        userId,
        label,
        database,
        table,
        kind,
        next,
        rows,
        received,
        startMillis,
        endMillis,
        error);
  }

  public boolean hasEnded() {
    return state == State.FINISHED || state == State.CANCELLED;
  }

  LoadRecord endedAt(long millis, @Nullable String failure) {
    return new LoadRecord(
        id,
        userId,
        label,
        database,
        table,
        kind,
        failure == null ? State.FINISHED : State.CANCELLED,
        counts,
        bytes,
        startMillis,
        millis,
        Strings.nullToEmpty(failure));
  }
}
