package dev.sheaf.server.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.VectorBuilder;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.catalog.ColumnDefinition;
import dev.sheaf.planner.catalog.Distribution;
import dev.sheaf.planner.catalog.IndexDefinition;
import dev.sheaf.planner.catalog.KeyModel;
import dev.sheaf.planner.catalog.PartitionDefinition;
import dev.sheaf.planner.catalog.PartitionKeys;
import dev.sheaf.planner.catalog.PartitionScheme;
import dev.sheaf.planner.catalog.Partitions;
import dev.sheaf.planner.catalog.Period;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.catalog.TableKey;
import dev.sheaf.planner.catalog.View;
import dev.sheaf.store.buffer.BufferedRows;
import dev.sheaf.store.rowset.Part;
import dev.sheaf.store.segment.SegmentId;
import dev.sheaf.store.segment.SegmentInfo;
import dev.sheaf.store.statistics.ColumnSummary;
import dev.sheaf.store.statistics.DistinctSketch;
import dev.sheaf.store.statistics.RowSummary;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// A catalog, the entries that made it, and ready-made parts for more.
final class History {
  static final UUID NODE = new UUID(7, 7);

  static final TableDefinition EVENTS =
      TableDefinition.of(
              "events",
              List.of(
                  new ColumnDefinition(1, "day", DataType.DATE, false, null, ""),
                  new ColumnDefinition(
                      2, "note", DataType.varchar(40), true, "'none'", "free text")))
          .with(
              draft -> {
                draft.key = new TableKey(KeyModel.DUPLICATE, List.of(1), List.of());
                draft.sortColumnIds = List.of(1, 2);
                draft.partitioning = new PartitionScheme.ByTime(1, Period.DAY, 1);
                draft.distribution = new Distribution(List.of(2), 2);
                draft.indexes.add(new IndexDefinition("by_note", List.of(2), false, ""));
                draft.bloomFilterColumnIds = List.of(2);
                draft.comment = "what happened";
              });

  Instant time = Instant.parse("2026-09-25T00:00:00Z");
  final List<Proposal> proposals = new ArrayList<>();
  Catalog catalog = Catalog.INITIAL;

  /// Applies the entry as the log would: from its bytes.
  Outcome apply(Entry entry) {
    Proposal proposal =
        new Proposal(new UUID(1, proposals.size()), time, Proposal.SENT_ONCE, entry);
    proposals.add(proposal);
    Proposal decoded = EntryFormat.decodeProposal(ByteBuffer.wrap(EntryFormat.encode(proposal)));
    catalog = catalog.apply(catalog.index() + 1, decoded);
    return catalog.outcomes().of(proposal.id()).orElseThrow();
  }

  /// Applies an entry that must fit, and returns the write that it began.
  long expect(Entry entry) {
    Outcome outcome = apply(entry);
    assertThat(outcome).isInstanceOf(Outcome.Applied.class);
    return ((Outcome.Applied) outcome).number();
  }

  void expectRefusal(Entry entry, ErrorCode code) {
    assertThat(apply(entry)).hasFieldOrPropertyWithValue("code", code);
  }

  TableState events() {
    return catalog.tableState(catalog.table("main", "events").orElseThrow().id()).orElseThrow();
  }

  long begin() {
    return expect(new Entry.BeginWrite(NODE, events().table().id()));
  }

  TabletId tablet(int day, int bucket) {
    Partitions partitions = events().writablePartitions();
    int position = partitions.find(List.of(Value.of(day))).orElseThrow().position();
    return new TabletId(partitions.list().get(position).id(), bucket);
  }

  Entry.Commit commit(long writeId, TableChange.Addition... additions) {
    Map<Long, Integer> statements = new HashMap<>();
    Arrays.stream(additions).forEach(each -> statements.put(each.tablet().partitionId(), 1));
    RowSummary summary =
        summary(Arrays.stream(additions).mapToLong(each -> each.part().rows()).sum());
    return commit(
        writeId,
        new TableChange.Write(List.of(additions), List.of(), statements, Map.of(), summary));
  }

  Entry.Commit commit(long writeId, TableChange change) {
    return new Entry.Commit(writeId, events().id(), change, "");
  }

  Entry change(TableChange change) {
    return new Entry.Change(events().id(), change);
  }

  Entry redefine(Consumer<TableDefinition.Draft> change) {
    return change(
        new TableChange.Redefine(
            events().epochs().definition(), events().definition().with(change)));
  }

