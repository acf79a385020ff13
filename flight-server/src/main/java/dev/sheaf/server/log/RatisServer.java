package dev.sheaf.server.log;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.peer.Peers;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.apache.ratis.RaftConfigKeys;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.proto.RaftProtos.RaftPeerRole;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.protocol.SetConfigurationRequest;
import org.apache.ratis.protocol.TransferLeadershipRequest;
import org.apache.ratis.server.DivisionInfo;
import org.apache.ratis.server.RaftConfiguration;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.util.LifeCycle;
import org.apache.ratis.util.SizeInBytes;
import org.apache.ratis.util.TimeDuration;
import org.jspecify.annotations.Nullable;

/// One run of an Apache Ratis server over a node's log.
final class RatisServer implements AutoCloseable {
  private static final RaftGroupId GROUP = RaftGroupId.valueOf(LogFolder.GROUP);
  private static final long LARGEST_FILE_BYTES = 8 << 20;
  private static final long WRITE_AHEAD_BYTES = 1 << 20;
  private static final int FRAMING_BYTES = 1 << 10;

  private static final Duration SHORTEST_ELECTION = Duration.ofMillis(1500);

  private final RaftTransport transport;
  private final DiskReserve reserve;
  private final RatisStateMachine machine;
  private final RaftServer server;
  private final ClientId client = ClientId.randomId();
  private final AtomicLong calls = new AtomicLong();
  private final Map<Long, CompletableFuture<?>> pendingByCall = new ConcurrentHashMap<>();
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile RaftServer.@Nullable Division division;
  private volatile @Nullable Throwable failure;

  /// What every run has in common.
  ///
  /// @param peers null for a lone node
  /// @param founds whether this node makes up the group if the log is new
  record Setup(
      LogFolder folder,
      UUID node,
      LogState state,
      Progress progress,
      LogOptions options,
      @Nullable Peers peers,
      boolean founds) {}

  /// @param answer what [LogState#apply] gave
  record Applied(long index, byte[] answer) {}

  private RatisServer(Setup setup) throws IOException {
    File root = setup.folder.root().toFile();
    this.transport = new RaftTransport(setup.peers);
    this.reserve =
        new DiskReserve(
            setup.folder.root().resolve("reserve"),
            setup.options.reserveBytes(),
            root::getUsableSpace);
    this.machine =
        new RatisStateMachine(
            setup.state, setup.progress, setup.folder, setup.options.snapshotBytes(), this::fail);
    this.server =
        RaftServer.newBuilder()
            .setServerId(idOf(setup.node))
            .setGroup(
                RaftGroup.valueOf(
                    GROUP,
                    peersOf(setup.founds ? Set.of(setup.node) : Set.of(), RaftPeerRole.FOLLOWER)))
            .setStateMachine(machine)
            .setProperties(properties(root, setup.options, setup.peers == null))
            .setParameters(transport.asParameters())
            .setOption(RaftStorage.StartupOption.RECOVER)
            .build();
  }

  static RatisServer start(Setup setup) throws IOException {
    setup.folder.recover();
    RatisServer log = new RatisServer(setup);
    try {
      log.server.start();
      log.division = log.server.getDivision(GROUP);
      return log;
    } catch (IOException | RuntimeException e) {
      log.fail(e);
      log.close();
      throw SheafException.from(e);
    }
  }

  static RaftPeerId idOf(UUID node) {
    return RaftPeerId.valueOf(node.toString());
  }

  static void checkSize(byte[] entry) {
    if (entry.length > Log.MAX_ENTRY_BYTES) {
      throw new SheafException(
          ErrorCode.LIMIT_EXCEEDED,
          "The statement needs a log entry of %d bytes, and the limit is %d; split it"
              .formatted(entry.length, Log.MAX_ENTRY_BYTES));
    }
  }

  /// Completes once this node leads, and has applied every earlier entry.
  CompletableFuture<Void> ready() {
    return machine.ready();
  }

  RaftServer raft() {
    return server;
  }

  /// Fails unless the entry can be submitted.
  void admit(byte[] entry, Log.Purpose purpose) {
    checkSize(entry);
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
  }

  /// A follower must take every entry, so it draws on the reserve.
  void makeRoomFor(int bytes) throws IOException {
    reserve.admit(bytes, Log.Purpose.FREES_SPACE);
  }

  CompletableFuture<Applied> submit(byte[] entry) {
    long synced = division().getRaftLog().getLastCommittedIndex();
    Message message = Message.valueOf(new Envelope(synced, ByteBuffer.wrap(entry)).toBytes());
    return request(
            call ->
                server.submitClientRequestAsync(
                    RaftClientRequest.newBuilder()
                        .setClientId(client)
                        .setServerId(server.getId())
                        .setGroupId(GROUP)
                        .setCallId(call)
                        .setType(RaftClientRequest.writeRequestType())
                        .setMessage(message)
                        .build()))
        .thenApply(
            reply ->
                new Applied(reply.getLogIndex(), reply.getMessage().getContent().toByteArray()));
  }

  CompletableFuture<?> assign(SharedLog.Roles roles) {
    return request(
        call ->
            server.setConfigurationAsync(
                new SetConfigurationRequest(
                    client,
                    server.getId(),
                    GROUP,
                    call,
                    peersOf(roles.voters(), RaftPeerRole.FOLLOWER),
                    peersOf(roles.listeners(), RaftPeerRole.LISTENER))));
  }

  CompletableFuture<?> handOverTo(UUID voter) {
    return request(
        call ->
            server.transferLeadershipAsync(
                new TransferLeadershipRequest(
                    client,
                    server.getId(),
                    GROUP,
                    call,
                    idOf(voter),
                    2 * SHORTEST_ELECTION.toMillis())));
  }

