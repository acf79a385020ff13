package dev.sheaf.server.log;

import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.peer.Call;
import dev.sheaf.server.peer.PeerServer;
import dev.sheaf.server.peer.Peers;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionReplyProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.rpc.RpcFactory;
import org.apache.ratis.rpc.RpcType;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.RaftServerRpc;
import org.apache.ratis.server.ServerFactory;
import org.apache.ratis.server.leader.FollowerInfo;
import org.apache.ratis.server.leader.LeaderState;
import org.apache.ratis.server.leader.LogAppender;
import org.apache.ratis.thirdparty.com.google.protobuf.MessageLite;
import org.jspecify.annotations.Nullable;

/// Carries Ratis's messages over the nodes' own connections. Ratis then knows peers by their ids
/// alone, so an address can change, and a lone node binds no port.
public final class RaftTransport implements ServerFactory, RaftServerRpc {
  private static final Call<byte[], byte[]> VOTE = call("vote");
  private static final Call<byte[], byte[]> APPEND = call("append");
  private static final Call<byte[], byte[]> INSTALL = call("install");
  private static final Call<byte[], byte[]> ELECT = call("elect");

  /// Long, since the calls to a node end as soon as it misses a heartbeat.
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final @Nullable Peers peers;
  private final Map<RaftPeerId, LogAppender> appenders = new ConcurrentHashMap<>();

  /// Ratis makes this from its name, and finds the transport among its parameters.
  public static final class Type implements RpcType {
    @Override
    public String name() {
      return Type.class.getName();
    }

    @Override
    public RpcFactory newFactory(Parameters parameters) {
      return parameters.getNonNull(name(), RaftTransport.class);
    }
  }

  private interface Handler {
    MessageLite handle(RaftServer server, byte[] request) throws IOException;
  }

  /// @param peers null for a lone node
  RaftTransport(@Nullable Peers peers) {
    this.peers = peers;
  }

  /// Hands what other nodes send to whichever Ratis server is running.
  static void answerOn(PeerServer port, Supplier<RatisServer> current) {
    BiConsumer<Call<byte[], byte[]>, Handler> answer =
        (call, handler) ->
            port.answer(
                call,
                (_, request) -> {
                  try {
                    return handler.handle(current.get().raft(), request).toByteArray();
                  } catch (IOException e) {
                    throw SheafException.from(e);
                  }
                });
    answer.accept(
        VOTE, (server, request) -> server.requestVote(RequestVoteRequestProto.parseFrom(request)));
    answer.accept(
        ELECT,
        (server, request) ->
            server.startLeaderElection(StartLeaderElectionRequestProto.parseFrom(request)));
    answer.accept(
        INSTALL,
        (server, request) ->
            server.installSnapshot(InstallSnapshotRequestProto.parseFrom(request)));
    answer.accept(
        APPEND,
        (server, bytes) -> {
          AppendEntriesRequestProto request = AppendEntriesRequestProto.parseFrom(bytes);
          if (request.getEntriesCount() > 0) {
            current.get().makeRoomFor(bytes.length);
          }
          return server.appendEntries(request);
        });
  }

  Parameters asParameters() {
    Parameters parameters = new Parameters();
    parameters.put(getRpcType().name(), this, RaftTransport.class);
    return parameters;
  }

  /// Tells a follower at once what has been committed, which it would else hear with the next
  /// entry.
  void nudge(UUID follower) {
    LogAppender appender = appenders.get(RatisServer.idOf(follower));
    if (appender != null) {
      appender.triggerHeartbeat();
    }
  }

  @Override
  public LogAppender newLogAppender(
      RaftServer.Division server, LeaderState leader, FollowerInfo follower) {
    LogAppender appender = ServerFactory.super.newLogAppender(server, leader, follower);
    appenders.put(follower.getId(), appender);
    return appender;
  }

  @Override
  public RpcType getRpcType() {
    return new Type();
  }

  @Override
  public RaftServerRpc newRaftServerRpc(RaftServer server) {
    return this;
  }

  @Override
  public @Nullable InetSocketAddress getInetSocketAddress() {
    return null;
  }

  @Override
  public void start() {}

  @Override
  public void close() {}

  @Override
  public void addRaftPeers(Collection<RaftPeer> added) {}

  @Override
  public void handleException(RaftPeerId peer, Exception failure, boolean reconnect) {}

  @Override
  public RequestVoteReplyProto requestVote(RequestVoteRequestProto request) throws IOException {
    return RequestVoteReplyProto.parseFrom(send(VOTE, request.getServerRequest(), request));
  }

  @Override
  public AppendEntriesReplyProto appendEntries(AppendEntriesRequestProto request)
      throws IOException {
    return AppendEntriesReplyProto.parseFrom(send(APPEND, request.getServerRequest(), request));
  }

  @Override
  public InstallSnapshotReplyProto installSnapshot(InstallSnapshotRequestProto request)
      throws IOException {
    return InstallSnapshotReplyProto.parseFrom(send(INSTALL, request.getServerRequest(), request));
  }

  @Override
  public StartLeaderElectionReplyProto startLeaderElection(StartLeaderElectionRequestProto request)
      throws IOException {
    return StartLeaderElectionReplyProto.parseFrom(
        send(ELECT, request.getServerRequest(), request));
  }

  private byte[] send(Call<byte[], byte[]> call, RaftRpcRequestProto envelope, MessageLite request)
      throws IOException {
    UUID node = UUID.fromString(envelope.getReplyId().toStringUtf8());
    if (peers == null || !peers.isUp(node)) {
      throw new IOException("Node " + node + " does not answer");
    }
    try {
      return peers.ask(node, call, request.toByteArray(), PATIENCE).get();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    } catch (ExecutionException | SheafException e) {
      throw new IOException(e);
    }
  }

  private static Call<byte[], byte[]> call(String name) {
    return new Call<>("raft " + name, byte[].class, byte[].class);
  }
}
