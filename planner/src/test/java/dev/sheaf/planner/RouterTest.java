package dev.sheaf.planner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuilder;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.catalog.ColumnDefinition;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.PartitionDefinition;
import dev.sheaf.planner.catalog.Partitions;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.routing.Router;
import dev.sheaf.planner.routing.Routing;
import dev.sheaf.planner.routing.Tablet;
import dev.sheaf.planner.routing.TabletPruning;
import dev.sheaf.planner.routing.TabletSelection;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RouterTest {
  private final MemoryBudget budget = new MemoryBudget(64 << 20);
  private final Workspace workspace = new Workspace(budget.newScope(), Kernels.SIMD);
  private final TestCatalog catalog = new TestCatalog();

  @AfterEach
  void releaseMemory() {
    workspace.memory().close();
    budget.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DISTRIBUTED BY HASH (s, n) BUCKETS 7",
        "PARTITION BY date_trunc('month', d) DISTRIBUTED BY HASH (n) BUCKETS 3",
        "PARTITION BY time_slice(d, INTERVAL 10 DAY) DISTRIBUTED BY HASH (d)",
        "PARTITION BY (n) DISTRIBUTED BY HASH (s)",
        "PARTITION BY (s, n)",
        "PARTITION BY RANGE (n) (PARTITION a VALUES LESS THAN (-3), FROM (-3) TO (9) INTERVAL 2,"
            + " PARTITION z VALUES LESS THAN MAXVALUE)",
        "PARTITION BY RANGE (s, n) (PARTITION a VALUES LESS THAN ('k1', 0), PARTITION b VALUES LESS"
            + " THAN ('k1', 4), PARTITION c VALUES LESS THAN ('k3'), PARTITION z VALUES LESS THAN MAXVALUE)"
      })
  void pruningByARowsValuesKeepsItsTablet(String clauses) {
    Table table = catalog.create("CREATE TABLE t (n BIGINT, s VARCHAR, d DATE) " + clauses);
    Router router = new Router(table.definition(), workspace);
    Random random = new Random(1);
    for (int rows : List.of(1, 2, 700, 1, 700)) {
      List<List<Value>> columns =
          List.of(
              column(rows, random, () -> Value.of(random.nextInt(-10, 10))),
              column(rows, random, () -> Value.of("k" + random.nextInt(5))),
              column(rows, random, () -> Value.of(random.nextInt(-100, 100))));
      Batch batch = batch(table, columns);
      if (router.route(batch, table.partitions()) instanceof Routing.Missing missing) {
        table = with(table, missing.partitions());
      }
      Routing routing = router.route(batch, table.partitions());
      for (int row = 0; row < rows; row++) {
        Tablet tablet =
            router.tablet(
                routing instanceof Routing.Together(int all)
                    ? all
                    : ((Routing.Scattered) routing).tablets()[row]);
        int at = row;
        IntFunction<Domain> domains = id -> Domain.ofValues(List.of(columns.get(id).get(at)));
        TabletSelection selection =
            new TabletSelection(
                TabletPruning.partitions(table, domains),
                TabletPruning.bucketHashes(table, domains));
        assertThat(selection.partitions()).containsExactly(tablet.partition());
        assertThat(selection.buckets(tablet.partition()).stream()).containsExactly(tablet.bucket());
      }
    }
    assertThat(table.partitions().list().stream().map(each -> Names.key(each.name())))
        .doesNotHaveDuplicates();
  }

  @Test
  void keysThatLookAlikeGetDifferentNames() {
    Table table = catalog.create("CREATE TABLE t (s VARCHAR) PARTITION BY (s)");
    List<Value> keys = new ArrayList<>(List.of(Value.NULL));
    Stream.of("null", "NULL", "a", "A", "a ", "", "é", "x".repeat(300), "x".repeat(301))
        .forEach(text -> keys.add(Value.of(text)));
    Routing routing =
        new Router(table.definition(), workspace)
            .route(batch(table, List.of(keys)), table.partitions());
    assertThat(((Routing.Missing) routing).partitions())
        .extracting(partition -> Names.key(partition.name()))
        .hasSameSizeAs(keys)
        .doesNotHaveDuplicates()
        .contains("pa")
        .allMatch(name -> name.length() <= Names.MAX_LENGTH);
  }

  /// Rows that are already stored would be lost to bucket pruning if these numbers changed.
  @Test
  void bucketsNeverChange() {
    Table table =
        catalog.create("CREATE TABLE t (n INT, s VARCHAR) DISTRIBUTED BY HASH (n, s) BUCKETS 1000");
    List<List<Value>> columns =
        List.of(
            List.of(Value.of(0), Value.of(-1), Value.NULL),
            List.of(Value.of(""), Value.NULL, Value.of("sheaf")));
    Routing routing =
        new Router(table.definition(), workspace).route(batch(table, columns), table.partitions());
    assertThat(((Routing.Scattered) routing).tablets()).startsWith(857, 135, 70);
  }

  private static List<Value> column(int rows, Random random, Supplier<Value> values) {
    return Stream.generate(() -> random.nextInt(10) == 0 ? Value.NULL : values.get())
        .limit(rows)
        .toList();
  }

  private Batch batch(Table table, List<List<Value>> columns) {
    List<Vector> vectors = new ArrayList<>();
    for (ColumnDefinition column : table.definition().columns()) {
      vectors.add(VectorBuilder.of(column.type().physical(), columns.get(column.id()), workspace));
    }
    return Batch.of(columns.getFirst().size(), vectors);
  }

  private static Table with(Table table, List<PartitionDefinition> added) {
    List<Partition> all = new ArrayList<>(table.partitions().list());
    added.forEach(
        definition ->
            all.add(
                new Partition(
                    all.size(),
                    definition.withBuckets(
                        Math.max(1, table.definition().distribution().buckets())))));
    return new Table(table.id(), table.database(), table.definition(), new Partitions(all));
  }
}
