package dev.sheaf.server.query;

import dev.sheaf.exec.exchange.Mailbox;
import dev.sheaf.exec.exchange.Receiver;
import dev.sheaf.exec.exchange.Sender;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.exec.sort.StreamMerger;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.plan.Fragment;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Route;
import dev.sheaf.planner.plan.Whereabouts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/// One node's ends of the exchanges of a plan that runs on several.
final class Exchanges {
  /// What may wait in all of an exchange's mailboxes on one node.
  private static final long QUEUED_BYTES = 8 << 20;

  private final Team team;
  private final List<UUID> nodes;
  private final Whereabouts whereabouts;
  private final List<Fragment> fragments;
  private final Map<Integer, Mailbox> ownInboxes = new HashMap<>();

  /// @param nodes the coordinator first
  Exchanges(Team team, List<UUID> nodes, List<Fragment> fragments) {
    this.team = team;
    this.nodes = nodes;
    this.fragments = fragments;
    this.whereabouts = new Whereabouts(fragments);
  }

  boolean runsHere(Plan plan) {
    return isCoordinator() || whereabouts.isSpread(plan);
  }

  boolean isCoordinator() {
    return team.self().equals(nodes.getFirst());
  }

  int nodeCount() {
    return nodes.size();
  }

  Sink sender(Plan.Exchange exchange, Workspace workspace, Profile profile) {
    List<UUID> readers = readersOf(exchange);
    List<Mailbox> mailboxes =
        readers.stream()
            .map(
                node ->
                    node.equals(team.self())
                        ? ownInbox(exchange)
                        : team.outbox(exchange.fragmentId(), node, mailboxBytes()))
            .toList();
    Sender.Dealing dealing =
        exchange.route() instanceof Route.Shuffle(List<Integer> columns, List<UUID> owners)
            ? new Sender.Dealing(columns, owners.stream().mapToInt(readers::indexOf).toArray())
            : null;
    return new Sender(exchange.types(), mailboxes, dealing, workspace, profile);
  }

  Source receiver(Plan.Exchange exchange, Workspace workspace) {
    List<UUID> writers = writersOf(exchange);
    if (!(exchange.route() instanceof Route.Merge(List<SortKey> keys))) {
      int parallelism =
          exchange.route() instanceof Route.Gather ? writers.size() : Integer.MAX_VALUE;
      return receiver(exchange, writers, ownInbox(exchange), parallelism, workspace);
    }
    List<Source> streams =
        writers.stream()
            .map(
                node ->
                    receiver(
                        exchange,
                        List.of(node),
                        node.equals(team.self())
                            ? ownInbox(exchange)
                            : new Mailbox(1, mailboxBytes()),
                        1,
                        workspace))
            .toList();
    return new StreamMerger(streams, exchange.types(), keys, workspace);
  }

  private Source receiver(
      Plan.Exchange exchange,
      List<UUID> writers,
      Mailbox inbox,
      int parallelism,
      Workspace workspace) {
    Runnable connect =
        () ->
            writers.stream()
                .filter(node -> !node.equals(team.self()))
                .forEach(node -> team.connect(exchange.fragmentId(), node, inbox));
    return new Receiver(inbox, connect, parallelism, workspace);
  }

  /// A node that owns no bucket of a shuffle has no writers.
  private List<UUID> writersOf(Plan.Exchange exchange) {
    if (!readersOf(exchange).contains(team.self())) {
      return List.of();
    }
    return whereabouts.isSpread(fragments.get(exchange.fragmentId()).root())
        ? nodes
        : nodes.subList(0, 1);
  }

  private List<UUID> readersOf(Plan.Exchange exchange) {
    return switch (exchange.route()) {
      case Route.Shuffle shuffle -> shuffle.owners().stream().distinct().toList();
      case Route.Broadcast _ -> nodes;
      case Route.Gather _, Route.Merge _, Route.Local _ -> nodes.subList(0, 1);
    };
  }

  private Mailbox ownInbox(Plan.Exchange exchange) {
    int writers = exchange.route() instanceof Route.Merge ? 1 : writersOf(exchange).size();
    return ownInboxes.computeIfAbsent(
        exchange.fragmentId(), _ -> new Mailbox(writers, mailboxBytes()));
  }

  private long mailboxBytes() {
    return QUEUED_BYTES / nodes.size();
  }
}
