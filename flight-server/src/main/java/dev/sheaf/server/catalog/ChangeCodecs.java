package dev.sheaf.server.catalog;

import static dev.sheaf.server.catalog.Codec.BOOLEAN;
import static dev.sheaf.server.catalog.Codec.INT;
import static dev.sheaf.server.catalog.Codec.LONG;
import static dev.sheaf.server.catalog.Codec.STRING;
import static dev.sheaf.server.catalog.Codec.map;
import static dev.sheaf.server.catalog.Codec.variant;
import static dev.sheaf.server.catalog.RowCodecs.BITMAP;
import static dev.sheaf.server.catalog.RowCodecs.PART;
import static dev.sheaf.server.catalog.RowCodecs.SEGMENT_ID;

import java.util.List;
import java.util.Map;

/// The stored form of the changes to a table.
final class ChangeCodecs {
  static final Codec<Epochs> EPOCHS =
      new Codec<>(
          (out, epochs) ->
              out.put(INT, epochs.definition())
                  .put(INT, epochs.segments())
                  .put(INT, epochs.buckets()),
          in -> new Epochs(in.get(INT), in.get(INT), in.get(INT)));

  static final Codec<Rowset.Stage> STAGE = Codec.named(Rowset.Stage.class);

  private static final Codec<TabletId> TABLET =
      new Codec<>(
          (out, tablet) -> out.put(LONG, tablet.partitionId()).put(INT, tablet.bucket()),
          in -> new TabletId(in.get(LONG), in.get(INT)));

  private static final Codec<TableChange.Addition> ADDITION =
      new Codec<>(
          (out, added) ->
              out.put(TABLET, added.tablet()).put(EPOCHS, added.epochs()).put(PART, added.part()),
          in -> new TableChange.Addition(in.get(TABLET), in.get(EPOCHS), in.get(PART)));

  static final Codec<TableChange.Deletion> DELETION =
      new Codec<>(
          (out, deleted) ->
              out.put(TABLET, deleted.tablet())
                  .put(LONG, deleted.rowsetId())
                  .put(INT, deleted.position())
                  .put(BITMAP, deleted.rows()),
          in ->
              new TableChange.Deletion(in.get(TABLET), in.get(LONG), in.get(INT), in.get(BITMAP)));

  private static final Codec<Map<Long, Integer>> COUNTS = map(LONG, INT);
  private static final Codec<Map<Long, Long>> REVISIONS = map(LONG, LONG);

  private static final Codec<TableChange.Replacement> REPLACEMENT =
      new Codec<>(
          (out, replaced) ->
              out.put(TABLET, replaced.tablet())
                  .putAll(LONG, replaced.rowsetIds())
                  .put(STAGE, replaced.stage())
                  .put(map(INT, PART.list()), replaced.parts()),
          in ->
              new TableChange.Replacement(
                  in.get(TABLET), in.getAll(LONG), in.get(STAGE), in.get(map(INT, PART.list()))));

  static final Codec<TableChange> CHANGE =
      Codec.oneOf(
          TableChange.class,
          List.of(
              variant(
                  0,
                  TableChange.Write.class,
                  (out, change) ->
                      out.putAll(ADDITION, change.additions())
                          .putAll(DELETION, change.deletions())
                          .put(COUNTS, change.statements())
                          .put(REVISIONS, change.revisions())
                          .put(SummaryCodecs.SUMMARY, change.summary()),
                  in ->
                      new TableChange.Write(
                          in.getAll(ADDITION),
                          in.getAll(DELETION),
                          in.get(COUNTS),
                          in.get(REVISIONS),
                          in.get(SummaryCodecs.SUMMARY))),
              variant(
                  1,
                  TableChange.Seal.class,
                  (out, change) -> out.putAll(TABLET, change.tablets()),
                  in -> new TableChange.Seal(in.getAll(TABLET))),
              variant(
                  2,
                  TableChange.Rewrite.class,
                  (out, change) ->
                      out.put(EPOCHS, change.epochs())
                          .putAll(REPLACEMENT, change.replacements())
                          .put(REVISIONS, change.revisions())
                          .putAll(SEGMENT_ID, change.unused()),
                  in ->
                      new TableChange.Rewrite(
                          in.get(EPOCHS),
                          in.getAll(REPLACEMENT),
                          in.get(REVISIONS),
                          in.getAll(SEGMENT_ID))),
              variant(
                  3,
                  TableChange.Redefine.class,
                  (out, change) ->
                      out.put(INT, change.replaced())
                          .put(DefinitionCodecs.TABLE, change.definition()),
                  in -> new TableChange.Redefine(in.get(INT), in.get(DefinitionCodecs.TABLE))),
              variant(
                  4,
                  TableChange.AddPartitions.class,
                  (out, change) -> out.putAll(DefinitionCodecs.PARTITION, change.partitions()),
                  in -> new TableChange.AddPartitions(in.getAll(DefinitionCodecs.PARTITION))),
              variant(
                  5,
                  TableChange.AddHidden.class,
                  (out, change) -> out.putAll(DefinitionCodecs.PARTITION, change.partitions()),
                  in -> new TableChange.AddHidden(in.getAll(DefinitionCodecs.PARTITION))),
              variant(
                  6, TableChange.DropHidden.class, (_, _) -> {}, _ -> new TableChange.DropHidden()),
              variant(
                  7,
                  TableChange.DropPartitions.class,
                  (out, change) -> out.putAll(LONG, change.ids()).put(BOOLEAN, change.force()),
                  in -> new TableChange.DropPartitions(in.getAll(LONG), in.get(BOOLEAN))),
              variant(
                  8,
                  TableChange.RecoverPartition.class,
                  (out, change) -> out.put(STRING, change.name()),
                  in -> new TableChange.RecoverPartition(in.get(STRING))),
              variant(
                  9,
                  TableChange.ReserveNumbers.class,
                  (out, change) -> out.put(LONG, change.least()).put(LONG, change.count()),
                  in -> new TableChange.ReserveNumbers(in.get(LONG), in.get(LONG)))));

  private ChangeCodecs() {}
}
