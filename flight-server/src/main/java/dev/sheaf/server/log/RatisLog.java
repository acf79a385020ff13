package dev.sheaf.server.log;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.ratis.RaftConfigKeys;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.util.SizeInBytes;
import org.apache.ratis.util.TimeDuration;
import org.jspecify.annotations.Nullable;

/// The log as an Apache Ratis group of one.
public final class RatisLog implements Log {
  private static final RaftGroupId GROUP = RaftGroupId.valueOf(LogFolder.GROUP);
  private static final long LARGEST_FILE_BYTES = 8 << 20;
  private static final long WRITE_AHEAD_BYTES = 1 << 20;
  private static final int FRAMING_BYTES = 1 << 10;

  private final DiskReserve reserve;
  private final RatisStateMachine machine;
  private final RaftServer server;
  private final ClientId client = ClientId.randomId();
  private final AtomicLong calls = new AtomicLong();
  private final Map<Long, CompletableFuture<?>> pendingByCall = new ConcurrentHashMap<>();
  private volatile @Nullable RaftLog raftLog;
  private volatile @Nullable Throwable failure;

  private RatisLog(LogFolder folder, UUID node, LogState state, LogOptions options)
      throws IOException {
    File root = folder.root().toFile();
    this.reserve =
        new DiskReserve(
            folder.root().resolve("reserve"), options.reserveBytes(), root::getUsableSpace);
    this.machine = new RatisStateMachine(state, folder, options.snapshotBytes(), this::fail);
    RaftPeer self = RaftPeer.newBuilder().setId(node.toString()).build();
    this.server =
        RaftServer.newBuilder()
            .setServerId(self.getId())
            .setGroup(RaftGroup.valueOf(GROUP, self))
            .setStateMachine(machine)
            .setProperties(properties(root, options))
            .setOption(RaftStorage.StartupOption.RECOVER)
            .build();
  }

  /// Opens or makes the log, and returns once `state` has every entry in it.
  public static Log open(LogFolder folder, UUID node, LogState state, LogOptions options)
      throws IOException {
    Files.createDirectories(folder.root());
    folder.recover(state);
    RatisLog log = new RatisLog(folder, node, state, options);
    try {
      log.server.start();
      log.raftLog = log.server.getDivision(GROUP).getRaftLog();
      log.machine.ready().join();
      return log;
    } catch (IOException | RuntimeException e) {
      log.fail(e);
      log.close();
      throw SheafException.from(e);
    }
  }

  @Override
  public byte[] append(byte[] entry, Purpose purpose) {
    if (entry.length > MAX_ENTRY_BYTES) {
      throw new SheafException(
          ErrorCode.LIMIT_EXCEEDED,
          "The statement needs a log entry of %d bytes, and the limit is %d; split it"
              .formatted(entry.length, MAX_ENTRY_BYTES));
    }
    Throwable earlier = failure;
    if (earlier != null) {
      throw new SheafException(
          ErrorCode.UNAVAILABLE,
          "The log has stopped; restart the node. Cause: " + earlier,
          earlier);
    }
    try {
      reserve.admit(entry.length, purpose);
    } catch (IOException e) {
      throw SheafException.from(e);
    }
    try {
      return submit(entry).getMessage().getContent().toByteArray();
    } catch (IOException | CompletionException e) {
      fail(e);
      throw new SheafException(
          ErrorCode.UNAVAILABLE,
          "The log failed, and the statement may or may not have taken effect. Cause: "
              + SheafException.from(e).getMessage(),
          e);
    }
  }

  /// No append may be in progress.
  @Override
  public void close() {
    machine.prepareToClose(failure == null);
    fail(new IOException("The log is closed"));
    Thread hurry = Thread.ofVirtual().start(this::hurryWriterOnceClosed);
    try {
      server.close();
    } catch (IOException e) {
      throw SheafException.from(e);
    } finally {
      hurry.interrupt();
    }
  }

