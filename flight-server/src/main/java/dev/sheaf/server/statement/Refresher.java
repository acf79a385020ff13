package dev.sheaf.server.statement;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.value.StatementTime;
import dev.sheaf.planner.catalog.CatalogView;
import dev.sheaf.planner.catalog.ExternalCatalog;
import dev.sheaf.planner.catalog.Materialization;
import dev.sheaf.planner.catalog.NamedTable;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.PartitionScheme;
import dev.sheaf.planner.catalog.Securable;
import dev.sheaf.planner.catalog.View;
import dev.sheaf.planner.optimize.Optimizer;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.session.Settings;
import dev.sheaf.planner.view.StandIns;
import dev.sheaf.planner.view.StoredView;
import dev.sheaf.planner.view.ViewShape;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.catalog.Entry;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.query.RunContext;
import dev.sheaf.server.view.BoundView;
import dev.sheaf.server.view.ViewContents;
import dev.sheaf.server.view.ViewIndex;
import dev.sheaf.server.write.Committer;
import dev.sheaf.server.write.PartitionLocks.Claim;
import dev.sheaf.server.write.SliceWriter;
import dev.sheaf.server.write.SliceWriter.Effect;
import dev.sheaf.server.write.SliceWriter.Work;
import dev.sheaf.server.write.Transaction;
import dev.sheaf.server.write.Transactions;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/// Builds and refreshes materialized views. All that one refresh changes, it commits at once.
public final class Refresher {
  private static final int MOST_CONFLICTS = 32;

  /// These say nothing of the view.
  private static final Set<ErrorCode> PASSING =
      Set.of(ErrorCode.CANCELLED, ErrorCode.CONFLICT, ErrorCode.UNAVAILABLE);

  private final ViewIndex index;
  private final SliceWriter writer;
  private final Transactions transactions;
  private final Committer committer;
  private final Planning planning;

  public Refresher(
      ViewIndex index,
      SliceWriter writer,
      Transactions transactions,
      Committer committer,
      Planning planning) {
    this.index = index;
    this.writer = writer;
    this.transactions = transactions;
    this.committer = committer;
    this.planning = planning;
  }

  /// For a view that has just been made, which goes again if this fails.
  void build(View view, Run run) {
    try {
      refresh(view, false, run);
    } catch (SheafException e) {
      try {
        if (committer
            .catalog()
            .view(view.database(), view.name())
            .map(View::withoutStorage)
            .equals(Optional.of(view))) {
          committer.commit(new Entry.DropView(view.database(), view.name()));
        }
      } catch (SheafException dropping) {
        e.addSuppressed(dropping);
      }
      throw e;
    }
  }

  /// Works out the slices that are stale, or with `force` all, and combines the rows of loose ones.
  void refresh(View view, boolean force, Run run) {
    for (int conflicts = 0; ; conflicts++) {
      try {
        fill(lock(view, run), force, run);
        return;
      } catch (SheafException e) {
        if (e.code() != ErrorCode.CONFLICT || conflicts == MOST_CONFLICTS) {
          throw e;
        }
      }
    }
  }

  /// Returns with the locks of storage that fits the view's query, and a snapshot taken under them.
  private StoredView lock(View view, Run run) {
    while (true) {
      run.checkNotCancelled();
      Catalog catalog = committer.catalog();
      BoundView bound = find(view, catalog);
      StoredView stored = bound.stored().orElse(null);
      if (stored == null) {
        committer.commit(newStorage(bound, catalog));
        continue;
      }
      run.lock(Claim.ofAll(stored.storageId()));
      StoredView locked = find(view, run.catalog()).stored().orElse(null);
      if (locked != null && locked.storageId() == stored.storageId()) {
        return locked;
      }
    }
  }

  private BoundView find(View view, Catalog catalog) {
    BoundView bound =
        index
            .find(catalog, view.database(), view.name())
            .filter(found -> found.view().ownerId() == view.ownerId())
            .orElseThrow(
                () ->
                    new SheafException(
                        ErrorCode.NOT_FOUND,
                        "View " + view.qualifiedName() + " was dropped meanwhile"));
    SheafException failure = bound.failure().orElse(null);
    if (failure != null) {
      throw new SheafException(
          failure.code(), failure.getMessage() + " in view " + view.qualifiedName(), failure);
    }
    return bound;
  }

