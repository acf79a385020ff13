package dev.sheaf.server.node;

import com.google.common.io.Closer;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.SpillFolder;
import dev.sheaf.exec.pipeline.WorkerPool;
import dev.sheaf.external.FilesResolver;
import dev.sheaf.external.file.FileFinder;
import dev.sheaf.server.load.Loader;
import dev.sheaf.server.log.Log;
import dev.sheaf.server.log.RatisLog;
import dev.sheaf.server.query.QueryEngine;
import dev.sheaf.server.statement.Planning;
import dev.sheaf.server.statement.RunningStatements;
import dev.sheaf.server.statement.Services;
import dev.sheaf.server.statement.Session;
import dev.sheaf.server.statement.StatementRunner;
import dev.sheaf.server.write.BufferQuota;
import dev.sheaf.server.write.Committer;
import dev.sheaf.server.write.CurrentCatalog;
import dev.sheaf.server.write.Flusher;
import dev.sheaf.server.write.Maintenance;
import dev.sheaf.server.write.Reconciler;
import dev.sheaf.server.write.Transactions;
import dev.sheaf.store.segment.SegmentStore;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.UUID;

/// A running Sheaf node, without its network.
public final class Node implements AutoCloseable {
  public static final String VERSION =
      Objects.requireNonNullElse(Node.class.getPackage().getImplementationVersion(), "unreleased");

  private final Closer parts;
  private final UUID id;
  private final MemoryBudget budget;
  private final Services services;

  /// Each part is closed before those that were made before it.
  private Node(NodeConfig config, Closer parts) throws IOException {
    this.parts = parts;
    DataFolder folder = DataFolder.openForWriting(config.dataFolder());
    parts.register(folder::close);
    this.id = folder.claimIdentity();
    this.budget = new MemoryBudget(config.memoryBytes(), SpillFolder.claim(folder.spill()));
    parts.register(budget::close);
    SegmentStore store = new SegmentStore(folder.segments(), budget, config.segments());
    parts.register(store::close);

    CurrentCatalog catalog = new CurrentCatalog();
    Log log = RatisLog.open(folder.log(), id, catalog, config.log());
    parts.register(log::close);
    folder.confirmIdentity();
    Reconciler.checkLogCovers(store, catalog.get());
    Committer committer = new Committer(log, catalog, id);
    committer.abortOpenWrites();

    BufferQuota quota = new BufferQuota(catalog, budget, config.writes());
    parts.register(quota::close);
    Flusher flusher = new Flusher(committer, store, budget, quota, config.writes());
    Maintenance maintenance = Maintenance.start(flusher, new Reconciler(catalog, committer, store));
    parts.register(maintenance::close);
    WorkerPool pool = new WorkerPool(config.threads());
    parts.register(pool::close);
    RunningStatements running = new RunningStatements(catalog, budget);
    parts.register(running::close);

    Path files = config.filesFolder();
    this.services =
        new Services(
            new Planning(
                new FilesResolver(files == null ? null : FileFinder.within(files)), VERSION),
            running,
            new StatementRunner(
                new QueryEngine(pool, store),
                new Loader(store, budget),
                committer,
                new Transactions(committer, quota, maintenance, config.writes()),
                flusher));
  }

  /// Opens the data folder, or makes it, and recovers every acknowledged write.
  ///
  /// @throws FolderInUseException if another node holds the folder
  public static Node start(NodeConfig config) {
    Closer parts = Closer.create();
    try {
      return new Node(config, parts);
    } catch (IOException | RuntimeException e) {
      try {
        parts.close();
      } catch (IOException | RuntimeException closing) {
        e.addSuppressed(closing);
      }
      throw e instanceof FolderInUseException inUse ? inUse : SheafException.from(e);
    }
  }

  public UUID id() {
    return id;
  }

  public MemoryBudget budget() {
    return budget;
  }

  /// Whether no statement has been running for this long.
  public boolean isIdleFor(Duration time) {
    return services.running().isIdleFor(time);
  }

  /// A session in the database `main`, with default settings.
  public Session openSession() {
    return new Session(services);
  }

  /// Cancels the running statements, waits for them, and releases the data folder.
  @Override
  public synchronized void close() {
    try {
      parts.close();
    } catch (IOException e) {
      throw SheafException.from(e);
    }
  }
}
