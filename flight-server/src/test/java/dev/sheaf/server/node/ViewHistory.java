package dev.sheaf.server.node;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.sheaf.exec.vector.Hashes;
import dev.sheaf.planner.catalog.KeyModel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/// A random history of writes, definitions and materialized views, in which each answer with the
/// rewrite and the SQL cache on must be that with both off.
public final class ViewHistory {
  private static final int STEPS = 70;
  private static final int MOST_VIEWS = 5;

  private final int seed;
  private final Random random;
  private final RandomChanges changes;
  private final RandomViews views;
  private final Deque<String> names = new ArrayDeque<>();
  private final List<String> script = new ArrayList<>();
  private final List<String> asked = new ArrayList<>();
  private Sql helped;
  private Sql plain;
  private int made;
  private int rewritten;
  private int cached;

  public ViewHistory(int seed) {
    this.seed = seed;
    this.random = new Random(Hashes.ofLong(seed));
    List<KeyModel> models = List.of(KeyModel.values());
    this.changes =
        new RandomChanges(
            new ModelTable(models.get(seed % 6 < 4 ? seed % 6 : seed % 6 - 2), seed % 6 >= 4),
            random);
    this.views = new RandomViews(random);
  }

  /// Fails at the first difference.
  ///
  /// @param nodes gives the node at first, and again now and then, when it may be a new one
  /// @param setting is made in each session
  public void run(Supplier<Node> nodes, String setting) {
    try {
      connect(nodes.get(), setting);
      run(changes.create());
      run(RandomViews.DIMENSION);
      fill();
      createView();
      for (int step = 1; step <= STEPS; step++) {
        step();
        check();
        if (step % 25 == 0) {
          connect(nodes.get(), setting);
        }
      }
    } catch (RuntimeException | AssertionError e) {
      throw new AssertionError(
          "Seed %d failed: %s%nafter:%n%s".formatted(seed, e, String.join(";\n", script)), e);
    }
    assertThat(rewritten).as("queries that read a view").isGreaterThan(STEPS / 2);
    assertThat(cached).as("queries that were in the cache").isGreaterThan(STEPS / 5);
  }

  private void connect(Node node, String setting) {
    helped = new Sql(node);
    plain = new Sql(node);
    helped.update("SET enable_sql_cache = true, " + setting);
    plain.update("SET enable_materialized_view_rewrite = false");
  }

  private void step() {
    switch (random.nextInt(32)) {
      case 0, 1, 2, 3 -> createView();
      case 4, 5, 6, 7 ->
          names.forEach(
              name ->
                  run(
                      "REFRESH MATERIALIZED VIEW "
                          + name
                          + (random.nextInt(5) == 0 ? " FORCE" : "")));
      case 8, 9 -> run(changes.alter());
      case 10 -> run("ALTER TABLE t COMPACT");
      case 11 -> run(views.changeDimension());
      case 12 -> changePartition();
      case 13 ->
          run(
              List.of(
                      "DROP TABLE t; RECOVER TABLE t",
                      "ALTER TABLE t MODIFY a BIGINT",
                      "ALTER TABLE t RENAME u; ALTER TABLE u RENAME t")
                  .get(random.nextInt(3)));
      case 14, 15 -> fill();
      default -> run(changes.write());
    }
  }

  /// A view of few rows would cost no less than its table.
  private void fill() {
    run(
        "INSERT INTO t (p, k, a, seq) SELECT n %% 3, n %% 100, nullif(n * %d %% 11, 10), n %% 4 FROM %s"
            .formatted(random.nextInt(1, 11), Sql.series(300)));
  }

  private void createView() {
    if (names.size() == MOST_VIEWS) {
      run("DROP MATERIALIZED VIEW " + names.removeFirst());
    }
    names.add("v" + made++);
    run(views.create(names.getLast()));
  }

  private void changePartition() {
    List<String> partitions =
        plain.rows(
            "SELECT partition_name FROM information_schema.partitions WHERE table_name = 't'");
    if (!partitions.isEmpty()) {
      String name = partitions.get(random.nextInt(partitions.size()));
      run(
          random.nextInt(3) == 0
              ? "TRUNCATE TABLE t PARTITION (" + name + ")"
              : "ALTER TABLE t DROP PARTITION " + name);
      check();
      if (script.getLast().contains("DROP") && random.nextBoolean()) {
        run("RECOVER PARTITION " + name + " FROM t");
      }
    }
  }

  /// Some queries are asked again, since only they can find the cache stale.
  private void check() {
    asked.add(views.query());
    asked.add(views.query());
    for (String query :
        Iterables.concat(
            asked.subList(Math.max(0, asked.size() - 4), asked.size()),
            List.of("SELECT * FROM " + names.getLast()))) {
      assertThat(helped.rows(query))
          .as(query)
          .containsExactlyInAnyOrderElementsOf(plain.rows(query));
      rewritten += helped.rows("EXPLAIN " + query).getLast().contains(" is used") ? 1 : 0;
    }

    cached += helped.rows("EXPLAIN ANALYZE " + asked.getLast()).contains("SQL cache: hit") ? 1 : 0;
  }

  private void run(String statement) {
    script.add(statement);
    helped.update(statement);
  }
}
