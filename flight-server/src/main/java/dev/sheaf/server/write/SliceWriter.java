package dev.sheaf.server.write;

import com.google.common.collect.Lists;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.spill.Spill;
import dev.sheaf.planner.optimize.Optimizer;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.view.ViewShape;
import dev.sheaf.server.catalog.Coverage;
import dev.sheaf.server.catalog.Entry;
import dev.sheaf.server.catalog.PartitionState;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.load.LoadTarget;
import dev.sheaf.server.load.Loader;
import dev.sheaf.server.query.QueryEngine;
import dev.sheaf.server.query.RunContext;
import dev.sheaf.server.query.Snapshot;
import dev.sheaf.server.view.ViewContents;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// Works out rows for the slices of a materialized view, and stages them in its storage.
public final class SliceWriter {
  private static final int SLICES_PER_LOAD = 32;

  private final QueryEngine engine;
  private final Loader loader;
  private final Committer committer;

  /// What becomes of one slice.
  ///
  /// @param versions how many more of its partition it will cover
  public record Work(long slice, Effect effect, long versions, List<Plan> rows) {}

  public enum Effect {
    ADDS,
    RETRACTS,
    /// The rows take the place of all that the slice was seen with.
    RENEWS
  }

  /// Where the rows come from.
  ///
  /// @param checkpoint runs while it waits, and gives up by throwing
  public record Source(
      Snapshot rows, Optimizer optimizer, RunContext context, Runnable checkpoint) {}

  public SliceWriter(QueryEngine engine, Loader loader, Committer committer) {
    this.engine = engine;
    this.loader = loader;
    this.committer = committer;
  }

  /// Returns the entry that publishes the rows.
  ///
  /// @param transaction one on the view's storage
  /// @param mayLog whether few rows may go into that entry
  public Entry.FillView stage(
      ViewContents view, List<Work> work, Source source, Transaction transaction, boolean mayLog) {
    List<Transaction.Staging> loads = new ArrayList<>();
    for (List<Work> some : Lists.partition(work, SLICES_PER_LOAD)) {
      List<Plan> plans = some.stream().flatMap(each -> each.rows.stream()).toList();
      if (!plans.isEmpty()) {
        loads.add(
            mayLog && work.size() <= SLICES_PER_LOAD
                ? transaction.newLoad(view.state())
                : transaction.newLoadOfSegments(view.state()));
        fill(
            loads.getLast(),
            view.state(),
            plans.size() == 1 ? plans.getFirst() : new Plan.Union(plans),
            source);
      }
    }
    TableState storage = Committer.present(committer.catalog(), transaction.tableId());
    committer.replicate(storage, StagedWrite.segmentsOf(loads), source.checkpoint);
    List<Long> renewed =
        work.stream()
            .filter(each -> each.effect == Effect.RENEWS)
            .flatMap(each -> view.partitionOf(each.slice).stream())
            .map(PartitionState::id)
            .toList();
    StagedWrite write =
        new StagedWrite(
            transaction,
            loads,
            null,
            Set.of(),
            renewed.isEmpty()
                ? StagedWrite.Removal.NONE
                : new StagedWrite.Everything(
                    PartitionLocks.Claim.of(storage.id(), renewed), view.state()),
            "");
    return new Entry.FillView(
        transaction.writeId(),
        storage.id(),
        new WriteDraft(storage, List.of(write)).build(),
        steps(view, work, write));
  }

  private void fill(Transaction.Staging load, TableState storage, Plan rows, Source source) {
    RunContext context = source.context.with(Spill.childOf(source.context.workspace()));
    try (MemoryScope _ = context.workspace().memory()) {
      LoadTarget target = new LoadTarget(storage.table(), storage.schema(), List.of());
      Publisher.await(
          engine.write(
              source.optimizer.planWrite(rows),
              source.rows,
              context,
              flow ->
                  loader.add(
                      flow, target, load, engine.crew(context.settings()), context.workspace())),
          source.checkpoint);
    }
  }

  private static Map<Long, Coverage.Step> steps(
      ViewContents view, List<Work> work, StagedWrite write) {
    Map<Long, Long> rows = new HashMap<>();
    write
        .parts()
        .forEach(
            part ->
                rows.merge(
                    ViewShape.sliceOf(part.tablet().partition()),
                    (long) part.part().rows(),
                    Long::sum));
    Map<Long, Coverage.Step> steps = new HashMap<>();
    for (Work each : work) {
      Coverage.Slice seen = view.coverage().slice(each.slice);
      steps.put(
          each.slice,
          switch (each.effect) {
            case ADDS -> new Coverage.Step(each.versions, 0, null);
            case RETRACTS -> new Coverage.Step(each.versions, 1, null);
            case RENEWS ->
                new Coverage.Step(
                    each.versions,
                    -seen.retractions(),
                    new Coverage.Renewal(
                        seen.generation(), view.context(), rows.getOrDefault(each.slice, 0L)));
          });
    }
    return steps;
  }
}
