package dev.sheaf.server.upkeep;

import com.google.common.collect.Maps;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.GatheredBatch;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.server.catalog.Rowset;
import dev.sheaf.server.catalog.TableChange;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.catalog.TabletId;
import dev.sheaf.server.load.Redistribution;
import dev.sheaf.store.compaction.Merge;
import dev.sheaf.store.compaction.Moves;
import dev.sheaf.store.rowset.Part;
import dev.sheaf.store.rowset.PartRange;
import dev.sheaf.store.rowset.RowSets;
import dev.sheaf.store.segment.SegmentId;
import dev.sheaf.store.segment.SegmentInfo;
import dev.sheaf.store.segment.SegmentStore;
import dev.sheaf.store.write.TabletWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// One [Job] as it runs. Rows may be deleted meanwhile, and it carries those deletions across.
final class JobRun {
  private final TableState table;
  private final Job job;
  private final List<Part> inputs;
  private final Merge merge;
  private final Moves moves;

  /// A new segment's number is its position.
  private final List<Output> outputs = new ArrayList<>();

  private record Output(int bucket, int slice, SegmentInfo segment) {}

  JobRun(TableState table, Job job, SegmentStore store, Merge.Limits limits, Workspace workspace) {
    this.table = table;
    this.job = job;
    this.inputs = job.parts();
    boolean reusable =
        !job.tablet().isStrays() && job.rowsets().stream().noneMatch(new Jobs(table)::isOutdated);
    this.merge = new Merge(store, table.schema(), inputs, reusable, limits, workspace);
    this.moves = new Moves(workspace.memory().spillFile());
  }

  /// Whether it would leave things as they are.
  boolean isNeedless() {
    return job.rowsets().size() == 1
        && merge.kept().size() == inputs.size()
        && (inputs.size() == 1 || job.rowsets().getFirst().stage() == Rowset.Stage.MERGED);
  }

  long partitionId() {
    return job.tablet().partitionId();
  }

  long bytes() {
    return job.bytes();
  }

  int sliceCount() {
    return merge.sliceCount();
  }

  /// Any thread may call it.
  void write(
      int slice,
      TabletWriter writer,
      Supplier<SegmentId> ids,
      Runnable checkpoint,
      Workspace workspace) {
    merge.write(
        slice,
        (rows, own) -> {
          try (MemoryScope memory = own.memory().newChild()) {
            write(rows, slice, writer, ids, new Workspace(memory, own.kernels()));
          }
        },
        checkpoint,
        workspace);
  }

  /// What takes the place of the rowsets in the table as it is `now`, under the partition's lock.
  /// Empty if one of them has gone.
  Optional<TableChange.Replacement> finish(TableState now, Workspace workspace) {
    List<Long> ids = job.rowsets().stream().map(Rowset::id).toList();
    List<Rowset> present =
        now.partitions().containsKey(partitionId())
            ? now.rowsets(job.tablet()).stream().filter(each -> ids.contains(each.id())).toList()
            : List.of();
    if (present.size() < ids.size()) {
      return Optional.empty();
    }
    Map<Object, Part> left =
        Maps.uniqueIndex(new Job(job.tablet(), present).parts(), JobRun::identity);
    Map<Integer, List<Part>> parts = new TreeMap<>();
    RowSets deleted = new RowSets();
    Buffer scratch = workspace.newBuffer();
    for (int position = 0; position < inputs.size(); position++) {
      Part before = inputs.get(position);
      Part after = left.get(identity(before));
      if (!merge.kept().contains(position)) {
        moves.follow(position, deletedSince(before, after), deleted, scratch);
      } else if (after != null) {
        parts.computeIfAbsent(job.tablet().bucket(), _ -> new ArrayList<>()).add(after);
      }
    }
    scratch.release();
    IntStream.range(0, outputs.size())
        .boxed()
        .sorted(Comparator.comparingInt(number -> outputs.get(number).slice))
        .forEach(
            number -> {
              Output output = outputs.get(number);
              Part part = new Part.Stored(output.segment).without(deleted.of(number));
              parts.computeIfAbsent(output.bucket, _ -> new ArrayList<>()).add(part);
            });
    boolean isMerged = merge.separatesSlices() && !job.rowsets().getFirst().isBuffered();
    return Optional.of(
        new TableChange.Replacement(
            job.tablet(), ids, isMerged ? Rowset.Stage.MERGED : Rowset.Stage.WRITTEN, parts));
  }

  /// Each with its tablet.
  Map<SegmentInfo, TabletId> written() {
    return outputs.stream()
        .collect(
            Collectors.toMap(
                Output::segment, output -> new TabletId(partitionId(), output.bucket)));
  }

  private void write(
      Batch rows, int slice, TabletWriter writer, Supplier<SegmentId> ids, Workspace workspace) {
    long newIds = workspace.newBuffer().reserve((long) Long.BYTES * rows.rows());
    Memory.fill(newIds, (long) Long.BYTES * rows.rows(), (byte) -1);
    GatheredBatch gathered = new GatheredBatch(workspace);
    Map<Integer, int[]> buckets =
        job.tablet().isStrays()
            ? Redistribution.of(
                rows, table.definition(), table.partition(partitionId()).partition(), workspace)
            : Map.of(job.tablet().bucket(), new int[0]);
    buckets.forEach(
        (bucket, positions) -> {
          boolean takesAll = positions.length == 0;
          Batch some = takesAll ? rows : gathered.gather(rows, positions, 0, positions.length);
          for (TabletWriter.Written written : writer.write(some, List.of(), ids, workspace)) {
            int number = add(new Output(bucket, slice, written.segment()));
            int[] sources = written.sources();
            for (int row = 0; row < sources.length; row++) {
              long source = takesAll ? sources[row] : positions[sources[row]];
              Memory.putLong(newIds + Long.BYTES * source, PartRange.rowId(number, row));
            }
          }
        });
    moves.add(
        (IntegerVector) rows.column(rows.columnCount() - 1),
        IntegerVector.unbounded(newIds, Long.BYTES, rows.rows(), null),
        workspace);
  }

  private synchronized int add(Output output) {
    outputs.add(output);
    return outputs.size() - 1;
  }

  /// A part goes when its last row does.
  private static RoaringBitmap deletedSince(Part before, @Nullable Part after) {
    return RoaringBitmap.andNot(
        after == null ? RoaringBitmap.bitmapOfRange(0, before.rows()) : after.marks().asBitmap(),
        before.marks().asBitmap());
  }

  private static Object identity(Part part) {
    return part instanceof Part.Stored stored ? stored.segment() : Part.Buffered.class;
  }
}