  Entry addHidden(long writeId, PartitionDefinition... partitions) {
    return new Entry.Change(writeId, events().id(), new TableChange.AddHidden(List.of(partitions)));
  }

  /// Of rows of the tablet's first part.
  TableChange.Deletion deletion(TabletId tablet, int... rows) {
    return new TableChange.Deletion(
        tablet, events().rowsets(tablet).getFirst().id(), 0, RoaringBitmap.bitmapOf(rows));
  }

  Entry.Commit delete(long writeId, TableChange.Deletion deletion) {
    long partition = deletion.tablet().partitionId();
    return commit(
        writeId,
        new TableChange.Write(
            List.of(),
            List.of(deletion),
            Map.of(partition, 1),
            revisionOf(partition),
            RowSummary.EMPTY));
  }

  /// Replaces the rowsets that the tablet now has with one segment.
  Entry.Commit rewrite(long writeId, TabletId tablet) {
    List<Rowset> rowsets = events().rowsets(tablet);
    Part merged =
        new Part.Stored(segment(writeId, (int) rowsets.stream().mapToLong(Rowset::liveRows).sum()));
    TableChange.Replacement replacement =
        new TableChange.Replacement(
            tablet,
            rowsets.stream().map(Rowset::id).toList(),
            Rowset.Stage.MERGED,
            Map.of(tablet.bucket(), List.of(merged)));
    return commit(
        writeId,
        new TableChange.Rewrite(
            events().epochs(), List.of(replacement), revisionOf(tablet.partitionId()), List.of()));
  }

  void seal(TabletId tablet) {
    expect(change(new TableChange.Seal(List.of(tablet))));
  }

  private Map<Long, Long> revisionOf(long partition) {
    return Map.of(partition, events().partition(partition).revision());
  }

  /// Of rows that have one day, and a note that is NULL in the first.
  static RowSummary summary(long rows) {
    DistinctSketch one = new DistinctSketch.Few(new int[] {-7});
    DistinctSketch many = new DistinctSketch.Many(new byte[1 << DistinctSketch.REGISTER_BITS]);
    return new RowSummary(
        rows,
        List.of(
            new ColumnSummary(1, 0, 0, Value.of(1), Value.of(1), one),
            new ColumnSummary(2, 1, 5 * rows, Value.of(""), Value.of("short"), many)));
  }

  static View view(String database, String name) {
    DataType pair = DataType.struct(List.of(new Field("Price", DataType.decimal(9, 2), false)));
    Field nested = new Field("m", DataType.map(DataType.LARGEINT, DataType.array(pair)), true);
    return new View(
        database,
        name,
        List.of(new View.Column(nested, "deep")),
        "SELECT m FROM t",
        "main",
        true,
        "",
        7,
        null);
  }

  static Entry.NewTable newEvents(int... days) {
    return new Entry.NewTable("main", EVENTS, Arrays.stream(days).mapToObj(History::day).toList());
  }

  static PartitionDefinition day(int day) {
    return new PartitionDefinition(
        "p" + day,
        new PartitionKeys.Between(List.of(Value.of(day)), List.of(Value.of(day + 1))),
        2);
  }

  static SegmentInfo segment(long writeId, int rows) {
    return new SegmentInfo(new SegmentId(writeId, 0), rows, 1000, -5);
  }

  static TableChange.Addition files(TabletId tablet, long writeId, int rows) {
    return new TableChange.Addition(tablet, Epochs.FIRST, new Part.Stored(segment(writeId, rows)));
  }

  static TableChange.Addition rows(TabletId tablet, @Nullable String... notes) {
    List<Value> values =
        Arrays.stream(notes).map(note -> note == null ? Value.NULL : Value.of(note)).toList();
    try (MemoryBudget budget = new MemoryBudget(1 << 20);
        MemoryScope memory = budget.newScope()) {
      Workspace workspace = new Workspace(memory, Kernels.PLAIN);
      Batch batch =
          Batch.of(
              notes.length,
              List.of(
                  workspace
                      .newVectorBuffer()
                      .constant(Value.of(1), PhysicalType.INTEGER, notes.length),
                  VectorBuilder.of(PhysicalType.BYTES, values, workspace)));
      return new TableChange.Addition(
          tablet,
          Epochs.FIRST,
          new Part.Buffered(
              BufferedRows.copyOf(TabletSchemas.of(EVENTS), batch, workspace.newVectorBuffer())));
    }
  }
}
