package dev.sheaf.server.catalog;

import static dev.sheaf.server.catalog.Codec.BOOLEAN;
import static dev.sheaf.server.catalog.Codec.INT;
import static dev.sheaf.server.catalog.Codec.LONG;
import static dev.sheaf.server.catalog.Codec.STRING;
import static dev.sheaf.server.catalog.Codec.TIME;
import static dev.sheaf.server.catalog.Codec.map;
import static dev.sheaf.server.catalog.Codec.variant;

import com.google.common.collect.Maps;
import dev.sheaf.store.segment.SegmentId;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.pcollections.HashTreePMap;
import org.pcollections.TreePMap;
import org.pcollections.TreePSet;

/// The stored form of the cluster, and of the changes to it.
final class ClusterCodecs {
  private static final Codec<UUID> NODE = Codec.UUID;

  private static final Codec<Shard> SHARD =
      new Codec<>(
          (out, shard) -> out.put(LONG, shard.owner()).put(INT, shard.bucket()),
          in -> new Shard(in.get(LONG), in.get(INT)));

  private static final Codec<Map<Shard, List<UUID>>> BY_SHARD = map(SHARD, NODE.list());
  private static final Codec<Map<SegmentId, List<UUID>>> BY_SEGMENT = nodesBy(RowCodecs.SEGMENT_ID);

  private static final Codec<Member> MEMBER =
      new Codec<>(
          (out, member) ->
              out.put(NODE, member.id())
                  .put(STRING, member.address())
                  .put(STRING, member.url())
                  .put(STRING, member.zone())
                  .put(TIME, member.startedAt())
                  .put(BOOLEAN, member.isLeaving())
                  .put(BOOLEAN, member.isLost()),
          in ->
              new Member(
                  in.get(NODE),
                  in.get(STRING),
                  in.get(STRING),
                  in.get(STRING),
                  in.get(TIME),
                  in.get(BOOLEAN),
                  in.get(BOOLEAN)));

  static final Codec<Cluster> CLUSTER =
      new Codec<>(
          (out, cluster) ->
              out.putAll(MEMBER, cluster.members().values())
                  .putAll(NODE, cluster.departed())
                  .put(BY_SHARD, cluster.moved())
                  .put(BY_SEGMENT, cluster.holders()),
          in ->
              new Cluster(
                  TreePMap.from(Maps.uniqueIndex(in.getAll(MEMBER), Member::id)),
                  TreePSet.from(in.getAll(NODE)),
                  HashTreePMap.from(in.get(BY_SHARD)),
                  TreePMap.from(in.get(BY_SEGMENT))));

  static final Codec<ClusterChange> CHANGE =
      Codec.oneOf(
          ClusterChange.class,
          List.of(
              variant(
                  0,
                  ClusterChange.Join.class,
                  (out, join) ->
                      out.put(NODE, join.node())
                          .put(STRING, join.address())
                          .put(STRING, join.url())
                          .put(STRING, join.zone()),
                  in ->
                      new ClusterChange.Join(
                          in.get(NODE), in.get(STRING), in.get(STRING), in.get(STRING))),
              variant(
                  1,
                  ClusterChange.SetLost.class,
                  (out, change) -> out.put(NODE, change.node()).put(BOOLEAN, change.isLost()),
                  in -> new ClusterChange.SetLost(in.get(NODE), in.get(BOOLEAN))),
              variant(
                  2,
                  ClusterChange.SetLeaving.class,
                  (out, change) ->
                      out.putAll(NODE, change.nodes()).put(BOOLEAN, change.isLeaving()),
                  in -> new ClusterChange.SetLeaving(in.getAll(NODE), in.get(BOOLEAN))),
              variant(
                  3,
                  ClusterChange.Remove.class,
                  (out, change) -> out.put(NODE, change.node()),
                  in -> new ClusterChange.Remove(in.get(NODE))),
              variant(
                  4,
                  ClusterChange.Move.class,
                  (out, change) -> out.put(BY_SHARD, change.shards()),
                  in -> new ClusterChange.Move(in.get(BY_SHARD))),
              variant(
                  5,
                  ClusterChange.AddCopies.class,
                  (out, change) -> out.put(BY_SEGMENT, change.holders()),
                  in -> new ClusterChange.AddCopies(in.get(BY_SEGMENT))),
              variant(
                  6,
                  ClusterChange.DropCopies.class,
                  (out, change) -> out.put(NODE, change.node()).put(BY_SEGMENT, change.keepers()),
                  in -> new ClusterChange.DropCopies(in.get(NODE), in.get(BY_SEGMENT)))));

  private ClusterCodecs() {}

  /// The distinct nodes, and then for each key their positions, since an id takes 16 bytes.
  private static <K extends Comparable<K>> Codec<Map<K, List<UUID>>> nodesBy(Codec<K> keys) {
    return new Codec<>(
        (out, byKey) -> {
          List<UUID> nodes =
              byKey.values().stream().flatMap(List::stream).distinct().sorted().toList();
          out.putAll(NODE, nodes).put(map(keys, among(nodes).list()), byKey);
        },
        in -> in.get(map(keys, among(in.getAll(NODE)).list())));
  }

  private static Codec<UUID> among(List<UUID> nodes) {
    return INT.map(nodes::get, node -> Collections.binarySearch(nodes, node));
  }
}
