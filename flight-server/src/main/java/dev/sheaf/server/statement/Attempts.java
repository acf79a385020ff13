package dev.sheaf.server.statement;

import com.google.common.base.Suppliers;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.pipeline.Execution;
import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.exec.spill.Spill;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.plan.Dispersal;
import dev.sheaf.planner.plan.QueryPlan;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/// Runs a query that has lost a node again, on others, for as long as it has given no row.
final class Attempts implements Sink {
  private final Run run;
  private final Sink results;
  private final Supplier<Sink.Writer> writer;
  private final Preparer preparer;
  private volatile boolean hasGivenRows;

  interface Preparer {
    Execution prepare(QueryPlan plan, Workspace workspace, Sink results);
  }

  private Attempts(Run run, Sink results, Preparer preparer) {
    this.run = run;
    this.results = results;
    this.writer = Suppliers.memoize(results::open);
    this.preparer = preparer;
  }

  static CompletableFuture<Void> start(QueryPlan plan, Run run, Sink results, Preparer preparer) {
    return plan.dispersal() == null
        ? run.start(preparer.prepare(plan, run.workspace(), results))
        : new Attempts(run, results, preparer).attempt(plan);
  }

  private CompletableFuture<Void> attempt(QueryPlan plan) {
    Workspace own = Spill.childOf(run.workspace());
    CompletableFuture<Void> outcome;
    try {
      outcome = run.start(preparer.prepare(plan, own, this));
    } catch (SheafException e) {
      outcome = CompletableFuture.failedFuture(e);
    }
    // Asynchronous, since a failure may come on a network thread.
    return outcome.exceptionallyComposeAsync(
        thrown -> {
          SheafException failure = SheafException.from(thrown);
          Dispersal dispersal = plan.dispersal();
          if (dispersal == null || hasGivenRows || failure.code() != ErrorCode.UNAVAILABLE) {
            throw failure;
          }
          own.memory().close();
          run.checkNotCancelled();
          return attempt(dispersal.fallback().get());
        });
  }

  @Override
  public Writer open() {
    return new Writer() {
      @Override
      public Push push(Batch batch) {
        hasGivenRows = true;
        return writer.get().push(batch);
      }

      @Override
      public void finish() {
        hasGivenRows = true;
        writer.get().finish();
      }
    };
  }

  @Override
  public void finish() {
    results.finish();
  }
}
