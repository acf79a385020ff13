package dev.sheaf.server.catalog;

import dev.sheaf.store.rowset.Part;
import dev.sheaf.store.segment.SegmentInfo;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.pcollections.PVector;
import org.pcollections.TreePVector;

/// A table's past, as eras: each a state, and the changes that followed it. Only the last grows.
/// The others move to files, so memory does not limit how many changes can be kept.
public record TableHistory(List<Era> eras) {
  /// An era ends once its changes weigh this much, or as much as its first state if that is more.
  private static final long ERA_BYTES = 4 << 20;

  private static final int STEP_BYTES = 1 << 10;

  /// Files are freed an era at a time, so this many eras at least make up the retention.
  private static final int ERAS_PER_RETENTION = 4;

  /// A stretch of the past.
  ///
  /// @param stale the rowsets that its changes replaced
  public record Era(Instant start, Contents contents, PVector<StaleRowset> stale) {}

  public sealed interface Contents {}

  /// An era in memory.
  ///
  /// @param bytes about how much memory the steps take
  public record Steps(TableState base, PVector<Step> steps, long bytes) implements Contents {
    /// The state once all steps up to and including `time` have been taken.
    public TableState stateAt(Instant time) {
      TableState state = base;
      for (Step step : steps) {
        if (step.time.isAfter(time)) {
          break;
        }
        try {
          AtomicLong ids = new AtomicLong(step.firstId);
          state = new TableDraft(state, ids::getAndAdd, step.time).apply(step.change);
        } catch (Refusal refusal) {
          throw new IllegalStateException("A change that was once applied no longer fits", refusal);
        }
      }
      return state;
    }
  }

  /// [Steps], as [SnapshotFormat] writes them, in a file.
  public record Archived(SegmentInfo file) implements Contents {}

  /// A change, and the first of the ids that it took.
  public record Step(Instant time, long firstId, TableChange change) {}

  static TableHistory from(TableState state, Instant time) {
    return new TableHistory(List.of(newEra(state, time)));
  }

  /// The era that holds a time, if the history reaches that far.
  public Optional<Era> eraAt(Instant time) {
    return eras.reversed().stream().filter(era -> !era.start.isAfter(time)).findFirst();
  }

  /// The oldest that has ended, but is not in a file yet.
  public Optional<Era> eraToArchive() {
    return eras.stream()
        .limit(eras.size() - 1L)
        .filter(era -> era.contents instanceof Steps)
        .findFirst();
  }

  public Instant lastChange() {
    Steps open = (Steps) eras.getLast().contents;
    return open.steps.isEmpty() ? eras.getLast().start : open.steps.getLast().time;
  }

  TableHistory with(TableState before, Step step, List<StaleRowset> stale) {
    List<Era> all = new ArrayList<>(eras);
    Steps open = (Steps) all.getLast().contents;
    Duration longest = before.definition().options().history().dividedBy(ERAS_PER_RETENTION);
    if (!open.steps.isEmpty()
        && step.time.isAfter(lastChange())
        && (open.bytes > Math.max(ERA_BYTES, open.base.bufferedBytes())
            || step.time.isAfter(all.getLast().start.plus(longest)))) {
      all.add(newEra(before, step.time));
    }
    Era last = all.removeLast();
    Steps steps = (Steps) last.contents;
    Steps longer = new Steps(steps.base, steps.steps.plus(step), steps.bytes + weigh(step.change));
    all.add(new Era(last.start, longer, last.stale.plusAll(stale)));
    return new TableHistory(List.copyOf(all));
  }

  /// Without the eras that no time from `horizon` on needs, which go to `expired`.
  TableHistory since(Instant horizon, TableState present, Consumer<Era> expired) {
    if (!lastChange().isAfter(horizon)) {
      boolean isEmpty = eras.size() == 1 && ((Steps) eras.getFirst().contents).steps.isEmpty();
      if (!isEmpty) {
        eras.forEach(expired);
      }
      return isEmpty ? this : from(present, lastChange());
    }
    int first = 0;
    while (first + 1 < eras.size() && !eras.get(first + 1).start.isAfter(horizon)) {
      expired.accept(eras.get(first++));
    }
    return new TableHistory(List.copyOf(eras.subList(first, eras.size())));
  }

  TableHistory archived(Instant start, SegmentInfo file) throws Refusal {
    Era era =
        eraToArchive()
            .filter(each -> each.start.equals(start))
            .orElseThrow(() -> Refusal.conflict("The table's history changed meanwhile"));
    return new TableHistory(
        eras.stream()
            .map(
                each ->
                    each.start.equals(start) ? new Era(start, new Archived(file), era.stale) : each)
            .toList());
  }

  Stream<StaleRowset> stale() {
    return eras.stream().flatMap(era -> era.stale.stream());
  }

  /// Those that only the history needs.
  Stream<SegmentInfo> segments() {
    Stream<SegmentInfo> archives =
        eras.stream()
            .flatMap(
                era ->
                    era.contents instanceof Archived(SegmentInfo file)
                        ? Stream.of(file)
                        : Stream.empty());
    return Stream.concat(stale().flatMap(rowset -> rowset.segments().stream()), archives);
  }

  private static Era newEra(TableState base, Instant start) {
    return new Era(start, new Steps(base, TreePVector.empty(), 0), TreePVector.empty());
  }

  private static long weigh(TableChange change) {
    long bytes = STEP_BYTES;
    if (change instanceof TableChange.Write write) {
      for (TableChange.Addition addition : write.additions()) {
        bytes +=
            addition.part() instanceof Part.Buffered rows ? rows.buffer().heldBytes() : STEP_BYTES;
      }
      for (TableChange.Deletion deletion : write.deletions()) {
        bytes += STEP_BYTES + deletion.rows().serializedSizeInBytes();
      }
    }
    return bytes;
  }
}
