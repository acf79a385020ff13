package dev.sheaf.server.node;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.vector.Hashes;
import dev.sheaf.planner.catalog.KeyModel;
import dev.sheaf.server.Folders;
import dev.sheaf.server.write.WriteOptions;
import dev.sheaf.store.segment.SegmentOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Random histories of a table of each model, beside a [ModelTable]. `-Dsheaf.model.seeds=500` runs
/// more of them.
class ModelTest {
  private static final int SEEDS = Integer.getInteger("sheaf.model.seeds", 18);
  private static final int STEPS = 120;

  private final TestClock clock = new TestClock();
  private final List<String> script = new ArrayList<>();
  private final Map<String, List<String>> past = new LinkedHashMap<>();
  @TempDir private Path folder;
  private Random random;
  private ModelTable table;
  private RandomChanges changes;
  private Node node;
  private Sql sql;

  static IntStream seeds() {
    return IntStream.range(0, SEEDS);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aTableAlwaysMatchesItsModel(int seed) {
    random = new Random(Hashes.ofLong(seed));
    List<KeyModel> models = List.of(KeyModel.values());
    table = new ModelTable(models.get(seed % 6 < 4 ? seed % 6 : seed % 6 - 2), seed % 6 >= 4);
    changes = new RandomChanges(table, random);
    start();
    try {
      run(changes.create());
      for (int step = 0; step < STEPS; step++) {
        step();
        check();
      }
      past.forEach((time, rows) -> assertRows("SELECT * FROM t FOR TIMESTAMP AS OF " + time, rows));
    } catch (RuntimeException | AssertionError e) {
      throw new AssertionError(
          "Seed %d failed after:%n%s".formatted(seed, String.join(";\n", script)), e);
    } finally {
      node.close();
    }
    FolderCheck check = FolderCheck.run(folder);
    assertThat(check.problems()).isEmpty();
    assertThat(Folders.find(folder, "*.seg")).hasSize(check.segments());
  }

  private void step() {
    switch (random.nextInt(30)) {
      case 0, 1, 2 -> run(changes.alter());
      case 3 -> compact();
      case 4, 5 -> {
        AtomicBoolean wanted = new AtomicBoolean(true);
        clock.onceBeforeRegistration(() -> write(wanted.get() ? 3 : 0));
        compact();
        wanted.set(false);
      }
      case 6 -> readWhileItChanges();
      case 7 -> {
        node.close();
        start();
      }
      case 8 -> run("DROP TABLE t; RECOVER TABLE t");
      case 9 -> past.put(clock.mark(), table.lines(_ -> true));
      case 10 -> clock.advance(Duration.ofMinutes(random.nextInt(1, 5)));
      default -> write(1);
    }
  }

  private void write(int statements) {
    for (int left = statements; left > 0; left--) {
      run(changes.write());
    }
  }

  private void compact() {
    run("ALTER TABLE t " + (random.nextBoolean() ? "BASE" : "CUMULATIVE") + " COMPACT");
  }

  private void readWhileItChanges() {
    List<String> expected = table.lines(_ -> true);
    List<String> rows =
        sql.rows(
            "SELECT * FROM t",
            () -> {
              write(3);
              run(changes.alter());
              compact();
            });
    assertThat(rows).containsExactlyInAnyOrderElementsOf(expected);
  }

  private void check() {
    assertRows("SELECT * FROM t", table.lines(_ -> true));
    RandomChanges.Condition condition = changes.condition();
    List<String> passing = table.lines(condition.test());
    assertRows("SELECT * FROM t WHERE " + condition.sql(), passing);
    assertRows("SELECT count(*) FROM t WHERE " + condition.sql(), List.of("" + passing.size()));
    List<Long> values =
        table.rows.stream().map(row -> row.get("a")).filter(Objects::nonNull).sorted().toList();
    String ends = values.isEmpty() ? "NULL|NULL" : values.getFirst() + "|" + values.getLast();
    assertRows(
        "SELECT count(*), count(a), min(a), max(a) FROM t",
        List.of(table.rows.size() + "|" + values.size() + "|" + ends));
  }

  private void assertRows(String query, List<String> expected) {
    assertThat(sql.rows(query)).as(query).containsExactlyInAnyOrderElementsOf(expected);
  }

  private void run(String statement) {
    script.add(statement);
    sql.update(statement);
  }

  /// With its writes all small, all large or mixed, and its background work eager or not.
  private void start() {
    long smallBytes = List.of(0L, 150L, 1L << 20).get(random.nextInt(3));
    Duration flushAge = random.nextBoolean() ? Duration.ZERO : Duration.ofDays(1);
    NodeConfig config =
        Sql.config(folder)
            .withClock(clock)
            .withSegments(new SegmentOptions(random.nextBoolean() ? 2 : 1024))
            .withWrites(new WriteOptions(smallBytes, 1 << 24, flushAge, random.nextBoolean()));
    script.add("-- start with " + config.writes());
    node = Node.start(config);
    sql = new Sql(node);
  }
}
