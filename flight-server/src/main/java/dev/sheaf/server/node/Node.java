package dev.sheaf.server.node;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ticker;
import com.google.common.io.Closer;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.SpillFolder;
import dev.sheaf.exec.pipeline.Crew;
import dev.sheaf.exec.pipeline.WorkerPool;
import dev.sheaf.external.Buckets;
import dev.sheaf.external.Connectors;
import dev.sheaf.external.FilesResolver;
import dev.sheaf.external.file.FileFinder;
import dev.sheaf.external.scan.Tally;
import dev.sheaf.server.access.RootPassword;
import dev.sheaf.server.advice.ScanLog;
import dev.sheaf.server.backup.Backups;
import dev.sheaf.server.catalog.Login;
import dev.sheaf.server.cluster.ClusterOptions;
import dev.sheaf.server.cluster.Membership;
import dev.sheaf.server.exchange.PostOffice;
import dev.sheaf.server.history.AuditLog;
import dev.sheaf.server.history.LoadHistory;
import dev.sheaf.server.history.QueryHistory;
import dev.sheaf.server.information.NodeFacts;
import dev.sheaf.server.ingest.LoadJobs;
import dev.sheaf.server.load.Loader;
import dev.sheaf.server.login.Gate;
import dev.sheaf.server.query.QueryEngine;
import dev.sheaf.server.statement.Administration;
import dev.sheaf.server.statement.Assistant;
import dev.sheaf.server.statement.Planning;
import dev.sheaf.server.statement.Processes;
import dev.sheaf.server.statement.Recorder;
import dev.sheaf.server.statement.Refresher;
import dev.sheaf.server.statement.ResultCache;
import dev.sheaf.server.statement.RunningStatements;
import dev.sheaf.server.statement.Services;
import dev.sheaf.server.statement.Session;
import dev.sheaf.server.statement.StatementRunner;
import dev.sheaf.server.statement.ViewKeeper;
import dev.sheaf.server.statement.WriteRunner;
import dev.sheaf.server.upkeep.Archive;
import dev.sheaf.server.upkeep.Compactor;
import dev.sheaf.server.upkeep.Maintenance;
import dev.sheaf.server.upkeep.Rewriter;
import dev.sheaf.server.upkeep.Timetable;
import dev.sheaf.server.view.ViewIndex;
import dev.sheaf.server.vitals.Measure;
import dev.sheaf.server.vitals.Timeline;
import dev.sheaf.server.vitals.Vitals;
import dev.sheaf.server.write.BufferQuota;
import dev.sheaf.server.write.Committer;
import dev.sheaf.server.write.Counters;
import dev.sheaf.server.write.CurrentCatalog;
import dev.sheaf.server.write.Followers;
import dev.sheaf.server.write.PartitionLocks;
import dev.sheaf.server.write.Publisher;
import dev.sheaf.server.write.SliceWriter;
import dev.sheaf.server.write.Transactions;
import dev.sheaf.server.write.UniqueIndexes;
import dev.sheaf.store.segment.SegmentStore;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// A running Sheaf node, without its ports for clients.
public final class Node implements AutoCloseable {
  public static final String VERSION =
      Objects.requireNonNullElse(Node.class.getPackage().getImplementationVersion(), "unreleased");

  private static final long AUDIT_BYTES = 1 << 30;

  private final Closer parts;
  private final UUID id;
  private final MemoryBudget budget;
  private final LoadJobs loads;
  private final Services services;
  private final AuditLog audit;
  private final CurrentCatalog catalog = new CurrentCatalog();
  private final Footing footing;
  private final Vitals vitals = new Vitals();
  private final Timeline timeline;
  private final QueryHistory queries;
  private volatile String httpUrl = "";
  private final @Nullable Membership membership;

  /// Each part is closed before those that were made before it.
  private Node(NodeConfig config, @Nullable ClusterOptions options, Closer parts)
      throws IOException {
    this.parts = parts;
    DataFolder folder = DataFolder.openForWriting(config.dataFolder());
    parts.register(folder::close);
    boolean isNew = folder.isNew();
    Membership.Home home = options == null ? null : Enrolment.inCluster(folder, options);
    this.id = home == null ? Enrolment.alone(folder) : home.node();
    this.budget = new MemoryBudget(config.memoryBytes(), SpillFolder.claim(folder.spill()));
    parts.register(budget::close);
    this.footing =
        options == null || home == null
            ? Footing.alone(config, folder, id, catalog, budget, parts)
            : Footing.inCluster(
                config,
                folder.segments(),
                new Membership(options, home, catalog, config.log()),
                catalog,
                budget,
                parts);
    this.loads =
        new LoadJobs(
            folder.loads(),
            new LoadHistory(folder.loads(), config.clock(), budget),
            config.clock());
    this.audit = parts.register(new AuditLog(folder.audit(), AUDIT_BYTES, config.clock()));
    this.queries = new QueryHistory(footing.neighbours());
    this.timeline = new Timeline(id, vitals, footing.neighbours(), config.clock());
    this.services = startServices(config, new Buckets(folder.emptyStaging()));
    parts.register(timeline::close);
    this.membership = footing.membership();
    if (membership != null) {
      parts.register(membership::stop);
      membership.start(footing.committer(), footing.store());
      // An old member must not wait, since the others may be started only after it.
      if (isNew || !requireNonNull(home).roster().hasOthersThan(id)) {
        membership.awaitJoining();
      }
      folder.confirmIdentity();
    }
  }

