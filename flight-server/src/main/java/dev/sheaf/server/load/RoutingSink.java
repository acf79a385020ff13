package dev.sheaf.server.load;

import static com.google.common.base.Preconditions.checkState;

import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.catalog.PartitionDefinition;
import dev.sheaf.planner.catalog.Partitions;
import dev.sheaf.planner.routing.Router;
import dev.sheaf.planner.routing.Routing;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/// The end of a load's first pipeline. It appends each row to its tablet's buffer, and the thread
/// that finds a write due does it, which is also what holds the input back.
final class RoutingSink implements Sink {
  private final LoadTarget target;
  private final Load load;
  private final TabletBuffers buffers;
  private final RepeatedStrings strings;
  private final Workspace workspace;
  private volatile Partitions partitions;

  RoutingSink(
      LoadTarget target,
      Load load,
      TabletBuffers buffers,
      RepeatedStrings strings,
      Workspace workspace) {
    this.strings = strings;
    this.target = target;
    this.partitions = target.table().partitions();
    this.load = load;
    this.buffers = buffers;
    this.workspace = workspace;
  }

  @Override
  public Writer open() {
    return new RoutingWriter();
  }

  /// Does nothing if another thread has added partitions meanwhile: they may be the ones wanted.
  @SuppressWarnings("ReferenceEquality")
  private synchronized void createPartitions(List<PartitionDefinition> wanted, Partitions seen) {
    if (partitions == seen) {
      partitions = load.createPartitions(wanted);
      for (PartitionDefinition partition : wanted) {
        checkState(
            partitions.find(partition.keys().first()).isPresent(), "%s was not made", partition);
      }
    }
  }

  private final class RoutingWriter implements Writer {
    private final Router router = new Router(target.table().definition(), workspace);
    private final RepeatedStrings.Coder coder = strings.new Coder();
    private final TabletGroups groups = new TabletGroups(workspace);

    /// By the router's number of a tablet.
    private TabletBuffers.@Nullable Slot[] slots = new TabletBuffers.Slot[0];

    @Override
    public Push push(Batch batch) {
      target.checkLengths(batch);
      buffers.startBatch();
      route(batch);
      Push push = Push.NEEDS_INPUT;
      for (int group = 0; group < groups.count(); group++) {
        buffers.append(slot(groups.tablet(group)), groups.rows(group));
        // One batch may open thousands of buffers, so this cannot wait for its end.
        push = writeIfDue();
      }
      return push;
    }

    private void route(Batch batch) {
      Partitions known = partitions;
      switch (router.route(batch, known)) {
        case Routing.Together(int tablet) -> groups.setOne(coder.code(batch), tablet);
        case Routing.Scattered(int[] tablets) ->
            groups.set(coder.code(batch), tablets, router.tabletCount());
        case Routing.Missing(List<PartitionDefinition> wanted) -> {
          createPartitions(wanted, known);
          route(batch);
        }
      }
    }

    private TabletBuffers.Slot slot(int tablet) {
      if (tablet >= slots.length) {
        slots = Arrays.copyOf(slots, 2 * router.tabletCount());
      }
      TabletBuffers.Slot slot = slots[tablet];
      if (slot == null) {
        target.checkAllowed(router.tablet(tablet).partition());
        slot = buffers.slot(router.tablet(tablet));
        slots[tablet] = slot;
      }
      return slot;
    }

    /// One write for each append keeps up with the input, and lets other queries have their turn.
    private Push writeIfDue() {
      if (buffers.isWriteDue()
          && load.writeNext() instanceof TabletBuffers.Task.Wait(CompletableFuture<?> until)) {
        return new Push.Blocked(until);
      }
      return Push.NEEDS_INPUT;
    }
  }
}
