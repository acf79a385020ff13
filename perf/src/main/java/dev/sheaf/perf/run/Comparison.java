package dev.sheaf.perf.run;

import com.google.common.base.Stopwatch;
import com.google.common.io.Closer;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.sheaf.perf.engine.Answer;
import dev.sheaf.perf.engine.Engine;
import dev.sheaf.perf.engine.PeerOutOfMemoryException;
import dev.sheaf.perf.run.Results.Phase;
import dev.sheaf.perf.suite.Query;
import dev.sheaf.perf.suite.Suite;
import dev.sheaf.perf.suite.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/// Runs a suite on Sheaf and its peers. They take turns, and only one works at a time.
public final class Comparison {
  private static final Duration QUIET_AFTER_START = Duration.ofMillis(500);
  private static final Duration QUIET_BETWEEN_TURNS = Duration.ofMillis(25);

  private final Suite suite;
  private final Engine.Limits limits;
  private final Consumer<String> progress;
  private final List<Entrant> entrants;

  /// Counts the passes over the queries, so that no two have the same literals.
  private int run;

  /// How often the queries are run.
  ///
  /// @param clientWarmUps the trivial statements that each engine's client runs beforehand
  /// @param first whether to time each query on a newly started engine
  /// @param warmUps the passes whose answers count, but not their times
  /// @param runs the runs in a row whose median is the warm time
  /// @param longMillis a query that takes every engine longer than this in a warm-up gets no more
  ///   of those, and one timed run
  public record Schedule(
      int clientWarmUps, boolean first, int warmUps, int runs, double longMillis) {
    public Schedule(int clientWarmUps, boolean first, int warmUps, int runs) {
      this(clientWarmUps, first, warmUps, runs, Double.POSITIVE_INFINITY);
    }
  }

  private record Entrant(Engine engine, Path folder, Results results) {}

  /// Starts nothing yet.
  ///
  /// @param engines Sheaf, and then its peers. The last that can ask a query is taken to be right
  /// @param data where the engines' folders are, or will be
  public Comparison(
      Suite suite,
      List<Engine> engines,
      Engine.Limits limits,
      Path data,
      Consumer<String> progress) {
    Path home = data.resolve(suite.folderName());
    this.suite = suite;
    this.limits = limits;
    this.progress = progress;
    this.entrants =
        engines.stream()
            .map(
                engine ->
                    new Entrant(
                        engine,
                        home.resolve(engine.name().toLowerCase(Locale.ROOT)),
                        new Results(engine.name())))
            .toList();
  }

  /// Each engine's results, in the engines' order.
  public List<Results> run(Schedule schedule) throws Exception {
    for (Entrant entrant : entrants) {
      load(entrant);
      warmClient(entrant, schedule.clientWarmUps());
    }
    if (schedule.first()) {
      for (Query query : suite.queries()) {
        progress.accept("First run of " + query.name());
        timeFirstRun(query);
      }
      run++;
    }
    try (Running running = new Running()) {
      for (Entrant entrant : entrants) {
        entrant.results().version = running.start(entrant).version();
      }
      running.awaitQuiet(QUIET_AFTER_START);
      for (int pass = 1; pass <= schedule.warmUps(); pass++, run++) {
        progress.accept("Warm-up %d of %d".formatted(pass, schedule.warmUps()));
        for (Query query : suite.queries()) {
          if (!isLong(query, schedule)) {
            takeTurns(running, query, Phase.WARM_UP, 1);
          }
        }
      }
      for (Query query : suite.queries()) {
        progress.accept("Timing " + query.name());
        takeTurns(running, query, Phase.WARM, isLong(query, schedule) ? 1 : schedule.runs());
        if (query.check() instanceof Query.Check.Also(Query detail)) {
          takeTurns(running, detail, Phase.WARM_UP, 1);
        }
      }
    }
    return entrants.stream().map(Entrant::results).toList();
  }

  private boolean isLong(Query query, Schedule schedule) {
    return entrants.stream()
            .flatMapToDouble(
                each -> each.results().medianMillis(query.name(), Phase.WARM_UP).stream())
            .min()
            .orElse(0)
        > schedule.longMillis();
  }

  /// A marker beside the folder says that its load was completed, and how long that took.
  private void load(Entrant entrant) throws Exception {
    Path folder = entrant.folder();
    Path marker = folder.resolveSibling(folder.getFileName() + ".loaded");
    entrant.results().reused = Files.exists(marker) && Files.exists(folder);
    if (!entrant.results().reused) {
      progress.accept("Loading %s into %s".formatted(suite.size(), entrant.engine().name()));
      Files.deleteIfExists(marker);
      if (Files.exists(folder)) {
        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
      }
      Files.createDirectories(folder);
      Files.writeString(marker, timeLoad(entrant).toString());
    }
    entrant.results().loadTime = Duration.parse(Files.readString(marker));
    entrant.results().bytesOnDisk = Footprint.bytesOnDisk(folder);
  }

