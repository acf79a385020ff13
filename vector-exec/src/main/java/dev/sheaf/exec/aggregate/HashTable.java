package dev.sheaf.exec.aggregate;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.ByteArena;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.spill.Spill;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.List;

/// Groups found by hashing.
///
/// A table that outgrows the CPU's caches is slow, and worth it only if keys come again. So a full
/// table is set aside as a [Run] and starts over, and grows only once a sample of the runs shows
/// that they repeat each other.
final class HashTable implements GroupTable {
  private static final long CACHE_FRIENDLY_BYTES = 1 << 20;

  /// The table grows once the runs hold this many rows for each distinct key.
  private static final double TOLERATED_REPEATS = 1.5;

  private static final int SKETCH_PRECISION = 8;

  private final KeyFormat format;
  private final Grouping grouping;
  private final Workspace workspace;
  private final IndexedRows table;
  private final Blobs blobs;
  private final List<Run> runs = new ArrayList<>();
  private final KeyRuns keyRuns;
  private final ByteArena strings;
  private final Buffer keyRows;
  private final Buffer found;
  private final VectorBuffer flat;
  private final UltraLogLog sampledKeys = UltraLogLog.create(SKETCH_PRECISION);
  private long sampledRows;
  private long[] hashes = new long[0];

  HashTable(KeyFormat format, int stateWords, Grouping grouping) {
    this.format = format;
    this.grouping = grouping;
    this.workspace = Spill.childOf(grouping.workspace);
    this.blobs = new Blobs(workspace.memory());
    this.table = new IndexedRows(format, stateWords, blobs, workspace);
    this.keyRuns = new KeyRuns(format, workspace);
    this.strings = new ByteArena(workspace.memory());
    this.keyRows = workspace.newBuffer();
    this.found = workspace.newBuffer();
    this.flat = workspace.newVectorBuffer();
  }

  @Override
  public KeyFormat format() {
    return format;
  }

  @Override
  public States states() {
    return table.statesOf(table.row(0));
  }

  @Override
  public MemoryScope memory() {
    return workspace.memory();
  }

  Groups lookUp(Packing packing, List<IntegerVector> keys, int rows) {
    return lookUp(packing.encode(keys, rows, keyRows, blobs, workspace.kernels()), rows);
  }

  Groups lookUp(WideKeys wide, List<Vector> keys, int rows) {
    hashes = hashes.length < rows ? new long[rows] : hashes;
    long encoded = keyRows.reserve(8L * wide.words() * rows);
    wide.encode(keys, rows, encoded, flat, hashes, workspace.kernels());
    return lookUp(new States(encoded, 8L * wide.words(), Long.BYTES, blobs), rows);
  }

  /// Sets aside what is in the table, and returns all the runs.
  List<Run> runs() {
    if (table.size() > 0) {
      runs.add(new Run(table, workspace));
    }
    table.release();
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
                table.statesOf(piece.address()),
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
    }
    Groups groups = Groups.reserve(found, lookups);
    table.lookUp(keys, groups, strings);
    // With no states, the groups of the rows are of no use.
    return lookups == rows || table.rowBytes() == Long.BYTES * format.words()
        ? groups
        : keyRuns.expand(groups, rows);
  }

  private void makeRoomFor(int rows) {
    long room = table.room();
    long bytesPerRow = table.rowBytes() + 2L * Long.BYTES;
    if (room * bytesPerRow < CACHE_FRIENDLY_BYTES || room < 4L * Batch.MAX_ROWS) {
      table.makeRoom(Long.highestOneBit(2L * (table.size() + rows) - 1));
      return;
    }
    Run run = new Run(table, workspace);
    runs.add(run);
    table.sample(run.addressOf(0), run.rows(0, 1), sampledKeys);
    sampledRows += run.rows(0, 1);
    double distinct = sampledKeys.getDistinctCountEstimate();
    if ((double) sampledRows > TOLERATED_REPEATS * distinct) {
      long fitting = Long.highestOneBit(grouping.maxTableBytes() / bytesPerRow);
      room = Math.max(room, Math.min((long) (distinct * Run.PARTITIONS * 1.25), fitting));
    }
    table.clear(room);
  }
}
