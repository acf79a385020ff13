package dev.sheaf.server.statement;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.planner.Planner;
import dev.sheaf.planner.plan.BoundStatement;
import dev.sheaf.server.catalog.Clearance;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.statement.WriteRunner.Piece;
import dev.sheaf.server.write.Transaction;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/// One write whose rows come in named parts, from any number of connections. Its commit says which
/// parts count, so a sender that failed can be replaced by another under a new name. Closed before
/// that, it leaves nothing.
public final class StagedLoad implements AutoCloseable {
  private static final int MAX_PARTS = 100_000;
  private static final int LONGEST_NAME = 128;

  private final Services services;
  private final Errand errand;
  private final Clearance clearance;
  private final Transaction transaction;
  private final boolean overwrites;
  private final String label;

  /// Outlasts the parts, for what they spill and the commit reads.
  private final MemoryScope memory;

  /// Held while it commits or closes.
  private final Object ending = new Object();

  private final Set<String> names = new HashSet<>();
  private final Map<String, Piece> finished = new ConcurrentHashMap<>();
  private final Set<Run> running = ConcurrentHashMap.newKeySet();
  private boolean sealed;

  StagedLoad(
      Services services,
      Errand errand,
      Clearance clearance,
      Transaction transaction,
      boolean overwrites,
      String label) {
    this.services = services;
    this.errand = errand;
    this.clearance = clearance;
    this.transaction = transaction;
    this.overwrites = overwrites;
    this.label = label;
    this.memory = services.running().newScope(errand.session());
  }

  /// Writes one part durably, and returns the number of its rows.
  public long add(String name, Upload upload, Cancellation cancellation) {
    Run run = begin(name, cancellation);
    try (run) {
      run.awaitTurn().relyOn(clearance);
      TableState table = services.transactions().tableOf(transaction);
      Planner planner = services.planning().planner(run.catalog(), errand.session(), run.now());
      BoundStatement.Write write = planner.planIngest(table.table(), upload.fields(), "");
      Piece piece = services.writes().stage(write, table, transaction, run, upload);
      finished.put(name, piece);
      return piece.rows();
    } finally {
      running.remove(run);
    }
  }

  /// Makes these parts visible, all at once. Where keys meet, a later one wins. It can be tried
  /// only once.
  ///
  /// @return the rows written
  public long commit(List<String> parts, Cancellation cancellation) {
    return services.running().audit(errand).around(() -> publish(parts, cancellation));
  }

  private long publish(List<String> parts, Cancellation cancellation) {
    synchronized (ending) {
      if (!seal()) {
        throw ended();
      }
      List<Piece> pieces = parts.stream().map(this::take).toList();
      services.running().catchUp();
      return services
          .running()
          .register(errand, cancellation, memory::newChild)
          .awaitTurn()
          .perform(
              run -> {
                run.relyOn(clearance);
                return services.writes().commit(pieces, transaction, overwrites, label, run);
              });
    }
  }

  @Override
  public void close() {
    synchronized (ending) {
      var _ = seal();
      try (memory) {
        transaction.close();
      }
    }
  }

  private synchronized Run begin(String name, Cancellation cancellation) {
    if (sealed) {
      throw ended();
    }
    if (names.size() == MAX_PARTS || name.length() > LONGEST_NAME) {
      throw new SheafException(
          ErrorCode.LIMIT_EXCEEDED,
          "A stage takes up to %d parts, with names of up to %d characters"
              .formatted(MAX_PARTS, LONGEST_NAME));
    }
    if (!names.add(name)) {
      throw new SheafException(
          ErrorCode.ALREADY_EXISTS,
          "The stage has had a part '%s'; give each attempt a name of its own".formatted(name));
    }
    Run run = services.running().register(errand, cancellation, memory::newChild);
    running.add(run);
    return run;
  }

  /// Stops the parts under way, and admits no more. False if that had been done.
  private boolean seal() {
    synchronized (this) {
      if (sealed) {
        return false;
      }
      sealed = true;
    }
    Run.stop(List.copyOf(running), ended());
    return true;
  }

  private Piece take(String name) {
    Piece piece = finished.remove(name);
    if (piece == null) {
      throw new SheafException(
          ErrorCode.NOT_FOUND,
          "The stage has no finished part '%s', or it is named twice; nothing was written"
              .formatted(name));
    }
    return piece;
  }

  private static SheafException ended() {
    return new SheafException(ErrorCode.CANCELLED, "The stage has been committed or given up");
  }
}
