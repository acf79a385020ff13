package dev.sheaf.server.write;

import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.catalog.TableState;
import java.util.HashMap;
import java.util.Map;

/// Bounds the unflushed rows, in all and by table, and counts them in the memory budget.
///
/// Applying an entry cannot fail, so rows get their room here, before they are proposed.
public final class BufferQuota implements AutoCloseable {
  private static final int BUDGET_PARTS = 16;
  private static final int HEAP_PARTS = 8;
  private static final int TABLE_PARTS = 4;

  private final CurrentCatalog catalog;
  private final MemoryBudget budget;
  private final long limit;
  private final Map<Long, Long> admittedByTable = new HashMap<>();
  private long admittedBytes;
  private long reservedBytes;

  public BufferQuota(CurrentCatalog catalog, MemoryBudget budget, WriteOptions options) {
    this.catalog = catalog;
    this.budget = budget;
    this.limit =
        Math.min(
            options.bufferBytes(),
            Math.min(budget.limit() / BUDGET_PARTS, Runtime.getRuntime().maxMemory() / HEAP_PARTS));
    this.reservedBytes = Math.min(limit, catalog.get().bufferedBytes());
    budget.reserve(reservedBytes);
  }

  /// Makes room for rows that are about to be committed, if there is any. [#settle] must follow.
  synchronized boolean admit(long tableId, long bytes) {
    Catalog now = catalog.get();
    long total = now.bufferedBytes() + admittedBytes + bytes;
    long ofTable =
        now.tableState(tableId).map(TableState::bufferedBytes).orElse(0L)
            + admittedByTable.getOrDefault(tableId, 0L)
            + bytes;
    if (total > limit || ofTable > limit / TABLE_PARTS) {
      return false;
    }
    if (total > reservedBytes) {
      budget.reserve(total - reservedBytes);
      reservedBytes = total;
    }
    admittedBytes += bytes;
    admittedByTable.merge(tableId, bytes, Long::sum);
    return true;
  }

  /// Tells that admitted rows are now in the catalog, or never will be.
  synchronized void settle(long tableId, long bytes) {
    admittedBytes -= bytes;
    admittedByTable.computeIfPresent(tableId, (_, held) -> held == bytes ? null : held - bytes);
    releaseUnused();
  }

  /// Gives the budget back what flushes and drops have freed.
  public synchronized void releaseUnused() {
    long unused = reservedBytes - catalog.get().bufferedBytes() - admittedBytes;
    if (unused > 0) {
      budget.unreserve(unused);
      reservedBytes -= unused;
    }
  }

  /// Whether the table should be flushed now, so that its small writes go on finding room.
  public boolean isFilling(Catalog now, TableState table) {
    long fairShare = now.bufferedBytes() > limit / 2 ? limit / now.tables().size() : limit;
    return table.bufferedBytes() > Math.min(fairShare, limit / TABLE_PARTS) / 2;
  }

  @Override
  public synchronized void close() {
    budget.unreserve(reservedBytes);
    reservedBytes = 0;
  }
}
