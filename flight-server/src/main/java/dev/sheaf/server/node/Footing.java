package dev.sheaf.server.node;

import com.google.common.io.Closer;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.server.catalog.ClusterChange;
import dev.sheaf.server.cluster.Membership;
import dev.sheaf.server.exchange.PostOffice;
import dev.sheaf.server.information.NodeStates;
import dev.sheaf.server.log.Log;
import dev.sheaf.server.log.LoneLog;
import dev.sheaf.server.peer.Neighbours;
import dev.sheaf.server.upkeep.Duties;
import dev.sheaf.server.upkeep.Reconciler;
import dev.sheaf.server.write.Committer;
import dev.sheaf.server.write.CurrentCatalog;
import dev.sheaf.server.write.PartitionLocks;
import dev.sheaf.server.write.Replication;
import dev.sheaf.store.segment.SegmentStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// All that differs between a lone node and a member of a cluster.
///
/// @param catchUp returns once the node has every write that has been acknowledged
/// @param tidy clears away what writes have left behind
record Footing(
    SegmentStore store,
    Committer committer,
    PartitionLocks.Arbiter locks,
    Runnable catchUp,
    Runnable tidy,
    Duties duties,
    NodeStates nodes,
    @Nullable PostOffice postOffice,
    @Nullable Membership membership) {
  static Footing alone(
      NodeConfig config,
      DataFolder folder,
      UUID id,
      CurrentCatalog catalog,
      MemoryBudget budget,
      Closer parts)
      throws IOException {
    SegmentStore store = new SegmentStore(folder.segments(), budget, config.segments());
    parts.register(store::close);
    Log log = LoneLog.open(folder.log(), id, catalog, config.log());
    parts.register(log::close);
    folder.confirmIdentity();
    Reconciler.checkLogCovers(store, catalog.get());
    Committer committer = new Committer(log, catalog, Replication.NONE, id, config.clock());
    committer.abortAbandonedWrites();
    // It has been a cluster of one.
    if (catalog.get().cluster().exists()) {
      committer.commit(new ClusterChange.Remove(id));
    }
    folder.roster().delete();
    Reconciler reconciler = new Reconciler(catalog, committer, store);
    return new Footing(
        store,
        committer,
        PartitionLocks.Arbiter.NONE,
        () -> {},
        reconciler::deleteFreedFiles,
        Duties.ALL,
        NodeStates.ALONE,
        null,
        null);
  }

  static Footing inCluster(
      NodeConfig config,
      Path segments,
      Membership membership,
      CurrentCatalog catalog,
      MemoryBudget budget,
      Closer parts) {
    SegmentStore store =
        new SegmentStore(segments, budget, config.segments(), membership.otherCopies());
    parts.register(store::close);
    parts.register(membership::close);
    Committer committer =
        new Committer(
            membership.log(),
            catalog,
            membership.replication(store),
            membership.peers().self(),
            config.clock());
    PostOffice post =
        new PostOffice(
            membership.peers(),
            membership.port(),
            node -> catalog.get().cluster().namesOf(List.of(node)));
    Runnable tidy =
        () -> {
          if (membership.isAdmitted()) {
            committer.abortAbandonedWrites();
          }
        };
    return new Footing(
        store,
        committer,
        membership.locks(),
        membership::catchUp,
        tidy,
        membership,
        membership,
        post,
        membership);
  }

  Neighbours neighbours() {
    return membership == null
        ? Neighbours.NONE
        : new Neighbours(membership.peers(), membership.port());
  }
}
