package dev.sheaf.server.catalog;

import static dev.sheaf.server.catalog.Entry.NO_WRITE;
import static dev.sheaf.server.catalog.History.NODE;
import static dev.sheaf.server.catalog.History.day;
import static dev.sheaf.server.catalog.History.files;
import static dev.sheaf.server.catalog.History.newEvents;
import static dev.sheaf.server.catalog.History.rows;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.catalog.ColumnStatistics;
import dev.sheaf.planner.catalog.Distribution;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.TableStatistics;
import dev.sheaf.store.rowset.Part;
import dev.sheaf.store.segment.SegmentId;
import dev.sheaf.store.segment.SegmentInfo;
import dev.sheaf.store.statistics.ColumnSummary;
import dev.sheaf.store.statistics.DistinctSketch;
import dev.sheaf.store.statistics.RowSummary;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/// Entries in the orders in which concurrent statements can reach the log.
class CatalogTest {
  private final History history = new History();
  private TabletId tablet;

  @BeforeEach
  void createTable() {
    history.expect(new Entry.CreateTable(newEvents(1)));
    tablet = history.tablet(1, 0);
  }

  @Test
  void statisticsShrinkWithTheRowsThatAreLeft() {
    TableState empty = history.events();
    DistinctSketch fifty = new DistinctSketch.Few(IntStream.range(0, 50).toArray());
    RowSummary written =
        new RowSummary(
            100,
            List.of(
                new ColumnSummary(1, 0, 0, Value.of(1), Value.of(2), fifty),
                new ColumnSummary(2, 50, 200, Value.of("a"), Value.of("z"), fifty)));
    TableStatistics fifth =
        new TableState(
                empty.table(),
                empty.schema(),
                empty.epochs(),
                empty.partitions(),
                empty.hidden(),
                empty.dropped(),
                empty.unflushed(),
                0,
                0,
                20,
                written,
                0)
            .statistics();

    assertThat(fifth.column(1).distinct()).isEqualTo(2);
    assertThat(fifth.column(2))
        .isEqualTo(new ColumnStatistics(0.5, 10, Value.of("a"), Value.of("z"), 4));
  }

  @Test
  void smallWritesExtendOneRowsetUntilALargeOneComesBetween() {
    for (int write = 0; write < 10; write++) {
      history.expect(history.commit(NO_WRITE, rows(tablet, "a"), rows(history.tablet(1, 1), "b")));
    }
    Catalog afterTen = history.catalog;
    assertThat(rowsets()).containsExactly("Buffered [2-11] 10");

    long large = history.begin();
    history.expect(history.commit(large, files(tablet, large, 500)));
    history.expect(history.commit(NO_WRITE, rows(tablet, "c")));
    assertThat(rowsets())
        .containsExactly("Buffered [2-11] 10", "Stored [12-12] 500", "Buffered [13-13] 1");

    PartitionState earlier =
        afterTen.tables().get(history.events().id()).partition(tablet.partitionId());
    assertThat(List.of(earlier.version(), earlier.rows())).containsExactly(11L, 20L);
  }

  @Test
  void aFlushLeavesTheRowsThatCameWhileItRan() {
    history.expect(history.commit(NO_WRITE, rows(tablet, "a", "b")));
    history.expectRefusal(history.rewrite(history.begin(), tablet), ErrorCode.CONFLICT);
    history.seal(tablet);
    Entry first = history.rewrite(history.begin(), tablet);
    Entry.Commit second = history.rewrite(history.begin(), tablet);
    history.expect(history.commit(NO_WRITE, rows(tablet, "c")));

    history.expect(first);
    assertThat(rowsets()).containsExactly("Stored [2-2] 2", "Buffered [3-3] 1");
    history.expectRefusal(second, ErrorCode.CONFLICT);
    assertThat(freedWrites()).endsWith(second.writeId());

    history.seal(tablet);
    history.expect(history.rewrite(history.begin(), tablet));
    assertThat(rowsets()).containsExactly("Stored [2-3] 3");
    assertThat(history.events().unflushed()).isEmpty();
    assertThat(history.catalog.bufferedBytes()).isZero();
  }

