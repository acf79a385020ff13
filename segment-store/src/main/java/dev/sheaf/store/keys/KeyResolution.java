package dev.sheaf.store.keys;

import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.scan.HiddenColumns;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.store.order.Slices;
import dev.sheaf.store.rowset.Part;
import dev.sheaf.store.rowset.PartRange;
import dev.sheaf.store.scan.SortedRows;
import dev.sheaf.store.schema.TabletSchema;
import dev.sheaf.store.segment.Segment;
import dev.sheaf.store.segment.SegmentColumn;
import dev.sheaf.store.segment.SegmentStore;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Works out which rows a write supersedes, among its own and the old ones, in one place where keys
/// can meet: a tablet, or a partition.
///
/// It takes the new keys a slice at a time, in order, and merges them with each old part's index.
/// So its memory does not grow with the keys, and slices can be resolved side by side.
public final class KeyResolution {
  private static final int KEYS_PER_SLICE = 1 << 17;

  private final SegmentStore store;
  private final TabletSchema schema;
  private final KeyRule rule;
  private final List<PartRange> old;
  private final List<Arrival> arrivals;
  private final @Nullable Slices slices;

  /// @param old whole parts
  /// @param arrivals all buffered, or all stored
  public KeyResolution(
      SegmentStore store,
      TabletSchema schema,
      KeyRule rule,
      List<PartRange> old,
      List<Arrival> arrivals,
      Workspace workspace) {
    this.store = store;
    this.schema = schema;
    this.rule = rule;
    this.old = old;
    this.arrivals = arrivals;
    this.slices = arrivals.getFirst().part() instanceof Part.Stored ? slice(workspace) : null;
  }

  public boolean isOfSegments() {
    return slices != null;
  }

  public int sliceCount() {
    return slices == null ? 1 : slices.count();
  }

  /// Any thread may call it.
  public Verdict resolve(int slice, Workspace workspace) {
    try (MemoryScope memory = workspace.memory().newChild()) {
      Workspace own = new Workspace(memory, workspace.kernels());
      try (SortedRows reader = new SortedRows(own)) {
        KeyMatcher matcher = new KeyMatcher(store, schema, reader, own);
        Contenders contenders = new Contenders(schema, rule, arrivals, matcher, own);
        if (slices == null) {
          contenders.addBuffered();
        } else {
          List<Slices.Piece> pieces = slices.slice(slice, reader);
          if (pieces.size() == 1 && isUncontested(pieces.getFirst(), matcher, reader)) {
            return new Verdict();
          }
          for (Slices.Piece piece : pieces) {
            Segment segment = segmentOf(arrivals.get(piece.run()));
            contenders.addStored(piece, reader.moveTo(matcher.indexOf(segment), segment.rows()));
          }
        }
        return contenders.judge(old);
      }
    }
  }

  /// A segment has each key once, so loading keys in their order costs nothing here.
  private boolean isUncontested(Slices.Piece piece, KeyMatcher matcher, SortedRows reader) {
    Segment segment = segmentOf(arrivals.get(piece.run()));
    if (rule == KeyRule.COMPLETE
        || rule == KeyRule.COMPLETE_UNRANKED
        || segment.column(HiddenColumns.TOMBSTONE).zoneMap().max().asLong() != 0) {
      return false;
    }
    reader.moveTo(matcher.indexOf(segment), segment.rows());
    Value low = reader.keyAt(piece.from(), 1).getFirst();
    Value high = reader.keyAt(piece.to() - 1, 1).getFirst();
    return old.stream().noneMatch(range -> matcher.mayHold(range.part(), low, high));
  }

  private Slices slice(Workspace workspace) {
    try (SortedRows reader = new SortedRows(workspace)) {
      List<Slices.Run> runs = new ArrayList<>();
      for (Arrival arrival : arrivals) {
        Segment segment = segmentOf(arrival);
        List<SegmentColumn> key = schema.key().stream().map(segment::columnInKeyOrder).toList();
        runs.add(Slices.Run.of(key, segment.rows(), reader));
      }
      return new Slices(runs, KEYS_PER_SLICE, /* splitsTies= */ false, reader);
    }
  }

  private Segment segmentOf(Arrival arrival) {
    return store.open(((Part.Stored) arrival.part()).segment());
  }
}
