package dev.sheaf.server.catalog;

import static dev.sheaf.server.catalog.Codec.BYTES;
import static dev.sheaf.server.catalog.Codec.INT;
import static dev.sheaf.server.catalog.Codec.LONG;
import static dev.sheaf.server.catalog.Codec.variant;
import static dev.sheaf.server.catalog.DefinitionCodecs.VALUE;

import com.google.common.primitives.Ints;
import dev.sheaf.store.statistics.ColumnSummary;
import dev.sheaf.store.statistics.DistinctSketch;
import dev.sheaf.store.statistics.RowSummary;
import java.nio.ByteBuffer;
import java.util.List;

/// The stored form of what is known of written rows.
final class SummaryCodecs {
  private static final Codec<DistinctSketch> SKETCH =
      Codec.oneOf(
          DistinctSketch.class,
          List.of(
              variant(
                  0,
                  DistinctSketch.Few.class,
                  (out, few) -> out.putAll(INT, Ints.asList(few.tokens())),
                  in -> new DistinctSketch.Few(Ints.toArray(in.getAll(INT)))),
              variant(
                  1,
                  DistinctSketch.Many.class,
                  (out, many) -> out.put(BYTES, ByteBuffer.wrap(many.registers())),
                  in -> new DistinctSketch.Many(in.get(BYTES).array()))));

  private static final Codec<ColumnSummary> COLUMN =
      new Codec<>(
          (out, column) ->
              out.put(INT, column.columnId())
                  .put(LONG, column.nulls())
                  .put(LONG, column.bytes())
                  .put(VALUE, column.min())
                  .put(VALUE, column.max())
                  .put(SKETCH, column.distinct()),
          in ->
              new ColumnSummary(
                  in.get(INT),
                  in.get(LONG),
                  in.get(LONG),
                  in.get(VALUE),
                  in.get(VALUE),
                  in.get(SKETCH)));

  static final Codec<RowSummary> SUMMARY =
      new Codec<>(
          (out, summary) -> out.put(LONG, summary.rows()).putAll(COLUMN, summary.columns()),
          in -> new RowSummary(in.get(LONG), in.getAll(COLUMN)));

  private SummaryCodecs() {}
}
