package dev.sheaf.server.load;

import static com.google.common.base.Preconditions.checkState;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.pipeline.Crew;
import dev.sheaf.exec.pipeline.Execution;
import dev.sheaf.exec.pipeline.PipelineGraph;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.pipeline.WorkerPool;
import dev.sheaf.exec.scan.ScanOutput;
import dev.sheaf.exec.scan.ScanRequest;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Hashes;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.catalog.ColumnDefinition;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.routing.Tablet;
import dev.sheaf.planner.routing.TabletSelection;
import dev.sheaf.server.catalog.TabletSchemas;
import dev.sheaf.store.rowset.Part;
import dev.sheaf.store.rowset.PartRange;
import dev.sheaf.store.scan.TableScan;
import dev.sheaf.store.segment.SegmentId;
import dev.sheaf.store.segment.SegmentOptions;
import dev.sheaf.store.segment.SegmentStore;
import dev.sheaf.store.statistics.RowSummary;
import dev.sheaf.store.write.TabletWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class LoaderTest {
  private static final int THREADS = 4;

  private final WorkerPool pool = new WorkerPool(THREADS);
  private final RecordingTransaction transaction = new RecordingTransaction();
  private final List<MemoryScope> scopes = new ArrayList<>();
  @TempDir private Path folder;
  private MemoryBudget budget;
  private SegmentStore store;
  private Loader loader;
  private int threads = THREADS;

  @AfterEach
  void nothingIsLeftInTheBudget() {
    pool.close();
    scopes.forEach(MemoryScope::close);
    store.close();
    assertThat(budget.used()).isZero();
    budget.close();
  }

  @Test
  void aSmallWriteHandsOverItsRowsAndMakesNoFile() {
    start(256);
    Visits visits = new Visits(5000, 3, 1, 4);

    prepare(visits, transaction).run();

    BitSet seen = new BitSet();
    transaction.result.parts().forEach(part -> checkPart(visits, part, seen));
    assertThat(transaction.tablets()).hasSize(12);
    assertThat(seen.cardinality()).isEqualTo(5000);
    assertThat(transaction.result.summary().rows()).isEqualTo(5000);
    assertThat(transaction.files).isZero();
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aSmallWriteBecomesSegmentsIfTheTransactionHasNoRoomForIt() {
    start(256);
    transaction.takesRows = false;

    assertThat(load(new Visits(5000, 3, 1, 4))).isEqualTo(12);
  }

  @Test
  void noRowsMakeNoFile() {
    start(256);
    transaction.takesRows = false;

    prepare(new Visits(0, 1, 1, 1), transaction).run();

    assertThat(transaction.result).isEqualTo(new LoadResult(List.of(), RowSummary.EMPTY));
  }

  @Test
  void threadsShareOneSegmentForEachTablet() {
    start(256);

    assertThat(load(new Visits(400_000, 5, 7, 4))).isEqualTo(20);
  }

  /// On several threads the order is the scheduler's: one that falls behind brings an old day back.
  @Test
  void inputOrderedByTimeGivesOneSegmentForEachTabletThoughItExceedsTheBudget() {
    start(128);
    threads = 1;

    assertThat(load(new Visits(26 * 150_000, 26, 150_000, 10))).isEqualTo(260);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 16})
  void streamsManyTimesTheBudget(int buckets) {
    start(24);

    assertThat(load(new Visits(2_500_000, 1, 1, buckets))).isGreaterThan(buckets);
  }

  @Test
  void thousandsOfTabletsFitASmallBudget() {
    start(24);

    load(new Visits(2600, 200, 1, 30));

    assertThat(transaction.tablets().size()).isGreaterThan(2000);
  }

  @Test
  void severalLoadsShareTheBudget() {
    start(48);
    Visits visits = new Visits(400_000, 2, 1, 2);
    List<RecordingTransaction> transactions =
        Stream.generate(RecordingTransaction::new).limit(4).toList();

    List<Execution> loads = transactions.stream().map(each -> prepare(visits, each)).toList();
    loads.stream().map(Execution::start).toList().forEach(CompletableFuture::join);

    transactions.forEach(each -> checkSegments(visits, each));
  }

  @Test
  void aCancelledLoadStagesNothing() throws InterruptedException {
    start(24);
    Execution endless = prepare(new Visits(Long.MAX_VALUE, 2, 1, 2), transaction);
    CompletableFuture<Void> done = endless.start();
    while (store.list().size() < 3 && !done.isDone()) {
      Thread.sleep(5);
    }

    endless.cancel();

    assertThatThrownBy(done::join).cause().hasFieldOrPropertyWithValue("code", ErrorCode.CANCELLED);
    assertThat(transaction.result).isNull();
  }

  @Test
  void aSegmentThatCannotBeWrittenFailsTheLoad() {
    folder = folder.resolve("missing");
    start(24);

    assertThatThrownBy(prepare(new Visits(1_000_000, 2, 1, 2), transaction)::run)
        .hasFieldOrPropertyWithValue("code", ErrorCode.IO_ERROR);
    assertThat(transaction.result).isNull();
  }

  @Test
  void rowsTooManyForOneSegmentAreSplit() {
    start(512);
    Workspace workspace = newWorkspace();
    int count = 5_000_000;
    List<Vector> columns = new ArrayList<>();
    TableDefinition table = new Visits(count, 1, 1, 1).table();
    for (ColumnDefinition column : table.columns()) {
      columns.add(
          workspace.newVectorBuffer().constant(Value.NULL, column.type().physical(), count));
    }
    AtomicInteger ordinals = new AtomicInteger();

    List<TabletWriter.Written> segments =
        new TabletWriter(store, TabletSchemas.of(table), Crew.ALONE, () -> {})
            .write(
                Batch.of(count, columns),
                List.of(),
                () -> new SegmentId(1, ordinals.getAndIncrement()),
                workspace);

    assertThat(segments)
        .extracting(segment -> segment.segment().rows())
        .containsExactly(2_500_000, 2_500_000);
  }

  private void start(long budgetMebibytes) {
    budget = new MemoryBudget(budgetMebibytes << 20);
    store = new SegmentStore(folder, budget, SegmentOptions.DEFAULT);
    loader = new Loader(store, budget);
  }

  private Workspace newWorkspace() {
    scopes.add(budget.newScope());
    return new Workspace(scopes.getLast(), Kernels.SIMD);
  }

  private Execution prepare(Visits visits, RecordingTransaction into) {
    Workspace workspace = newWorkspace();
    PipelineGraph graph = new PipelineGraph();
    into.buckets = visits.buckets();
    Table table = new Table(1, "main", visits.table(), into.partitions);
    loader.add(
        visits.flow(graph, workspace),
        new LoadTarget(table, visits.schema(), List.of()),
        into,
        pool.crew(THREADS),
        workspace);
    return pool.prepare(graph, threads);
  }

  /// Loads the rows, checks every one, and returns the number of segments.
  private int load(Visits visits) {
    prepare(visits, transaction).run();
    checkSegments(visits, transaction);
    return store.list().size();
  }

  private void checkSegments(Visits visits, RecordingTransaction loaded) {
    BitSet seen = new BitSet();
    loaded.result.parts().forEach(part -> checkPart(visits, part, seen));
    assertThat((long) seen.cardinality())
        .isEqualTo(visits.count())
        .isEqualTo(loaded.result.summary().rows());
    assertThat(loaded.result.parts()).hasSize(loaded.files);
    assertThat(loaded.partitions.list()).hasSize(visits.days());
  }

  private void checkPart(Visits visits, LoadResult.NewPart part, BitSet seen) {
    List<ScanOutput> outputs =
        visits.table().columns().stream()
            .map(each -> ScanOutput.values(each.id(), each.type()))
            .toList();
    ScanRequest request = new ScanRequest(outputs, List.of(), List.of(), Set.of());
    Comparator<Long> sortKey =
        Comparator.comparing(Visits::page).thenComparingLong(Visits::visitor);
    try (MemoryScope memory = budget.newScope()) {
      Workspace workspace = new Workspace(memory, Kernels.SIMD);
      Source.Reader reader =
          new TableScan(
                  store,
                  visits.schema(),
                  List.of(PartRange.of(part.part(), 0)),
                  request,
                  workspace,
                  new Profile())
              .open();
      Long previous = null;
      for (Source.Pull pull = reader.next();
          !pull.equals(Source.Pull.FINISHED);
          pull = reader.next()) {
        if (pull instanceof Source.Pull.Rows(Batch rows, long _)) {
          for (long id : checkRows(visits, part.tablet(), rows, seen)) {
            checkState(
                previous == null || sortKey.compare(previous, id) <= 0, "%s is out of order", id);
            previous = part.part() instanceof Part.Stored ? Long.valueOf(id) : null;
          }
        }
      }
      reader.close();
    }
  }

  /// Checks that each row is whole, new, and in its tablet, and returns the ids.
  private static long[] checkRows(Visits visits, Tablet tablet, Batch rows, BitSet seen) {
    List<Vector> columns = IntStream.range(0, 4).mapToObj(rows::column).toList();
    long day = tablet.partition().keys().first().getFirst().asLong();
    long[] ids = new long[rows.rows()];
    for (int row = 0; row < ids.length; row++) {
      long id = columns.get(0).get(row).asLong();
      long hash = Hashes.combine(0, Hashes.ofLong(Visits.visitor(id)));
      checkState(
          !seen.get((int) id)
              && visits.day(id) == day
              && columns.get(1).get(row).asLong() == day
              && columns.get(2).get(row).asLong() == Visits.visitor(id)
              && columns.get(3).get(row).equals(Visits.page(id))
              && new TabletSelection(List.of(), new long[] {hash})
                  .buckets(tablet.partition())
                  .get(tablet.bucket()),
          "Row %s is wrong",
          id);
      seen.set((int) id);
      ids[row] = id;
    }
    return ids;
  }
}
