package dev.sheaf.exec.window;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.pipeline.Flow;
import dev.sheaf.exec.pipeline.Pipeline;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.sort.MergePlan;
import dev.sheaf.exec.sort.MorselMerger;
import dev.sheaf.exec.sort.Runs;
import dev.sheaf.exec.spill.Spill;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The source of a window's sorted rows, with the values of its calls.
final class WindowSource implements Source {
  private final WindowSpec spec;
  private final Runs runs;
  private final Workspace workspace;
  private final Supplier<MergePlan> plan;
  private final LargePartitions large;
  private final AtomicInteger nextMorsel = new AtomicInteger();

  private WindowSource(WindowSpec spec, Runs runs, Spill spill) {
    this.spec = spec;
    this.runs = runs;
    this.workspace = spill.workspace();
    this.plan = Suppliers.memoize(() -> runs.plan(spec.partition().size()));
    this.large = new LargePartitions(spec, plan, spill);
  }

  /// @param output the profile that counts the rows
  static Flow add(
      Flow input,
      WindowSpec spec,
      @Nullable PartitionLimit limit,
      Workspace workspace,
      Profile profile,
      Profile output) {
    Spill spill = new Spill(workspace, profile);
    Runs runs = new Runs(spec.types(), spec.sortKeys(), Long.MAX_VALUE, spill);
    Sink sink = limit == null ? runs : () -> new BestRows(spec, limit, runs, spill.workspace());
    WindowSource source = new WindowSource(spec, runs, spill);
    Pipeline sorted = runs.fill(input, sink, profile);
    Pipeline merged = input.graph().from(source.large, profile, sorted).into(Runs.NOWHERE, profile);
    return input.graph().from(source, output, merged);
  }

  @Override
  public int parallelism() {
    if (large.join() == plan.get().morsels()) {
      runs.release();
    }
    return plan.get().morsels();
  }

  @Override
  public Reader open() {
    return new MorselReader();
  }

  private final class MorselReader implements Reader {
    private final MorselMerger merger = plan.get().newMerger(workspace);
    private final PartMaker parts = new PartMaker(spec, workspace);
    private final Page page =
        new Page(spec, (int) Math.min(Batch.MAX_ROWS, plan.get().rows()), workspace);
    private final StretchReader input = new StretchReader(page);
    private final List<WindowColumn> columns = WindowColumn.allOf(page);

    /// For each call, its latest values, and the row of the page that the first is for.
    private final @Nullable Vector[] values = new Vector[columns.size()];

    private final int[] valuesFrom = new int[columns.size()];
    private @Nullable MemoryScope morselMemory;
    private int morsel;
    private int endOfMorsel;
    private int row;

    @Override
    public Pull next() {
      if (row == page.rows()) {
        row = 0;
        Arrays.fill(values, null);
        if (page.end() < endOfMorsel) {
          page.moveTo(page.stretch(), page.end());
        } else if (!claimMorsel()) {
          return Pull.FINISHED;
        }
      }
      int end = page.rows();
      for (int i = 0; i < values.length; i++) {
        end = Math.min(end, evaluate(i));
      }
      if (end == row) {
        return new Pull.Progress(morsel);
      }
      int count = end - row;
      Batch passed = input.range(page.start() + row, count);
      List<Vector> output = new ArrayList<>();
      for (int i = 0; i < spec.passedColumns(); i++) {
        output.add(passed.column(i));
      }
      for (int i = 0; i < values.length; i++) {
        output.add(requireNonNull(values[i]).slice(row - valuesFrom[i], count));
      }
      row = end;
      return new Pull.Rows(Batch.of(count, output), morsel);
    }

    /// Returns the row up to which the call's values are now known.
    private int evaluate(int call) {
      Vector known = values[call];
      if (known == null || valuesFrom[call] + known.length() == row) {
        known = columns.get(call).valuesFrom(row);
        values[call] = known;
        valuesFrom[call] = row;
      }
      return known == null ? row : valuesFrom[call] + known.length();
    }

    /// Moves to the first page of the next morsel that has rows, if there is one.
    private boolean claimMorsel() {
      if (morselMemory != null) {
        morselMemory.close();
      }
      while ((morsel = nextMorsel.getAndIncrement()) < plan.get().morsels()) {
        LargePartitions.Place place = large.placeOf(morsel);
        if (place != null && place.start() < place.end()) {
          page.moveTo(place.stretch(), place.start());
          endOfMorsel = place.end();
          return true;
        }
        endOfMorsel = place == null ? merger.collect(morsel) : 0;
        if (endOfMorsel > 0) {
          Workspace own = Spill.childOf(workspace);
          morselMemory = own.memory();
          page.moveTo(new Stretch(List.of(parts.whole(merger.merge(), own)), spec, own), 0);
          return true;
        }
      }
      return false;
    }
  }
}