  void nudge(UUID follower) {
    transport.nudge(follower);
  }

  boolean isLeader() {
    return failure == null && division().getInfo().isLeaderReady();
  }

  /// No other node can then have committed anything.
  boolean isOnlyVoter() {
    RaftConfiguration roles = division().getRaftConf();
    return isLeader() && roles.getAllPeers().size() == 1 && roles.getPeer(server.getId()) != null;
  }

  Optional<UUID> leader() {
    return Optional.ofNullable(failure == null ? division().getInfo().getLeaderId() : null)
        .map(RatisServer::nodeOf);
  }

  SharedLog.Roles roles() {
    RaftConfiguration roles = division().getRaftConf();
    return new SharedLog.Roles(
        nodesOf(roles.getCurrentPeers()), nodesOf(roles.getCurrentPeers(RaftPeerRole.LISTENER)));
  }

  boolean isSettled() {
    return failure == null && division().getInfo().getLifeCycleState() == LifeCycle.State.RUNNING;
  }

  /// A node that becomes a listener goes on starting for ever, or if it had a vote, shuts down.
  boolean needsRestart() {
    DivisionInfo info = division().getInfo();
    RaftConfiguration roles = division().getRaftConf();
    boolean listens = roles.getPeer(server.getId(), RaftPeerRole.LISTENER) != null;
    boolean hasRole =
        roles.getPreviousPeers().isEmpty() && (listens || roles.getPeer(server.getId()) != null);
    return !machine.isBroken()
        && (failure != null
            || !info.isAlive()
            || (hasRole && (!isSettled() || listens != info.isListener())));
  }

  @Override
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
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
        open = division != null && division.getRaftLog().isOpened();
      }
      machine.hurryWriter();
    } catch (InterruptedException alreadyStopped) {
      Thread.currentThread().interrupt();
    }
  }

  private interface Request {
    CompletableFuture<RaftClientReply> send(long call) throws IOException;
  }

  private CompletableFuture<RaftClientReply> request(Request request) {
    long call = calls.incrementAndGet();
    CompletableFuture<RaftClientReply> answer;
    try {
      answer = request.send(call);
    } catch (IOException e) {
      return CompletableFuture.failedFuture(e);
    }
    pendingByCall.put(call, answer);
    Throwable cause = failure;
    if (cause != null) {
      answer.completeExceptionally(cause);
    }
    return answer
        .whenComplete((_, _) -> pendingByCall.remove(call))
        .thenApply(
            reply -> {
              if (!reply.isSuccess()) {
                throw new UncheckedIOException(new IOException(reply.getException()));
              }
              return reply;
            });
  }

  private RaftServer.Division division() {
    return requireNonNull(division);
  }

  private static UUID nodeOf(RaftPeerId id) {
    return UUID.fromString(id.toString());
  }

  private static Set<UUID> nodesOf(Collection<RaftPeer> peers) {
    return peers.stream().map(peer -> nodeOf(peer.getId())).collect(Collectors.toUnmodifiableSet());
  }

  private static List<RaftPeer> peersOf(Set<UUID> nodes, RaftPeerRole role) {
    return nodes.stream()
        .map(node -> RaftPeer.newBuilder().setId(idOf(node)).setStartupRole(role).build())
        .toList();
  }

  /// Ratis leaves requests waiting for ever once its log has failed.
  synchronized void fail(Throwable cause) {
    if (failure == null) {
      failure = cause;
    }
    pendingByCall.values().forEach(answer -> answer.completeExceptionally(cause));
  }

  private static RaftProperties properties(File root, LogOptions options, boolean isAlone) {
    RaftProperties properties = new RaftProperties();
    RaftConfigKeys.Rpc.setType(properties, new RaftTransport.Type());
    RaftServerConfigKeys.setStorageDir(properties, List.of(root));
    RaftServerConfigKeys.Rpc.setFirstElectionTimeoutMin(properties, millis(isAlone ? 1 : 150));
    RaftServerConfigKeys.Rpc.setFirstElectionTimeoutMax(properties, millis(isAlone ? 2 : 400));
    RaftServerConfigKeys.Rpc.setTimeoutMin(properties, millis(SHORTEST_ELECTION.toMillis()));
    RaftServerConfigKeys.Rpc.setTimeoutMax(
        properties, millis(SHORTEST_ELECTION.toMillis() * 5 / 3));
    RaftServerConfigKeys.Rpc.setSleepTime(properties, millis(100));
    // New voters are listeners first, so they can vote as soon as they are needed.
    RaftServerConfigKeys.LeaderElection.setMemberMajorityAdd(properties, true);

    // A node must outlast any pause, such as a laptop's nap.
    TimeDuration never = TimeDuration.valueOf(36_500, TimeUnit.DAYS);
    RaftServerConfigKeys.setCloseThreshold(properties, never);
    // A leader steps down after a pause this long. It is also how long one that has lost its
    // majority stays out of elections, which nobody else can win if its log is the longest.
    RaftServerConfigKeys.LeaderElection.setLeaderStepDownWaitTime(
        properties, isAlone ? never : millis(2 * SHORTEST_ELECTION.toMillis()));

    // Each append holds its caller's thread, which bounds them without refusing any.
    RaftServerConfigKeys.Write.setElementLimit(properties, Integer.MAX_VALUE);
    RaftServerConfigKeys.Write.setByteLimit(properties, SizeInBytes.valueOf(1L << 40));

    // The catalog remembers outcomes, so this cache need not.
    RaftServerConfigKeys.RetryCache.setExpiryTime(properties, millis(1000));

    int recordBytes = Log.MAX_ENTRY_BYTES + FRAMING_BYTES;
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
