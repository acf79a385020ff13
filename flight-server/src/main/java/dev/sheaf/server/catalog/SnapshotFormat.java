package dev.sheaf.server.catalog;

import static dev.sheaf.server.catalog.ChangeCodecs.DELETION;
import static dev.sheaf.server.catalog.Codec.BOOLEAN;
import static dev.sheaf.server.catalog.Codec.LONG;
import static dev.sheaf.server.catalog.Codec.STRING;
import static dev.sheaf.server.catalog.Codec.TIME;
import static dev.sheaf.server.catalog.Codec.map;
import static dev.sheaf.server.catalog.Codec.variant;
import static dev.sheaf.server.catalog.RowCodecs.SEGMENT_ID;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Iterator;
import java.util.List;
import org.pcollections.HashTreePMap;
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
                  .put(map(STRING, DefinitionCodecs.VIEW), database.views())
                  .put(AccessCodecs.GRANTS, database.grants())
                  .put(LONG, database.quota().bytes())
                  .put(LONG, database.quota().replicas()),
          in ->
              new Database(
                  in.get(LONG),
                  in.get(STRING),
                  TreePMap.from(in.get(map(STRING, LONG))),
                  TreePMap.from(in.get(map(STRING, DefinitionCodecs.VIEW))),
                  in.get(AccessCodecs.GRANTS),
                  new Quota(in.get(LONG), in.get(LONG))));

  private static final Codec<Dropped> DROPPED =
      Codec.oneOf(
          Dropped.class,
          List.of(
              variant(
                  0,
                  Dropped.OfDatabase.class,
                  (out, dropped) -> out.put(DATABASE, dropped.database()).put(TIME, dropped.time()),
                  in -> new Dropped.OfDatabase(in.get(DATABASE), in.get(TIME))),
              variant(
                  1,
                  Dropped.OfTable.class,
                  (out, dropped) ->
                      out.put(LONG, dropped.databaseId())
                          .put(LONG, dropped.tableId())
                          .put(TIME, dropped.time())
                          .putAll(AccessCodecs.GRANT, dropped.grants())
                          .putAll(DefinitionCodecs.VIEW, dropped.followers()),
                  in ->
                      new Dropped.OfTable(
                          in.get(LONG),
                          in.get(LONG),
                          in.get(TIME),
                          in.getAll(AccessCodecs.GRANT),
                          in.getAll(DefinitionCodecs.VIEW)))));

  private static final Codec<Labels.Key> LABEL =
      new Codec<>(
          (out, key) -> out.put(LONG, key.databaseId()).put(STRING, key.label()),
          in -> new Labels.Key(in.get(LONG), in.get(STRING)));

  private static final Codec<Labels.Use> LABEL_USE =
      new Codec<>(
          (out, use) -> out.put(LONG, use.tableId()).put(TIME, use.time()),
          in -> new Labels.Use(in.get(LONG), in.get(TIME)));

  private static final Codec<Labels> LABELS =
      new Codec<>(
          (out, labels) ->
              out.putAll(LABEL, labels.order())
                  .putAll(
                      LABEL_USE,
                      labels.order().stream()
                          .map(key -> requireNonNull(labels.uses().get(key)))
                          .toList()),
          in -> {
            List<Labels.Key> order = in.getAll(LABEL);
            Iterator<Labels.Use> uses = in.getAll(LABEL_USE).iterator();
            return new Labels(
                HashTreePMap.from(Maps.toMap(order, _ -> uses.next())), TreePVector.from(order));
          });

  private static final Codec<OpenWrite.Placement> PLACEMENT =
      new Codec<>(
          (out, placement) ->
              out.put(LONG, placement.databaseId())
                  .put(BOOLEAN, placement.replaces())
                  .put(LONG, placement.ownerId()),
          in -> new OpenWrite.Placement(in.get(LONG), in.get(BOOLEAN), in.get(LONG)));

  private static final Codec<OpenWrite> WRITE =
      new Codec<>(
          (out, write) ->
              out.put(LONG, write.id())
                  .put(Codec.UUID, write.node())
                  .put(LONG, write.tableId())
                  .putOptional(PLACEMENT, write.placement())
                  .putAll(DELETION, write.deletions()),
          in ->
              new OpenWrite(
                  in.get(LONG),
                  in.get(Codec.UUID),
                  in.get(LONG),
                  in.getOptional(PLACEMENT),
                  in.getAll(DELETION)));

  private static final Codec<FreedFiles> FREED =
      new Codec<>(
          (out, freed) ->
              out.putAll(TableCodecs.STALE, freed.rowsets())
                  .putAll(SEGMENT_ID, freed.others())
                  .putAll(LONG, freed.writeIds()),
          in ->
              new FreedFiles(in.getAll(TableCodecs.STALE), in.getAll(SEGMENT_ID), in.getAll(LONG)));

  private static final Codec<RecentOutcomes> OUTCOMES =
      new Codec<>(
          (out, outcomes) ->
              out.put(map(Codec.UUID, EntryFormat.OUTCOME), outcomes.byId())
                  .putAll(Codec.UUID, outcomes.order()),
          in ->
              new RecentOutcomes(
                  HashTreePMap.from(in.get(map(Codec.UUID, EntryFormat.OUTCOME))),
                  TreePVector.from(in.getAll(Codec.UUID))));

  private static final Codec<Catalog> CATALOG =
      new Codec<>(
          (out, catalog) ->
              out.put(LONG, catalog.index())
                  .put(TIME, catalog.time())
                  .put(LONG, catalog.nextId())
                  .put(map(STRING, DATABASE), catalog.databases())
                  .put(map(LONG, TableCodecs.TABLE), catalog.tables())
                  .put(map(LONG, DROPPED), catalog.dropped())
                  .put(map(LONG, TableCodecs.HISTORY), catalog.histories())
                  .put(map(LONG, WRITE), catalog.writes())
                  .put(map(LONG, FREED), catalog.freed())
                  .put(LABELS, catalog.labels())
                  .put(OUTCOMES, catalog.outcomes())
                  .put(LONG, catalog.bufferedBytes())
                  .put(ClusterCodecs.CLUSTER, catalog.cluster())
                  .put(AccessCodecs.ACCESS, catalog.access())
                  .put(map(LONG, ViewCodecs.COVERAGE), catalog.coverages()),
          in ->
              new Catalog(
                  in.get(LONG),
                  in.get(TIME),
                  in.get(LONG),
                  TreePMap.from(in.get(map(STRING, DATABASE))),
                  HashTreePMap.from(in.get(map(LONG, TableCodecs.TABLE))),
                  TreePMap.from(in.get(map(LONG, DROPPED))),
                  HashTreePMap.from(in.get(map(LONG, TableCodecs.HISTORY))),
                  HashTreePMap.from(in.get(map(LONG, WRITE))),
                  TreePMap.from(in.get(map(LONG, FREED))),
                  in.get(LABELS),
                  in.get(OUTCOMES),
                  in.get(LONG),
                  in.get(ClusterCodecs.CLUSTER),
                  in.get(AccessCodecs.ACCESS),
                  HashTreePMap.from(in.get(map(LONG, ViewCodecs.COVERAGE)))));

  private SnapshotFormat() {}

  public static void write(Catalog catalog, OutputStream destination) throws IOException {
    write(CATALOG, catalog, destination);
  }

  public static Catalog read(InputStream source) throws IOException {
    return read(CATALOG, "The snapshot", source);
  }

  /// An era of a table's history has the same frame.
  public static void writeEra(TableHistory.Steps era, OutputStream destination) throws IOException {
    write(TableCodecs.CONTENTS, era, destination);
  }

  public static TableHistory.Steps readEra(InputStream source) throws IOException {
    return (TableHistory.Steps) read(TableCodecs.CONTENTS, "A table's history", source);
  }

  private static <T> void write(Codec<T> codec, T value, OutputStream destination)
      throws IOException {
    CodedOutputStream stream = CodedOutputStream.newInstance(destination);
    stream.writeRawByte(VERSION);
    new Codec.Output(stream).put(codec, value);
    stream.flush();
  }

  private static <T> T read(Codec<T> codec, String what, InputStream source) throws IOException {
    Codec.Input in = new Codec.Input(CodedInputStream.newInstance(source));
    EntryFormat.checkVersion(what, in.stream().readRawByte(), VERSION);
    return in.get(codec);
  }
}
