package dev.sheaf.server.log;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.SnapshotInfo;
import org.apache.ratis.statemachine.StateMachineStorage;
import org.apache.ratis.statemachine.TransactionContext;
import org.apache.ratis.statemachine.impl.BaseStateMachine;
import org.apache.ratis.thirdparty.com.google.protobuf.UnsafeByteOperations;
import org.apache.ratis.util.LifeCycle;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Applies the entries that Ratis commits to a [LogState], and snapshots it in the background.
final class RatisStateMachine extends BaseStateMachine {
  private static final Logger LOGGER = LoggerFactory.getLogger(RatisStateMachine.class);

  /// What replaying an entry costs besides its bytes.
  private static final int ENTRY_OVERHEAD_BYTES = 256;

  /// Each start opens a new file, so starts alone must lead to a snapshot too.
  private static final int STARTS_PER_SNAPSHOT = 16;

  private final LogState state;
  private final Progress progress;
  private final LogFolder folder;
  private final long snapshotBytes;
  private final CompletableFuture<Void> ready = new CompletableFuture<>();
  private final ExecutorService snapshotter =
      Executors.newSingleThreadExecutor(
          Thread.ofPlatform().name("sheaf-snapshot").daemon().factory());
  private final AtomicBoolean snapshotting = new AtomicBoolean();
  private final Consumer<Throwable> onFailure;
  private volatile @Nullable Thread fileWriter;
  private volatile boolean isPaused;
  private long bytesSinceSnapshot;

  /// Why an entry could not be applied. No later one is, and no snapshot may claim to cover it.
  private volatile @Nullable Throwable unapplied;

  private volatile long lastEntryIndex = -1;

  /// The state must already be restored from the folder's snapshot.
  RatisStateMachine(
      LogState state,
      Progress progress,
      LogFolder folder,
      long snapshotBytes,
      Consumer<Throwable> onFailure) {
    this.progress = progress;
    this.state = state;
    this.folder = folder;
    this.snapshotBytes = snapshotBytes;
    this.onFailure = onFailure;
  }

  /// Completes once this node leads, and has applied every earlier entry.
  CompletableFuture<Void> ready() {
    return ready;
  }

  @Override
  public void initialize(RaftServer server, RaftGroupId group, RaftStorage storage)
      throws IOException {
    super.initialize(server, group, storage);
    resumeFromSnapshot();
  }

  /// Whether starting again could not help.
  boolean isBroken() {
    return unapplied != null;
  }

  @Override
  public LifeCycle.State getLifeCycleState() {
    return isPaused ? LifeCycle.State.PAUSED : super.getLifeCycleState();
  }

  /// The leader's snapshot is about to take the place of this node's, and of its log.
  @Override
  public void pause() {
    synchronized (this) {
      isPaused = true;
    }
    try {
      CompletableFuture.runAsync(() -> {}, snapshotter).join();
      folder.syncReceived();
    } catch (IOException e) {
      fail(e);
    }
  }

  @Override
  public synchronized void reinitialize() throws IOException {
    folder.syncReceived();
    folder.snapshots().restoreIfAfter(progress.index(), state);
    resumeFromSnapshot();
    progress.advanceTo(folder.snapshots().index());
    isPaused = false;
  }

  @Override
  public StateMachineStorage getStateMachineStorage() {
    return folder.snapshots();
  }

  @Override
  public synchronized CompletableFuture<Message> applyTransaction(TransactionContext transaction) {
    if (unapplied != null) {
      return CompletableFuture.failedFuture(unapplied);
    }
    LogEntryProto record = transaction.getLogEntry();
    ByteBuffer entry = Envelope.of(record).entry();
    int bytes = entry.remaining() + ENTRY_OVERHEAD_BYTES;
    byte[] answer;
    try {
      boolean isNew = record.getIndex() > progress.index();
      answer = isNew && entry.hasRemaining() ? state.apply(record.getIndex(), entry) : new byte[0];
    } catch (RuntimeException | Error e) {
      // If this threw while the server was closing, Ratis would try the entry again for ever.
      unapplied = e;
      fail(e);
      return CompletableFuture.failedFuture(e);
    }
    updateLastAppliedTermIndex(record.getTerm(), record.getIndex());
    lastEntryIndex = record.getIndex();
    progress.advanceTo(record.getIndex());
    grewBy(bytes);
    return CompletableFuture.completedFuture(
        Message.valueOf(UnsafeByteOperations.unsafeWrap(answer)));
  }

  @Override
  public synchronized void notifyTermIndexUpdated(long term, long index) {
    if (unapplied == null) {
      super.notifyTermIndexUpdated(term, index);
      progress.advanceTo(index);
      grewBy(snapshotBytes / STARTS_PER_SNAPSHOT);
    }
  }

  @Override
  public void notifyLeaderReady() {
    ready.complete(null);
  }

  @Override
  public CompletableFuture<Void> flush(long index) {
    fileWriter = Thread.currentThread();
    try {
      folder.syncNames();
      return CompletableFuture.completedFuture(null);
    } catch (IOException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  @Override
  public void notifyLogFailed(Throwable cause, @Nullable LogEntryProto entry) {
    fail(cause);
  }

  /// Waits for a snapshot in progress, and takes a last one.
  void prepareToClose(boolean healthy) {
    synchronized (this) {
      snapshotter.shutdown();
    }
    snapshotter.close();
    synchronized (this) {
      if (healthy && lastEntryIndex > folder.snapshots().index() && canSnapshot()) {
        snapshot(getLastAppliedTermIndex(), state.capture());
      }
    }
  }

  /// Ratis's idle writer takes up to a second to notice that it has been told to stop.
  void hurryWriter() {
    Thread writer = fileWriter;
    if (writer != null) {
      writer.interrupt();
    }
  }

  private void fail(Throwable cause) {
    ready.completeExceptionally(cause);
    onFailure.accept(cause);
  }

  private void resumeFromSnapshot() {
    SnapshotInfo snapshot = getLatestSnapshot();
    if (snapshot != null) {
      setLastAppliedTermIndex(snapshot.getTermIndex());
    }
  }

  /// The log grows by a snapshot's size before the next, which bounds the share of writing that
  /// snapshots take however large the state is.
  private synchronized void grewBy(long bytes) {
    bytesSinceSnapshot += bytes;
    if (bytesSinceSnapshot < Math.max(snapshotBytes, folder.snapshots().bytes())
        || snapshotter.isShutdown()
        || !canSnapshot()
        || !snapshotting.compareAndSet(false, true)) {
      return;
    }
    bytesSinceSnapshot = 0;
    TermIndex position = getLastAppliedTermIndex();
    LogState.Image image = state.capture();
    snapshotter.execute(() -> snapshot(position, image));
  }

  /// While entries are replayed, the state is ahead of the position.
  private boolean canSnapshot() {
    return !isPaused && getLastAppliedTermIndex().getIndex() == progress.index();
  }

  private void snapshot(TermIndex position, LogState.Image image) {
    try {
      folder.snapshots().write(position, image);
      RaftLog log = getServer().join().getDivision(getGroupId()).getRaftLog();
      log.purge(position.getIndex()).copy().orTimeout(1, TimeUnit.MINUTES).join();
    } catch (IOException | RuntimeException e) {
      LOGGER.warn("Could not take a snapshot; the log keeps its entries until the next", e);
    } finally {
      snapshotting.set(false);
    }
  }
}
