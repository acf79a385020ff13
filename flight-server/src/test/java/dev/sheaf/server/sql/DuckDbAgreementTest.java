package dev.sheaf.server.sql;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Throwables;
import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import com.google.common.hash.Hashing;
import com.google.common.io.Resources;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.session.Settings;
import dev.sheaf.planner.session.Variables;
import dev.sheaf.server.node.Node;
import dev.sheaf.server.sql.Referee.Verdict;
import dev.sheaf.store.segment.SegmentOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Random schemas, rows and queries must give DuckDB's answers: as they are, with some shortcuts
/// off, and under a memory limit that makes every operator spill.
///
/// `-Dsheaf.random.queries=100000` runs more. `-Dsheaf.random.seed=N` starts at another schema, and
/// with `-Dsheaf.random.queries=1` runs that one alone.
class DuckDbAgreementTest {
  private static final int QUERIES = Integer.getInteger("sheaf.random.queries", 5000);
  private static final long FIRST_SEED = Long.getLong("sheaf.random.seed", 1);
  private static final int MOST_FAILURES = Integer.getInteger("sheaf.random.failures", 5);
  private static final int QUERIES_PER_SCHEMA = 100;
  private static final int THREADS = Math.min(8, Runtime.getRuntime().availableProcessors());

  private static final List<String> SWITCHES =
      Variables.of(Settings.DEFAULT).keySet().stream()
          .filter(name -> name.startsWith("enable_"))
          .toList();

  /// The fingerprints of the queries on which DuckDB is not right.
  private static final Set<String> DISPUTES = readDisputes();

  private final AtomicInteger disputed = new AtomicInteger();
  private final AtomicLong nextSeed = new AtomicLong(FIRST_SEED);
  private final AtomicInteger agreed = new AtomicInteger();
  private final AtomicInteger agreedOnNothing = new AtomicInteger();
  private final Multiset<Feature> agreedWithRows = ConcurrentHashMultiset.create();
  private final Multiset<String> undecided = ConcurrentHashMultiset.create();
  private final Queue<String> failures = new ConcurrentLinkedQueue<>();

  @Test
  void randomQueriesAgree(@TempDir Path folder) throws Exception {
    try (Node usual = Node.start(SqlClient.config(folder.resolve("usual")));
        Node smallPages =
            Node.start(
                SqlClient.config(folder.resolve("small")).withSegments(new SegmentOptions(37)));
        ExecutorService threads = Executors.newFixedThreadPool(THREADS)) {
      Callable<Void> work =
          () -> {
            while (agreed.get() < QUERIES
                && failures.size() < MOST_FAILURES
                && undecided.size() < QUERIES) {
              long seed = nextSeed.getAndIncrement();
              check(seed, seed % 2 == 0 ? usual : smallPages);
            }
            return null;
          };
      int workers = Math.min(THREADS, Math.ceilDiv(QUERIES, QUERIES_PER_SCHEMA));
      for (Future<Void> worker : threads.invokeAll(Collections.nCopies(workers, work))) {
        worker.get();
      }
    }
    System.out.printf(
        "Seeds %d to %d: %d queries agreed, %d of them on no rows; %d failed; DuckDB was wrong on %d; %d undecided: %s%n",
        FIRST_SEED,
        nextSeed.get() - 1,
        agreed.get(),
        agreedOnNothing.get(),
        failures.size(),
        disputed.get(),
        undecided.size(),
        Multisets.copyHighestCountFirst(undecided));
    assertThat(failures.size()).as("%n%s%n", String.join("\n\n", failures)).isZero();
    if (QUERIES >= 1000) {
      assertThat(undecided.size()).as("undecided queries").isLessThan(agreed.get() / 50);
      assertThat(agreedOnNothing.get()).as("answers with no rows").isLessThan(agreed.get() * 2 / 5);
      for (Feature feature : Feature.values()) {
        assertThat(agreedWithRows.count(feature)).as("%s", feature).isGreaterThan(QUERIES / 500);
      }
    }
  }

  /// Stops at the first failure, whose reduction changes the tables.
  private void check(long seed, Node node) throws SQLException {
    Chance chance = new Chance(seed);
    RandomSchema schema = RandomSchema.generate(chance);
    try (Referee referee = new Referee(node, "seed" + seed)) {
      for (RandomTable table : schema.tables()) {
        referee.load(table);
      }
      for (int count = 0; count < QUERIES_PER_SCHEMA; count++) {
        Choices.Recorder choices = new Choices.Recorder(chance.draw(Long.MAX_VALUE), null);
        RandomQuery query = RandomQuery.generate(schema, choices);
        switch (referee.judge(query, settings(chance))) {
          case Verdict.Agreed(int rows) -> {
            agreed.incrementAndGet();
            agreedOnNothing.addAndGet(rows == 0 ? 1 : 0);
            agreedWithRows.addAll(rows == 0 ? Set.of() : query.features());
          }
          case Verdict.Undecided(String reason) -> undecided.add(reason);
          case Verdict.Failed failure when DISPUTES.contains(fingerprint(seed, query, failure)) ->
              disputed.incrementAndGet();
          case Verdict.Failed failure -> {
            Reducer reducer = new Reducer(referee, schema, query, failure);
            failures.add(
                "-- "
                    + fingerprint(seed, query, failure)
                    + "\n"
                    + reducer.reproduction(choices.choices()));
            return;
          }
        }
      }
    } catch (SheafException e) {
      failures.add("-- seed " + seed + "\n" + Throwables.getStackTraceAsString(e));
    }
  }

  /// Changes with the rows, the query and the settings under which the answers first differ.
  private static String fingerprint(long seed, RandomQuery query, Verdict.Failed failure) {
    String text = query.sql() + failure.kind() + failure.settings();
    return "seed %d query %s"
        .formatted(seed, Hashing.crc32c().hashString(text, StandardCharsets.UTF_8));
  }

  private static Set<String> readDisputes() {
    try {
      return Set.copyOf(
          Resources.readLines(
              Resources.getResource(DuckDbAgreementTest.class, "disputes.txt"),
              StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<String> settings(Chance chance) {
    String someOff =
        chance.oneIn(3)
            ? "enable_shortcuts = false"
            : chance.some(SWITCHES, 8).stream()
                .map(name -> name + " = false")
                .collect(Collectors.joining(", "));
    return List.of(
        "SET enable_shortcuts = true",
        "SET " + someOff,
        "SET query_mem_limit = " + chance.pick("1", "1", "300000"));
  }
}