  private Duration timeLoad(Entrant entrant) throws Exception {
    try (Running running = new Running()) {
      Engine.Instance instance = running.start(entrant);
      Duration tables = Duration.ZERO;
      for (Table table : suite.tables()) {
        tables = tables.plus(instance.load(table));
      }
      Stopwatch setUp = Stopwatch.createStarted();
      for (Query statement : suite.setUp()) {
        instance.update(statement.sql(0, entrant.engine().dialect()).orElseThrow());
      }
      return tables.plus(setUp.elapsed());
    }
  }

  /// An interpreted client adds milliseconds that are no engine's doing. It is warmed on an
  /// instance of its own, so that the engine which is timed gains nothing.
  private void warmClient(Entrant entrant, int statements) throws Exception {
    progress.accept("Warming the client of " + entrant.engine().name());
    try (Running running = new Running()) {
      Engine.Instance instance = running.start(entrant);
      for (int i = 0; i < statements; i++) {
        var _ = instance.run("SELECT " + i + ", 'text', 1.5, 1e0, TIMESTAMP '2000-01-01 00:00:00'");
      }
    }
  }

  /// Each engine in turn runs the query some times in a row, with new literals each time.
  private void takeTurns(Running running, Query query, Phase phase, int runs) {
    List<Map<Entrant, Answer>> answers =
        Stream.<Map<Entrant, Answer>>generate(HashMap::new).limit(runs).toList();
    running.instances.forEach(
        (entrant, instance) -> {
          running.awaitQuiet(QUIET_BETWEEN_TURNS);
          for (int i = 0; i < runs; i++) {
            time(entrant, instance, query, run + i, phase, answers.get(i));
          }
        });
    for (int i = 0; i < runs; i++) {
      compare(query, run + i, answers.get(i));
    }
  }

  private void timeFirstRun(Query query) throws Exception {
    Map<Entrant, Answer> answers = new HashMap<>();
    for (Entrant entrant : entrants) {
      try (Running running = new Running()) {
        time(entrant, running.start(entrant), query, run, Phase.FIRST, answers);
      }
    }
    compare(query, run, answers);
  }

  private void time(
      Entrant entrant,
      Engine.Instance instance,
      Query query,
      int variant,
      Phase phase,
      Map<Entrant, Answer> answers) {
    try {
      Optional<String> sql = query.sql(variant, entrant.engine().dialect());
      if (sql.isEmpty()) {
        entrant.results().omit(query.name(), "its SQL cannot express it");
        return;
      }
      Engine.TimedAnswer timed = instance.time(sql.get());
      entrant.results().addTime(query.name(), phase, timed.millis());
      answers.put(entrant, timed.answer());
    } catch (PeerOutOfMemoryException e) {
      entrant.results().omit(query.name(), "it ran out of memory");
    } catch (Exception e) {
      entrant.results().addFault(query.name(), "%s, in run %d".formatted(e, variant));
    }
  }

  private void compare(Query query, int variant, Map<Entrant, Answer> answers) {
    if (query.check() instanceof Query.Check.Never) {
      return;
    }
    Answer expected =
        entrants.reversed().stream()
            .filter(entrant -> !entrant.results().omissions().containsKey(query.name()))
            .findFirst()
            .map(answers::get)
            .orElse(null);
    answers.forEach(
        (entrant, answer) -> {
          Optional<String> fault =
              expected == null
                  ? Optional.of("there is no answer to compare with")
                  : answer.differenceFrom(expected);
          fault.ifPresent(problem -> addFault(entrant, query, variant, problem));
        });
  }

  private void addFault(Entrant entrant, Query query, int variant, String problem) {
    String sql = query.sql(variant, entrant.engine().dialect()).orElseThrow().replace('\n', ' ');
    entrant.results().addFault(query.name(), "%s, for `%s`".formatted(problem, sql));
  }

  /// Engines that have been started. Their memory is read as they stop.
  private final class Running implements AutoCloseable {
    private final Map<Entrant, Engine.Instance> instances = new LinkedHashMap<>();

    Engine.Instance start(Entrant entrant) throws Exception {
      Engine.Instance instance = entrant.engine().start(entrant.folder(), limits);
      instances.put(entrant, instance);
      return instance;
    }

    void awaitQuiet(Duration quiet) {
      Footprint.awaitQuiet(
          instances.values().stream().map(Engine.Instance::process).toList(), quiet);
    }

    @Override
    public void close() throws IOException {
      try (Closer closer = Closer.create()) {
        instances.values().forEach(instance -> closer.register(instance::close));
        for (Map.Entry<Entrant, Engine.Instance> entry : instances.entrySet()) {
          Results results = entry.getKey().results();
          long peak = Footprint.peakResidentBytes(entry.getValue().process());
          results.peakResidentBytes = Math.max(results.peakResidentBytes, peak);
        }
      }
    }
  }
}
