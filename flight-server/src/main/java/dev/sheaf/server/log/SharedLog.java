package dev.sheaf.server.log;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.peer.Call;
import dev.sheaf.server.peer.PeerServer;
import dev.sheaf.server.peer.Peers;
import dev.sheaf.server.peer.Waiting;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The log of a cluster, as any of its nodes uses it. An entry goes to the leader, and again to the
/// next if that one does not answer; the state must know an entry that it has applied before.
public final class SharedLog implements Log {
  /// Room for two elections.
  public static final Duration PATIENCE = Duration.ofSeconds(8);

  private static final Logger LOGGER = LoggerFactory.getLogger(SharedLog.class);
  private static final Duration RETRY = Duration.ofMillis(25);
  private static final Duration BETWEEN_RESTARTS = Duration.ofSeconds(2);
  private static final byte[] NOTHING = {};
  private static final Call<Append, RatisServer.Applied> APPEND =
      new Call<>("append", Append.class, RatisServer.Applied.class);

  private final RatisServer.Setup setup;
  private final Peers peers;
  private final Supplier<Optional<UUID>> rumouredLeader;
  private final ReentrantLock catchingUp = new ReentrantLock(true);
  private volatile RatisServer server;
  private volatile long roundsBegun;
  private volatile long lastRoundEnded;
  private volatile boolean stopping;
  private long lastRestartNanos = System.nanoTime() - BETWEEN_RESTARTS.toNanos();

  private record Append(byte[] entry, Purpose purpose) {}

  /// Who votes, and who only follows.
  public record Roles(Set<UUID> voters, Set<UUID> listeners) {}

  /// Starts without waiting for a leader, so `state` may be far behind.
  ///
  /// @param founds whether this node makes up the group if the log is new
  /// @param rumouredLeader who says that it leads, for a node that Ratis does not know yet
  public SharedLog(
      LogFolder folder,
      LogState state,
      LogOptions options,
      boolean founds,
      Peers peers,
      PeerServer port,
      Supplier<Optional<UUID>> rumouredLeader)
      throws IOException {
    this.setup =
        new RatisServer.Setup(
            folder, peers.self(), state, folder.restore(state), options, peers, founds);
    this.peers = peers;
    this.rumouredLeader = rumouredLeader;
    this.server = RatisServer.start(setup);
    RaftTransport.answerOn(port, () -> server);
    port.answer(
        APPEND,
        (follower, append) -> {
          RatisServer.Applied applied = Waiting.on(appendHere(append));
          server.nudge(follower);
          return applied;
        });
  }

  @Override
  public byte[] append(byte[] entry, Purpose purpose) {
    RatisServer.checkSize(entry);
    return append(new Append(entry, purpose), deadline(), "may or may not have taken effect");
  }

  /// Returns once this node has applied every entry that any node had acknowledged before the call.
  ///
  /// It waits for an empty entry that was sent after the call began, and which callers share.
  /// Ratis's own reads can be answered by a leader that has been deposed.
  public void catchUp() {
    long deadline = deadline();
    long tooEarly = roundsBegun;
    String effect = "had no effect";
    if (!Uninterruptibles.tryLockUninterruptibly(catchingUp, PATIENCE)) {
      throw noMajority(effect, null);
    }
    try {
      if (lastRoundEnded <= tooEarly) {
        long round = roundsBegun + 1;
        roundsBegun = round;
        var _ = append(new Append(NOTHING, Purpose.FREES_SPACE), deadline, effect);
        lastRoundEnded = round;
      }
    } finally {
      catchingUp.unlock();
    }
  }

  @Override
  public OptionalLong positionIfResending() {
    return OptionalLong.of(appliedIndex());
  }

  public long appliedIndex() {
    return setup.progress().index();
  }

  /// Waits until this node has applied an entry that the leader has committed.
  public void await(long index, Runnable checkpoint) {
    long deadline = deadline();
    Waiting.on(
        setup.progress().reaching(index),
        () -> {
          checkpoint.run();
          checkTime(deadline, "had no effect", null);
        });
  }

