package dev.sheaf.server.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.server.catalog.Rowset.Stage;
import dev.sheaf.server.catalog.TableChange.Addition;
import dev.sheaf.server.catalog.TableChange.Deletion;
import dev.sheaf.server.catalog.TableChange.Replacement;
import dev.sheaf.store.rowset.Part;
import dev.sheaf.store.segment.SegmentInfo;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// What writes, flushes and compactions do to a table's rowsets.
record RowsetChanges(TableDraft table) {
  void write(TableChange.Write write) throws Refusal {
    for (long partitionId : write.statements().keySet()) {
      if (!table.has(partitionId) || table.dropped.containsKey(partitionId)) {
        throw partitionIsGone();
      }
    }
    check(write.revisions());
    List<Part> added = new ArrayList<>(Lists.transform(write.additions(), Addition::part));
    Map<TabletId, List<Deletion>> deletions = new TreeMap<>();
    for (Deletion deletion : write.deletions()) {
      if (deletion.rowsetId() == Deletion.ADDED) {
        added.set(deletion.position(), added.get(deletion.position()).without(deletion.rows()));
      } else {
        deletions.computeIfAbsent(deletion.tablet(), _ -> new ArrayList<>()).add(deletion);
      }
    }
    deletions.forEach(this::delete);
    table.written = table.rows() == 0 ? write.summary() : table.written.merge(write.summary());
    Map<TabletId, List<Rowset>> changed = new TreeMap<>();
    for (int position = 0; position < added.size(); position++) {
      Addition addition = write.additions().get(position);
      boolean isInPlace = addition.epochs().buckets() == table.epochs.buckets();
      TabletId tablet = isInPlace ? addition.tablet() : addition.tablet().strays();
      List<Rowset> rowsets =
          changed.computeIfAbsent(tablet, _ -> new ArrayList<>(table.rowsets(tablet)));
      add(added.get(position), addition.epochs().segments(), write, tablet, rowsets);
    }
    changed.forEach(this::putLive);
    write.statements().forEach(this::advance);
  }

  void seal(TabletId tablet) {
    if (table.has(tablet.partitionId())
        && tablet.bucket() < table.partition(tablet.partitionId()).partition().buckets()) {
      table.put(
          tablet,
          Lists.transform(
              table.rowsets(tablet),
              each ->
                  each.isBuffered()
                      ? each.with(Stage.WRITTEN, each.lastVersion(), each.parts())
                      : each));
    }
  }

  void rewrite(TableChange.Rewrite rewrite) throws Refusal {
    if (rewrite.epochs().buckets() != table.epochs.buckets()) {
      throw Refusal.conflict("The buckets of table " + table.name() + " changed meanwhile");
    }
    check(rewrite.revisions());
    for (Replacement replacement : rewrite.replacements()) {
      replace(replacement, rewrite);
    }
  }

  /// Refuses a change that was worked out from rows that have since been deleted or moved.
  private void check(Map<Long, Long> revisions) throws Refusal {
    for (Map.Entry<Long, Long> seen : revisions.entrySet()) {
      if (!table.has(seen.getKey())) {
        throw partitionIsGone();
      }
      if (table.partition(seen.getKey()).revision() != seen.getValue()) {
        throw Refusal.conflict("A partition of table " + table.name() + " changed meanwhile");
      }
      table.advance(seen.getKey(), 0, 1);
    }
  }

  private void delete(TabletId tablet, List<Deletion> deletions) {
    List<Rowset> rowsets = new ArrayList<>(table.rowsets(tablet));
    for (Deletion deletion : deletions) {
      int at = Iterables.indexOf(rowsets, each -> each.id() == deletion.rowsetId());
      Rowset old = rowsets.get(at);
      List<Part> parts = new ArrayList<>(old.parts());
      parts.set(deletion.position(), parts.get(deletion.position()).without(deletion.rows()));
      rowsets.set(at, old.with(old.stage(), old.lastVersion(), List.copyOf(parts)));
    }
    putLive(tablet, rowsets);
  }

