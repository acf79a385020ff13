package dev.sheaf.server.catalog;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.planner.catalog.CatalogView;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.PartitionDefinition;
import dev.sheaf.planner.catalog.Partitions;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.store.segment.SegmentId;
import dev.sheaf.store.statistics.RowSummary;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.pcollections.PMap;
import org.pcollections.PSortedMap;

/// The next version of the catalog, as one entry works it out.
final class Transition {
  private static final Outcome DONE = new Outcome.Applied(Entry.NO_WRITE);

  private final Catalog before;
  private final List<SegmentId> freedSegments = new ArrayList<>();
  private final List<Long> freedWrites = new ArrayList<>();
  private long nextId;
  private PSortedMap<String, Database> databases;
  private PMap<Long, TableState> tables;
  private PMap<Long, OpenWrite> writes;
  private PSortedMap<Long, FreedFiles> freed;
  private long bufferedBytes;

  private Transition(Catalog before) {
    this.before = before;
    this.nextId = before.nextId();
    this.databases = before.databases();
    this.tables = before.tables();
    this.writes = before.writes();
    this.freed = before.freed();
    this.bufferedBytes = before.bufferedBytes();
  }

  static Catalog apply(Catalog before, long index, Proposal proposal) {
    RecentOutcomes outcomes = before.outcomes();
    Transition next = new Transition(before);
    if (outcomes.of(proposal.id()).isPresent()) {
      return next.build(index, outcomes);
    }
    try {
      Outcome outcome = next.apply(proposal.entry());
      return next.build(index, outcomes.with(proposal.id(), outcome));
    } catch (Refusal refusal) {
      Transition refused = new Transition(before);
      refused.abort(writeOf(proposal.entry()));
      return refused.build(index, outcomes.with(proposal.id(), refusal.outcome()));
    }
  }

  private static long writeOf(Entry entry) {
    return switch (entry) {
      case Entry.AddPartitions add -> add.writeId();
      case Entry.Commit commit -> commit.writeId();
      case Entry.Flush flush -> flush.writeId();
      default -> Entry.NO_WRITE;
    };
  }

  private Catalog build(long index, RecentOutcomes outcomes) {
    if (!freedSegments.isEmpty() || !freedWrites.isEmpty()) {
      freedSegments.sort(
          Comparator.comparingLong(SegmentId::writeId).thenComparingInt(SegmentId::ordinal));
      freed =
          freed.plus(index, new FreedFiles(List.copyOf(freedSegments), List.copyOf(freedWrites)));
    }
    return new Catalog(index, nextId, databases, tables, writes, freed, outcomes, bufferedBytes);
  }

  private Outcome apply(Entry entry) throws Refusal {
    switch (entry) {
      case Entry.CreateDatabase(String name) -> createDatabase(name);
      case Entry.DropDatabase(String name) -> {
        database(name).tableIds().values().forEach(this::removeTable);
        databases = databases.minus(Names.key(name));
      }
      case Entry.CreateTable(Entry.NewTable table) ->
          publish(stage(table), database(table.database()), false);
      case Entry.DropTable(String database, String name) -> dropTable(database(database), name);
      case Entry.PutView put -> putView(put);
      case Entry.DropView(String database, String name) -> dropView(database(database), name);
      case Entry.BeginWrite(UUID node, long tableId) -> {
        return begin(node, table(tableId), null);
      }
      case Entry.BeginTable(UUID node, Entry.NewTable table, boolean replaces) -> {
        Database database = database(table.database());
        checkName(database, table.definition().name(), replaces, false);
        return begin(node, stage(table), new OpenWrite.Placement(database.id(), replaces));
      }
      case Entry.AddPartitions(long writeId, List<PartitionDefinition> partitions) -> {
        TableDraft draft = new TableDraft(table(write(writeId).tableId()));
        for (PartitionDefinition partition : partitions) {
          draft.addHidden(partition, () -> nextId++);
        }
        put(draft.build());
      }
      case Entry.Commit commit -> commit(commit);
      case Entry.Flush flush -> flush(flush);
      case Entry.Abort(long writeId) -> abort(writeId);
      case Entry.ForgetFiles(long throughIndex) -> freed = freed.tailMap(throughIndex, false);
    }
    return DONE;
  }

  private void createDatabase(String name) throws Refusal {
    if (databases.containsKey(Names.key(name))
        || Names.same(name, CatalogView.INFORMATION_SCHEMA)) {
      throw new Refusal(ErrorCode.ALREADY_EXISTS, "Database " + name + " already exists");
    }
    put(Database.empty(nextId++, name));
  }

  /// Adds a table that no database names yet.
  private TableState stage(Entry.NewTable table) throws Refusal {
    long id = nextId++;
    List<Partition> partitions = new ArrayList<>();
    for (PartitionDefinition definition : table.partitions()) {
      partitions.add(new Partition(nextId++, definition));
    }
    String database = database(table.database()).name();
    TableState state =
        TableState.of(
            new Table(id, database, table.definition(), new Partitions(partitions)),
            1,
            partitions.stream().map(PartitionState::empty).toList(),
            List.of(),
            RowSummary.EMPTY);
    put(state);
    return state;
  }

  private void publish(TableState table, Database database, boolean replaces) throws Refusal {
    String name = table.table().definition().name();
    Long replaced = database.tableIds().get(Names.key(name));
    checkName(database, name, replaces, false);
    if (replaced != null) {
      removeTable(replaced);
    }
    put(database.with(name, table.table().id()));
  }

