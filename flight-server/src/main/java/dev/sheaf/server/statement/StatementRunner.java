package dev.sheaf.server.statement;

import com.google.common.collect.Lists;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.external.FilesResolver;
import dev.sheaf.external.export.FileExport;
import dev.sheaf.planner.catalog.AccessChange;
import dev.sheaf.planner.catalog.CatalogDefinition;
import dev.sheaf.planner.catalog.Materialization;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.PartitionDefinition;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.catalog.View;
import dev.sheaf.planner.plan.BoundStatement;
import dev.sheaf.planner.plan.QueryPlan;
import dev.sheaf.planner.session.Settings;
import dev.sheaf.planner.syntax.Statement.IfPresent;
import dev.sheaf.server.catalog.ClusterChange;
import dev.sheaf.server.catalog.Entry;
import dev.sheaf.server.catalog.Epochs;
import dev.sheaf.server.catalog.TableChange;
import dev.sheaf.server.query.QueryEngine;
import dev.sheaf.server.upkeep.Compactor;
import dev.sheaf.server.upkeep.Timetable;
import dev.sheaf.server.write.Committer;
import dev.sheaf.server.write.UniqueIndexes;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Carries out planned statements.
public final class StatementRunner {
  private final QueryEngine engine;
  private final WriteRunner writes;
  private final Committer committer;
  private final Compactor compactor;
  private final Timetable timetable;
  private final UniqueIndexes uniqueIndexes;
  private final FilesResolver files;
  private final Administration administration;
  private final Refresher refresher;
  private final Queries queries;

  public StatementRunner(
      QueryEngine engine,
      WriteRunner writes,
      Committer committer,
      Compactor compactor,
      Timetable timetable,
      UniqueIndexes uniqueIndexes,
      FilesResolver files,
      Administration administration,
      Refresher refresher,
      ResultCache cache) {
    this.refresher = refresher;
    this.queries = new Queries(engine, cache);
    this.administration = administration;
    this.files = files;
    this.engine = engine;
    this.writes = writes;
    this.committer = committer;
    this.compactor = compactor;
    this.timetable = timetable;
    this.uniqueIndexes = uniqueIndexes;
  }

  Queries queries() {
    return queries;
  }

  /// Runs any statement to its end, and returns the number of rows that it wrote or deleted.
  long update(BoundStatement statement, Run run, Session session) {
    switch (statement) {
      case BoundStatement.Query _, BoundStatement.ExplainAnalyze _ ->
          Run.await(queries.start(statement, run, () -> _ -> Sink.Push.NEEDS_INPUT));
      case BoundStatement.Write write -> {
        return write(write, run, null);
      }
      case BoundStatement.Export(Map<String, String> options, QueryPlan rows) -> {
        return export(options, rows, run);
      }
      case BoundStatement.Truncate truncate -> {
        return writes.truncate(truncate, run);
      }
      case BoundStatement.CreateTable create -> {
        return unless(
            create.ifNotExists(),
            ErrorCode.ALREADY_EXISTS,
            () -> createTable(create, false, run, null));
      }
      case BoundStatement.DropTable(
              String database,
              String name,
              boolean ifExists,
              boolean force) ->
          commit(new Entry.DropTable(database, name, force), ifExists, ErrorCode.NOT_FOUND);
      case BoundStatement.RecoverTable(String database, String name) ->
          committer.commit(new Entry.RecoverTable(database, name));
      case BoundStatement.Redefine(Table table, TableDefinition definition) ->
          redefine(table, definition, run);
      case BoundStatement.RenameTable(Table table, String name, List<View> followers) ->
          committer.commit(
              new Entry.Together(
                  Stream.<Entry>concat(
                          Stream.of(new Entry.RenameTable(table.id(), name)),
                          followers.stream().map(view -> new Entry.PutView(view, false, true)))
                      .toList()));
      case BoundStatement.SwapTables(Table table, Table other) ->
          committer.commit(new Entry.SwapTables(table.id(), other.id()));
      case BoundStatement.AddPartitions(Table table, List<PartitionDefinition> partitions) ->
          change(table, new TableChange.AddPartitions(partitions));
      case BoundStatement.DropPartitions(Table table, List<Partition> partitions, boolean force) ->
          change(
              table,
              new TableChange.DropPartitions(Lists.transform(partitions, Partition::id), force));
      case BoundStatement.RecoverPartition(Table table, String name) ->
          change(table, new TableChange.RecoverPartition(name));
      case BoundStatement.Compact(Table table, List<Partition> partitions, boolean cumulative) -> {
        run.unpin();
        compactor.compact(table.id(), partitions, cumulative, run::checkNotCancelled);
      }
      case BoundStatement.CreateView(View view, IfPresent ifPresent) ->
          unless(
              ifPresent == IfPresent.KEEP,
              ErrorCode.ALREADY_EXISTS,
              () -> putView(view, ifPresent, run));
      case BoundStatement.RefreshView(View view, boolean force) ->
          refresher.refresh(view, force, run);
      case BoundStatement.DropView(String database, String name, boolean ifExists) ->
          commit(new Entry.DropView(database, name), ifExists, ErrorCode.NOT_FOUND);
      case BoundStatement.Analyze _, BoundStatement.Nothing _ -> {}
      case BoundStatement.CreateUser user -> administration.createUser(user);
      case BoundStatement.SetPassword set -> administration.setPassword(set, session);
      case BoundStatement.Administer(AccessChange change, boolean isLenient) ->
          administration.change(change, isLenient);
      case BoundStatement.Kill(long id) -> administration.kill(id, run);
      case BoundStatement.Backup backup -> {
        return administration.backUp(backup, run);
      }
      case BoundStatement.Restore restore -> {
        return administration.restore(restore, run);
      }
      case BoundStatement.Decommission(List<String> nodes, boolean isCancelled) ->
          committer.commit(
              new ClusterChange.SetLeaving(
                  nodes.stream().map(run.catalog().cluster()::named).toList(), !isCancelled));
      case BoundStatement.CreateDatabase(String name, boolean ifNotExists) ->
          commit(
              Entry.By.of(run.userId(), new Entry.CreateDatabase(name)),
              ifNotExists,
              ErrorCode.ALREADY_EXISTS);
      case BoundStatement.DropDatabase(String name, boolean ifExists, boolean force) ->
          commit(new Entry.DropDatabase(name, force), ifExists, ErrorCode.NOT_FOUND);
      case BoundStatement.RecoverDatabase(String name) ->
          committer.commit(new Entry.RecoverDatabase(name));
      case BoundStatement.Use(String catalog, String database) -> session.enter(catalog, database);
      case BoundStatement.CreateCatalog(CatalogDefinition catalog, boolean ifNotExists) ->
          administration.createCatalog(catalog, ifNotExists);
      case BoundStatement.ChangeSettings(Settings settings) -> session.changeSettings(settings);
    }
    return 0;
  }