  private void add(
      Part part, int epoch, TableChange.Write write, TabletId tablet, List<Rowset> rowsets) {
    long first = table.partition(tablet.partitionId()).version() + 1;
    long last = first - 1 + requireNonNull(write.statements().get(tablet.partitionId()));
    Rowset latest = rowsets.isEmpty() ? null : rowsets.getLast();
    if (latest != null
        && latest.stage() == Stage.GROWING
        && latest.parts().getFirst() instanceof Part.Buffered buffer
        && part instanceof Part.Buffered more
        && buffer.buffer().accepts(more.buffer())) {
      rowsets.set(
          rowsets.size() - 1, latest.with(Stage.GROWING, last, List.of(buffer.append(more))));
    } else if (part instanceof Part.Buffered) {
      rowsets.add(new Rowset(table.takeIds(1), first, last, epoch, Stage.GROWING, List.of(part)));
    } else if (latest != null
        && !latest.isBuffered()
        && latest.firstVersion() == first
        && latest.epoch() == epoch) {
      List<Part> parts = Stream.concat(latest.parts().stream(), Stream.of(part)).toList();
      rowsets.set(rowsets.size() - 1, latest.with(Stage.WRITTEN, last, parts));
    } else {
      rowsets.add(new Rowset(table.takeIds(1), first, last, epoch, Stage.WRITTEN, List.of(part)));
    }
  }

  private void advance(long partitionId, int versions) {
    table.advance(partitionId, versions, 0);
    Partition partition = table.partition(partitionId).partition();
    if (partition.equals(table.hidden.get(partition.keys()))) {
      table.hidden = table.hidden.minus(partition.keys());
      table.showOrHide();
    }
  }

  private void replace(Replacement replacement, TableChange.Rewrite rewrite) throws Refusal {
    TabletId source = replacement.tablet();
    List<Rowset> left = new ArrayList<>(table.rowsets(source));
    List<Rowset> inputs =
        left.stream().filter(each -> replacement.rowsetIds().contains(each.id())).toList();
    if (inputs.size() < replacement.rowsetIds().size()
        || inputs.stream().anyMatch(each -> each.stage() == Stage.GROWING)) {
      throw Refusal.conflict("Rowsets of table " + table.name() + " were replaced meanwhile");
    }
    Set<SegmentInfo> kept = new HashSet<>();
    for (Part part : Iterables.concat(replacement.parts().values())) {
      kept.add(((Part.Stored) part).segment());
    }
    for (Rowset input : inputs) {
      table.retire(source, input, input.segments().filter(each -> !kept.contains(each)).toList());
    }
    left.removeIf(each -> replacement.rowsetIds().contains(each.id()));
    table.put(source, left);
    long first = inputs.stream().mapToLong(Rowset::firstVersion).min().orElseThrow();
    long last = inputs.stream().mapToLong(Rowset::lastVersion).max().orElseThrow();
    for (Map.Entry<Integer, List<Part>> output : new TreeMap<>(replacement.parts()).entrySet()) {
      TabletId tablet = new TabletId(source.partitionId(), output.getKey());
      List<Rowset> rowsets = new ArrayList<>(table.rowsets(tablet));
      int later = Iterables.indexOf(rowsets, each -> each.firstVersion() >= first);
      rowsets.add(
          later < 0 ? rowsets.size() : later,
          new Rowset(
              table.takeIds(1),
              first,
              last,
              rewrite.epochs().segments(),
              replacement.stage(),
              output.getValue()));
      putLive(tablet, rowsets);
    }
  }

  /// A part whose rows are all deleted goes at once, and a rowset with its last part.
  private void putLive(TabletId tablet, List<Rowset> rowsets) {
    List<Rowset> live = new ArrayList<>(rowsets.size());
    for (Rowset rowset : rowsets) {
      if (Iterables.all(rowset.parts(), part -> part.liveRows() > 0)) {
        live.add(rowset);
        continue;
      }
      Map<Boolean, List<Part>> parts =
          rowset.parts().stream().collect(Collectors.partitioningBy(part -> part.liveRows() > 0));
      Rowset dead =
          rowset.with(rowset.stage(), rowset.lastVersion(), requireNonNull(parts.get(false)));
      table.retire(tablet, rowset, dead.segments().toList());
      if (dead.parts().size() < rowset.parts().size()) {
        live.add(
            rowset.with(rowset.stage(), rowset.lastVersion(), requireNonNull(parts.get(true))));
      }
    }
    table.put(tablet, live);
  }

  private Refusal partitionIsGone() {
    return Refusal.conflict("A partition of table " + table.name() + " was dropped meanwhile");
  }
}
