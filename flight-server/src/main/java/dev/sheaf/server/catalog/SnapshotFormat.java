package dev.sheaf.server.catalog;

import static dev.sheaf.server.catalog.Codec.BOOLEAN;
import static dev.sheaf.server.catalog.Codec.LONG;
import static dev.sheaf.server.catalog.Codec.STRING;
import static dev.sheaf.server.catalog.Codec.variant;
import static dev.sheaf.server.catalog.RowCodecs.ROWS;
import static dev.sheaf.server.catalog.RowCodecs.SEGMENT;
import static dev.sheaf.server.catalog.RowCodecs.SEGMENT_ID;

import com.google.common.collect.ImmutableMap;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.Partitions;
import dev.sheaf.planner.catalog.Table;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.pcollections.HashTreePMap;
import org.pcollections.PVector;
import org.pcollections.TreePMap;
import org.pcollections.TreePVector;

/// The bytes of a whole catalog: a version byte and the body, to which the log adds a checksum.
/// Equal catalogs give equal bytes. A test pins them, and changing them needs a new version.
public final class SnapshotFormat {
  private static final byte VERSION = 1;

  private static final Codec<Database> DATABASE =
      new Codec<>(
          (out, database) ->
              out.put(LONG, database.id())
                  .put(STRING, database.name())
                  .put(map(STRING, LONG), database.tableIds())
                  .put(map(STRING, DefinitionCodecs.VIEW), database.views()),
          in ->
              new Database(
                  in.get(LONG),
                  in.get(STRING),
                  TreePMap.from(in.get(map(STRING, LONG))),
                  TreePMap.from(in.get(map(STRING, DefinitionCodecs.VIEW)))));

  private static final Codec<Rowset> ROWSET =
      Codec.oneOf(
          Rowset.class,
          List.of(
              variant(
                  0,
                  Rowset.Stored.class,
                  (out, rowset) ->
                      out.put(LONG, rowset.firstVersion())
                          .put(LONG, rowset.lastVersion())
                          .putAll(SEGMENT, rowset.segments())
                          .putAll(Codec.UUID, rowset.holders()),
                  in ->
                      new Rowset.Stored(
                          in.get(LONG), in.get(LONG), in.getAll(SEGMENT), in.getAll(Codec.UUID))),
              variant(
                  1,
                  Rowset.Buffered.class,
                  (out, rowset) ->
                      out.put(LONG, rowset.firstVersion())
                          .put(LONG, rowset.lastVersion())
                          .put(ROWS, rowset.rows()),
                  in -> new Rowset.Buffered(in.get(LONG), in.get(LONG), in.get(ROWS)))));

  private static final Codec<PVector<Rowset>> TABLET =
      ROWSET.list().map(TreePVector::from, rowsets -> rowsets);

  private static final Codec<PartitionState> PARTITION =
      new Codec<>(
          (out, state) ->
              out.put(LONG, state.partition().id())
                  .put(DefinitionCodecs.PARTITION, state.partition().definition())
                  .put(LONG, state.version())
                  .put(LONG, state.rows())
                  .putAll(TABLET, state.tablets()),
          in ->
              new PartitionState(
                  new Partition(in.get(LONG), in.get(DefinitionCodecs.PARTITION)),
                  in.get(LONG),
                  in.get(LONG),
                  TreePVector.from(in.getAll(TABLET))));

  private static final Codec<TableState> TABLE =
      new Codec<>(SnapshotFormat::writeTable, SnapshotFormat::readTable);

  private static final Codec<OpenWrite.Placement> PLACEMENT =
      new Codec<>(
          (out, placement) ->
              out.put(LONG, placement.databaseId()).put(BOOLEAN, placement.replaces()),
          in -> new OpenWrite.Placement(in.get(LONG), in.get(BOOLEAN)));

  private static final Codec<OpenWrite> WRITE =
      new Codec<>(
          (out, write) ->
              out.put(LONG, write.id())
                  .put(Codec.UUID, write.node())
                  .put(LONG, write.tableId())
                  .putOptional(PLACEMENT, write.placement()),
          in ->
              new OpenWrite(
                  in.get(LONG), in.get(Codec.UUID), in.get(LONG), in.getOptional(PLACEMENT)));

