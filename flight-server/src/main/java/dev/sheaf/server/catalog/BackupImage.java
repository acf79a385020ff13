package dev.sheaf.server.catalog;

import dev.sheaf.planner.catalog.View;
import dev.sheaf.store.segment.SegmentInfo;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/// Some tables and views of one database, as one version of the catalog had them.
///
/// @param isWhole whether they are all of the database's
public record BackupImage(
    Instant time, String database, boolean isWhole, List<TableState> tables, List<View> views) {

  private static final Codec<BackupImage> CODEC =
      new Codec<>(
          (out, image) ->
              out.put(Codec.TIME, image.time)
                  .put(Codec.STRING, image.database)
                  .put(Codec.BOOLEAN, image.isWhole)
                  .putAll(TableCodecs.TABLE, image.tables)
                  .putAll(DefinitionCodecs.VIEW, image.views),
          in ->
              new BackupImage(
                  in.get(Codec.TIME),
                  in.get(Codec.STRING),
                  in.get(Codec.BOOLEAN),
                  in.getAll(TableCodecs.TABLE),
                  in.getAll(DefinitionCodecs.VIEW)));

  /// Without dropped partitions, whose rows are left behind.
  public Stream<SegmentInfo> segments() {
    return tables.stream().flatMap(TableState::visiblePartitions).flatMap(PartitionState::segments);
  }

  public long rows() {
    return tables.stream().mapToLong(TableState::rows).sum();
  }

  /// In the frame of a log entry.
  public byte[] toBytes() {
    return EntryFormat.seal(CODEC, this);
  }

  /// Reads what [#toBytes] wrote.
  ///
  /// @param name what a message calls it
  public static BackupImage of(byte[] bytes, String name) {
    return EntryFormat.unseal(CODEC, ByteBuffer.wrap(bytes), name);
  }
}