  private void dropTable(Database database, String name) throws Refusal {
    Long id = database.tableIds().get(Names.key(name));
    if (id == null) {
      throw missing(database, name, "Table");
    }
    removeTable(id);
    put(database.without(name));
  }

  private void putView(Entry.PutView put) throws Refusal {
    Database database = database(put.view().database());
    String name = put.view().name();
    if (!put.mayCreate() && !database.hasView(name)) {
      throw missing(database, name, "View");
    }
    checkName(database, name, false, put.mayReplace());
    put(database.with(put.view().in(database.name())));
  }

  private void dropView(Database database, String name) throws Refusal {
    if (!database.hasView(name)) {
      throw missing(database, name, "View");
    }
    put(database.without(name));
  }

  /// Open writes to the table stay open, since their files may still be growing. Their commits will
  /// be refused.
  private void removeTable(long id) {
    TableState table = requireNonNull(tables.get(id));
    table.segments().forEach(segment -> freedSegments.add(segment.id()));
    bufferedBytes -= table.bufferedBytes();
    tables = tables.minus(id);
  }

  private Outcome begin(UUID node, TableState table, OpenWrite.@Nullable Placement placement) {
    long id = nextId++;
    writes = writes.plus(id, new OpenWrite(id, node, table.table().id(), placement));
    return new Outcome.Applied(id);
  }

  private void commit(Entry.Commit commit) throws Refusal {
    TableDraft draft = draft(commit.tableId(), commit.layoutEpoch());
    for (Entry.Addition addition : commit.additions()) {
      draft.add(addition, commit.holders());
    }
    draft.summarize(commit.summary());
    TableState table = draft.build();
    put(table);
    if (commit.writeId() == Entry.NO_WRITE) {
      return;
    }
    OpenWrite write = write(commit.writeId());
    if (write.placement() instanceof OpenWrite.Placement(long databaseId, boolean replaces)) {
      String name = table.table().database();
      Database database = databases.get(Names.key(name));
      if (database == null || database.id() != databaseId) {
        throw Refusal.conflict("Database " + name + " was dropped meanwhile");
      }
      publish(table, database, replaces);
    }
    end(write);
  }

  private void flush(Entry.Flush flush) throws Refusal {
    TableDraft draft = draft(flush.tableId(), flush.layoutEpoch());
    for (Entry.Flushed rowset : flush.rowsets()) {
      draft.flush(rowset, flush.holders());
    }
    put(draft.build());
    end(write(flush.writeId()));
  }

  /// Does nothing to a write that has ended, so the files of one that committed are never freed.
  private void abort(long writeId) {
    OpenWrite write = writes.get(writeId);
    if (write != null) {
      freedWrites.add(writeId);
      if (write.placement() != null) {
        removeTable(write.tableId());
      }
      end(write);
    }
  }

  /// Hidden partitions last as long as any write that might be using them.
  private void end(OpenWrite write) {
    writes = writes.minus(write.id());
    TableState table = tables.get(write.tableId());
    if (table != null
        && !table.hidden().isEmpty()
        && writes.values().stream().noneMatch(other -> other.tableId() == write.tableId())) {
      TableDraft draft = new TableDraft(table);
      draft.dropHidden();
      put(draft.build());
    }
  }

  private TableDraft draft(long tableId, long layoutEpoch) throws Refusal {
    TableState table = table(tableId);
    if (table.layoutEpoch() != layoutEpoch) {
      throw Refusal.conflict("Table " + table.table().qualifiedName() + " was altered meanwhile");
    }
    return new TableDraft(table);
  }

  private void put(Database database) {
    databases = databases.plus(Names.key(database.name()), database);
  }

  private void put(TableState table) {
    TableState replaced = tables.get(table.table().id());
    bufferedBytes += table.bufferedBytes() - (replaced == null ? 0 : replaced.bufferedBytes());
    tables = tables.plus(table.table().id(), table);
  }

  private Database database(String name) throws Refusal {
    if (Names.same(name, CatalogView.INFORMATION_SCHEMA)) {
      throw new Refusal(ErrorCode.INVALID_STATEMENT, "information_schema is read-only");
    }
    return before
        .database(name)
        .orElseThrow(
            () -> new Refusal(ErrorCode.NOT_FOUND, "Database " + name + " does not exist"));
  }

  private TableState table(long id) throws Refusal {
    return before
        .tableState(id)
        .orElseThrow(() -> Refusal.conflict("The table was dropped or replaced meanwhile"));
  }

  private OpenWrite write(long id) throws Refusal {
    return Optional.ofNullable(writes.get(id))
        .orElseThrow(() -> Refusal.conflict("The write was aborted"));
  }

  private static void checkName(
      Database database, String name, boolean replacesTable, boolean replacesView) throws Refusal {
    boolean isTable = database.hasTable(name);
    if (isTable ? !replacesTable : database.hasView(name) && !replacesView) {
      throw new Refusal(
          ErrorCode.ALREADY_EXISTS,
          "%s %s.%s already exists".formatted(isTable ? "Table" : "View", database.name(), name));
    }
  }

  /// IF EXISTS does not forgive taking a table for a view, or the reverse.
  private static Refusal missing(Database database, String name, String wanted) {
    String whole = database.name() + "." + name;
    if (database.hasTable(name) || database.hasView(name)) {
      String kinds = database.hasTable(name) ? "a table, not a view" : "a view, not a table";
      return new Refusal(ErrorCode.INVALID_STATEMENT, whole + " is " + kinds);
    }
    return new Refusal(ErrorCode.NOT_FOUND, wanted + " " + whole + " does not exist");
  }
}
