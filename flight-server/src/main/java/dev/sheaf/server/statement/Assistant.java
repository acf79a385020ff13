package dev.sheaf.server.statement;

import dev.sheaf.server.query.Assignment;
import dev.sheaf.server.query.Figures;
import dev.sheaf.server.query.QueryEngine;
import dev.sheaf.server.query.Team;
import java.util.concurrent.CompletableFuture;

/// Does this node's part of the queries that others coordinate.
public final class Assistant {
  private final RunningStatements running;
  private final QueryEngine engine;

  public Assistant(RunningStatements running, QueryEngine engine) {
    this.running = running;
    this.engine = engine;
  }

  /// The coordinator's snapshot keeps the files, so this node need not have caught up with it.
  public CompletableFuture<Figures> run(Assignment work, Team team, Cancellation cancellation) {
    CompletableFuture<Figures> figures = new CompletableFuture<>();
    return running
        .start(
            new Errand(SessionState.ofNobody(work.settings()), "", false),
            cancellation,
            run -> {
              run.unpin();
              return run.start(engine.assist(work, team, run.workspace(), figures::complete));
            })
        .thenCompose(_ -> figures);
  }
}