  /// The locks keep these from happening. This is what is left if a lock is lost.
  @Test
  void ofADeletionAndACompactionThatSawTheSameRowsOnlyTheFirstCommits() {
    long load = history.begin();
    history.expect(history.commit(load, files(tablet, load, 5)));
    Entry staleCompaction = history.rewrite(history.begin(), tablet);
    history.expect(history.delete(NO_WRITE, history.deletion(tablet, 0, 1)));
    history.expectRefusal(staleCompaction, ErrorCode.CONFLICT);

    Entry staleDeletion = history.delete(NO_WRITE, history.deletion(tablet, 4));
    history.expect(history.rewrite(history.begin(), tablet));
    history.expectRefusal(staleDeletion, ErrorCode.CONFLICT);
    assertThat(rowsets()).containsExactly("Stored [2-2] 3");
  }

  @Test
  void deletionsThatWereSentAheadTakeEffectOnlyWithTheirCommit() {
    long load = history.begin();
    history.expect(history.commit(load, files(tablet, load, 5)));
    long delete = history.begin();
    history.expect(new Entry.StageDeletions(delete, List.of(history.deletion(tablet, 0, 1))));
    assertThat(history.events().rows()).isEqualTo(5);
    history.expect(history.delete(delete, history.deletion(tablet, 4)));
    assertThat(history.events().rows()).isEqualTo(2);
  }

  @Test
  void aNewPartitionGetsABucketForEachGigabyteOfTheLastFew() {
    history.expect(history.redefine(draft -> draft.distribution = new Distribution(List.of(2), 0)));
    long load = history.begin();
    Part large = new Part.Stored(new SegmentInfo(new SegmentId(load, 0), 5, 9L << 30, 0));
    history.expect(
        history.commit(load, new TableChange.Addition(tablet, history.events().epochs(), large)));
    history.expect(history.change(new TableChange.AddPartitions(List.of(day(2).withBuckets(0)))));
    assertThat(history.events().table().partitions().list())
        .extracting(Partition::buckets)
        .containsExactly(4, 9);
  }

  @Test
  void writesToADroppedTableDoNotReachItsSuccessor() {
    history.expect(history.commit(NO_WRITE, rows(tablet, "a")));
    long load = history.begin();
    long flush = history.begin();
    history.seal(tablet);
    List<Entry> late =
        List.of(
            history.commit(NO_WRITE, rows(tablet, "b")),
            history.commit(load, files(tablet, load, 5)),
            history.rewrite(flush, tablet));
    history.expect(new Entry.DropTable("MAIN", "Events", true));
    history.expect(new Entry.CreateTable(newEvents(1)));
    assertThat(freedWrites()).as("files that may still be growing").isEmpty();

    late.forEach(entry -> history.expectRefusal(entry, ErrorCode.CONFLICT));
    assertThat(history.events().rowsets(history.tablet(1, 0))).isEmpty();
    assertThat(freedWrites()).containsExactly(load, flush);
    assertThat(history.catalog.bufferedBytes()).isZero();
  }

  @Test
  void aCommitWithOneBadTabletChangesNothing() {
    TableState before = history.events();
    history.expectRefusal(
        history.commit(NO_WRITE, rows(tablet, "a"), rows(new TabletId(99, 0), "b")),
        ErrorCode.CONFLICT);
    assertThat(history.events()).isSameAs(before);
  }

  @Test
  void twoLoadsShareAnAutomaticPartitionThatShowsOnceItIsWritten() {
    long first = history.begin();
    long second = history.begin();
    history.expect(history.addHidden(first, day(2), day(3)));
    TabletId shared = history.tablet(2, 0);
    history.expect(history.addHidden(second, day(1), day(2)));
    assertThat(history.tablet(2, 0)).isEqualTo(shared);
    assertThat(partitionNames()).containsExactly("p1");

    history.expect(new Entry.Abort(first));
    history.expect(history.commit(second, rows(shared, "a")));
    assertThat(partitionNames()).containsExactly("p1", "p2");
    assertThat(history.events().partitions()).as("what the aborted load left").hasSize(2);
  }