  /// Ratis closes its log just before it stops the writer, which warns if it is woken any sooner.
  private void hurryWriterOnceClosed() {
    try {
      for (boolean open = true; open; Thread.sleep(20)) {
        open = raftLog != null && raftLog.isOpened();
      }
      machine.hurryWriter();
    } catch (InterruptedException alreadyStopped) {
      Thread.currentThread().interrupt();
    }
  }

  private RaftClientReply submit(byte[] entry) throws IOException {
    long synced = requireNonNull(raftLog).getLastCommittedIndex();
    RaftClientRequest request =
        RaftClientRequest.newBuilder()
            .setClientId(client)
            .setServerId(server.getId())
            .setGroupId(GROUP)
            .setCallId(calls.incrementAndGet())
            .setType(RaftClientRequest.writeRequestType())
            .setMessage(Message.valueOf(new Envelope(synced, ByteBuffer.wrap(entry)).toBytes()))
            .build();
    CompletableFuture<RaftClientReply> answer = server.submitClientRequestAsync(request);
    pendingByCall.put(request.getCallId(), answer);
    try {
      Throwable cause = failure;
      if (cause != null) {
        answer.completeExceptionally(cause);
      }
      RaftClientReply reply = answer.join();
      if (!reply.isSuccess()) {
        throw new IOException(reply.getException());
      }
      return reply;
    } finally {
      pendingByCall.remove(request.getCallId());
    }
  }

  /// Ratis leaves requests waiting for ever once its log has failed.
  private synchronized void fail(Throwable cause) {
    if (failure == null) {
      failure = cause;
    }
    pendingByCall.values().forEach(answer -> answer.completeExceptionally(cause));
  }

  static RaftProperties properties(File root, LogOptions options) {
    RaftProperties properties = new RaftProperties();
    RaftConfigKeys.Rpc.setType(properties, new NoNetwork());
    RaftServerConfigKeys.setStorageDir(properties, List.of(root));
    RaftServerConfigKeys.Rpc.setFirstElectionTimeoutMin(properties, millis(1));
    RaftServerConfigKeys.Rpc.setFirstElectionTimeoutMax(properties, millis(2));

    // No peer can take over from a lone node, so it must outlast any pause, such as a laptop's nap.
    TimeDuration never = TimeDuration.valueOf(36_500, TimeUnit.DAYS);
    RaftServerConfigKeys.setCloseThreshold(properties, never);
    RaftServerConfigKeys.LeaderElection.setLeaderStepDownWaitTime(properties, never);

    // Each append holds its caller's thread, which bounds them without refusing any.
    RaftServerConfigKeys.Write.setElementLimit(properties, Integer.MAX_VALUE);
    RaftServerConfigKeys.Write.setByteLimit(properties, SizeInBytes.valueOf(1L << 40));

    // The catalog remembers outcomes, so this cache need not.
    RaftServerConfigKeys.RetryCache.setExpiryTime(properties, millis(1000));

    int recordBytes = MAX_ENTRY_BYTES + FRAMING_BYTES;
    RaftServerConfigKeys.Log.Appender.setBufferByteLimit(
        properties, SizeInBytes.valueOf(recordBytes));
    RaftServerConfigKeys.Log.setWriteBufferSize(
        properties, SizeInBytes.valueOf(recordBytes + FRAMING_BYTES));
    long fileBytes = Math.min(LARGEST_FILE_BYTES, options.snapshotBytes() / 2);
    RaftServerConfigKeys.Log.setSegmentSizeMax(properties, SizeInBytes.valueOf(fileBytes));
    RaftServerConfigKeys.Log.setPreallocatedSize(
        properties, SizeInBytes.valueOf(WRITE_AHEAD_BYTES));
    RaftServerConfigKeys.Log.setSegmentCacheNumMax(properties, 1);
    RaftServerConfigKeys.Log.setPurgeGap(properties, 1);

    // Logging the commit index would cost a second sync for every entry.
    RaftServerConfigKeys.Log.setLogMetadataEnabled(properties, false);
    return properties;
  }

  private static TimeDuration millis(long count) {
    return TimeDuration.valueOf(count, TimeUnit.MILLISECONDS);
  }
}
