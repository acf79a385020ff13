package dev.sheaf.server.catalog;

import static dev.sheaf.server.catalog.History.NODE;
import static dev.sheaf.server.catalog.History.day;
import static dev.sheaf.server.catalog.History.files;
import static dev.sheaf.server.catalog.History.newEvents;
import static dev.sheaf.server.catalog.History.rows;
import static dev.sheaf.server.catalog.History.segment;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Lists;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.scan.ColumnOrigin;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.catalog.AccessChange;
import dev.sheaf.planner.catalog.CatalogDefinition;
import dev.sheaf.planner.catalog.ColumnDefinition;
import dev.sheaf.planner.catalog.ColumnMerge;
import dev.sheaf.planner.catalog.Compression;
import dev.sheaf.planner.catalog.KeyModel;
import dev.sheaf.planner.catalog.Materialization;
import dev.sheaf.planner.catalog.PartitionDefinition;
import dev.sheaf.planner.catalog.PartitionKeys;
import dev.sheaf.planner.catalog.PartitionScheme;
import dev.sheaf.planner.catalog.Privilege;
import dev.sheaf.planner.catalog.Securable;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.catalog.TableKey;
import dev.sheaf.planner.catalog.TableOptions;
import dev.sheaf.planner.catalog.View;
import dev.sheaf.store.segment.SegmentId;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/// A change to the pinned bytes makes existing data folders unreadable: it needs a new version.
public class FormatTest {
  private final History history = everyKindOfEntry();

  @Test
  void entriesKeepTheirBytes() {
    assertThat(history.proposals.stream().map(proposal -> proposal.entry().getClass()).distinct())
        .hasSameSizeAs(Entry.class.getPermittedSubclasses());
    assertThat(
            history.proposals.stream()
                .map(Proposal::entry)
                .flatMap(
                    entry ->
                        switch (entry) {
                          case Entry.Change change -> Stream.of(change.change());
                          case Entry.Commit commit -> Stream.of(commit.change());
                          default -> Stream.empty();
                        })
                .map(TableChange::getClass)
                .distinct())
        .hasSameSizeAs(TableChange.class.getPermittedSubclasses());
    assertThat(HexFormat.of().formatHex(EntryFormat.encode(history.proposals.getFirst())))
        .isEqualTo("010100000000000000000000000000000080808bdcec90ae0603000453686f706c19d464");
    Hasher all = Hashing.sha256().newHasher();
    history.proposals.forEach(proposal -> all.putBytes(EntryFormat.encode(proposal)));
    assertThat(all.hash().toString())
        .isEqualTo("375c8c38ea3b0804633e1fe41dd7b979b43af95c34307f249b1f47cb81b86071");
  }

  @Test
  void snapshotsKeepTheirBytes() throws IOException {
    assertThat(Hashing.sha256().hashBytes(snapshot(history.catalog)).toString())
        .isEqualTo("b8656c917c49232d056a4413b4e05c514007b4f50f7b127d3157b843782e833f");
  }

  @Test
  void aSnapshotAtAnyEntryLeadsToTheSameCatalog() throws IOException {
    Catalog direct = Catalog.INITIAL;
    Catalog restored = Catalog.INITIAL;
    for (Proposal proposal : history.proposals) {
      direct = direct.apply(direct.index() + 1, proposal);
      restored = restored.apply(direct.index(), proposal);
      restored = SnapshotFormat.read(new ByteArrayInputStream(snapshot(restored)));
      assertThat(restored).isEqualTo(direct);
    }
    assertThat(history.catalog).isEqualTo(direct);
  }

  @Test
  void aChangedByteOrAnUnknownVersionIsRefused() throws IOException {
    byte[] entry = EntryFormat.encode(history.proposals.getFirst());
    for (int position = 0; position < entry.length; position++) {
      byte[] damaged = entry.clone();
      damaged[position] ^= 4;
      assertThatThrownBy(() -> EntryFormat.decodeProposal(ByteBuffer.wrap(damaged)))
          .hasMessage("A log entry fails its checksum");
    }
    byte[] future = snapshot(history.catalog);
    future[0] = 2;
    assertThatThrownBy(() -> SnapshotFormat.read(new ByteArrayInputStream(future)))
        .hasMessage("The snapshot has format version 2, and this Sheaf reads only 1");
  }

  public static List<byte[]> sampleEntries() {
    return Lists.transform(everyKindOfEntry().proposals, EntryFormat::encode);
  }