  private static final Codec<FreedFiles> FREED =
      new Codec<>(
          (out, freed) -> out.putAll(SEGMENT_ID, freed.segments()).putAll(LONG, freed.writeIds()),
          in -> new FreedFiles(in.getAll(SEGMENT_ID), in.getAll(LONG)));

  private static final Codec<RecentOutcomes> OUTCOMES =
      new Codec<>(
          (out, outcomes) ->
              out.put(map(Codec.UUID, EntryFormat.OUTCOME), outcomes.byId())
                  .putAll(Codec.UUID, outcomes.order()),
          in ->
              new RecentOutcomes(
                  HashTreePMap.from(in.get(map(Codec.UUID, EntryFormat.OUTCOME))),
                  TreePVector.from(in.getAll(Codec.UUID))));

  private SnapshotFormat() {}

  public static void write(Catalog catalog, OutputStream destination) throws IOException {
    CodedOutputStream stream = CodedOutputStream.newInstance(destination);
    stream.writeRawByte(VERSION);
    new Codec.Output(stream)
        .put(LONG, catalog.index())
        .put(LONG, catalog.nextId())
        .put(map(STRING, DATABASE), catalog.databases())
        .put(map(LONG, TABLE), catalog.tables())
        .put(map(LONG, WRITE), catalog.writes())
        .put(map(LONG, FREED), catalog.freed())
        .put(OUTCOMES, catalog.outcomes())
        .put(LONG, catalog.bufferedBytes());
    stream.flush();
  }

  public static Catalog read(InputStream source) throws IOException {
    Codec.Input in = new Codec.Input(CodedInputStream.newInstance(source));
    EntryFormat.checkVersion("The snapshot", in.stream().readRawByte(), VERSION);
    return new Catalog(
        in.get(LONG),
        in.get(LONG),
        TreePMap.from(in.get(map(STRING, DATABASE))),
        HashTreePMap.from(in.get(map(LONG, TABLE))),
        HashTreePMap.from(in.get(map(LONG, WRITE))),
        TreePMap.from(in.get(map(LONG, FREED))),
        in.get(OUTCOMES),
        in.get(LONG));
  }

  private static void writeTable(Codec.Output out, TableState state) throws IOException {
    Table table = state.table();
    out.putAll(PARTITION, new TreeMap<>(state.partitions()).values())
        .putAll(LONG, state.hidden().values().stream().map(Partition::id).sorted().toList())
        .put(LONG, table.id())
        .put(STRING, table.database())
        .put(DefinitionCodecs.TABLE, table.definition())
        .put(LONG, state.layoutEpoch())
        .put(SummaryCodecs.SUMMARY, state.written());
  }

  private static TableState readTable(Codec.Input in) throws IOException {
    List<PartitionState> partitions = in.getAll(PARTITION);
    Set<Long> hiddenIds = Set.copyOf(in.getAll(LONG));
    List<Partition> visible = new ArrayList<>();
    List<Partition> hidden = new ArrayList<>();
    for (PartitionState state : partitions) {
      (hiddenIds.contains(state.partition().id()) ? hidden : visible).add(state.partition());
    }
    Table table =
        new Table(
            in.get(LONG), in.get(STRING), in.get(DefinitionCodecs.TABLE), new Partitions(visible));
    return TableState.of(table, in.get(LONG), partitions, hidden, in.get(SummaryCodecs.SUMMARY));
  }

  /// In ascending order of keys.
  private static <K extends Comparable<K>, V> Codec<Map<K, V>> map(Codec<K> keys, Codec<V> values) {
    Codec<Map.Entry<K, V>> pair =
        new Codec<>(
            (out, entry) -> out.put(keys, entry.getKey()).put(values, entry.getValue()),
            in -> Map.entry(in.get(keys), in.get(values)));
    return new Codec<>(
        (out, map) -> out.putAll(pair, new TreeMap<>(map).entrySet()),
        in -> ImmutableMap.copyOf(in.getAll(pair)));
  }
}
