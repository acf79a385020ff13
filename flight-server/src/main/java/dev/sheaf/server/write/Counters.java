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
/// that were left at a restart are skipped. So are a node's once another has reserved any, since
/// that one may have been given some of them explicitly.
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
      boolean isShared =
          Committer.present(committer.catalog(), tableId).nextAutoValue() != reserved;
      long first = Math.max(next, LongMath.saturatedAdd(used, 1));
      long end = LongMath.saturatedAdd(first, count);
      if (end > reserved || isShared) {
        // Small numbers get small reserves, so that restarts do not use up a narrow type.
        long wanted = count + (isShared ? 0 : Math.min(end / 2, RESERVED_AT_ONCE));
        long start =
            committer.commit(
                new Entry.Change(writeId, tableId, new TableChange.ReserveNumbers(first, wanted)));
        // Unless the new numbers follow straight on from those that are left.
        first = start == reserved ? first : start;
        reserved = LongMath.saturatedAdd(start, wanted);
      }
      next = LongMath.saturatedAdd(first, count);
      return first;
    }
  }
}
