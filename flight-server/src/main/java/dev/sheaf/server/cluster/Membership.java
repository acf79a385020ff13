package dev.sheaf.server.cluster;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.access.AccessFolder;
import dev.sheaf.server.access.RootPassword;
import dev.sheaf.server.catalog.Cluster;
import dev.sheaf.server.catalog.ClusterChange;
import dev.sheaf.server.catalog.Member;
import dev.sheaf.server.catalog.Shard;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.catalog.TabletId;
import dev.sheaf.server.information.NodeStates;
import dev.sheaf.server.log.Log;
import dev.sheaf.server.log.LogFolder;
import dev.sheaf.server.log.LogOptions;
import dev.sheaf.server.log.SharedLog;
import dev.sheaf.server.peer.Caller;
import dev.sheaf.server.peer.Directory;
import dev.sheaf.server.peer.EventLoops;
import dev.sheaf.server.peer.PeerServer;
import dev.sheaf.server.peer.PeerTls;
import dev.sheaf.server.peer.Peers;
import dev.sheaf.server.peer.Waiting;
import dev.sheaf.server.replica.Copies;
import dev.sheaf.server.replica.ReplicaKeeper;
import dev.sheaf.server.replica.Replicator;
import dev.sheaf.server.upkeep.Duties;
import dev.sheaf.server.write.Committer;
import dev.sheaf.server.write.CurrentCatalog;
import dev.sheaf.server.write.PartitionLocks;
import dev.sheaf.server.write.Replication;
import dev.sheaf.store.io.OtherCopies;
import dev.sheaf.store.segment.SegmentStore;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// A node's life in its cluster: its connections, its share of the log, and the loops that keep
/// both.
public final class Membership implements AutoCloseable, Duties, NodeStates {
  private static final Logger LOGGER = LoggerFactory.getLogger(Membership.class);
  private static final Duration PERIOD = Duration.ofMillis(100);

  /// For a new node, which has a whole snapshot to receive.
  private static final Duration JOINING = Duration.ofMinutes(5);

  private final ClusterOptions options;
  private final Home home;
  private final CurrentCatalog catalog;
  private final Directory directory = new Directory();
  private final EventLoops network = new EventLoops(0);
  private final PeerTls tls;
  private final PeerServer port;
  private final Peers peers;
  private final Heartbeats heartbeats;
  private final SharedLog log;
  private final LeaderLocks locks;
  private final Copies copies;
  private final CompletableFuture<Void> admitted = new CompletableFuture<>();
  private final List<Thread> loops = new ArrayList<>();
  private Roster roster;
  private volatile boolean closing;

  /// What it needs of the node's folder.
  ///
  /// @param keeper stores the roster when that changes
  public record Home(
      UUID node,
      String release,
      Roster roster,
      Consumer<Roster> keeper,
      AccessFolder access,
      LogFolder log,
      LongSupplier freeBytes) {}

  public Membership(
      ClusterOptions options, Home home, CurrentCatalog catalog, LogOptions logOptions)
      throws IOException {
    Caller self =
        new Caller(home.roster.cluster(), home.release, home.node, options.address(), home.node);
    this.options = options;
    this.home = home;
    this.catalog = catalog;
    this.roster = home.roster;
    directory.list(roster.addresses());
    directory.hearFrom(home.node, options.address());
    this.tls = PeerTls.of(options.secret());
    this.port = new PeerServer(self, directory);
    this.peers = new Peers(self, directory, tls, network, options.listen().getAddress());
    this.heartbeats = new Heartbeats(peers, port, directory);
    this.copies = new Copies(peers, catalog::get);
    this.log =
        new SharedLog(
            home.log,
            catalog,
            logOptions,
            !roster.hasOthersThan(home.node),
            peers,
            port,
            heartbeats::leader);
    this.locks = new LeaderLocks(log, peers, port);
    heartbeats.answerWith(this::pulse);
    Introduction.answerOn(
        port,
        () ->
            new Introduction.Welcome(
                home.release,
                new Roster(home.roster.cluster(), directory.addresses()),
                RootPassword.files(home.access)));
  }

  public Log log() {
    return log;
  }

  public Peers peers() {
    return peers;
  }

  public PeerServer port() {
    return port;
  }

  public PartitionLocks.Arbiter locks() {
    return locks;
  }

  public OtherCopies otherCopies() {
    return copies;
  }

  public Replication replication(SegmentStore store) {
    copies.answerOn(port, store);
    return new Replicator(peers, port, catalog::get, copies, store);
  }

  /// Opens the port, once all its calls have their handlers, and starts to take part.
  public void start(Committer committer, SegmentStore store) {
    store.deleteDrafts();
    port.listen(options.listen(), tls, network);
    Steward steward = new Steward(log, committer, catalog, heartbeats, options.replaceAfter());
    ReplicaKeeper keeper =
        new ReplicaKeeper(peers, committer, store, copies, options.copyBytesPerSecond());
    repeat("heartbeats", Heartbeats.PERIOD, heartbeats::beat);
    repeat(
        "roster",
        PERIOD,
        () -> {
          followMembers();
          log.restartIfStuck();
        });
    repeat("steward", PERIOD, steward::tend);
    repeat(
        "replicas",
        PERIOD.multipliedBy(2),
        () -> {
          if (admitted.isDone()) {
            admitted.join();
            keeper.passIfDue(this::checkOpen);
          } else {
            askToBeAdmitted(committer);
          }
        });
  }

