package dev.sheaf.server.catalog;

import static dev.sheaf.server.catalog.Codec.BYTES;
import static dev.sheaf.server.catalog.Codec.INT;
import static dev.sheaf.server.catalog.Codec.LONG;

import dev.sheaf.store.buffer.BufferedColumn;
import dev.sheaf.store.buffer.BufferedRows;
import dev.sheaf.store.buffer.ByteRun;
import dev.sheaf.store.segment.SegmentId;
import dev.sheaf.store.segment.SegmentInfo;

/// The stored form of buffered rows, and of references to segments.
final class RowCodecs {
  static final Codec<SegmentId> SEGMENT_ID =
      new Codec<>(
          (out, id) -> out.put(LONG, id.writeId()).put(INT, id.ordinal()),
          in -> new SegmentId(in.get(LONG), in.get(INT)));

  static final Codec<SegmentInfo> SEGMENT =
      new Codec<>(
          (out, segment) ->
              out.put(SEGMENT_ID, segment.id())
                  .put(INT, segment.rows())
                  .put(LONG, segment.bytes())
                  .put(INT, segment.checksum()),
          in -> new SegmentInfo(in.get(SEGMENT_ID), in.get(INT), in.get(LONG), in.get(INT)));

  private static final Codec<BufferedColumn.Layout> LAYOUT =
      Codec.named(BufferedColumn.Layout.class);

  private static final Codec<BufferedColumn> COLUMN =
      new Codec<>(
          (out, column) ->
              out.put(INT, column.id())
                  .put(LAYOUT, column.layout())
                  .put(BYTES, column.nulls().view())
                  .put(BYTES, column.values().view())
                  .put(BYTES, column.text().view()),
          in ->
              new BufferedColumn(
                  in.get(INT),
                  in.get(LAYOUT),
                  ByteRun.of(in.get(BYTES).array()),
                  ByteRun.of(in.get(BYTES).array()),
                  ByteRun.of(in.get(BYTES).array())));

  static final Codec<BufferedRows> ROWS =
      COLUMN.list().map(BufferedRows::new, BufferedRows::columns);

  private RowCodecs() {}
}
