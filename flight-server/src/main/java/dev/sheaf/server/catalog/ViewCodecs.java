package dev.sheaf.server.catalog;

import static dev.sheaf.server.catalog.Codec.FIXED_LONG;
import static dev.sheaf.server.catalog.Codec.LONG;
import static dev.sheaf.server.catalog.Codec.STRING;
import static dev.sheaf.server.catalog.Codec.TIME;
import static dev.sheaf.server.catalog.Codec.map;

import java.util.Map;
import org.pcollections.HashTreePMap;

/// The stored form of what materialized views cover.
final class ViewCodecs {
  private static final Codec<Coverage.Slice> SLICE =
      new Codec<>(
          (out, slice) ->
              out.put(LONG, slice.version())
                  .put(FIXED_LONG, slice.context())
                  .put(LONG, slice.generation())
                  .put(LONG, slice.retractions())
                  .put(LONG, slice.settledRows()),
          in ->
              new Coverage.Slice(
                  in.get(LONG), in.get(FIXED_LONG), in.get(LONG), in.get(LONG), in.get(LONG)));

  static final Codec<Coverage> COVERAGE =
      new Codec<>(
          (out, coverage) ->
              out.put(LONG, coverage.driverId())
                  .put(map(LONG, SLICE), coverage.slices())
                  .put(TIME, coverage.refreshedAt())
                  .put(STRING, coverage.error()),
          in ->
              new Coverage(
                  in.get(LONG),
                  HashTreePMap.from(in.get(map(LONG, SLICE))),
                  in.get(TIME),
                  in.get(STRING)));

  private static final Codec<Coverage.Renewal> RENEWAL =
      new Codec<>(
          (out, renewal) ->
              out.put(LONG, renewal.generation())
                  .put(FIXED_LONG, renewal.context())
                  .put(LONG, renewal.rows()),
          in -> new Coverage.Renewal(in.get(LONG), in.get(FIXED_LONG), in.get(LONG)));

  private static final Codec<Map<Long, Coverage.Step>> STEPS =
      map(
          LONG,
          new Codec<>(
              (out, step) ->
                  out.put(LONG, step.versions())
                      .put(LONG, step.retractions())
                      .putOptional(RENEWAL, step.renewal()),
              in -> new Coverage.Step(in.get(LONG), in.get(LONG), in.getOptional(RENEWAL))));

  static final Codec<Entry.FillView> FILL =
      new Codec<>(
          (out, fill) ->
              out.put(LONG, fill.writeId())
                  .put(LONG, fill.storageId())
                  .put(ChangeCodecs.CHANGE, fill.rows())
                  .put(STEPS, fill.steps()),
          in ->
              new Entry.FillView(
                  in.get(LONG), in.get(LONG), in.get(ChangeCodecs.CHANGE), in.get(STEPS)));

  private ViewCodecs() {}
}
