package dev.sheaf.exec.window;

import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.sort.MergePlan;
import dev.sheaf.exec.sort.MorselMerger;
import dev.sheaf.exec.spill.Spill;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Merges and keeps the morsels that share a partition with another. It is a source only in order
/// to be run by many threads, and gives no rows.
final class LargePartitions implements Source {
  private final WindowSpec spec;
  private final Supplier<MergePlan> plan;
  private final Spill spill;
  private final Queue<Integer> unmerged = new ConcurrentLinkedQueue<>();
  private final NavigableMap<Integer, Part> parts = new TreeMap<>();
  private final Map<Integer, Place> places = new HashMap<>();

  /// The rows of a stretch that go with a morsel's number, which may be none.
  record Place(Stretch stretch, int start, int end) {}

  LargePartitions(WindowSpec spec, Supplier<MergePlan> plan, Spill spill) {
    this.spec = spec;
    this.plan = plan;
    this.spill = spill;
  }

  @Override
  public int parallelism() {
    MergePlan morsels = plan.get();
    for (int morsel = 0; morsel < morsels.morsels(); morsel++) {
      if (!morsels.startsGroup(morsel) || !morsels.startsGroup(morsel + 1)) {
        unmerged.add(morsel);
      }
    }
    return unmerged.size();
  }

  @Override
  public Reader open() {
    return unmerged.isEmpty() ? () -> Pull.FINISHED : new PartReader();
  }

  /// Joins the parts into stretches, once all are merged, and returns how many there are.
  int join() {
    List<Part> joined = new ArrayList<>();
    for (Map.Entry<Integer, Part> entry : parts.entrySet()) {
      joined.add(entry.getValue());
      int next = entry.getKey() + 1;
      if (plan.get().startsGroup(next)) {
        Stretch stretch = new Stretch(joined, spec, spill.workspace());
        boolean divided = !foldsFromTheStart(stretch);
        for (int i = 0, start = 0; i < joined.size(); i++) {
          int end = divided ? stretch.startOfPart(i + 1) : stretch.rows();
          places.put(next - joined.size() + i, new Place(stretch, start, end));
          start = end;
        }
        joined.clear();
      }
    }
    parts.clear();
    return places.size();
  }

  /// Whether every thread that took a part would have to collect the partition's values anew.
  private boolean foldsFromTheStart(Stretch stretch) {
    return IntStream.range(0, spec.calls().size())
        .anyMatch(
            call ->
                spec.calls().get(call) instanceof WindowCall.Aggregate aggregate
                    && aggregate.frame().start() instanceof Frame.Bound.Unbounded
                    && stretch.totals(call) == null);
  }

  /// Null for a morsel of whole partitions.
  @Nullable Place placeOf(int morsel) {
    return places.get(morsel);
  }

  private final class PartReader implements Reader {
    private final Workspace scratch = Spill.childOf(spill.workspace());
    private final MorselMerger merger = plan.get().newMerger(scratch);
    private final PartMaker maker = new PartMaker(spec, scratch);

    @Override
    public Pull next() {
      Integer morsel = unmerged.poll();
      if (morsel == null) {
        return Pull.FINISHED;
      }
      merger.collect(morsel);
      Part part = maker.kept(merger.merge(), spill);
      synchronized (parts) {
        parts.put(morsel, part);
      }
      return new Pull.Progress(morsel);
    }

    @Override
    public void close() {
      scratch.memory().close();
    }
  }
}
