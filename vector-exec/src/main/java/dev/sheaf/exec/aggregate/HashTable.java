package dev.sheaf.exec.aggregate;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.ByteArena;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.spill.Spill;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.RowHashes;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Groups found by hashing.
///
/// A table that outgrows the CPU's caches is slow, and worth it only if keys come again. So a full
/// table is set aside as a [Run] and starts over, and grows only once a sample of the runs shows
/// that they repeat each other. Keys that repeat also move to [SlottedRows], if they fit.
final class HashTable implements GroupTable {
  private static final long CACHE_FRIENDLY_BYTES = 1 << 20;

  /// The table grows once the runs hold this many rows for each distinct key.
  private static final double TOLERATED_REPEATS = 1.5;

  /// Keys repeat if one table has been asked this many times for each.
  private static final int LOOKUPS_PER_KEY = 8;

  private static final int LEAST_RUN_ROWS = 4 * Batch.MAX_ROWS;
  private static final int SKETCH_PRECISION = 8;

  private final KeyFormat format;
  private final Grouping grouping;
  private final Workspace workspace;
  private final IndexedRows indexed;
  private final Blobs blobs;
  private final List<Run> runs = new ArrayList<>();
  private final KeyRuns keyRuns;
  private final ByteArena strings;
  private final Buffer keyRows;
  private final Buffer found;
  private final VectorBuffer flat;
  private final RowHashes hasher;
  private final UltraLogLog sampledKeys = UltraLogLog.create(SKETCH_PRECISION);
  private @Nullable SlottedRows slotted;
  private HashedRows table;
  private long sampledRows;
  private long lookupsSinceRun;

  HashTable(KeyFormat format, int stateWords, Grouping grouping) {
    this.format = format;
    this.grouping = grouping;
    this.workspace = Spill.childOf(grouping.workspace);
    this.blobs = new Blobs(workspace.memory());
    this.indexed = new IndexedRows(format, stateWords, blobs, workspace);
    this.table = indexed;
    if (format instanceof Packing packing && indexed.rowBytes() <= SlottedRows.LONGEST_ROW) {
      this.slotted = new SlottedRows(packing, stateWords, blobs, workspace);
    }
    this.keyRuns = new KeyRuns(format, workspace);
    this.strings = new ByteArena(workspace.memory());
    this.keyRows = workspace.newBuffer();
    this.found = workspace.newBuffer();
    this.hasher = new RowHashes(workspace.kernels());
    this.flat = workspace.newVectorBuffer();
  }

  @Override
  public KeyFormat format() {
    return format;
  }

  @Override
  public States states() {
    return table.states();
  }

  @Override
  public MemoryScope memory() {
    return workspace.memory();
  }

  Groups lookUp(Packing packing, List<IntegerVector> keys, int rows) {
    return lookUp(packing.encode(keys, rows, keyRows, blobs, workspace.kernels()), rows);
  }

  Groups lookUp(WideKeys wide, List<Vector> keys, int rows) {
    long encoded = keyRows.reserve(8L * wide.words() * rows);
    wide.encode(keys, rows, encoded, flat, hasher);
    return lookUp(new States(encoded, 8L * wide.words(), Long.BYTES, blobs), rows);
  }

  /// Sets aside what is in the table, and returns all the runs.
  List<Run> runs() {
    if (table.size() > 0) {
      runs.add(table.toRun(workspace));
    }
    table.release();
    table = indexed;
    keyRows.release();
    return runs;
  }

  @Override
  public void drain(GroupBatch batch, Runnable consumer) {
    for (Run run : runs()) {
      run.take(
          0,
          Run.PARTITIONS,
          piece -> {
            batch.show(
                format,
                indexed.statesOf(piece.address()),
                Groups.consecutive(found, 0, piece.rows()));
            consumer.run();
          });
    }
    memory().close();
  }

  private Groups lookUp(States keys, int rows) {
    int lookups = keyRuns.collapse(keys, rows);
    if (table.size() + lookups > table.room()) {
      makeRoomFor(lookups);
    } else if (slotted != null
        && table instanceof IndexedRows
        && table.room() <= SlottedRows.MOST_ROWS
        && lookupsSinceRun > (long) LOOKUPS_PER_KEY * table.room()) {
      setAside();
      moveTo(slotted, table.room());
    }
    if (table instanceof SlottedRows rowsInSlots && !rowsInSlots.canHold(keys, lookups)) {
      slotted = null;
      setAside();
      moveTo(indexed, table.room());
    }
    lookupsSinceRun += lookups;
    Groups groups = Groups.reserve(found, lookups);
    table.lookUp(keys, groups, strings);
    // With no states, the groups of the rows are of no use.
    return lookups == rows || indexed.rowBytes() == Long.BYTES * format.words()
        ? groups
        : keyRuns.expand(groups, rows);
  }

  private void makeRoomFor(int rows) {
    long room = table.room();
    long bytesPerRow = indexed.rowBytes() + 2L * Long.BYTES;
    if (table instanceof IndexedRows
        && (room * bytesPerRow < CACHE_FRIENDLY_BYTES || room < LEAST_RUN_ROWS)) {
      indexed.makeRoom(Long.highestOneBit(2L * (table.size() + rows) - 1));
      return;
    }
    setAside();
    double distinct = sampledKeys.getDistinctCountEstimate();
    if ((double) sampledRows > TOLERATED_REPEATS * distinct) {
      long fitting = Long.highestOneBit(grouping.maxTableBytes() / bytesPerRow);
      room = Math.max(room, Math.min((long) (distinct * Run.PARTITIONS * 1.25), fitting));
      moveTo(slotted != null && room <= SlottedRows.MOST_ROWS ? slotted : indexed, room);
    } else {
      table.clear(room);
    }
  }

  private void moveTo(HashedRows next, long room) {
    if (!next.equals(table)) {
      table.release();
    }
    table = next;
    table.clear(Math.max(room, LEAST_RUN_ROWS));
  }

  private void setAside() {
    lookupsSinceRun = 0;
    if (table.size() > 0) {
      Run run = table.toRun(workspace);
      runs.add(run);
      indexed.sample(run.addressOf(0), run.rows(0, 1), sampledKeys);
      sampledRows += run.rows(0, 1);
    }
  }
}
