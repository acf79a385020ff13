package dev.sheaf.server.write;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.PartitionDefinition;
import dev.sheaf.planner.catalog.Partitions;
import dev.sheaf.server.catalog.Database;
import dev.sheaf.server.catalog.Entry;
import dev.sheaf.server.catalog.Epochs;
import dev.sheaf.server.catalog.Quota;
import dev.sheaf.server.catalog.TableChange;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.load.LoadResult;
import dev.sheaf.server.load.LoadTransaction;
import dev.sheaf.store.rowset.Part;
import dev.sheaf.store.segment.SegmentId;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// The files and the room in buffers that one write has taken. They are given up when it is closed,
/// unless it has committed; by then its loads must have stopped.
public final class Transaction implements AutoCloseable {
  private final Committer committer;
  private final BufferQuota quota;
  private final WriteOptions options;
  private final long tableId;
  private @Nullable Registration registration;
  private final AtomicLong writtenBytes = new AtomicLong();
  private long admittedBytes;
  private final List<Transaction> others = new ArrayList<>();

  /// It registers only if it comes to need that, unless it has a `registration` already.
  Transaction(
      Committer committer,
      BufferQuota quota,
      WriteOptions options,
      long tableId,
      @Nullable Registration registration) {
    this.committer = committer;
    this.quota = quota;
    this.options = options;
    this.tableId = tableId;
    this.registration = registration;
  }

  public long tableId() {
    return tableId;
  }

  /// A load of rows into the table as it is in `basis`.
  public Staging newLoad(TableState basis) {
    return new Staging(basis, options.smallWriteBytes());
  }

  /// One of several loads, whose rows together might be too many for a log entry.
  public Staging newLoadOfSegments(TableState basis) {
    return new Staging(basis, -1);
  }

  /// Gives up the files of all other loads, which must have stopped.
  public synchronized void keepOnly(List<Staging> loads) {
    if (registration != null) {
      registration.keepOnly(
          loads.stream()
              .flatMap(load -> load.result().parts().stream())
              .map(part -> ((Part.Stored) part.part()).segment().id())
              .collect(Collectors.toSet()));
    }
  }

  /// One on another table, which commits with this one and is closed with it.
  synchronized Transaction beside(long otherId) {
    others.add(new Transaction(committer, quota, options, otherId, null));
    return others.getLast();
  }

  synchronized long admittedBytes() {
    return admittedBytes;
  }

  synchronized Registration register() {
    if (registration == null) {
      registration = new Registration(committer, tableId);
    }
    return registration;
  }

  synchronized long writeId() {
    return registration == null ? Entry.NO_WRITE : registration.id();
  }

  @Override
  public synchronized void close() {
    others.forEach(Transaction::close);
    if (admittedBytes > 0) {
      quota.settle(tableId, admittedBytes);
      admittedBytes = 0;
    }
    if (registration != null) {
      registration.close();
    }
  }

  private synchronized boolean admit(long heldBytes) {
    boolean fits = quota.admit(tableId, heldBytes);
    admittedBytes += fits ? heldBytes : 0;
    return fits;
  }

  /// One load, and then what it has left to be committed.
  public final class Staging implements LoadTransaction {
    private final Epochs epochs;
    private final String database;
    private final long mostLoggedBytes;
    private @Nullable LoadResult result;

    private Staging(TableState basis, long mostLoggedBytes) {
      this.epochs = basis.epochs();
      this.database = basis.table().database();
      this.mostLoggedBytes = mostLoggedBytes;
    }

    @Override
    public Partitions createPartitions(List<PartitionDefinition> wanted) {
      committer.commit(
          new Entry.Change(register().id(), tableId, new TableChange.AddHidden(wanted)));
      return Committer.present(committer.catalog(), tableId).writablePartitions();
    }

    @Override
    public boolean admits(long bytes, long heldBytes) {
      return bytes <= mostLoggedBytes && admit(heldBytes);
    }

    @Override
    public SegmentId nextSegmentId() {
      return register().nextSegmentId();
    }

    /// Only the commit knows what the write replaces, but none can be larger than the whole quota.
    @Override
    public void wrote(long bytes) {
      long most =
          committer.catalog().database(database).map(Database::quota).orElse(Quota.NONE).bytes();
      if (writtenBytes.addAndGet(bytes) > most) {
        throw new SheafException(
            ErrorCode.LIMIT_EXCEEDED,
            "The write is larger than database %s may be, for its quota is %d bytes; the statement had no effect"
                .formatted(database, most));
      }
    }

    @Override
    public void stage(LoadResult staged) {
      result = staged;
    }

    LoadResult result() {
      return requireNonNull(result, "The load has not finished");
    }

    Epochs epochs() {
      return epochs;
    }
  }
}