  private static History everyKindOfEntry() {
    History history = new History();
    history.expect(new Entry.CreateDatabase("Shop"));
    history.expect(new Entry.PutView(History.view("shop", "gone"), true, false));
    history.expect(new Entry.DropView("shop", "gone"));
    history.expect(new Entry.PutView(History.view("shop", "Recent"), true, true));
    history.expect(new Entry.CreateTable(newEvents(1)));
    history.expect(new Entry.DropTable("main", "events", true));
    history.expect(new Entry.CreateTable(newEvents(1)));
    TabletId tablet = history.tablet(1, 1);
    history.expect(history.commit(Entry.NO_WRITE, rows(tablet, "short", null)));
    history.expect(history.commit(Entry.NO_WRITE, rows(tablet, null, "longer than a view", "")));
    history.expect(
        history.redefine(
            draft ->
                draft.options =
                    new TableOptions(
                        Compression.ZSTD,
                        1,
                        "group",
                        false,
                        Duration.ofHours(4),
                        ImmutableSortedMap.of("partition_ttl", "9 DAY"))));
    history.seal(tablet);
    history.expect(history.rewrite(history.begin(), tablet));
    long delete = history.begin();
    history.expect(new Entry.StageDeletions(delete, List.of(history.deletion(tablet, 1))));
    history.expect(
        new Entry.Commit(
            delete,
            history.events().id(),
            history.delete(delete, history.deletion(tablet, 3)).change(),
            "a label"));
    Instant firstEra = history.time;
    history.time = history.time.plus(Duration.ofHours(2));
    history.expect(history.rewrite(history.begin(), tablet));
    long archive = history.begin();
    history.expect(
        new Entry.ArchiveEra(archive, history.events().id(), firstEra, segment(archive, 1)));
    history.expect(history.change(new TableChange.AddPartitions(List.of(day(7)))));
    List<Long> seventh = List.of(history.tablet(7, 0).partitionId());
    history.expect(history.change(new TableChange.DropPartitions(seventh, false)));
    history.expect(history.change(new TableChange.RecoverPartition("P7")));
    history.expect(history.change(new TableChange.DropPartitions(seventh, false)));
    history.expect(history.change(new TableChange.DropHidden()));
    history.expect(history.change(new TableChange.ReserveNumbers(1, 100)));
    long first = history.events().id();
    history.expect(new Entry.RenameTable(first, "earlier"));
    history.expect(new Entry.CreateTable(newEvents()));
    history.expect(new Entry.SwapTables(first, history.events().id()));
    history.expect(new Entry.DropTable("main", "earlier", false));
    history.expect(new Entry.RecoverTable("main", "earlier"));
    history.expect(new Entry.DropTable("main", "earlier", false));
    history.expect(new Entry.DropDatabase("shop", false));
    history.expect(new Entry.Expire());
    history.expect(new Entry.RecoverDatabase("shop"));
    long load = history.begin();
    history.expect(history.addHidden(load, day(2)));
    history.expect(new Entry.FreeSegments(load, List.of(7, 8)));
    history.expect(history.commit(load, files(history.tablet(2, 0), load, 900)));
    history.expect(new Entry.Abort(history.begin()));
    history.expect(new Entry.ForgetFiles(history.catalog.index()));
    history.expect(new Entry.Abort(history.begin()));
    history.expect(history.addHidden(history.begin(), day(3)));
    history.expectRefusal(new Entry.DropDatabase("absent", true), ErrorCode.NOT_FOUND);

    List<Value> key =
        List.of(Value.NULL, Value.of(-1.5), Value.of("é"), Value.of(BigInteger.TEN.pow(30)));
    for (PartitionScheme scheme :
        List.of(
            new PartitionScheme.Single(),
            new PartitionScheme.ByRange(List.of(1)),
            new PartitionScheme.ByList(List.of(1, 2), true))) {
      TableDefinition plain =
          History.EVENTS.with(
              draft -> {
                draft.name = "staged";
                draft.partitioning = scheme;
                draft.key = new TableKey(KeyModel.UNIQUE, List.of(1), List.of(2));
                draft.columns.add(
                    new ColumnDefinition(
                        4,
                        "n",
                        DataType.BIGINT,
                        true,
                        null,
                        "",
                        ColumnMerge.SUM,
                        7,
                        new ColumnOrigin.Converted(
                            3, DataType.INT, new ColumnOrigin.Filled(Value.of(5)))));
              });
      PartitionDefinition listed =
          new PartitionDefinition("p", new PartitionKeys.Listed(List.of(key)), 1);
      history.expect(
          new Entry.BeginTable(NODE, new Entry.NewTable("shop", plain, List.of(listed)), true));
    }
    history.expect(
        new Entry.Checked(
            history.events().id(),
            history.events().stamp(),
            history.change(new TableChange.DropHidden())));
    addEveryChangeToTheCluster(history, segment(load, 0).id());
    addEveryChangeToAccess(history);
    addEveryChangeToAView(history);
    return history;
  }

