package dev.sheaf.server.catalog;

import static dev.sheaf.server.catalog.Codec.BYTES;
import static dev.sheaf.server.catalog.Codec.INT;
import static dev.sheaf.server.catalog.Codec.LONG;
import static dev.sheaf.server.catalog.Codec.variant;

import dev.sheaf.store.buffer.BufferedColumn;
import dev.sheaf.store.buffer.BufferedRows;
import dev.sheaf.store.buffer.ByteRun;
import dev.sheaf.store.rowset.DeleteMarks;
import dev.sheaf.store.rowset.Part;
import dev.sheaf.store.segment.SegmentId;
import dev.sheaf.store.segment.SegmentInfo;
import java.nio.ByteBuffer;
import java.util.List;
import org.roaringbitmap.RoaringBitmap;

/// The stored form of buffered rows, of references to segments, and of the marks on both.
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

  /// Roaring's portable format.
  static final Codec<RoaringBitmap> BITMAP =
      new Codec<>(
          (out, rows) -> {
            ByteBuffer bytes = ByteBuffer.allocate(rows.serializedSizeInBytes());
            rows.serialize(bytes);
            out.put(BYTES, bytes.clear());
          },
          in -> {
            RoaringBitmap rows = new RoaringBitmap();
            rows.deserialize(in.get(BYTES));
            return rows;
          });

  private static final Codec<DeleteMarks> MARKS =
      new Codec<>(
          (out, marks) -> out.putOptional(BITMAP, marks.count() == 0 ? null : marks.asBitmap()),
          in -> {
            RoaringBitmap rows = in.getOptional(BITMAP);
            return rows == null ? DeleteMarks.NONE : DeleteMarks.NONE.with(rows);
          });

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

  private static final Codec<BufferedRows> ROWS =
      COLUMN.list().map(BufferedRows::new, BufferedRows::columns);

  static final Codec<Part> PART =
      Codec.oneOf(
          Part.class,
          List.of(
              variant(
                  0,
                  Part.Stored.class,
                  (out, part) -> out.put(SEGMENT, part.segment()).put(MARKS, part.marks()),
                  in -> new Part.Stored(in.get(SEGMENT), in.get(MARKS))),
              variant(
                  1,
                  Part.Buffered.class,
                  (out, part) -> out.put(ROWS, part.buffer()).put(MARKS, part.marks()),
                  in -> new Part.Buffered(in.get(ROWS), in.get(MARKS)))));

  private RowCodecs() {}
}
