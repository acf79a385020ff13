package dev.sheaf.exec.join;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.exchange.Exchange;
import dev.sheaf.exec.pipeline.Flow;
import dev.sheaf.exec.pipeline.Operator;
import dev.sheaf.exec.pipeline.Pipeline;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.scan.RuntimeFilter;
import dev.sheaf.exec.sort.Sort;
import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.exec.spill.PartitionedFile;
import dev.sheaf.exec.spill.Spill;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.value.StatementTime;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.RowWindow;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/// Every kind of join. The right input becomes a table, which the left probes as it streams by. A
/// join with no keys has all its rows in one group. If the table does not fit in memory, both
/// inputs go to disk and [SpilledJoin] takes over.
public final class HashJoin {
  private final JoinSpec spec;
  private final StatementTime time;
  private final Workspace workspace;
  private final Profile profile;
  private final Spill spill;
  private final RightSink right;
  private final KeyFilters filters;
  private final Queue<Scatter> leftWriters = new ConcurrentLinkedQueue<>();
  private @Nullable Pipeline ready;

  // Once it is ready, there is one or the other.
  private @Nullable JoinTable table;
  private @Nullable PartitionedFile spilledLeft;

  public HashJoin(JoinSpec spec, StatementTime time, Workspace workspace, Profile profile) {
    this.spec = spec;
    this.time = time;
    this.workspace = workspace;
    this.profile = profile;
    this.spill = new Spill(workspace, profile);
    this.right = new RightSink(spec, spill);
    this.filters = new KeyFilters(spec.keys(), workspace);
  }

  /// A filter for a scan's column that equals one of the keys. The scan must wait for [#build].
  public RuntimeFilter newFilter(int key, int columnId, DataType type) {
    checkState(!spec.kind().keepsUnmatchedLeft());
    RuntimeFilter filter = new RuntimeFilter(columnId, type, RuntimeFilter.Preference.NONE);
    filters.add(key, filter);
    return filter;
  }

  /// Returns the pipeline after which the table and its filters are ready.
  public Pipeline build(Flow input) {
    Flow rows = input;
    Nearest nearest = spec.nearest();
    if (nearest != null) {
      List<SortKey> order = List.of(NearestSearch.orderFor(nearest));
      Flow sorted =
          Sort.add(input, spec.rightTypes(), order, RowWindow.ALL, workspace, profile.timeOnly());
      rows = Exchange.gather(sorted, workspace, profile.timeOnly());
    }
    Pipeline collected = rows.into(right, profile);
    ready =
        rows.graph()
            .from(new Indexing(), profile, collected)
            .into(() -> _ -> Sink.Push.NEEDS_INPUT, profile);
    return ready;
  }

  /// The join's output.
  public Flow probe(Flow left) {
    return left.after(requireNonNull(ready))
        .through(this::openProbe, profile)
        .thenFrom(new Remainder(), profile);
  }

  private RightSummary summary() {
    return new RightSummary(right.rows() == 0, right.sawNullKey());
  }

  private Operator.Instance openProbe() {
    if (spilledLeft != null) {
      Scatter scatter = new Scatter(spilledLeft, spec::leftKeys, workspace.kernels());
      leftWriters.add(scatter);
      return batch -> {
        scatter.append(batch);
        return new Operator.Step.NeedsInput(Prober.NOTHING);
      };
    }
    if (right.rows() == 0 && !spec.kind().keepsUnmatchedLeft()) {
      return _ -> new Operator.Step.Finished(Prober.NOTHING);
    }
    Prober prober = new Prober(spec, requireNonNull(table), summary(), time, workspace);
    return batch -> {
      if (!prober.hasNext()) {
        prober.start(batch);
      }
      Batch output = prober.hasNext() ? prober.next() : Prober.NOTHING;
      return prober.hasNext()
          ? new Operator.Step.MoreOutput(output)
          : new Operator.Step.NeedsInput(output);
    };
  }

  /// Builds the table on all threads, and gives no rows.
  private final class Indexing implements Source {
    private final Phases phases = new Phases();

    @Override
    public int parallelism() {
      profile.count("build rows", right.rows());
      if (right.spilled() != null) {
        spilledLeft = spill.newPartitions(spec.leftTypes(), SpilledJoin.FIRST_BITS, 0);
        return 0;
      }
      table = new JoinTable(spec, right.parts(), filters, phases, spill.workspace());
      // Only one thread keeps the rows of a group in order.
      return spec.nearest() != null ? 1 : 1 + table.rows() / Phases.ROWS_PER_TASK;
    }

    @Override
    public Reader open() {
      return phases::step;
    }
  }

  /// What follows the last left row: right rows that come out alone, or the join of what was
  /// spilled.
  private final class Remainder implements Source {
    private final AtomicInteger nextBatch = new AtomicInteger();
    private @Nullable SpilledJoin spilled;

    @Override
    public int parallelismAtMost() {
      return table == null ? Integer.MAX_VALUE : loneRowTasks();
    }

    private int loneRowTasks() {
      return spec.tracksRight() ? (int) Math.ceilDiv(right.rows(), Phases.ROWS_PER_TASK) : 0;
    }

    @Override
    public int parallelism() {
      PartitionedFile spilledRight = right.spilled();
      if (spilledRight != null) {
        leftWriters.forEach(Scatter::flush);
        spilled =
            new SpilledJoin(
                spec, requireNonNull(spilledLeft), spilledRight, summary(), spill, time);
        return spilled.parallelism();
      }
      return loneRowTasks();
    }

    @Override
    public Reader open() {
      if (spilled != null) {
        return spilled.open();
      }
      if (loneRowTasks() == 0) {
        return () -> Pull.FINISHED;
      }
      JoinTable rows = requireNonNull(table);
      LoneRows lone = new LoneRows(spec, workspace);
      return () -> {
        int index = nextBatch.getAndIncrement();
        if (index >= Math.ceilDiv(rows.rows(), Batch.MAX_ROWS)) {
          return Pull.FINISHED;
        }
        Batch batch = lone.ofRight(rows, index * Batch.MAX_ROWS);
        return batch.rows() == 0 ? new Pull.Progress(index) : new Pull.Rows(batch, index);
      };
    }
  }
}