  @Test
  void anAbortBarsTheCommitButNeverUndoesOne() {
    long aborted = history.begin();
    history.expect(new Entry.Abort(aborted));
    history.expectRefusal(history.commit(aborted, files(tablet, aborted, 5)), ErrorCode.CONFLICT);

    long committed = history.begin();
    history.expect(history.commit(committed, files(tablet, committed, 7)));
    history.expect(new Entry.Abort(committed));
    assertThat(rowsets()).containsExactly("Stored [2-2] 7");
    assertThat(freedWrites()).containsExactly(aborted);
  }

  @Test
  void aProposalThatIsSentAgainAppliesOnce() {
    history.expect(history.commit(NO_WRITE, rows(tablet, "a")));
    history.catalog = history.catalog.apply(100, history.proposals.getLast());
    assertThat(rowsets()).containsExactly("Buffered [2-2] 1");

    for (int count = 0; count < RecentOutcomes.CAPACITY; count++) {
      history.apply(new Entry.Abort(0));
    }
    assertThat(history.catalog.outcomes().byId()).hasSize(RecentOutcomes.CAPACITY);
  }

  @Test
  void aNewTableTakesItsNameOnlyWhenItCommits() {
    long old = history.begin();
    history.expect(history.commit(old, files(tablet, old, 5)));
    history.expectRefusal(new Entry.BeginTable(NODE, newEvents(), false), ErrorCode.ALREADY_EXISTS);
    long replacing = history.expect(new Entry.BeginTable(NODE, newEvents(9), true));
    assertThat(partitionNames()).containsExactly("p1");

    history.expect(publish(replacing));
    assertThat(partitionNames()).containsExactly("p9");
    assertThat(history.catalog.freed().get(history.catalog.index()).segments())
        .containsExactly(new SegmentId(old, 0));
  }

  @Test
  void aNewTableLosesToWhatTookItsPlaceMeanwhile() {
    history.expect(new Entry.DropTable("main", "events", true));
    long beaten = history.expect(new Entry.BeginTable(NODE, newEvents(), false));
    long homeless = history.expect(new Entry.BeginTable(NODE, newEvents(), true));
    history.expect(new Entry.CreateTable(newEvents()));
    history.expectRefusal(publish(beaten), ErrorCode.ALREADY_EXISTS);

    history.expect(new Entry.DropDatabase("main", true));
    history.expect(new Entry.CreateDatabase("main"));
    history.expectRefusal(publish(homeless), ErrorCode.CONFLICT);
    assertThat(history.catalog.tables()).isEmpty();
    assertThat(freedWrites()).containsExactly(beaten, homeless);
  }

  @Test
  void aCommitSharesEverythingThatItDidNotTouch() {
    history.expect(new Entry.DropTable("main", "events", true));
    history.expect(new Entry.CreateTable(newEvents(IntStream.range(0, 5000).toArray())));
    TableState before = history.events();
    history.expect(history.commit(NO_WRITE, rows(history.tablet(77, 1), "a")));
    TableState after = history.events();
    assertThat(after.table()).isSameAs(before.table());
    assertThat(Sets.difference(identities(after), identities(before))).hasSize(1);
  }

  private static Set<PartitionState> identities(TableState table) {
    Set<PartitionState> partitions = Sets.newIdentityHashSet();
    partitions.addAll(table.partitions().values());
    return partitions;
  }

  private Entry publish(long writeId) {
    long tableId = history.catalog.writes().get(writeId).tableId();
    TableChange nothing =
        new TableChange.Write(List.of(), List.of(), Map.of(), Map.of(), RowSummary.EMPTY);
    return new Entry.Commit(writeId, tableId, nothing, "");
  }

  private List<String> rowsets() {
    return history.events().rowsets(tablet).stream()
        .map(
            rowset ->
                "%s [%d-%d] %d"
                    .formatted(
                        rowset.parts().getFirst().getClass().getSimpleName(),
                        rowset.firstVersion(),
                        rowset.lastVersion(),
                        rowset.liveRows()))
        .toList();
  }

  private List<String> partitionNames() {
    return history.events().table().partitions().list().stream().map(Partition::name).toList();
  }

  private List<Long> freedWrites() {
    return history.catalog.freed().values().stream()
        .flatMap(files -> files.writeIds().stream())
        .toList();
  }
}
