package dev.sheaf.server.statement;

import com.google.common.collect.Lists;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.exchange.Feed;
import dev.sheaf.exec.pipeline.Flow;
import dev.sheaf.exec.pipeline.Operator;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.catalog.ColumnDefinition;
import dev.sheaf.planner.catalog.KeyModel;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.logic.Guarantees;
import dev.sheaf.planner.plan.BoundStatement;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.QueryPlan;
import dev.sheaf.planner.plan.WriteKind;
import dev.sheaf.planner.session.Settings;
import dev.sheaf.server.catalog.Entry;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.load.ArrivalOrder;
import dev.sheaf.server.load.AutoIncrement;
import dev.sheaf.server.load.LoadTarget;
import dev.sheaf.server.load.Loader;
import dev.sheaf.server.load.RowDeletions;
import dev.sheaf.server.load.RowMerging;
import dev.sheaf.server.query.QueryEngine;
import dev.sheaf.server.write.Counters;
import dev.sheaf.server.write.PartitionLocks.Claim;
import dev.sheaf.server.write.StagedWrite;
import dev.sheaf.server.write.Transaction;
import dev.sheaf.server.write.Transactions;
import dev.sheaf.store.keys.KeyRule;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Carries out the statements that change rows. Each returns the number that it wrote or deleted.
public final class WriteRunner {
  /// Lets the rows that a statement gave be counted, before keys make them fewer.
  private static final Operator PASS = () -> Operator.Step.NeedsInput::new;

  private final QueryEngine engine;
  private final Loader loader;
  private final Transactions transactions;
  private final Counters counters;

  public WriteRunner(
      QueryEngine engine, Loader loader, Transactions transactions, Counters counters) {
    this.engine = engine;
    this.loader = loader;
    this.transactions = transactions;
    this.counters = counters;
  }

  /// The locks that a statement must hold before it takes its snapshot, since what it writes rests
  /// on rows that it replaces.
  static Optional<Claim> claimOf(BoundStatement statement) {
    if (statement instanceof BoundStatement.Truncate(Table table, List<Partition> partitions, _)) {
      return Optional.of(claimOf(table, partitions));
    }
    if (!(statement instanceof BoundStatement.Write write)) {
      return Optional.empty();
    }
    Table table = write.table();
    List<Plan.Scan> scans = write.rows().scansOf(table);
    return switch (write.kind()) {
      case WriteKind.Change change when !change.inserts() ->
          Optional.of(
              claimOf(
                  table,
                  scans.stream()
                      .filter(Plan.Scan::readsRowIds)
                      .flatMap(scan -> scan.tablets().partitions().stream())
                      .toList()));
      case WriteKind.Change _ -> Optional.of(Claim.ofAll(table.id()));
      case WriteKind.Add _ when !table.definition().model().hasUniqueKeys() -> Optional.empty();
      case WriteKind.Add _, WriteKind.Overwrite _ ->
          scans.isEmpty() ? Optional.empty() : Optional.of(targetsOf(write));
    };
  }

  long write(BoundStatement.Write write, Run run, @Nullable Upload upload) {
    if (!write.label().isEmpty() && run.catalog().hasCommitted(write.label(), write.table())) {
      if (upload != null) {
        // A client hears its answer only once it has sent everything.
        upload.writeTo(_ -> run.checkNotCancelled(), run.workspace());
      }
      return 0;
    }
    Transaction transaction = transactions.begin(write.table().id());
    return load(write, transaction, run.snapshot().state(write.table()), run, upload);
  }

  long create(
      Entry.NewTable table,
      boolean replaces,
      QueryPlan rows,
      String label,
      Run run,
      @Nullable Upload upload) {
    Transaction transaction = transactions.create(table, replaces, run.userId());
    TableState state = transactions.tableOf(transaction);
    BoundStatement.Write write =
        new BoundStatement.Write(state.table(), rows, WriteKind.ADD, List.of(), label);
    return load(write, transaction, state, run, upload);
  }

  /// Works out a write's rows, and keeps none. Returns how many there were.
  long rehearse(BoundStatement.Write write, Run run) {
    Profile given = new Profile();
    execute(
        write.rows(),
        flow -> flow.through(PASS, given).into(() -> _ -> Sink.Push.NEEDS_INPUT, new Profile()),
        run,
        null);
    return given.outputRows();
  }

