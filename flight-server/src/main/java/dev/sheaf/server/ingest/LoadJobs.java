package dev.sheaf.server.ingest;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.Rights;
import dev.sheaf.server.access.Secrets;
import dev.sheaf.server.history.LoadHistory;
import dev.sheaf.server.history.LoadRecord;
import dev.sheaf.server.statement.LoadRequest;
import dev.sheaf.server.statement.Session;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/// The loads of files that a node has open.
public final class LoadJobs {
  /// For each user.
  private static final int MOST_OPEN = 1000;

  /// That of a label, without which a commit could not tell whether it is the first.
  private static final Duration LIFE = Duration.ofDays(3);

  private final Path folder;
  private final LoadHistory history;
  private final InstantSource clock;
  private final Map<Long, LoadJob> open = new ConcurrentHashMap<>();
  private final Map<Long, Instant> deadlines = new ConcurrentHashMap<>();
  private final Map<String, InputFile> lent = new ConcurrentHashMap<>();

  /// Takes up the loads that were prepared, and removes the files of the others.
  public LoadJobs(Path folder, LoadHistory history, InstantSource clock) throws IOException {
    this.folder = folder;
    this.history = history;
    this.clock = clock;
    try (DirectoryStream<Path> spools =
        Files.newDirectoryStream(Files.createDirectories(folder), Files::isDirectory)) {
      for (Path spool : spools) {
        Prepared prepared = Spool.kept(spool).orElse(null);
        if (prepared == null) {
          new Spool(spool, List.of()).remove();
        } else {
          open.put(
              prepared.record().id(),
              new LoadJob(prepared, history, new Spool(spool, prepared.names()), this::forget));
          history.update(prepared.record());
        }
      }
    }
  }

  public LoadHistory history() {
    return history;
  }

  /// Begins a load, which the caller sees to its end.
  ///
  /// @throws LabelInUse if another has its label
  public synchronized LoadJob begin(Session session, LoadRequest given, LoadRecord.Kind kind) {
    LoadRequest request = session.load(given).request();
    sweep();
    if (!request.label().isEmpty()) {
      LoadJob other = find(Rights.OF_ROOT, request.database(), request.label()).orElse(null);
      if (other != null) {
        throw new LabelInUse(request.label(), other.record().state(), other.record().id());
      }
      if (session.hasCommitted(request.database(), request.label())) {
        throw new LabelInUse(
            request.label(),
            LoadRecord.State.FINISHED,
            history
                .find(session.rights(), request.database(), request.label())
                .map(LoadRecord::id)
                .orElse(0L));
      }
    }
    if (open.values().stream().filter(job -> job.record().userId() == session.userId()).count()
        >= MOST_OPEN) {
      throw new SheafException(
          ErrorCode.LIMIT_EXCEEDED, "%d loads are open; commit or abort some".formatted(MOST_OPEN));
    }
    LoadRecord record =
        history.begin(session.userId(), request.label(), request.database(), request.table(), kind);
    LoadJob job =
        new LoadJob(
            request,
            record,
            history,
            new Spool(folder.resolve(Long.toString(record.id())), List.of()),
            this::forget);
    open.put(record.id(), job);
    return job;
  }

  /// For a load whose client may never come back: it ends unless it is prepared by then.
  public void endAfter(LoadJob job, Duration patience) {
    deadlines.put(job.record().id(), clock.instant().plus(patience));
  }

  /// An open load that the user oversees, by its label or its id.
  public Optional<LoadJob> find(Rights rights, String database, String labelOrId) {
    sweep();
    return open.values().stream()
        .filter(job -> rights.oversees(job.record().userId()))
        .filter(
            job ->
                Names.same(job.record().database(), database)
                    && (job.record().label().equals(labelOrId)
                        || Long.toString(job.record().id()).equals(labelOrId)))
        .findAny();
  }

  /// Whether a load that is no longer open has committed. Its label outlasts its place in the
  /// history.
  public boolean hasCommitted(Session session, String database, String labelOrId) {
    Optional<LoadRecord> known = history.find(session.rights(), database, labelOrId);
    if (known.filter(load -> load.state() == LoadRecord.State.FINISHED).isPresent()
        || session.hasCommitted(database, labelOrId)) {
      return true;
    }
    if (known.isEmpty()) {
      throw new SheafException(
          ErrorCode.NOT_FOUND, "transaction [%s] not found".formatted(labelOrId));
    }
    return false;
  }

  /// For a command that runs in the node's own process, and so need not send its files.
  ///
  /// @return what [#takeLent] takes, once
  public String lend(InputFile file) {
    String token = Secrets.randomText();
    lent.put(token, file);
    return token;
  }

  public InputFile takeLent(String token) {
    InputFile file = lent.remove(token);
    if (file == null) {
      throw new SheafException(ErrorCode.NOT_FOUND, "No file has been lent under that name");
    }
    return file;
  }

  private void sweep() {
    Instant now = clock.instant();
    for (LoadJob job : open.values()) {
      LoadRecord record = job.record();
      Instant last = Instant.ofEpochMilli(record.startMillis()).plus(LIFE);
      if (now.isAfter(
          record.state() == LoadRecord.State.PREPARED
              ? last
              : deadlines.getOrDefault(record.id(), last))) {
        job.expire("It was neither committed nor aborted in time");
      }
    }
  }

  private void forget(LoadJob job) {
    open.remove(job.record().id());
    deadlines.remove(job.record().id());
  }
}