  private Services startServices(NodeConfig config, Buckets buckets) {
    SegmentStore store = footing.store();
    Committer committer = footing.committer();
    InstantSource clock = config.clock();
    BufferQuota quota = new BufferQuota(catalog, budget, config.writes());
    parts.register(quota::close);
    PartitionLocks locks = new PartitionLocks(footing.locks());
    Archive archive = new Archive(committer, store, budget);
    ViewIndex views = new ViewIndex(VERSION);
    ScanLog scans = new ScanLog(views, footing.neighbours(), clock);
    RunningStatements running =
        new RunningStatements(
            catalog,
            footing.catchUp(),
            budget,
            archive,
            locks,
            audit,
            new Recorder(queries, scans, vitals),
            clock);
    Rewriter rewriter =
        new Rewriter(catalog, committer, locks, store, budget, config.threads(), vitals);
    Compactor compactor =
        new Compactor(committer, rewriter, quota, running::isIdleFor, footing.duties(), clock);
    Timetable timetable = new Timetable(committer, clock);
    Maintenance.Tasks tasks =
        new Maintenance.Tasks(compactor, footing.tidy(), timetable, archive, footing.duties());
    Maintenance maintenance =
        Maintenance.start(tasks, catalog, quota, config.writes(), config.threads());
    parts.register(maintenance::close);
    Path files = config.filesFolder();
    FileFinder finder = files == null ? null : FileFinder.within(files);
    Connectors connectors = new Connectors(finder, buckets, budget);
    parts.register(connectors::close);
    WorkerPool pool = new WorkerPool(config.threads());
    parts.register(pool::close);
    ResultCache cache = new ResultCache(budget);
    parts.register(cache::close);
    PostOffice post = footing.postOffice();
    QueryEngine engine =
        new QueryEngine(
            pool, store, query -> requireNonNull(post).teamOf(query), connectors::adopt);
    if (post != null) {
      post.serve(new Assistant(running, engine));
    }
    Loader loader = new Loader(store, budget);
    vitals.follow(Measure.ROWS_LOADED, loader::rowsTaken);
    UniqueIndexes uniqueIndexes = new UniqueIndexes(catalog, locks, store, pool);

    SliceWriter slices = new SliceWriter(engine, loader, committer);
    Publisher publisher =
        new Publisher(
            catalog, committer, store, loader, pool, uniqueIndexes, new Followers(views, slices));
    Transactions transactions =
        new Transactions(
            committer, quota, locks, publisher, pool, budget, maintenance::flush, config.writes());
    WriteRunner writes = new WriteRunner(engine, loader, transactions, new Counters(committer));

    FilesResolver resolver =
        new FilesResolver(
            finder,
            buckets,
            budget,
            Crew.withOwnThreads(config.threads()),
            (_, _) -> new Tally(_ -> {}));
    Backups backups = new Backups(resolver::place, buckets, store, committer, rewriter, budget);

    Processes processes = new Processes(running, id, footing.neighbours());
    NodeFacts facts =
        new NodeFacts(
            id,
            footing.nodes(),
            loads.history(),
            audit,
            processes::all,
            backups::list,
            views,
            connectors,
            queries,
            scans,
            store,
            () -> httpUrl);
    new Gauges(catalog, facts).addTo(vitals, budget, running, config.dataFolder());
    Planning planning = new Planning(resolver, VERSION, facts, archive, clock);
    Refresher refresher = new Refresher(views, slices, transactions, committer, planning);
    ViewKeeper keeper = new ViewKeeper(views, refresher, running, clock);
    parts.register(keeper::close);
    parts.register(running::close);
    keeper.start(footing.duties());
    return new Services(
        planning,
        running,
        new StatementRunner(
            engine,
            writes,
            committer,
            compactor,
            timetable,
            uniqueIndexes,
            resolver,
            new Administration(committer, processes, backups, connectors),
            refresher,
            cache),
        writes,
        transactions);
  }

  /// Opens the data folder, or makes it, and recovers every acknowledged write.
  ///
  /// @throws FolderInUseException if another node holds the folder
  public static Node start(NodeConfig config) {
    return start(config, null);
  }

  /// Likewise, as a member of a cluster unless `cluster` is null.
  public static Node start(NodeConfig config, @Nullable ClusterOptions cluster) {
    Closer parts = Closer.create();
    try {
      return new Node(config, cluster, parts);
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

  /// Null if it runs alone.
  public @Nullable Membership membership() {
    return membership;
  }

  public LoadJobs loads() {
    return loads;
  }

  public QueryHistory queries() {
    return queries;
  }

  public Vitals vitals() {
    return vitals;
  }

  public Timeline timeline() {
    return timeline;
  }

  /// Tells it where its HTTP port is, for the links in what it shows.
  public void setHttpUrl(URI url) {
    httpUrl = url.toString();
  }

  /// Whether a statement would run: in a cluster, that needs a leader.
  public boolean isReady() {
    return membership == null || membership.hasLeader();
  }

  /// Whether no statement has been running for this long.
  public boolean isIdleFor(Duration time) {
    return services.running().isIdleFor(time);
  }

  /// A session of root in the database `main`, with default settings.
  public Session openSession() {
    return new Session(services, Login.ROOT, "");
  }

  /// What all of its ports are to check passwords with.
  public Gate openGate(RootPassword root) {
    Gate gate =
        new Gate(
            root,
            footing.committer(),
            footing.catchUp(),
            (login, host) -> new Session(services, login, host),
            audit,
            Ticker.systemTicker());
    catalog.watchAccess(gate::followRootPassword);
    gate.followRootPassword();
    return gate;
  }

  /// Whether a node has had this folder.
  public static boolean hasUsed(Path folder) {
    return DataFolder.exists(folder);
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
