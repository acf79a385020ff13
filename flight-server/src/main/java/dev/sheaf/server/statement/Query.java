package dev.sheaf.server.statement;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.plan.BoundStatement;
import dev.sheaf.planner.plan.QueryPlan;
import dev.sheaf.planner.session.Parameters;
import dev.sheaf.planner.syntax.ParsedStatement;
import dev.sheaf.server.statement.Planning.Planned;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/// A statement that returns rows, with its parameters bound. It holds nothing until it runs.
public final class Query implements ResultSource {
  private final Services services;
  private final String sql;
  private final ParsedStatement parsed;
  private final Parameters parameters;
  private final SessionState state;
  private final List<Field> fields;
  private final UnusedPlan unusedPlan;

  /// A query in the form in which another node can plan it.
  public record Portable(
      String sql, Parameters parameters, SessionState state, List<Field> fields) {}

  Query(
      Services services, String sql, ParsedStatement parsed, Parameters parameters, Planned plan) {
    this.sql = sql;
    this.services = services;
    this.parsed = parsed;
    this.parameters = parameters;
    this.state = plan.state();
    this.fields = plan.statement().fields();
    this.unusedPlan = new UnusedPlan(plan);
  }

  @Override
  public List<Field> fields() {
    return fields;
  }

  /// Runs the query on the latest data.
  @Override
  public CompletableFuture<Void> run(Function<Workspace, Sink> results, Cancellation cancellation) {
    return services
        .running()
        .start(
            errand(),
            cancellation,
            run ->
                services
                    .runner()
                    .queries()
                    .start(planFor(run), run, results.apply(run.workspace())));
  }

  public Portable portable() {
    return new Portable(sql, parameters, state, fields);
  }

  /// Ties the query to the latest data, in up to `mostPieces` pieces.
  public PinnedQuery pin(int mostPieces) {
    return services
        .running()
        .audit(errand())
        .unlessDone(
            () -> {
              try (Run run =
                  services.running().begin(new Errand(state, sql, false), new Cancellation())) {
                if (!(planFor(run) instanceof BoundStatement.Query(QueryPlan plan))) {
                  throw new SheafException(
                      ErrorCode.INVALID_STATEMENT,
                      "EXPLAIN ANALYZE cannot be split into endpoints");
                }
                return new PinnedQuery(services, errand(), plan, run, mostPieces);
              }
            });
  }

  private Errand errand() {
    return new Errand(state, sql, parsed.isWork());
  }

  private BoundStatement planFor(Run run) {
    Planned earlier = unusedPlan.take();
    BoundStatement statement =
        run.adopt(services.planning().plan(parsed, parameters, run.catalog(), state, earlier));
    requireFields(statement.fields());
    return statement;
  }

  void requireFields(List<Field> others) {
    if (!others.equals(fields)) {
      throw new SheafException(
          ErrorCode.CONFLICT, "The columns of the result changed meanwhile; run the query again");
    }
  }
}
