package dev.sheaf.server.catalog;

import static java.util.Objects.requireNonNull;

import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.View;
import dev.sheaf.store.segment.SegmentId;
import dev.sheaf.store.segment.SegmentInfo;
import dev.sheaf.store.statistics.RowSummary;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.pcollections.PMap;
import org.pcollections.PSortedMap;

/// The next version of the catalog, as one entry works it out. It keeps tables, their histories and
/// the freed files in step.
final class CatalogDraft {
  final Instant time;
  PSortedMap<String, Database> databases;
  PSortedMap<Long, Dropped> dropped;
  PMap<Long, TableHistory> histories;
  PMap<Long, OpenWrite> writes;
  PSortedMap<Long, FreedFiles> freed;
  PMap<Long, Coverage> coverages;
  Labels labels;
  Cluster cluster;
  Access access;

  private final List<StaleRowset> freedRowsets = new ArrayList<>();
  private final List<SegmentId> freedSegments = new ArrayList<>();
  private final List<Long> freedWrites = new ArrayList<>();
  private PMap<Long, TableState> tables;
  private long nextId;
  private long bufferedBytes;

  CatalogDraft(Catalog before, Instant proposedAt) {
    this.time = proposedAt.isAfter(before.time()) ? proposedAt : before.time();
    this.databases = before.databases();
    this.dropped = before.dropped();
    this.histories = before.histories();
    this.writes = before.writes();
    this.freed = before.freed();
    this.coverages = before.coverages();
    this.labels = before.labels();
    this.cluster = before.cluster();
    this.access = before.access();
    this.tables = before.tables();
    this.nextId = before.nextId();
    this.bufferedBytes = before.bufferedBytes();
  }

  Catalog build(long index, RecentOutcomes outcomes) {
    if (!freedRowsets.isEmpty() || !freedSegments.isEmpty() || !freedWrites.isEmpty()) {
      Collections.sort(freedSegments);
      freed =
          freed.plus(
              index,
              new FreedFiles(
                  List.copyOf(freedRowsets), List.copyOf(freedSegments), List.copyOf(freedWrites)));
    }
    return new Catalog(
        index,
        time,
        nextId,
        databases,
        tables,
        dropped,
        histories,
        writes,
        freed,
        labels,
        outcomes,
        bufferedBytes,
        cluster,
        access,
        coverages);
  }

  long takeIds(long count) {
    nextId += count;
    return nextId - count;
  }

  /// In the order of their ids.
  List<TableState> tables() {
    return List.copyOf(new TreeMap<>(tables).values());
  }

  @Nullable TableState find(long tableId) {
    return tables.get(tableId);
  }

  /// Whether it is dropped or not.
  TableState table(long id) throws Refusal {
    TableState table = tables.get(id);
    if (table == null) {
      throw tableIsGone();
    }
    return table;
  }

  /// The database in which the table has its name.
  Database homeOf(TableState table) throws Refusal {
    Database database = databases.get(Names.key(table.table().database()));
    Long named =
        database == null ? null : database.tableIds().get(Names.key(table.definition().name()));
    if (database == null || named == null || named != table.id()) {
      throw tableIsGone();
    }
    return database;
  }

  void put(Database database) {
    databases = databases.plus(Names.key(database.name()), database);
  }

  void put(TableState table) {
    TableState replaced = tables.get(table.id());
    bufferedBytes += table.bufferedBytes() - (replaced == null ? 0 : replaced.bufferedBytes());
    tables = tables.plus(table.id(), table);
  }

  TableState change(TableState before, TableChange change) throws Refusal {
    long firstId = nextId;
    TableDraft draft = new TableDraft(before, this::takeIds, time);
    TableState after = draft.apply(change);
    put(after);
    Quota.check(this, before, change, after);
    TableHistory history = histories.get(before.id());
    if (history == null) {
      freedRowsets.addAll(draft.stale());
    } else {
      TableChange kept =
          change instanceof TableChange.Write write
              ? write.with(write.deletions(), RowSummary.EMPTY)
              : change;
      TableHistory.Step step = new TableHistory.Step(time, firstId, kept);
      histories = histories.plus(before.id(), history.with(before, step, draft.stale()));
    }
    if (change instanceof TableChange.Redefine) {
      startOrEndHistory(after);
    }
    if (change instanceof TableChange.Rewrite rewrite) {
      freedSegments.addAll(rewrite.unused());
    }
    return after;
  }

  void startOrEndHistory(TableState table) {
    if (table.definition().options().history().isZero()) {
      endHistory(table.id());
    } else if (!histories.containsKey(table.id())) {
      histories = histories.plus(table.id(), TableHistory.from(table, time));
    }
  }

  /// Open writes to the table stay open, since their files may still be growing. Their commits will
  /// be refused.
  void purgeTable(long id) {
    TableState table = requireNonNull(tables.get(id));
    table.segments().forEach(segment -> freedSegments.add(segment.id()));
    endHistory(id);
    bufferedBytes -= table.bufferedBytes();
    tables = tables.minus(id);
    dropped = dropped.minus(id);
  }

  /// With its tables, and those that were dropped from it.
  void purgeDatabase(Database database) {
    database.tableIds().values().forEach(this::purgeTable);
    database.views().values().forEach(this::purgeStorageOf);
    dropped = dropped.minus(database.id());
    for (Dropped each : dropped.values()) {
      if (each instanceof Dropped.OfTable(long databaseId, long tableId, _, _, _)
          && databaseId == database.id()) {
        purgeTable(tableId);
      }
    }
  }

  void purgeStorageOf(View view) {
    view.storageId()
        .ifPresent(
            id -> {
              purgeTable(id);
              coverages = coverages.minus(id);
            });
  }

  void free(TableHistory.Era era) {
    freedRowsets.addAll(era.stale());
    if (era.contents() instanceof TableHistory.Archived(SegmentInfo file)) {
      freedSegments.add(file.id());
    }
  }

  void freeFilesOf(long writeId, List<Integer> ordinals) {
    ordinals.forEach(ordinal -> freedSegments.add(new SegmentId(writeId, ordinal)));
  }

  void freeFilesOf(long writeId) {
    freedWrites.add(writeId);
  }

  private void endHistory(long tableId) {
    TableHistory history = histories.get(tableId);
    if (history != null) {
      history.eras().forEach(this::free);
      histories = histories.minus(tableId);
    }
  }

  private static Refusal tableIsGone() {
    return Refusal.conflict("The table was dropped or replaced meanwhile");
  }
}
