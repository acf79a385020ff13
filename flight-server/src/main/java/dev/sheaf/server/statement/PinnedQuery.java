package dev.sheaf.server.statement;

import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.plan.QueryPlan;
import dev.sheaf.planner.session.Settings;
import dev.sheaf.server.catalog.Clearance;
import dev.sheaf.server.catalog.Member;
import dev.sheaf.server.history.AuditLog;
import dev.sheaf.server.query.Assignment;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/// A query that is tied to one version of the data until it is closed. Its pieces together are its
/// result. They may be run in any order, side by side, and any number of times.
public final class PinnedQuery implements AutoCloseable {
  private final Services services;
  private final Errand errand;
  private final Settings settings;
  private final Clearance clearance;
  private final QueryPlan plan;
  private final Instant now;
  private final long estimatedRows;
  private final List<FrozenRows.Piece> pieces;
  private final Map<UUID, Member> members;
  private final Runnable releaseFiles;
  private final Set<Cancellation> running = new HashSet<>();
  private boolean closed;

  /// A piece in the form in which another node can run it.
  public record Portable(String sql, List<Field> fields, Assignment work, Clearance clearance) {}

  PinnedQuery(Services services, Errand errand, QueryPlan planned, Run run, int mostPieces) {
    this.services = services;
    this.errand = errand;
    this.settings = run.settings();
    this.clearance = run.clearance();
    QueryPlan alone = planned.alone();
    boolean splits = alone.isRowByRow();
    this.plan =
        (!splits ? planned : mostPieces > 1 ? alone.onOneThreadIfCopying() : alone).detached();
    this.members = run.catalog().cluster().members();
    this.now = run.now();
    this.estimatedRows = Math.round(alone.estimates().get().applyAsDouble(alone.root().root()));
    FrozenRows rows = FrozenRows.of(plan.scans(), run.snapshot());
    this.pieces =
        splits
            ? rows.split(mostPieces, services.planning()::isUp)
            : List.of(new FrozenRows.Piece(rows, null));
    this.releaseFiles = run.snapshot().keep(rows.segments());
  }

  public int pieceCount() {
    return pieces.size();
  }

  /// What the optimizer expects of all pieces together.
  public long estimatedRows() {
    return estimatedRows;
  }

  /// About the heap that it keeps from being freed.
  public long heldBytes() {
    return pieces.stream().mapToLong(piece -> piece.rows().heldBytes()).sum();
  }

  /// The address of the node that holds a piece's rows, if this is a cluster.
  public Optional<String> homeOf(int index) {
    return Optional.ofNullable(pieces.get(index).home()).map(members::get).map(Member::url);
  }

  /// Its files stay for as long as this query is open.
  public Portable portable(int index) {
    return new Portable(
        AuditLog.excerpt(errand.text()),
        plan.fields(),
        Assignment.ofAll(plan.alone(), pieces.get(index).rows(), settings, now),
        clearance);
  }

  public ResultSource piece(int index) {
    FrozenRows rows = pieces.get(index).rows();
    return new ResultSource() {
      @Override
      public List<Field> fields() {
        return plan.fields();
      }

      @Override
      public CompletableFuture<Void> run(
          Function<Workspace, Sink> results, Cancellation cancellation) {
        admit(cancellation);
        CompletableFuture<Void> outcome =
            services
                .running()
                .start(
                    errand,
                    cancellation,
                    run -> {
                      run.relyOn(clearance);
                      return services
                          .runner()
                          .queries()
                          .start(plan, rows, now, run, results.apply(run.workspace()));
                    });
        var _ = outcome.whenComplete((_, _) -> dismiss(cancellation));
        return outcome;
      }
    };
  }

  /// Pieces that are still running fail.
  @Override
  public void close() {
    List<Cancellation> last;
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
      last = List.copyOf(running);
    }
    last.forEach(Cancellation::cancel);
    releaseFiles.run();
  }

  private synchronized void admit(Cancellation cancellation) {
    if (closed) {
      cancellation.cancel();
    } else {
      running.add(cancellation);
    }
  }

  private synchronized void dismiss(Cancellation cancellation) {
    running.remove(cancellation);
  }
}
