package dev.sheaf.server.write;

import com.google.common.base.Suppliers;
import dev.sheaf.exec.value.StatementTime;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.optimize.Optimizer;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.session.Settings;
import dev.sheaf.planner.view.StoredView;
import dev.sheaf.planner.view.ViewShape;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.catalog.Entry;
import dev.sheaf.server.catalog.PartitionState;
import dev.sheaf.server.catalog.TableChange;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.log.Log;
import dev.sheaf.server.query.RunContext;
import dev.sheaf.server.view.ViewContents;
import dev.sheaf.server.view.ViewIndex;
import dev.sheaf.server.write.ChangedRows.Kind;
import dev.sheaf.server.write.SliceWriter.Effect;
import dev.sheaf.server.write.SliceWriter.Work;
import dev.sheaf.store.keys.KeyRule;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Works out what a write means for its table's synchronous views. A slice for which that fails, or
/// would take much longer than the write, is left stale for a refresh, and the write goes on.
public final class Followers {
  private static final Logger LOGGER = LoggerFactory.getLogger(Followers.class);

  /// A write may read this many rows that it does not change, and some more for each that it does.
  private static final long SPARE_ROWS = 100_000;

  private static final long SPARE_PER_ROW = 8;

  private final ViewIndex index;
  private final SliceWriter writer;

  public Followers(ViewIndex index, SliceWriter writer) {
    this.index = index;
    this.writer = writer;
  }

  /// @param write one of those that make the change, which are alike
  /// @param transaction the one that commits, with which the views' own are closed
  List<Entry.FillView> stage(
      Catalog catalog,
      TableChange.Write change,
      StagedWrite write,
      Transaction transaction,
      Workspace workspace,
      Runnable checkpoint) {
    TableState table = Committer.present(catalog, transaction.tableId());
    boolean areMerged =
        write.keys() == KeyRule.AGGREGATE && write.removal() instanceof StagedWrite.None;
    Supplier<ChangedRows> rows = Suppliers.memoize(() -> new ChangedRows(table, change));
    List<Entry.FillView> fills = new ArrayList<>();
    long loggedBytes = 0;
    for (StoredView view : index.reading(catalog, table.id())) {
      if (!follows(view, table.table())) {
        continue;
      }
      try {
        ViewContents contents = new ViewContents(view, catalog);
        List<Work> work =
            change.statements().entrySet().stream()
                .flatMap(
                    each ->
                        workFor(
                            contents,
                            table.partition(each.getKey()),
                            each.getValue(),
                            rows.get(),
                            areMerged)
                            .stream())
                .toList();
        if (!work.isEmpty()) {
          Settings settings = StoredView.settingsOf(view.view());
          Optimizer optimizer =
              new Optimizer(
                  settings,
                  new StatementTime(settings.timeZone(), catalog.time()),
                  _ -> Optional.empty(),
                  null);
          SliceWriter.Source source =
              new SliceWriter.Source(
                  rows.get(),
                  optimizer,
                  new RunContext(settings, catalog.time(), workspace),
                  checkpoint);
          Transaction own = transaction.beside(view.storageId());
          fills.add(
              writer.stage(
                  contents,
                  work,
                  source,
                  own,
                  /* mayLog= */ loggedBytes < Log.MAX_ENTRY_BYTES / 8));
          loggedBytes += own.admittedBytes();
        }
      } catch (RuntimeException e) {
        checkpoint.run();
        LOGGER.debug("A write leaves view {} stale", view.view().qualifiedName(), e);
      }
    }
    return fills;
  }

  /// What it reads may have changed since it was allowed to slow this table's writes.
  private static boolean follows(StoredView view, Table table) {
    return view.view().follows(table.definition().name())
        && Names.same(view.view().database(), table.database())
        && view.shape().canFollowWrites();
  }

  private static Optional<Work> workFor(
      ViewContents view,
      PartitionState partition,
      long versions,
      ChangedRows rows,
      boolean areMerged) {
    ViewShape shape = view.view().shape();
    long id = partition.id();
    long added = rows.addedTo(id);
    long removed = rows.removedFrom(id);
    long kept = partition.rows() - removed;
    boolean retracts = shape.canRetract(areMerged);
    // A stale slice may be in the middle of a refresh, which renewing it would spoil.
    if (removed > 0
        && view.isFresh(id)
        && kept <= (retracts ? removed : SPARE_ROWS + SPARE_PER_ROW * (added + removed))) {
      return Optional.of(
          new Work(
              id,
              Effect.RENEWS,
              versions,
              kept + added == 0
                  ? List.of()
                  : List.of(shape.addition(id, rows.source(Kind.AFTER, id)))));
    }
    if (removed > 0 && !retracts) {
      return Optional.empty();
    }
    List<Plan> plans = new ArrayList<>();
    if (added > 0) {
      plans.add(shape.addition(id, rows.source(Kind.ADDED, id)));
    }
    if (removed > 0) {
      plans.add(shape.retraction(id, rows.source(Kind.REMOVED, id)));
    }
    return Optional.of(new Work(id, removed > 0 ? Effect.RETRACTS : Effect.ADDS, versions, plans));
  }
}
