package dev.sheaf.server.flight;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.base.Strings;
import com.google.common.base.Ticker;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.access.Secrets;
import dev.sheaf.server.statement.Cancellation;
import dev.sheaf.server.statement.IngestMode;
import dev.sheaf.server.statement.IngestOptions;
import dev.sheaf.server.statement.Session;
import dev.sheaf.server.statement.StagedLoad;
import dev.sheaf.server.statement.Upload;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The writes in parts that clients have begun, and the actions that steer them.
final class Stages implements AutoCloseable {
  static final Duration IDLE_LIMIT = Duration.ofMinutes(10);
  private static final int MOST = 1000;

  private final Leases<StagedLoad> loads;

  /// Either a `table` to write to or the `definition` of a new one.
  ///
  /// @param replace whether the table's rows go, or any table with the new one's name
  record Begin(
      @Nullable String database,
      @Nullable String table,
      @Nullable String definition,
      boolean replace,
      @Nullable String label,
      @JsonProperty("partial_update") boolean partialUpdate) {}

  record Named(@Nullable String stage) {
    String id() {
      return Strings.nullToEmpty(stage);
    }
  }

  record Commit(@Nullable String stage, @Nullable List<String> parts) {}

  record Committed(long rows) {}

  Stages(Ticker clock) {
    this.loads =
        new Leases<>(
            clock, IDLE_LIMIT, MOST, "The stage has ended or expired, or the server has restarted");
  }

  Named begin(Session session, Begin request) {
    IngestOptions options =
        new IngestOptions(
            IngestMode.APPEND, Strings.nullToEmpty(request.label), request.partialUpdate);
    StagedLoad load;
    if (request.table != null && request.definition == null) {
      load = session.stage(request.database, request.table, request.replace, options);
    } else if (request.definition != null
        && request.table == null
        && request.database == null
        && options.equals(new IngestOptions(IngestMode.APPEND))) {
      load = session.stageTable(request.definition, request.replace);
    } else {
      throw new SheafException(
          ErrorCode.INVALID_INPUT,
          "A stage takes either a table, or a definition with no database, label or partial_update");
    }
    return new Named(loads.add(new Owned(Secrets.randomText(), session), load, load::close, 1));
  }

  long add(Owned stage, String part, Supplier<Upload> rows, Cancellation cancellation) {
    return loads.with(stage, load -> load.add(part, rows.get(), cancellation));
  }

  Named renew(Session session, Named request) {
    return loads.with(new Owned(request.id(), session), _ -> request);
  }

  /// Ends the stage, whether it succeeds or not.
  Committed commit(Session session, Commit request, Cancellation cancellation) {
    Owned id = new Owned(Strings.nullToEmpty(request.stage), session);
    List<String> parts = request.parts;
    if (parts == null) {
      throw new SheafException(ErrorCode.INVALID_INPUT, "A commit must list its parts");
    }
    try {
      return loads.with(id, load -> new Committed(load.commit(parts, cancellation)));
    } finally {
      var _ = loads.end(id);
    }
  }

  Named abort(Session session, Named request) {
    var _ = loads.end(new Owned(request.id(), session));
    return request;
  }

  void sweep() {
    loads.sweep();
  }

  @Override
  public void close() {
    loads.close();
  }
}
