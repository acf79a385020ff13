package dev.sheaf.server.catalog;

import com.google.common.hash.Hashing;
import dev.sheaf.planner.catalog.Names;
import java.nio.charset.StandardCharsets;

/// The tablets that are placed together: one, or the same bucket of all in a colocation group.
///
/// @param owner a partition's or a table's id, or a negative number for a group
public record Shard(long owner, int bucket) implements Comparable<Shard> {
  public static Shard of(TableState table, TabletId tablet) {
    String group = table.definition().options().colocateWith();
    return new Shard(
        group.isEmpty()
            ? tablet.partitionId()
            : Hashing.murmur3_128().hashString(Names.key(group), StandardCharsets.UTF_8).asLong()
                | Long.MIN_VALUE,
        tablet.bucket());
  }

  @Override
  public int compareTo(Shard other) {
    int order = Long.compare(owner, other.owner);
    return order != 0 ? order : Integer.compare(bucket, other.bucket);
  }

  /// For what belongs to a table, and to none of its tablets.
  public static Shard ofWhole(TableState table) {
    return new Shard(table.id(), 0);
  }
}
