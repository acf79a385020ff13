package dev.sheaf.exec.exchange;

import dev.sheaf.exec.pipeline.Flow;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.pipeline.Signal;
import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A bounded queue from the threads of one pipeline to a single reader, who gets copies of their
/// batches in morsel order.
///
/// Each writer has a lane of its own. The writer of the earliest morsel is never held up by
/// another's lane being full, so the reader can always go on.
public final class Exchange {
  private static final int LANE_BATCHES = 64;
  private static final long LANE_BYTES = 4 << 20;

  /// A lane takes no more of a small budget than one part in this many.
  private static final int BUDGET_PARTS = 256;

  private final Workspace workspace;
  private final long laneBytes;
  private final List<Lane> lanes = new ArrayList<>();
  private final Deque<Parcel> spares = new ArrayDeque<>();
  private final Signal arrival = new Signal();
  private boolean inputEnded;
  private volatile boolean readerClosed;

  public Exchange(Workspace workspace) {
    this.workspace = workspace;
    this.laneBytes = Math.min(LANE_BYTES, workspace.memory().budget().limit() / BUDGET_PARTS);
  }

  /// Ends `input` in an exchange, and continues on one thread with its rows in order.
  public static Flow gather(Flow input, Workspace workspace, Profile profile) {
    Exchange exchange = new Exchange(workspace);
    input.into(exchange.sink(), profile);
    return input.graph().from(exchange.source(), profile);
  }

  public Sink sink() {
    return new Entrance();
  }

  /// Has one reader. Closing it tells the writers that no more input is wanted.
  public Source source() {
    return new Exit();
  }

  /// The lane whose first batch is next in order, or null while an earlier one may still come.
  private @Nullable Lane nextLane() {
    Lane earliest = null;
    for (Lane lane : lanes) {
      // A morsel has one writer, so of two lanes at the same morsel it is the one that has rows.
      if (earliest == null
          || lane.earliestMorsel() < earliest.earliestMorsel()
          || (lane.earliestMorsel() == earliest.earliestMorsel() && !lane.queue.isEmpty())) {
        earliest = lane;
      }
    }
    return earliest == null || earliest.queue.isEmpty() ? null : earliest;
  }

  private void wakeReaderIfReady() {
    if (nextLane() != null) {
      arrival.raise();
    }
  }

  private final class Entrance implements Sink {
    @Override
    public Writer open() {
      synchronized (Exchange.this) {
        lanes.add(new Lane());
        return lanes.getLast();
      }
    }

    @Override
    public void finish() {
      synchronized (Exchange.this) {
        inputEnded = true;
        arrival.raise();
      }
    }
  }

  private final class Lane implements Sink.Writer {
    private final Deque<Parcel> queue = new ArrayDeque<>();
    private final Signal room = new Signal();
    private long queuedBytes;
    private long morsel;

    @Override
    public void advanceTo(long next) {
      synchronized (Exchange.this) {
        morsel = next;
        wakeReaderIfReady();
      }
    }

    @Override
    public boolean wantsInput() {
      return !readerClosed;
    }

    @Override
    public Sink.Push push(Batch batch) {
      Parcel parcel;
      synchronized (Exchange.this) {
        parcel = spares.isEmpty() ? new Parcel(workspace) : spares.pop();
      }
      parcel.pack(batch, 0, batch.rows(), morsel);
      synchronized (Exchange.this) {
        if (readerClosed) {
          return Sink.Push.FINISHED;
        }
        queue.add(parcel);
        queuedBytes += parcel.bytes();
        wakeReaderIfReady();
        boolean full = queue.size() >= LANE_BATCHES || queuedBytes >= laneBytes;
        return full ? new Sink.Push.Blocked(room.next()) : Sink.Push.NEEDS_INPUT;
      }
    }

    @Override
    public void finish() {
      advanceTo(Long.MAX_VALUE);
    }

    long earliestMorsel() {
      return queue.isEmpty() ? morsel : queue.element().morsel();
    }

    Parcel take() {
      Parcel parcel = queue.remove();
      queuedBytes -= parcel.bytes();
      // Waking the writer for every free place would cost a switch of threads per batch.
      if (queue.size() <= LANE_BATCHES / 2 && queuedBytes <= laneBytes / 2) {
        room.raise();
      }
      return parcel;
    }
  }

  private final class Exit implements Source, Source.Reader {
    private @Nullable Parcel onLoan;

    @Override
    public int parallelism() {
      return 1;
    }

    @Override
    public Reader open() {
      return this;
    }

    @Override
    public Pull next() {
      synchronized (Exchange.this) {
        if (onLoan != null) {
          spares.push(onLoan);
          onLoan = null;
        }
        Lane lane = nextLane();
        if (lane == null) {
          return inputEnded ? Pull.FINISHED : new Pull.Blocked(arrival.next());
        }
        onLoan = lane.take();
        return new Pull.Rows(onLoan.batch(), onLoan.morsel());
      }
    }

    @Override
    public void close() {
      synchronized (Exchange.this) {
        readerClosed = true;
        lanes.forEach(lane -> lane.room.raise());
      }
    }
  }
}
