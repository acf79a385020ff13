package dev.sheaf.server.write;

import com.google.common.math.LongMath;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.catalog.Entry;
import dev.sheaf.server.catalog.TableChange;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.load.AutoIncrement;
import java.util.HashMap;
import java.util.Map;

/// Gives out the numbers of AUTO_INCREMENT columns. The log reserves them many at a time, so those
/// that were left at a restart are skipped.
public final class Counters {
  private static final long RESERVED_AT_ONCE = 100_000;

  private final Committer committer;
  private final Map<Long, Counter> counters = new HashMap<>();

  public Counters(Committer committer) {
    this.committer = committer;
  }

  public AutoIncrement.Numbers of(Transaction transaction) {
    Counter counter = counterOf(transaction.tableId());
    return (count, used) -> counter.take(count, used, transaction.writeId());
  }

  private synchronized Counter counterOf(long tableId) {
    Catalog now = committer.catalog();
    if (!counters.containsKey(tableId)) {
      counters.keySet().retainAll(now.tables().keySet());
    }
    return counters.computeIfAbsent(tableId, _ -> new Counter(Committer.present(now, tableId)));
  }

  private final class Counter {
    private final long tableId;
    private long next;
    private long reserved;

    Counter(TableState table) {
      this.tableId = table.id();
      this.next = table.nextAutoValue();
      this.reserved = next;
    }

    synchronized long take(int count, long used, long writeId) {
      long first = Math.max(next, LongMath.saturatedAdd(used, 1));
      long end = LongMath.saturatedAdd(first, count);
      if (end > reserved) {
        // Small numbers get small reserves, so that restarts do not use up a narrow type.
        long limit = LongMath.saturatedAdd(end, Math.min(end / 2, RESERVED_AT_ONCE));
        committer.commit(new Entry.Change(writeId, tableId, new TableChange.ReserveNumbers(limit)));
        reserved = limit;
      }
      next = end;
      return first;
    }
  }
}
