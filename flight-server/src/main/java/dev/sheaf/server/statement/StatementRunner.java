package dev.sheaf.server.statement;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.exchange.Feed;
import dev.sheaf.exec.pipeline.Flow;
import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.View;
import dev.sheaf.planner.plan.BoundStatement;
import dev.sheaf.planner.plan.QueryPlan;
import dev.sheaf.planner.session.Settings;
import dev.sheaf.planner.syntax.Statement.IfPresent;
import dev.sheaf.server.catalog.Entry;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.load.Loader;
import dev.sheaf.server.query.QueryEngine;
import dev.sheaf.server.query.RunContext;
import dev.sheaf.server.statement.RunningStatements.Run;
import dev.sheaf.server.write.Committer;
import dev.sheaf.server.write.Flusher;
import dev.sheaf.server.write.Transactions;
import dev.sheaf.server.write.Transactions.Transaction;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/// Carries out planned statements.
public final class StatementRunner {
  private final QueryEngine engine;
  private final Loader loader;
  private final Committer committer;
  private final Transactions transactions;
  private final Flusher flusher;

  public StatementRunner(
      QueryEngine engine,
      Loader loader,
      Committer committer,
      Transactions transactions,
      Flusher flusher) {
    this.engine = engine;
    this.loader = loader;
    this.committer = committer;
    this.transactions = transactions;
    this.flusher = flusher;
  }

  /// Starts a statement that returns rows.
  CompletableFuture<Void> query(BoundStatement statement, Run run, Sink results) {
    RunContext context = run.context(null);
    return run.start(
        switch (statement) {
          case BoundStatement.Query(QueryPlan plan) -> engine.query(plan, context, results);
          case BoundStatement.ExplainAnalyze(QueryPlan plan) ->
              engine.explainAnalyze(plan, context, results);
          default -> throw new IllegalArgumentException("Not a query: " + statement);
        });
  }

  /// Runs any statement to its end, and returns the number of rows that it wrote.
  long update(BoundStatement statement, Run run, Session session) {
    switch (statement) {
      case BoundStatement.Query _, BoundStatement.ExplainAnalyze _ ->
          await(query(statement, run, () -> _ -> Sink.Push.NEEDS_INPUT));
      case BoundStatement.Insert insert -> {
        return insert(insert, run, null);
      }
      case BoundStatement.CreateTable create -> {
        return unless(
            create.ifNotExists(),
            ErrorCode.ALREADY_EXISTS,
            () -> createTable(create, false, run, null));
      }
      case BoundStatement.DropTable(String database, String name, boolean ifExists) ->
          commit(new Entry.DropTable(database, name), ifExists, ErrorCode.NOT_FOUND);
      case BoundStatement.CreateView(View view, IfPresent ifPresent) -> {
        boolean alters = ifPresent == IfPresent.ALTER;
        Entry put = new Entry.PutView(view, !alters, alters || ifPresent == IfPresent.REPLACE);
        commit(put, ifPresent == IfPresent.KEEP, ErrorCode.ALREADY_EXISTS);
      }
      case BoundStatement.DropView(String database, String name, boolean ifExists) ->
          commit(new Entry.DropView(database, name), ifExists, ErrorCode.NOT_FOUND);
      case BoundStatement.Analyze _ -> {}
      case BoundStatement.CreateDatabase(String name, boolean ifNotExists) ->
          commit(new Entry.CreateDatabase(name), ifNotExists, ErrorCode.ALREADY_EXISTS);
      case BoundStatement.DropDatabase(String name, boolean ifExists) ->
          commit(new Entry.DropDatabase(name), ifExists, ErrorCode.NOT_FOUND);
      case BoundStatement.Compact(Table table) -> flusher.flush(table.id(), run::checkNotCancelled);
      case BoundStatement.Use(String database) -> session.use(database);
      case BoundStatement.ChangeSettings(Settings settings) -> session.changeSettings(settings);
    }
    return 0;
  }

  long insert(BoundStatement.Insert insert, Run run, @Nullable Upload upload) {
    TableState table = run.catalog().tableState(insert.table().id()).orElseThrow();
    return load(transactions.append(table, run.workspace()), insert.rows(), run, upload);
  }

  long createTable(
      BoundStatement.CreateTable create, boolean replaces, Run run, @Nullable Upload upload) {
    Entry.NewTable table =
        new Entry.NewTable(create.database(), create.definition(), create.partitions());
    QueryPlan rows = create.rows();
    if (rows == null) {
      committer.commit(new Entry.CreateTable(table));
      return 0;
    }
    return load(transactions.create(table, replaces, run.workspace()), rows, run, upload);
  }

  private long load(Transaction transaction, QueryPlan rows, Run run, @Nullable Upload upload) {
    run.workspace().memory().onClose(transaction::close);
    Table table = transaction.table();
    Consumer<Flow> writer =
        flow ->
            loader.add(flow, table.definition(), table.partitions(), transaction, run.workspace());
    if (upload == null) {
      await(run.start(engine.write(rows, run.context(null), writer)));
    } else {
      run.unpin();
      try (Feed feed = new Feed(run.workspace())) {
        CompletableFuture<Void> loaded = run.start(engine.write(rows, run.context(feed), writer));
        // This thread may be waiting for its client, so a failed load tidies up without it.
        var _ = loaded.exceptionally(_ -> closeRun(run));
        pour(upload, feed);
        await(loaded);
      }
    }
    run.checkNotCancelled();
    return transaction.commit();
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

  private void commit(Entry entry, boolean tolerant, ErrorCode tolerated) {
    unless(tolerant, tolerated, () -> committer.commit(entry));
  }

  /// IF EXISTS and IF NOT EXISTS: only the log can say for sure, so its refusal is forgiven.
  private static long unless(boolean tolerant, ErrorCode tolerated, LongSupplier action) {
    try {
      return action.getAsLong();
    } catch (SheafException e) {
      if (tolerant && e.code() == tolerated) {
        return 0;
      }
      throw e;
    }
  }

  private static void await(CompletableFuture<Void> work) {
    try {
      work.join();
    } catch (CompletionException e) {
      throw SheafException.from(e);
    }
  }
}