  private static void addEveryChangeToAView(History history) {
    Materialization stored =
        new Materialization(
            Materialization.Refresh.SYNC,
            "events",
            Duration.ofMinutes(5),
            ZoneId.of("Europe/Paris"),
            List.of(0),
            TableOptions.DEFAULT,
            List.of(
                new Materialization.Source(
                    Securable.of("shop", "orders").in("lake"), History.EVENTS.fields())),
            Materialization.Storage.NONE);
    View view = History.view("main", "daily").with(stored);
    history.expect(new Entry.PutView(view, true, false));
    history.expect(
        new Entry.StoreView(view, view.columns(), History.EVENTS, history.events().id(), -9));
    long storage = history.catalog.view("main", "daily").orElseThrow().storageId().orElseThrow();
    Entry.FillView renewal =
        new Entry.FillView(
            Entry.NO_WRITE,
            storage,
            TableChange.Write.NOTHING,
            Map.of(5L, new Coverage.Step(2, 1, new Coverage.Renewal(0, -3, 40))));
    history.expect(renewal);
    history.expectRefusal(renewal, ErrorCode.CONFLICT);
    history.expect(
        new Entry.WithViews(
            history.commit(Entry.NO_WRITE, TableChange.Write.NOTHING), List.of(renewal)));
    history.expect(new Entry.RefreshFailed(storage, "a reason"));
    assertThat(history.catalog.coverages().get(storage).slice(5))
        .isEqualTo(new Coverage.Slice(3, -3, 1, 1, 40));
  }

  private static void addEveryChangeToAccess(History history) {
    Securable events = Securable.of("main", "events");
    List<AccessChange> changes =
        List.of(
            new AccessChange.CreateRole("Crew"),
            new AccessChange.CreateRole("gone"),
            new AccessChange.CreateUser("Ann", "first hash", List.of("gone")),
            new AccessChange.SetPassword("ann", "second hash"),
            new AccessChange.SetRoles("ann", List.of("crew"), true),
            new AccessChange.DropAccount("gone", true),
            new AccessChange.SetRights(
                "crew", List.of(Privilege.SELECT), events, List.of("day"), true),
            new AccessChange.SetRights(
                "ann", List.of(Privilege.FILE), Securable.EVERYTHING, List.of(), true),
            new AccessChange.PutGroup("Night", Map.of("memory_limit", "30%"), true),
            new AccessChange.PutGroup("gone", Map.of(), true),
            new AccessChange.DropGroup("gone"),
            new AccessChange.AssignGroup("ann", "night"),
            new AccessChange.CreateCatalog(
                new CatalogDefinition("Lake", "a lake", ImmutableSortedMap.of("type", "hudi"))),
            new AccessChange.SetRights(
                "crew", List.of(Privilege.SELECT), events.in("lake"), List.of(), true),
            new AccessChange.CreateCatalog(
                new CatalogDefinition("gone", "", ImmutableSortedMap.of())),
            new AccessChange.DropCatalog("gone"),
            new AccessChange.SetQuota("main", true, 500));
    assertThat(changes.stream().map(Object::getClass).distinct())
        .hasSameSizeAs(AccessChange.class.getPermittedSubclasses());
    history.expect(new Entry.Together(Lists.transform(changes, Entry.OfAccess::new)));
    history.expect(new Entry.OfAccess(new AccessChange.SetQuota("main", false, 1 << 30)));
    long ann = history.catalog.access().named("ann").orElseThrow().id();
    history.expect(new Entry.By(ann, new Entry.CreateDatabase("hers")));
  }

  /// Another node founds it, so that the open writes stay.
  private static void addEveryChangeToTheCluster(History history, SegmentId segment) {
    UUID first = new UUID(8, 8);
    UUID second = new UUID(9, 9);
    UUID third = new UUID(10, 10);
    List<ClusterChange> changes =
        List.of(
            new ClusterChange.Join(first, "a:9410", "grpc://a:9408", "east"),
            new ClusterChange.Join(second, "b:9410", "grpc://b:9408", ""),
            new ClusterChange.Join(third, "c:9410", "grpc://c:9408", ""),
            new ClusterChange.AddCopies(Map.of(segment, List.of(second, third))),
            new ClusterChange.DropCopies(first, Map.of(segment, List.of(second))),
            new ClusterChange.Move(Map.of(new Shard(4, 1), List.of(second, first))),
            new ClusterChange.SetLost(third, true),
            new ClusterChange.SetLeaving(List.of(third), true),
            new ClusterChange.Remove(third));
    assertThat(changes.stream().map(Object::getClass).distinct())
        .hasSameSizeAs(ClusterChange.class.getPermittedSubclasses());
    changes.forEach(change -> history.expect(new Entry.OfCluster(change)));
  }

  private static byte[] snapshot(Catalog catalog) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    SnapshotFormat.write(catalog, bytes);
    return bytes.toByteArray();
  }
}
