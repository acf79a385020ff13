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
import dev.sheaf.planner.catalog.Compression;
import dev.sheaf.planner.catalog.Distribution;
import dev.sheaf.planner.catalog.IndexDefinition;
import dev.sheaf.planner.catalog.PartitionDefinition;
import dev.sheaf.planner.catalog.PartitionKeys;
import dev.sheaf.planner.catalog.PartitionScheme;
import dev.sheaf.planner.catalog.Partitions;
import dev.sheaf.planner.catalog.Period;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.catalog.View;
import dev.sheaf.server.load.TabletWriter;
import dev.sheaf.store.buffer.BufferedRows;
import dev.sheaf.store.segment.SegmentId;
import dev.sheaf.store.segment.SegmentInfo;
import dev.sheaf.store.statistics.ColumnSummary;
import dev.sheaf.store.statistics.DistinctSketch;
import dev.sheaf.store.statistics.RowSummary;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// A catalog, the entries that made it, and ready-made parts for more.
final class History {
  static final UUID NODE = new UUID(7, 7);

  static final TableDefinition EVENTS =
      new TableDefinition(
          "events",
          List.of(
              new ColumnDefinition(1, "day", DataType.DATE, false, null, ""),
              new ColumnDefinition(2, "note", DataType.varchar(40), true, "'none'", "free text")),
          List.of(1),
          List.of(1, 2),
          new PartitionScheme.ByTime(1, Period.DAY, 1),
          new Distribution(List.of(2), 2),
          List.of(new IndexDefinition("by_note", 2, "")),
          List.of(2),
          Compression.ZSTD,
          3,
          "what happened");

  final List<Proposal> proposals = new ArrayList<>();
  Catalog catalog = Catalog.INITIAL;

  /// Applies the entry as the log would: from its bytes.
  Outcome apply(Entry entry) {
    Proposal proposal = new Proposal(new UUID(1, proposals.size()), entry);
    proposals.add(proposal);
    Proposal decoded = EntryFormat.decodeProposal(ByteBuffer.wrap(EntryFormat.encode(proposal)));
    catalog = catalog.apply(catalog.index() + 1, decoded);
    return catalog.outcomes().of(proposal.id()).orElseThrow();
  }

  /// Applies an entry that must fit, and returns the write that it began.
  long expect(Entry entry) {
    Outcome outcome = apply(entry);
    assertThat(outcome).isInstanceOf(Outcome.Applied.class);
    return ((Outcome.Applied) outcome).writeId();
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

  Entry.Commit commit(long writeId, Entry.Addition... additions) {
    RowSummary summary =
        summary(Arrays.stream(additions).mapToLong(Entry.Addition::rowCount).sum());
    return new Entry.Commit(
        writeId, events().table().id(), 1, List.of(NODE), List.of(additions), summary);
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
        "");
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

  static Entry.Addition files(TabletId tablet, long writeId, int rows) {
    return new Entry.Addition.InFiles(tablet, List.of(segment(writeId, rows)));
  }

  static Entry.Addition rows(TabletId tablet, @Nullable String... notes) {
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
      return new Entry.Addition.InEntry(
          tablet,
          BufferedRows.copyOf(TabletWriter.schemaOf(EVENTS), batch, workspace.newVectorBuffer()));
    }
  }
}