  /// Waits until this node is a member, and the votes have been dealt out with it in mind.
  public void awaitJoining() {
    awaitAdmission(JOINING);
    Stopwatch waited = Stopwatch.createStarted();
    while (!(log.isSettled()
            && log.roles().voters().size()
                == Electorate.sizeFor(members().values(), log.roles().voters()))
        && waited.elapsed().compareTo(SharedLog.PATIENCE) < 0) {
      Uninterruptibles.sleepUninterruptibly(PERIOD.dividedBy(4));
    }
  }

  /// Returns once this node has every write that any node has acknowledged.
  public void catchUp() {
    awaitAdmission(SharedLog.PATIENCE);
    log.catchUp();
  }

  /// Until then, what the node knows may be old, and it may begin no write.
  public boolean isAdmitted() {
    return admitted.state() == Future.State.SUCCESS;
  }

  public boolean hasLeader() {
    return isAdmitted() && log.leader().isPresent();
  }

  @Override
  public boolean leads() {
    return isAdmitted() && log.isLeader();
  }

  @Override
  public boolean flushes(TableState table) {
    return isFirstUp(
        catalog.get().cluster().choose(Shard.ofWhole(table), List.of(), Integer.MAX_VALUE));
  }

  @Override
  public boolean compacts(TableState table, TabletId tablet) {
    return isFirstUp(catalog.get().cluster().targetsOf(table, tablet));
  }

  @Override
  public boolean isUp(UUID node) {
    return peers.isUp(node);
  }

  @Override
  public NodeStates.State of(UUID node) {
    Optional<Heartbeats.Pulse> pulse =
        node.equals(home.node) ? Optional.of(pulse(node)) : heartbeats.of(node);
    return new NodeStates.State(
        peers.isUp(node),
        log.roles().voters().contains(node),
        log.leader().filter(node::equals).isPresent(),
        pulse.map(Heartbeats.Pulse::time).orElse(null),
        pulse.map(Heartbeats.Pulse::freeBytes).orElse(null));
  }

  /// Ends what waits for other nodes, so that the node's own work can end.
  public void stop() {
    closing = true;
    log.stopWaiting();
    loops.forEach(LockSupport::unpark);
  }

  @Override
  public void close() {
    stop();
    port.stopListening();
    peers.close();
    loops.forEach(Uninterruptibles::joinUninterruptibly);
    log.close();
    port.close();
    network.close();
  }

  private boolean isFirstUp(List<UUID> nodes) {
    return hasLeader()
        && nodes.stream().filter(peers::isUp).findFirst().filter(home.node::equals).isPresent();
  }

  private Map<UUID, Member> members() {
    return catalog.get().cluster().members();
  }

  private Heartbeats.Pulse pulse(UUID asker) {
    return new Heartbeats.Pulse(
        Instant.now(),
        catalog.oldestIndexKept(),
        log.isSettled(),
        log.isLeader(),
        home.freeBytes.getAsLong(),
        catalog.get().cluster().departed().contains(asker));
  }

  private void askToBeAdmitted(Committer committer) {
    if (heartbeats.tellOfOwnDeparture()) {
      admitted.completeExceptionally(
          new SheafException(
              ErrorCode.UNAVAILABLE,
              "This node has been decommissioned; to join again, start it on an empty folder"));
    } else if (log.leader().isPresent()) {
      committer.commit(
          new ClusterChange.Join(home.node, options.address(), options.url(), options.zone()));
      admitted.complete(null);
    }
  }

  private void awaitAdmission(Duration patience) {
    long start = System.nanoTime();
    Waiting.on(
        admitted,
        () -> {
          checkOpen();
          if (System.nanoTime() - start > patience.toNanos()) {
            throw new SheafException(
                ErrorCode.UNAVAILABLE,
                "This node has not reached a majority of the cluster's voters since it started; the statement had no effect");
          }
        });
  }

  /// The catalog of a node that is catching up lacks members, so only a departure takes one away.
  private void followMembers() {
    Cluster cluster = catalog.get().cluster();
    Map<UUID, String> addresses = new TreeMap<>(roster.addresses());
    cluster
        .members()
        .forEach(
            (id, member) -> {
              if (isAdmitted() || !addresses.containsKey(id)) {
                addresses.put(id, member.address());
              }
            });
    addresses.keySet().removeAll(cluster.departed());
    if (!addresses.equals(roster.addresses())) {
      directory.list(addresses);
      home.keeper.accept(new Roster(roster.cluster(), addresses));
      roster = new Roster(roster.cluster(), addresses);
    }
  }

  /// A slow step is given a longer rest, so that no loop takes much of a core.
  private void repeat(String name, Duration period, Runnable step) {
    loops.add(
        Thread.ofPlatform()
            .name("sheaf-" + name)
            .daemon()
            .start(
                () -> {
                  for (String lastProblem = ""; !closing; ) {
                    long start = System.nanoTime();
                    try {
                      step.run();
                    } catch (RuntimeException | Error e) {
                      SheafException failure = SheafException.from(e);
                      if (!closing && !failure.getMessage().equals(lastProblem)) {
                        LOGGER.warn("The {} loop failed, and goes on", name, failure);
                      }
                      lastProblem = failure.getMessage();
                    }
                    LockSupport.parkNanos(
                        Math.clamp(
                            System.nanoTime() - start, period.toNanos(), 4 * period.toNanos()));
                  }
                }));
  }

  private void checkOpen() {
    if (closing) {
      throw new SheafException(ErrorCode.UNAVAILABLE, "The node is stopping");
    }
  }
}