  int threads(Settings settings) {
    return engine.crew(settings).threads();
  }

  /// Rows that wait in segments for their transaction's commit.
  record Piece(Transaction.Staging load, WriteKind.Add kind, long rows) {}

  Piece stage(
      BoundStatement.Write write,
      TableState table,
      Transaction transaction,
      Run run,
      Upload upload) {
    Transaction.Staging load = transaction.newLoadOfSegments(table);
    return new Piece(
        load,
        (WriteKind.Add) write.kind(),
        fill(write, table, transaction, load, PASS, run, upload));
  }

  /// Commits some of a transaction's pieces, and gives up the others.
  ///
  /// @param overwrites whether they take the place of all the table's rows
  long commit(
      List<Piece> pieces, Transaction transaction, boolean overwrites, String label, Run run) {
    WriteKind.Add kind = pieces.isEmpty() ? new WriteKind.Add(Set.of()) : pieces.getFirst().kind;
    if (pieces.stream().anyMatch(piece -> !piece.kind.equals(kind))) {
      throw new SheafException(
          ErrorCode.INVALID_INPUT, "The parts of a partial update must all have the same columns");
    }
    List<Transaction.Staging> loads = pieces.stream().map(Piece::load).toList();
    transaction.keepOnly(loads);
    StagedWrite write =
        new StagedWrite(
            transaction,
            loads,
            keyRule(transactions.tableOf(transaction).definition(), kind, kind.omitted()),
            kind.omitted(),
            overwrites
                ? new StagedWrite.Everything(Claim.ofAll(transaction.tableId()), null)
                : StagedWrite.Removal.NONE,
            label);
    return commit(write, run) ? pieces.stream().mapToLong(Piece::rows).sum() : 0;
  }

  long truncate(BoundStatement.Truncate truncate, Run run) {
    TableState table = run.snapshot().state(truncate.table());
    try (Transaction transaction = transactions.begin(table.id())) {
      StagedWrite.Removal all =
          new StagedWrite.Everything(claimOf(table.table(), truncate.partitions()), table);
      var _ = commit(new StagedWrite(transaction, List.of(), null, Set.of(), all, ""), run);
    }
    return truncate.counts()
        ? truncate.partitions().stream().mapToLong(each -> table.partition(each.id()).rows()).sum()
        : 0;
  }

  private long load(
      BoundStatement.Write write,
      Transaction transaction,
      TableState table,
      Run run,
      @Nullable Upload upload) {
    Workspace workspace = run.workspace();
    workspace.memory().onClose(transaction::close);
    Transaction.Staging staging = transaction.newLoad(table);
    RowDeletions deletions = new RowDeletions(workspace);
    long rows =
        fill(
            write,
            table,
            transaction,
            staging,
            write.kind() instanceof WriteKind.Change ? deletions : PASS,
            run,
            upload);
    StagedWrite.Removal removal = StagedWrite.Removal.NONE;
    if (write.kind() instanceof WriteKind.Change change) {
      RowDeletions.Result found = deletions.result();
      if (found.hadRepeats() && !change.allowsRepeats()) {
        throw new SheafException(
            ErrorCode.INVALID_VALUE,
            "A row of table %s matches several rows of the source, so it is not clear what it should become"
                .formatted(table.definition().name()));
      }
      rows = found.deleted().count() + found.inserted();
      removal = new StagedWrite.Found(run.snapshot().numbers(), found.deleted());
    } else if (write.kind() instanceof WriteKind.Overwrite(boolean onlyWritten)) {
      removal =
          new StagedWrite.Everything(
              onlyWritten ? null : targetsOf(write), run.lease() == null ? null : table);
    }
    Set<Integer> omitted = write.kind() instanceof WriteKind.Add add ? add.omitted() : Set.of();
    KeyRule keys = keyRule(table.definition(), write.kind(), omitted);
    return commit(
            new StagedWrite(transaction, List.of(staging), keys, omitted, removal, write.label()),
            run)
        ? rows
        : 0;
  }

