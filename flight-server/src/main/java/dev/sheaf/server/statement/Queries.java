package dev.sheaf.server.statement;

import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.planner.plan.BoundStatement;
import dev.sheaf.planner.plan.Fragment;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.QueryPlan;
import dev.sheaf.server.query.Assignment;
import dev.sheaf.server.query.QueryEngine;
import dev.sheaf.server.query.RunContext;
import dev.sheaf.server.query.Snapshot;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/// Starts the statements that return rows.
record Queries(QueryEngine engine, ResultCache cache) {
  CompletableFuture<Void> start(BoundStatement statement, Run run, Sink results) {
    return switch (statement) {
      case BoundStatement.Query(QueryPlan plan) -> query(plan, run, results);
      case BoundStatement.ExplainAnalyze(QueryPlan plan) -> analyze(plan, run, results);
      default -> throw new IllegalArgumentException("Not a query: " + statement);
    };
  }

  /// Starts a query that another node has pinned.
  CompletableFuture<Void> start(Assignment work, Run run, Sink results) {
    run.unpin();
    return run.start(engine.query(work, run.workspace(), results));
  }

  /// Starts a query on rows that were pinned, and planned for, earlier.
  CompletableFuture<Void> start(QueryPlan plan, Snapshot rows, Instant now, Run run, Sink results) {
    run.unpin();
    return start(plan, rows, new RunContext(run.settings(), now, run.workspace()), run, results);
  }

  CompletableFuture<Void> start(
      QueryPlan plan, Snapshot rows, RunContext context, Run run, Sink results) {
    return Attempts.start(
        plan,
        run,
        results,
        (each, memory, sink) -> engine.query(each, rows, context.with(memory), sink));
  }

  private CompletableFuture<Void> query(QueryPlan plan, Run run, Sink results) {
    ResultCache.Key key = keyOf(plan, run).orElse(null);
    if (key == null) {
      return start(plan, run.snapshot(), run.context(null), run, results);
    }
    Source known = cache.find(key, plan.fields().size(), run.workspace()).orElse(null);
    return known == null
        ? start(
            plan,
            run.snapshot(),
            run.context(null),
            run,
            cache.new Recorder(key, results, run.workspace()))
        : start(replayOf(plan), run.snapshot(), run.context(known), run, results);
  }

  /// It reads the cache as the query would, but adds nothing to it.
  private CompletableFuture<Void> analyze(QueryPlan query, Run run, Sink results) {
    Optional<ResultCache.Key> key = keyOf(query, run);
    Source known =
        key.flatMap(found -> cache.find(found, query.fields().size(), run.workspace()))
            .orElse(null);
    String use =
        known != null
            ? "hit"
            : key.isPresent()
                ? "miss"
                : "not used, since the result does not follow from stored tables alone";
    QueryPlan plan =
        (known == null ? query : replayOf(query))
            .with(run.settings().cachesResults() ? List.of("SQL cache: " + use) : List.of());
    RunContext context = run.context(known);
    return Attempts.start(
        plan,
        run,
        results,
        (each, memory, sink) ->
            engine.explainAnalyze(each, run.snapshot(), context.with(memory), sink));
  }

  private Optional<ResultCache.Key> keyOf(QueryPlan plan, Run run) {
    return run.settings().cachesResults()
        ? ResultCache.keyOf(plan, run.snapshot(), run.settings().timeZone())
        : Optional.empty();
  }

  private static QueryPlan replayOf(QueryPlan plan) {
    Plan rows = new Plan.Upload(plan.root().root().types());
    return new QueryPlan(List.of(new Fragment(0, rows, false)), plan.fields(), () -> _ -> 0, null);
  }
}
