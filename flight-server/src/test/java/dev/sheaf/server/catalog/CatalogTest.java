package dev.sheaf.server.catalog;

import static dev.sheaf.server.catalog.Entry.NO_WRITE;
import static dev.sheaf.server.catalog.History.NODE;
import static dev.sheaf.server.catalog.History.day;
import static dev.sheaf.server.catalog.History.files;
import static dev.sheaf.server.catalog.History.newEvents;
import static dev.sheaf.server.catalog.History.rows;
import static dev.sheaf.server.catalog.History.segment;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.catalog.CatalogView;
import dev.sheaf.planner.catalog.ColumnStatistics;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.TableStatistics;
import dev.sheaf.store.segment.SegmentId;
import dev.sheaf.store.statistics.ColumnSummary;
import dev.sheaf.store.statistics.DistinctSketch;
import dev.sheaf.store.statistics.RowSummary;
import java.util.List;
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
                1,
                empty.partitions(),
                empty.hidden(),
                empty.unflushed(),
                0,
                20,
                written)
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

    Table table = history.events().table();
    assertThat(afterTen.statistics(table, table.partitions().list().getFirst()))
        .isEqualTo(new CatalogView.PartitionStatistics(11, 20, 0));
  }

  @Test
  void aFlushLeavesTheRowsThatCameWhileItRan() {
    history.expect(history.commit(NO_WRITE, rows(tablet, "a", "b")));
    long first = history.begin();
    long second = history.begin();
    history.expect(history.commit(NO_WRITE, rows(tablet, "c")));
    history.expect(flush(first, 2, 2, 2));
    assertThat(rowsets()).containsExactly("Stored [2-2] 2", "Buffered [3-3] 1");

    history.expectRefusal(flush(second, 2, 3, 3), ErrorCode.CONFLICT);
    assertThat(freedWrites()).containsExactly(second);
    history.expect(flush(history.begin(), 3, 3, 1));
    assertThat(rowsets()).containsExactly("Stored [2-2] 2", "Stored [3-3] 1");
    assertThat(history.events().unflushed()).isEmpty();
    assertThat(history.catalog.bufferedBytes()).isZero();
  }

  @Test
  void writesToADroppedTableDoNotReachItsSuccessor() {
    history.expect(history.commit(NO_WRITE, rows(tablet, "a")));
    long load = history.begin();
    long flush = history.begin();
    List<Entry> late =
        List.of(
            history.commit(NO_WRITE, rows(tablet, "b")),
            history.commit(load, files(tablet, load, 5)),
            flush(flush, 2, 2, 1));
    history.expect(new Entry.DropTable("MAIN", "Events"));
    history.expect(new Entry.CreateTable(newEvents(1)));
    assertThat(freedWrites()).as("files that may still be growing").isEmpty();

    late.forEach(entry -> history.expectRefusal(entry, ErrorCode.CONFLICT));
    assertThat(history.events().rowsets(history.tablet(1, 0))).isEmpty();
    assertThat(freedWrites()).containsExactly(load, flush);
    assertThat(history.catalog.bufferedBytes()).isZero();
  }

  @Test
  void aCommitFromAnotherLayoutOrWithOneBadTabletChangesNothing() {
    TableState before = history.events();
    history.expectRefusal(
        new Entry.Commit(
            NO_WRITE,
            before.table().id(),
            2,
            List.of(),
            List.of(rows(tablet, "a")),
            History.summary(1)),
        ErrorCode.CONFLICT);
    history.expectRefusal(
        history.commit(NO_WRITE, rows(tablet, "a"), rows(history.tablet(1, 2), "b")),
        ErrorCode.CONFLICT);
    assertThat(history.events()).isSameAs(before);
  }

  @Test
  void twoLoadsShareAnAutomaticPartitionThatShowsOnceItIsWritten() {
    long first = history.begin();
    long second = history.begin();
    history.expect(new Entry.AddPartitions(first, List.of(day(2), day(3))));
    TabletId shared = history.tablet(2, 0);
    history.expect(new Entry.AddPartitions(second, List.of(day(1), day(2))));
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
    history.expect(new Entry.DropTable("main", "events"));
    long beaten = history.expect(new Entry.BeginTable(NODE, newEvents(), false));
    long homeless = history.expect(new Entry.BeginTable(NODE, newEvents(), true));
    history.expect(new Entry.CreateTable(newEvents()));
    history.expectRefusal(publish(beaten), ErrorCode.ALREADY_EXISTS);

    history.expect(new Entry.DropDatabase("main"));
    history.expect(new Entry.CreateDatabase("main"));
    history.expectRefusal(publish(homeless), ErrorCode.CONFLICT);
    assertThat(history.catalog.tables()).isEmpty();
    assertThat(freedWrites()).containsExactly(beaten, homeless);
  }

  @Test
  void aCommitSharesEverythingThatItDidNotTouch() {
    history.expect(new Entry.DropTable("main", "events"));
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
    return new Entry.Commit(writeId, tableId, 1, List.of(), List.of(), RowSummary.EMPTY);
  }

  private Entry flush(long writeId, long firstVersion, long lastVersion, int rows) {
    Entry.Flushed flushed =
        new Entry.Flushed(tablet, firstVersion, lastVersion, List.of(segment(writeId, rows)));
    return new Entry.Flush(
        writeId, history.events().table().id(), 1, List.of(NODE), List.of(flushed));
  }

  private List<String> rowsets() {
    return history.events().rowsets(tablet).stream()
        .map(
            rowset ->
                "%s [%d-%d] %d"
                    .formatted(
                        rowset.getClass().getSimpleName(),
                        rowset.firstVersion(),
                        rowset.lastVersion(),
                        rowset.rowCount()))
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