  /// Slices follow the partitions of the largest table that has several.
  private static Entry newStorage(BoundView bound, Catalog catalog) {
    View view = bound.view();
    ViewShape shape = bound.shape().orElseThrow();
    long driverId =
        shape.drivers().stream()
            .map(table -> Committer.present(catalog, table.id()))
            .max(
                Comparator.comparing(
                        (TableState table) ->
                            !(table.definition().partitioning() instanceof PartitionScheme.Single))
                    .thenComparingLong(TableState::rows))
            .map(TableState::id)
            .orElse(Materialization.Storage.NO_TABLE);
    List<View.Column> columns =
        IntStream.range(0, view.columns().size())
            .mapToObj(
                at -> new View.Column(shape.fields().get(at), view.columns().get(at).comment()))
            .toList();
    return new Entry.StoreView(
        view,
        columns,
        shape.storage(view.name(), view.stored().options()),
        driverId,
        shape.fingerprint());
  }

  private void fill(StoredView view, boolean force, Run run) {

    Settings settings = StoredView.settingsOf(view.view()).in(run.settings().group());
    CatalogView catalog = planning.observe(run.catalog(), run.session(), run.now());
    Optimizer optimizer =
        new Optimizer(
            settings,
            new StatementTime(settings.timeZone(), run.now()),
            catalog::statistics,
            catalog.locations().orElse(null));
    SliceWriter.Source source =
        new SliceWriter.Source(
            run.snapshot(),
            optimizer,
            new RunContext(settings, run.now(), run.workspace()),
            run::checkNotCancelled);
    try (Transaction transaction = transactions.begin(view.storageId())) {
      StandIns sources = sourcesOf(view, catalog);
      ViewContents contents = new ViewContents(view, run.catalog(), sources);
      List<Work> work =
          contents.slices().stream()
              .flatMap(slice -> workFor(contents, slice, sources, force, run).stream())
              .toList();
      Entry entry = writer.stage(contents, work, source, transaction, /* mayLog= */ true);
      run.checkNotCancelled();
      committer.commit(entry);
    } catch (SheafException e) {
      if (!PASSING.contains(e.code())) {
        note(view, e);
      }
      throw e;
    }
  }

  /// As they are now. Its owner's rights to them were checked when it was bound.
  private static StandIns sourcesOf(StoredView view, CatalogView catalog) {
    StandIns found = new StandIns();
    for (Materialization.Source source : view.shape().sources()) {
      Securable name = source.name();
      catalog.seenBy(view.view().ownerId()).externalCatalogs().stream()
          .filter(each -> Names.same(each.name(), name.catalog()))
          .flatMap(
              each ->
                  catalog
                      .connect(each)
                      .table(name.database(), name.relation(), ExternalCatalog.Moment.PRESENT)
                      .stream())
          .forEach(table -> found.add(new NamedTable(name, table)));
      if (!found.has(source)) {
        throw new SheafException(
            ErrorCode.INVALID_STATEMENT,
            "%s is gone, or its columns have changed; drop view %s and create it again"
                .formatted(name, view.view().qualifiedName()));
      }
    }
    return found;
  }

  private static Optional<Work> workFor(
      ViewContents contents, long slice, StandIns sources, boolean force, Run run) {
    StoredView view = contents.view();
    if (force || !contents.isFresh(slice)) {
      Plan rows =
          view.shape()
              .addition(
                  slice,
                  scan -> {
                    if (StandIns.includes(scan.table())) {
                      return scan;
                    }
                    TableState table = Committer.present(run.catalog(), scan.table().id());
                    return scan.of(
                        table.table(),
                        table.id() == view.driverId()
                            ? List.of(table.partition(slice).partition())
                            : table.table().partitions().list());
                  });
      return Optional.of(
          new Work(slice, Effect.RENEWS, contents.lag(slice), List.of(sources.takeOut(rows))));
    }
    return contents
        .partitionOf(slice)
        .filter(_ -> contents.isLoose(slice, run.now()))
        .map(
            rows ->
                new Work(
                    slice,
                    Effect.RENEWS,
                    0,
                    List.of(view.shape().consolidation(contents.storage(), rows.partition()))));
  }

  private void note(StoredView view, SheafException failure) {
    try {
      committer.commit(new Entry.RefreshFailed(view.storageId(), failure.getMessage()));
    } catch (SheafException e) {
      failure.addSuppressed(e);
    }
  }
}