  long write(BoundStatement.Write write, Run run, @Nullable Upload upload) {
    return writes.write(write, run, upload);
  }

  long createTable(
      BoundStatement.CreateTable create, boolean replaces, Run run, @Nullable Upload upload) {
    Entry.NewTable table =
        new Entry.NewTable(create.database(), create.definition(), create.partitions());
    QueryPlan rows = create.rows();
    if (rows == null) {
      committer.commit(Entry.By.of(run.userId(), new Entry.CreateTable(table)));
      return 0;
    }
    return writes.create(table, replaces, rows, "", run, upload);
  }

  private long putView(View view, IfPresent ifPresent, Run run) {
    boolean alters = ifPresent == IfPresent.ALTER;
    committer.commit(new Entry.PutView(view, !alters, alters || ifPresent == IfPresent.REPLACE));
    if (view.isMaterialized()
        && !alters
        && view.stored().refresh() != Materialization.Refresh.DEFERRED) {
      refresher.build(view, run);
    }
    return 0;
  }

  private long export(Map<String, String> options, QueryPlan rows, Run run) {
    FileExport file =
        files.export(options, rows.fields(), engine.crew(run.settings()), run.workspace());
    Sink writer =
        () ->
            batch -> {
              file.write(batch);
              return Sink.Push.NEEDS_INPUT;
            };
    Run.await(queries.start(rows, run.snapshot(), run.context(null), run, writer));
    run.checkNotCancelled();
    return file.commit();
  }

  /// The new definition holds at once, and answers never wait for segments to follow it. Whatever
  /// keeps the statement from seeing that through leaves it to background compaction.
  private void redefine(Table table, TableDefinition definition, Run run) {
    Epochs before = run.snapshot().state(table).epochs();
    Entry entry =
        new Entry.Change(table.id(), new TableChange.Redefine(before.definition(), definition));
    uniqueIndexes.redefine(
        table.id(), definition, entry, committer::commit, run.workspace(), run::checkNotCancelled);
    run.unpin();
    try {
      timetable.follow(table.id());
      Epochs after = Committer.present(committer.catalog(), table.id()).epochs();
      if (after.segments() != before.segments() || after.buckets() != before.buckets()) {
        compactor.bringUpToDate(table.id(), run::checkNotCancelled);
      }
    } catch (SheafException e) {
      if (e.code() != ErrorCode.CONFLICT) {
        throw new SheafException(
            e.code(),
            "The table was altered, but its rows are still to be rewritten: " + e.getMessage(),
            e);
      }
    }
  }

  private void change(Table table, TableChange change) {
    committer.commit(new Entry.Change(table.id(), change));
  }

  private void commit(Entry entry, boolean tolerant, ErrorCode tolerated) {
    unless(tolerant, tolerated, () -> committer.commit(entry));
  }

  /// IF EXISTS and IF NOT EXISTS: only the log can say for sure, so its refusal is forgiven.
  static long unless(boolean tolerant, ErrorCode tolerated, LongSupplier action) {
    try {
      return action.getAsLong();
    } catch (SheafException e) {
      if (tolerant && e.code() == tolerated) {
        return 0;
      }
      throw e;
    }
  }
}