  /// The leader's: has a follower learn at once what is committed.
  public void nudge(UUID follower) {
    server.nudge(follower);
  }

  public boolean isLeader() {
    return server.isLeader();
  }

  public Optional<UUID> leader() {
    return server.leader().filter(peers::isUp).or(rumouredLeader);
  }

  public Roles roles() {
    return server.roles();
  }

  /// Whether this node could vote, if it were given a vote.
  public boolean isSettled() {
    return server.isSettled();
  }

  /// The leader's. New nodes have caught up once this completes.
  public CompletableFuture<?> assign(Roles roles) {
    return server.assign(roles);
  }

  public CompletableFuture<?> handOverTo(UUID voter) {
    return server.handOverTo(voter);
  }

  /// Ratis takes up some changes of role only when it starts, and stops for good if a write fails.
  public synchronized void restartIfStuck() {
    if (stopping
        || !server.needsRestart()
        || System.nanoTime() - lastRestartNanos < BETWEEN_RESTARTS.toNanos()) {
      return;
    }
    lastRestartNanos = System.nanoTime();
    server.close();
    try {
      server = RatisServer.start(setup);
    } catch (IOException | RuntimeException e) {
      LOGGER.warn("Could not start the log again", e);
    }
  }

  /// From now on, nothing waits for a leader.
  public void stopWaiting() {
    stopping = true;
  }

  @Override
  public synchronized void close() {
    stopWaiting();
    server.close();
  }

  private byte[] append(Append append, long deadline, String effect) {
    SheafException last = null;
    for (boolean mayHaveArrived = false; ; Uninterruptibles.sleepUninterruptibly(RETRY)) {
      UUID leader = leader().orElse(null);
      try {
        if (leader != null) {
          RatisServer.Applied applied =
              Waiting.on(
                  leader.equals(peers.self())
                      ? appendHere(append)
                      : peers.ask(leader, APPEND, append, PATIENCE),
                  () -> checkTime(deadline, effect, null));
          mayHaveArrived = true;
          Waiting.on(
              setup.progress().reaching(applied.index()), () -> checkTime(deadline, effect, null));
          return applied.answer();
        }
      } catch (SheafException e) {
        if (e.code() != ErrorCode.UNAVAILABLE && !mayHaveArrived) {
          throw e;
        }
        mayHaveArrived = true;
        last = e;
      }
      checkTime(deadline, mayHaveArrived ? effect : "had no effect", last);
    }
  }

  /// Fails with UNAVAILABLE if another try, here or elsewhere, may succeed.
  private CompletableFuture<RatisServer.Applied> appendHere(Append append) {
    RatisServer current = server;
    if (append.entry.length == 0 && current.isOnlyVoter()) {
      return CompletableFuture.completedFuture(new RatisServer.Applied(appliedIndex(), NOTHING));
    }
    current.admit(append.entry, append.purpose);
    return current
        .submit(append.entry)
        .orTimeout(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
        .exceptionally(
            failure -> {
              throw new SheafException(
                  ErrorCode.UNAVAILABLE, "The node does not lead the cluster", failure);
            });
  }

  private static long deadline() {
    return System.nanoTime() + PATIENCE.toNanos();
  }

  private void checkTime(long deadline, String effect, @Nullable SheafException cause) {
    if (System.nanoTime() - deadline > 0) {
      throw noMajority(effect, cause);
    }
    if (stopping
        && System.nanoTime() - deadline + PATIENCE.toNanos() > TimeUnit.MILLISECONDS.toNanos(500)) {
      throw new SheafException(
          ErrorCode.UNAVAILABLE, "The node is stopping; the statement " + effect);
    }
  }

  private SheafException noMajority(String effect, @Nullable SheafException cause) {
    Set<UUID> voters = roles().voters();
    return new SheafException(
        ErrorCode.UNAVAILABLE,
        "This node cannot keep up with a majority of the cluster's voters, of which it reaches %d of %d; the statement %s"
            .formatted(voters.stream().filter(peers::isUp).count(), voters.size(), effect),
        cause);
  }
}
