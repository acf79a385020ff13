package dev.sheaf.server.statement;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.plan.BoundStatement;
import dev.sheaf.planner.session.Parameters;
import dev.sheaf.planner.syntax.ParsedStatement;
import dev.sheaf.server.statement.Planning.Planned;
import dev.sheaf.server.statement.RunningStatements.Run;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// A statement that returns rows, with its parameters bound. It holds nothing until it runs.
public final class Query {
  private final Services services;
  private final ParsedStatement parsed;
  private final Parameters parameters;
  private final SessionState state;
  private final List<Field> fields;
  private final AtomicReference<@Nullable Planned> unusedPlan;

  Query(Services services, ParsedStatement parsed, Parameters parameters, Planned plan) {
    this.services = services;
    this.parsed = parsed;
    this.parameters = parameters;
    this.state = plan.state();
    this.fields = plan.statement().fields();
    this.unusedPlan = new AtomicReference<>(plan);
  }

  public List<Field> fields() {
    return fields;
  }

  /// Runs the query on the latest data. Its first few milliseconds run on the calling thread.
  ///
  /// @param results makes the sink, which is asked for one writer and gets the rows in order. The
  ///   workspace lasts until the query ends
  /// @return completes when the query has ended and released its memory, or fails with a
  ///   [SheafException]; this method itself never throws
  public CompletableFuture<Void> run(Function<Workspace, Sink> results, Cancellation cancellation) {
    CompletableFuture<Void> outcome = new CompletableFuture<>();
    Run run = null;
    try {
      run = services.running().begin(state.settings(), cancellation);
      Run started = run;
      var _ =
          services
              .runner()
              .query(planFor(run), run, results.apply(run.workspace()))
              .whenComplete((_, failure) -> end(started, failure, outcome));
    } catch (RuntimeException | Error e) {
      end(run, e, outcome);
    }
    return outcome;
  }

  private BoundStatement planFor(Run run) {
    Planned earlier = unusedPlan.getAndSet(null);
    BoundStatement statement =
        run.adopt(services.planning().plan(parsed, parameters, run.catalog(), state, earlier));
    if (!statement.fields().equals(fields)) {
      throw new SheafException(
          ErrorCode.CONFLICT, "The columns of the result changed meanwhile; run the query again");
    }
    return statement;
  }

  private static void end(
      @Nullable Run run, @Nullable Throwable failure, CompletableFuture<Void> outcome) {
    try {
      if (run != null) {
        run.close();
      }
    } finally {
      if (failure == null) {
        outcome.complete(null);
      } else {
        outcome.completeExceptionally(SheafException.from(failure));
      }
    }
  }
}