  /// Runs the plan of a write into `staging`, and returns how many rows came through `first`.
  private long fill(
      BoundStatement.Write write,
      TableState table,
      Transaction transaction,
      Transaction.Staging staging,
      Operator first,
      Run run,
      @Nullable Upload upload) {
    Profile given = new Profile();
    Consumer<Flow> writer =
        flow -> {
          flow.through(first, given);
          LoadTarget target = new LoadTarget(table.table(), table.schema(), write.partitions());
          loader.add(
              prepared(flow, write, transaction, run),
              target,
              staging,
              engine.crew(run.settings()),
              run.workspace());
        };
    execute(write.rows(), writer, run, upload);
    return given.outputRows();
  }

  private boolean commit(StagedWrite write, Run run) {
    run.checkNotCancelled();
    return transactions.commit(write, run.lease(), run.workspace(), run::checkNotCancelled);
  }

  /// The rows as a [LoadTarget] takes them.
  private Flow prepared(Flow rows, BoundStatement.Write write, Transaction transaction, Run run) {
    TableDefinition table = write.table().definition();
    Workspace workspace = run.workspace();
    for (ColumnDefinition column : table.columns()) {
      if (column.isAutoIncrement()) {
        rows.through(
            new AutoIncrement(
                column, table.position(column.id()), counters.of(transaction), workspace),
            new Profile());
      }
    }
    if (!table.model().hasUniqueKeys()) {
      return rows;
    }
    rows.through(new ArrivalOrder(workspace), new Profile());
    boolean mayRepeat = addsKeys(write.kind()) && !Guarantees.hasOneRow(write.rows().root().root());
    return table.model() == KeyModel.AGGREGATE && mayRepeat
        ? RowMerging.add(rows, table, Set.of(), workspace)
        : rows;
  }

  private static @Nullable KeyRule keyRule(
      TableDefinition table, WriteKind kind, Set<Integer> omitted) {
    // A row that is updated keeps its key, but one that is deleted twice leaves two tombstones.
    boolean mayMeet = addsKeys(kind) || !table.key().sequence().isEmpty();
    if (!table.model().hasUniqueKeys() || !mayMeet) {
      return null;
    }
    if (omitted.isEmpty()) {
      return table.model() == KeyModel.AGGREGATE ? KeyRule.AGGREGATE : KeyRule.REPLACE;
    }
    return Collections.disjoint(omitted, table.key().sequence())
        ? KeyRule.COMPLETE
        : KeyRule.COMPLETE_UNRANKED;
  }

  private static boolean addsKeys(WriteKind kind) {
    return !(kind instanceof WriteKind.Change change) || change.inserts();
  }

  private static Claim targetsOf(BoundStatement.Write write) {
    return write.partitions().isEmpty()
        ? Claim.ofAll(write.table().id())
        : claimOf(write.table(), write.partitions());
  }

  private static Claim claimOf(Table table, List<Partition> partitions) {
    return Claim.of(table.id(), Lists.transform(partitions, Partition::id));
  }

  private void execute(QueryPlan rows, Consumer<Flow> writer, Run run, @Nullable Upload upload) {
    if (upload == null) {
      if (rows.scans().isEmpty()) {
        run.unpin();
      }
      Run.await(run.start(engine.write(rows, run.snapshot(), run.context(null), writer)));
      return;
    }
    run.unpin();
    try (Feed feed = new Feed(run.workspace())) {
      CompletableFuture<Void> loaded =
          run.start(engine.write(rows, run.snapshot(), run.context(feed), writer));
      // This thread may be waiting for its client, so a failed load tidies up without it.
      var _ = loaded.exceptionally(_ -> closeRun(run));
      pour(upload, feed);
      Run.await(loaded);
    }
  }

  private static @Nullable Void closeRun(Run run) {
    run.close();
    return null;
  }

  /// Every failure goes to the pipeline, which reports the first.
  private static void pour(Upload upload, Feed feed) {
    try {
      upload.writeTo(
          batch -> {
            if (!feed.put(batch)) {
              throw new SheafException(ErrorCode.CANCELLED, "The load has stopped");
            }
          },
          feed.workspace());
      feed.finish();
    } catch (RuntimeException | Error e) {
      feed.fail(e);
    }
  }
}
