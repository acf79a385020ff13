package dev.sheaf.exec.exchange;

import static com.google.common.base.Preconditions.checkState;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.pipeline.Signal;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/// Carries batches from one thread outside the pool, the producer, to a parallel pipeline.
///
/// The statement may fail while the producer is still copying, and the reverse. So a feed has a
/// memory scope of its own, which lasts until both the statement's scope and the feed are closed.
public final class Feed implements Source, AutoCloseable {
  private static final int QUEUED_BATCHES = 64;
  private static final long QUEUED_BYTES = 16 << 20;

  /// The queue takes no more of a small budget than one part in this many.
  private static final int BUDGET_PARTS = 64;

  private final Workspace workspace;
  private final long queueLimit;
  private final Deque<Parcel> queue = new ArrayDeque<>();
  private final Deque<Parcel> spares = new ArrayDeque<>();
  private final Signal arrival = new Signal();
  private long queuedBytes;
  private long nextMorsel;
  private int openReaders;
  private boolean finished;
  private @Nullable SheafException failure;
  private boolean unread;
  private boolean producerLeft;
  private boolean statementLeft;

  public Feed(Workspace statement) {
    MemoryBudget budget = statement.memory().budget();
    this.workspace = new Workspace(budget.newScope(), statement.kernels());
    this.queueLimit = Math.min(QUEUED_BYTES, budget.limit() / BUDGET_PARTS);
    statement.memory().onClose(this::statementEnded);
  }

  /// Memory that the producer may use until [#close], whatever becomes of the statement.
  public Workspace workspace() {
    return workspace;
  }

  /// Copies a batch of any length into the queue, waiting while that is full.
  ///
  /// @return false if the pipeline has stopped reading: its execution tells why
  public boolean put(Batch batch) {
    for (int from = 0; from < batch.rows(); from += Batch.MAX_ROWS) {
      Parcel parcel = awaitRoom();
      if (parcel == null) {
        return false;
      }
      parcel.pack(batch, from, Math.min(Batch.MAX_ROWS, batch.rows() - from), nextMorsel++);
      enqueue(parcel);
    }
    return true;
  }

  /// Tells that every batch has been put.
  public synchronized void finish() {
    finished = true;
    arrival.raise();
  }

  /// Fails the pipeline, unless the input has already ended. Any thread may call it.
  public synchronized void fail(Throwable cause) {
    if (!finished && failure == null) {
      failure = SheafException.from(cause);
      arrival.raise();
      notifyAll();
    }
  }

  /// The producer's last call. Without a [#finish] before it, it cancels the pipeline, so input
  /// that breaks off is never taken for whole.
  @Override
  public synchronized void close() {
    fail(new SheafException(ErrorCode.CANCELLED, "The input was abandoned before its end"));
    producerLeft = true;
    releaseIfUnused();
  }

  @Override
  public int parallelism() {
    return Integer.MAX_VALUE;
  }

  @Override
  public synchronized Reader open() {
    openReaders++;
    return new QueueReader();
  }

  private synchronized @Nullable Parcel awaitRoom() {
    checkState(!finished && !producerLeft, "The input has ended");
    try {
      while (isRead() && (queue.size() >= QUEUED_BATCHES || queuedBytes >= queueLimit)) {
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      fail(new SheafException(ErrorCode.CANCELLED, "The input was interrupted", e));
    }
    if (!isRead()) {
      return null;
    }
    return spares.isEmpty() ? new Parcel(workspace) : spares.pop();
  }

  private boolean isRead() {
    return !unread && failure == null;
  }

  private synchronized void enqueue(Parcel parcel) {
    queue.add(parcel);
    queuedBytes += parcel.bytes();
    arrival.raise();
  }

  private synchronized void statementEnded() {
    statementLeft = true;
    unread = true;
    notifyAll();
    releaseIfUnused();
  }

  private void releaseIfUnused() {
    if (producerLeft && statementLeft) {
      workspace.memory().close();
    }
  }

  private final class QueueReader implements Reader {
    private @Nullable Parcel onLoan;

    @Override
    public Pull next() {
      synchronized (Feed.this) {
        if (failure != null) {
          throw failure;
        }
        if (onLoan != null) {
          spares.push(onLoan);
        }
        onLoan = queue.poll();
        if (onLoan == null) {
          return finished ? Pull.FINISHED : new Pull.Blocked(arrival.next());
        }
        queuedBytes -= onLoan.bytes();
        Feed.this.notifyAll();
        return new Pull.Rows(onLoan.batch(), onLoan.morsel());
      }
    }

    @Override
    public void close() {
      synchronized (Feed.this) {
        if (--openReaders == 0) {
          unread = true;
          Feed.this.notifyAll();
        }
      }
    }
  }
}
