package dev.sheaf.server.catalog;

import static dev.sheaf.server.catalog.ChangeCodecs.CHANGE;
import static dev.sheaf.server.catalog.ChangeCodecs.EPOCHS;
import static dev.sheaf.server.catalog.ChangeCodecs.STAGE;
import static dev.sheaf.server.catalog.Codec.INT;
import static dev.sheaf.server.catalog.Codec.LONG;
import static dev.sheaf.server.catalog.Codec.STRING;
import static dev.sheaf.server.catalog.Codec.TIME;
import static dev.sheaf.server.catalog.Codec.map;
import static dev.sheaf.server.catalog.Codec.variant;
import static dev.sheaf.server.catalog.RowCodecs.PART;
import static dev.sheaf.server.catalog.RowCodecs.SEGMENT;

import dev.sheaf.planner.catalog.Partition;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.TreeMap;
import java.util.function.LongUnaryOperator;
import org.pcollections.TreePMap;
import org.pcollections.TreePVector;

/// The stored form of a table with its rows, and of its history.
final class TableCodecs {
  static final Codec<StaleRowset> STALE =
      new Codec<>(
          (out, stale) ->
              out.put(LONG, stale.tableId())
                  .put(LONG, stale.tabletNumber())
                  .put(LONG, stale.id())
                  .put(LONG, stale.firstVersion())
                  .put(LONG, stale.lastVersion())
                  .putAll(SEGMENT, stale.segments()),
          in ->
              new StaleRowset(
                  in.get(LONG),
                  in.get(LONG),
                  in.get(LONG),
                  in.get(LONG),
                  in.get(LONG),
                  in.getAll(SEGMENT)));

  private static final Codec<Rowset> ROWSET =
      new Codec<>(
          (out, rowset) ->
              out.put(LONG, rowset.id())
                  .put(LONG, rowset.firstVersion())
                  .put(LONG, rowset.lastVersion())
                  .put(INT, rowset.epoch())
                  .put(STAGE, rowset.stage())
                  .putAll(PART, rowset.parts()),
          in ->
              new Rowset(
                  in.get(LONG),
                  in.get(LONG),
                  in.get(LONG),
                  in.get(INT),
                  in.get(STAGE),
                  in.getAll(PART)));

  private static final Codec<Partition> PARTITION =
      new Codec<>(
          (out, partition) ->
              out.put(LONG, partition.id()).put(DefinitionCodecs.PARTITION, partition.definition()),
          in -> new Partition(in.get(LONG), in.get(DefinitionCodecs.PARTITION)));

  private static final Codec<PartitionState> PARTITION_STATE =
      new Codec<>(
          (out, state) ->
              out.put(PARTITION, state.partition())
                  .put(LONG, state.version())
                  .put(LONG, state.revision())
                  .put(TIME, state.changedAt())
                  .put(LONG, state.rows())
                  .put(LONG, state.firstTabletId())
                  .putAll(ROWSET.list(), state.tablets()),
          in ->
              new PartitionState(
                  in.get(PARTITION),
                  in.get(LONG),
                  in.get(LONG),
                  in.get(TIME),
                  in.get(LONG),
                  in.get(LONG),
                  TreePVector.from(in.getAll(ROWSET.list()))));

  static final Codec<TableState> TABLE =
      new Codec<>(TableCodecs::writeTable, TableCodecs::readTable);

  private static final Codec<TableHistory.Step> STEP =
      new Codec<>(
          (out, step) ->
              out.put(TIME, step.time()).put(LONG, step.firstId()).put(CHANGE, step.change()),
          in -> new TableHistory.Step(in.get(TIME), in.get(LONG), in.get(CHANGE)));

  static final Codec<TableHistory.Contents> CONTENTS =
      Codec.oneOf(
          TableHistory.Contents.class,
          List.of(
              variant(
                  0,
                  TableHistory.Steps.class,
                  (out, era) ->
                      out.put(TABLE, era.base()).putAll(STEP, era.steps()).put(LONG, era.bytes()),
                  in ->
                      new TableHistory.Steps(
                          in.get(TABLE), TreePVector.from(in.getAll(STEP)), in.get(LONG))),
              variant(
                  1,
                  TableHistory.Archived.class,
                  (out, era) -> out.put(SEGMENT, era.file()),
                  in -> new TableHistory.Archived(in.get(SEGMENT)))));

  private static final Codec<TableHistory.Era> ERA =
      new Codec<>(
          (out, era) ->
              out.put(TIME, era.start()).put(CONTENTS, era.contents()).putAll(STALE, era.stale()),
          in ->
              new TableHistory.Era(
                  in.get(TIME), in.get(CONTENTS), TreePVector.from(in.getAll(STALE))));

  static final Codec<TableHistory> HISTORY = ERA.list().map(TableHistory::new, TableHistory::eras);

  private TableCodecs() {}

  private static void writeTable(Codec.Output out, TableState state) throws IOException {
    out.put(LONG, state.id())
        .put(STRING, state.table().database())
        .put(DefinitionCodecs.TABLE, state.definition())
        .put(EPOCHS, state.epochs())
        .putAll(PARTITION_STATE, new TreeMap<>(state.partitions()).values())
        .putAll(LONG, state.hidden().values().stream().map(Partition::id).sorted().toList())
        .put(map(LONG, TIME), state.dropped())
        .put(SummaryCodecs.SUMMARY, state.written())
        .put(LONG, state.nextAutoValue());
  }

  /// A draft works out the parts that are not stored.
  private static TableState readTable(Codec.Input in) throws IOException {
    TableState empty =
        TableState.empty(in.get(LONG), in.get(STRING), in.get(DefinitionCodecs.TABLE));
    TableDraft draft = new TableDraft(empty, LongUnaryOperator.identity(), Instant.EPOCH);
    draft.epochs = in.get(EPOCHS);
    in.getAll(PARTITION_STATE).forEach(draft::put);
    for (long id : in.getAll(LONG)) {
      Partition hidden = draft.partition(id).partition();
      draft.hidden = draft.hidden.plus(hidden.keys(), hidden);
    }
    draft.dropped = TreePMap.from(in.get(map(LONG, TIME)));
    draft.written = in.get(SummaryCodecs.SUMMARY);
    draft.nextAutoValue = in.get(LONG);
    draft.showOrHide();
    return draft.build();
  }
}
