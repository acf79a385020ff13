package dev.sheaf.server.query;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ListMultimap;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.pipeline.Crew;
import dev.sheaf.exec.pipeline.Execution;
import dev.sheaf.exec.pipeline.Flow;
import dev.sheaf.exec.pipeline.PipelineGraph;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.pipeline.Task;
import dev.sheaf.exec.pipeline.WorkerPool;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.catalog.SourceTable;
import dev.sheaf.planner.plan.Dispersal;
import dev.sheaf.planner.plan.Fragment;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import dev.sheaf.planner.plan.QueryPlan;
import dev.sheaf.planner.session.Settings;
import dev.sheaf.store.segment.SegmentStore;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// Turns plans into executions on a node's workers. Those that it returns have not started.
public final class QueryEngine {
  private final WorkerPool pool;
  private final SegmentStore store;
  private final Function<UUID, Team> teams;
  private final UnaryOperator<SourceTable> adopter;

  /// @param teams connects this node to the others that run the query with an id
  /// @param adopter makes a share of an external table readable here
  public QueryEngine(
      WorkerPool pool,
      SegmentStore store,
      Function<UUID, Team> teams,
      UnaryOperator<SourceTable> adopter) {
    this.adopter = adopter;
    this.pool = pool;
    this.store = store;
    this.teams = teams;
  }

  /// Runs a query.
  ///
  /// @param results is asked for one writer, which gets the rows in order
  public Execution query(QueryPlan plan, Snapshot rows, RunContext context, Sink results) {
    checkArgument(!plan.root().parallel());
    return write(plan, rows, context, flow -> flow.onOneThread().into(results, new Profile()));
  }

  /// Runs the plan that gives the rows of a write.
  ///
  /// @param writer ends the flow of the plan's rows, which may come on many threads
  public Execution write(QueryPlan plan, Snapshot rows, RunContext context, Consumer<Flow> writer) {
    Coordination work = measure(plan, rows, context).work;
    Flow result = work.own().result();
    writer.accept(result);
    PipelineGraph graph = result.graph();
    if (!work.others().isEmpty()) {
      endWith(graph, work.waitingFor(context.observer()), new DiscardingSink());
    }
    return prepare(graph, context, work.failure());
  }

  /// Runs the plan for its measurements alone.
  ///
  /// @param results gets the lines of the plan and what each step did, as one VARCHAR column
  public Execution explainAnalyze(
      QueryPlan query, Snapshot rows, RunContext context, Sink results) {
    long startNanos = System.nanoTime();
    Measurement measurement = measure(query, rows, context);
    Flow result = measurement.work.own().result();
    result.into(new DiscardingSink(), new Profile());
    endWith(result.graph(), new Analysis(measurement, startNanos), results);
    return prepare(result.graph(), context, measurement.work.failure());
  }

  /// Runs a query that another node has planned, and has handed over whole.
  public Execution query(Assignment work, Workspace workspace, Sink results) {
    RunContext context = new RunContext(work.settings(), work.now(), workspace);
    Flow rows = runOf(work.fragments(), work.shares(), null, context).result();
    rows.onOneThread().into(results, new Profile());
    return prepare(rows.graph(), context, new CompletableFuture<>());
  }

  /// Runs this node's part of another's query.
  ///
  /// @param report gets the figures at the end, unless the work fails
  public Execution assist(
      Assignment work, Team team, Workspace workspace, Consumer<Figures> report) {
    RunContext context = new RunContext(work.settings(), work.now(), workspace);
    QueryRun run =
        runOf(
            work.fragments(),
            work.shares(),
            new Exchanges(team, work.nodes(), work.fragments()),
            context);
    PipelineGraph graph = run.assistance();
    graph.run(() -> report.accept(run.figures()), graph.tasksFrom(0));
    return prepare(graph, context, team.failure());
  }

  /// The workers that may help a statement with work that is no pipeline.
  public Crew crew(Settings settings) {
    return pool.crew(threads(settings), share(settings));
  }

  private Measurement measure(QueryPlan given, Snapshot rows, RunContext context) {
    QueryPlan plan = Measurement.withOwnNodes(given);
    Measurement measurement = new Measurement(plan, coordinate(plan, rows, context), rows);
    context.observer().watch(measurement);
    return measurement;
  }

  private static void endWith(PipelineGraph graph, Source source, Sink sink) {
    List<Task> others = List.copyOf(graph.tasksFrom(0));
    graph.from(source, new Profile()).after(others).into(sink, new Profile());
  }

  /// Any other nodes begin at once, and stop when the statement's memory is closed.
  private Coordination coordinate(QueryPlan plan, Snapshot rows, RunContext context) {
    Dispersal dispersal = plan.dispersal();
    if (dispersal == null) {
      return new Coordination(
          new QueryRun(
              plan.fragments(),
              scan -> Assignment.Share.ofAll(scan, rows),
              null,
              store,
              adopter,
              context),
          "",
          Map.of(),
          new CompletableFuture<>());
    }
    UUID id = UUID.randomUUID();
    Team team = teams.apply(id);
    context.workspace().memory().onClose(team::close);
    List<UUID> nodes = dispersal.nodes();
    ListMultimap<UUID, Assignment.Share> shares =
        new Dealer(rows, nodes, context.settings()).deal(plan.scans());

    Map<String, CompletableFuture<Figures>> others = new TreeMap<>();
    for (UUID node : nodes.subList(1, nodes.size())) {
      others.put(
          team.nameOf(node),
          team.assign(
              node,
              new Assignment(
                  id,
                  nodes,
                  Assignment.outline(plan.fragments(), nodes.indexOf(node), nodes.size()),
                  shares.get(node),
                  context.settings(),
                  context.now())));
    }
    QueryRun own =
        runOf(
            plan.fragments(),
            shares.get(team.self()),
            new Exchanges(team, nodes, plan.fragments()),
            context);
    return new Coordination(own, team.nameOf(team.self()), others, team.failure());
  }

  private QueryRun runOf(
      List<Fragment> fragments,
      List<Assignment.Share> shares,
      @Nullable Exchanges exchanges,
      RunContext context) {
    IdentityHashMap<Plan.Scan, Assignment.Share> byScan = new IdentityHashMap<>();
    Iterator<Assignment.Share> next = shares.iterator();
    fragments.forEach(
        each -> Plans.scans(each.root()).forEach(scan -> byScan.put(scan, next.next())));
    return new QueryRun(
        fragments, scan -> requireNonNull(byScan.get(scan)), exchanges, store, adopter, context);
  }

  private Execution prepare(
      PipelineGraph graph, RunContext context, CompletableFuture<SheafException> failure) {
    Execution execution =
        pool.prepare(graph, threads(context.settings()), share(context.settings()));
    var _ = failure.thenAccept(execution::fail);
    return execution;
  }

  private static WorkerPool.Share share(Settings settings) {
    return new WorkerPool.Share(settings.group().name(), settings.group().cpuShare());
  }

  private int threads(Settings settings) {
    return settings.maxThreads() == 0 ? pool.threads() : settings.maxThreads();
  }

  /// Asks for every column, since a lazy one would otherwise go unread and unmeasured.
  private static final class DiscardingSink implements Sink {
    @Override
    public Writer open() {
      return batch -> {
        for (int i = 0; i < batch.columnCount(); i++) {
          var _ = batch.column(i);
        }
        return Push.NEEDS_INPUT;
      };
    }
  }
}
