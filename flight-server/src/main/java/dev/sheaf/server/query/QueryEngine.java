package dev.sheaf.server.query;

import static com.google.common.base.Preconditions.checkArgument;

import dev.sheaf.exec.pipeline.Crew;
import dev.sheaf.exec.pipeline.Execution;
import dev.sheaf.exec.pipeline.Flow;
import dev.sheaf.exec.pipeline.PipelineGraph;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.pipeline.WorkerPool;
import dev.sheaf.planner.plan.QueryPlan;
import dev.sheaf.planner.session.Settings;
import dev.sheaf.store.segment.SegmentStore;
import java.util.function.Consumer;

/// Turns plans into executions on a node's workers. Those that it returns have not started.
public final class QueryEngine {
  private final WorkerPool pool;
  private final SegmentStore store;

  public QueryEngine(WorkerPool pool, SegmentStore store) {
    this.pool = pool;
    this.store = store;
  }

  /// Runs a query.
  ///
  /// @param results is asked for one writer, which gets the rows in order
  public Execution query(QueryPlan plan, RunContext context, Sink results) {
    checkArgument(!plan.root().parallel());
    Flow rows = new QueryRun(plan, store, context).result();
    rows.onOneThread().into(results, new Profile());
    return prepare(rows.graph(), context, false);
  }

  /// Runs the plan that gives the rows of a write.
  ///
  /// @param writer ends the flow of the plan's rows, which may come on many threads
  public Execution write(QueryPlan plan, RunContext context, Consumer<Flow> writer) {
    Flow rows = new QueryRun(plan, store, context).result();
    writer.accept(rows);
    return prepare(rows.graph(), context, false);
  }

  /// Runs the plan for its measurements alone.
  ///
  /// @param results gets the lines of the plan and what each step did, as one VARCHAR column
  public Execution explainAnalyze(QueryPlan query, RunContext context, Sink results) {
    long startNanos = System.nanoTime();
    QueryPlan plan = Analysis.withOwnNodes(query);
    QueryRun run = new QueryRun(plan, store, context);
    Flow rows = run.result();
    rows.into(new DiscardingSink(), new Profile());
    PipelineGraph graph = rows.graph();
    Source report = new Analysis(plan, run::profileOf, context, startNanos);
    graph.from(report, new Profile()).after(graph.tasksFrom(0)).into(results, new Profile());
    return prepare(graph, context, true);
  }

  /// The workers that may help a statement with work that is no pipeline.
  public Crew crew(Settings settings) {
    return pool.crew(threads(settings));
  }

  private Execution prepare(PipelineGraph graph, RunContext context, boolean timed) {
    return pool.prepare(graph, threads(context.settings()), timed);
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
