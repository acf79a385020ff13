package dev.sheaf.server.cli;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.io.Resources;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.server.access.AccessFolder;
import dev.sheaf.server.access.RootPassword;
import dev.sheaf.server.demo.EventGenerator;
import dev.sheaf.server.flight.FlightSqlServer;
import dev.sheaf.server.node.Node;
import dev.sheaf.server.node.NodeConfig;
import dev.sheaf.server.statement.Session;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Has the JIT compile the whole path of a statement, from the wire to the kernels, before users
/// need it: interpreted, a kernel is a hundred times slower, and a small query five times.
///
/// Compiled code belongs to the process, so the statements run on a scratch node of their own,
/// where users cannot see them. They wait while the real node is at work.
final class WarmUp implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WarmUp.class);
  private static final long MEMORY_BYTES = 96 << 20;
  private static final Duration PAUSE = Duration.ofMillis(100);

  /// The JIT does its best for a method only after some thousands of calls.
  private static final int ROUNDS = 6;

  private static final int LOADED_ROWS = 400_000;
  private static final int SMALL_RUNS_PER_ROUND = 120;
  private static final int SERVING_RUNS_PER_SMALL_RUN = 5;

  private final Node served;
  private final Path folder;
  private final CountDownLatch stop = new CountDownLatch(1);
  private volatile @Nullable Thread thread;

  /// @param folder for the scratch node; whatever is in it is deleted
  WarmUp(Node served, Path folder) {
    this.served = served;
    this.folder = folder;
  }

  /// Does nothing on a node that is too small to spare the memory.
  ///
  /// @param kernels the thread that warms those, whose end it waits for
  void start(Thread kernels) {
    if (served.budget().limit() >= 4 * MEMORY_BYTES) {
      thread = Thread.ofPlatform().daemon().name("warm-up").start(() -> run(kernels));
    }
  }

  @Override
  public void close() {
    stop.countDown();
    Thread started = thread;
    if (started != null) {
      Uninterruptibles.joinUninterruptibly(started);
    }
  }

  /// A round runs each query twice on the large table, for the loops, and many times on the small.
  void exercise(int rounds, int smallRuns) throws IOException {
    deleteFolder();
    Path files = Files.createDirectories(folder.resolve("files"));
    try (MemoryScope loan = served.budget().newScope()) {
      loan.reserve(MEMORY_BYTES);
      try (Node node =
              Node.start(
                  NodeConfig.of(folder.resolve("data"))
                      .withMemory(MEMORY_BYTES)
                      .withFilesFolder(files));
          FlightSqlServer server = listen(node)) {
        runAll(server, statements("warm-up-tables.sql"), 1);
        runAll(server, List.of(EventGenerator.createTable("events")), 1);
        List<String> queries = statements("warm-up-queries.sql");
        List<String> serving = statements("warm-up-serving.sql");
        for (int round = 0; round < rounds; round++) {
          runAll(server, on("large", queries), 2);
          if (round % 2 == 0) {
            load(server);
          }
          List<String> small = new ArrayList<>(on("small", queries));
          small.addFirst("SET enable_profile = " + (round % 2 == 1));
          runAll(server, small, smallRuns);
          runAll(server, numbered(serving, round, SERVING_RUNS_PER_SMALL_RUN * smallRuns), 1);
        }
      }
    } finally {
      deleteFolder();
    }
  }

  private void run(Thread kernels) {
    while (kernels.isAlive() && stop.getCount() > 0) {
      var _ = Uninterruptibles.awaitUninterruptibly(stop, PAUSE);
    }
    try {
      if (awaitTurn()) {
        exercise(ROUNDS, SMALL_RUNS_PER_ROUND);
      }
    } catch (IOException | RuntimeException e) {
      LOG.warn("The warm-up failed, so the first queries will be slow", e);
    }
  }

  /// Sends record batches, and then loads some of their rows from files.
  private void load(FlightSqlServer server) throws IOException {
    if (!awaitTurn()) {
      return;
    }
    try (Connection client = connect(server)) {
      DemoCommand.ingest(client, new EventGenerator(LOADED_ROWS, 1), _ -> {});
    }
    runAll(server, statements("warm-up-loads.sql"), 1);
  }

  /// Code that was compiled without having seen a new connection would be thrown away at the first.
  private void runAll(FlightSqlServer server, List<String> statements, int runs) {
    try (Connection client = connect(server)) {
      for (int i = 0; i < runs * statements.size() && awaitTurn(); i++) {
        String statement = statements.get(i % statements.size());
        if (statement.startsWith("INSERT")) {
          client.update(statement);
        } else {
          client.execute(statement, _ -> {});
        }
      }
    }
  }

  /// False if the server is stopping.
  private boolean awaitTurn() {
    while (!served.isIdleFor(PAUSE) && stop.getCount() > 0) {
      var _ = Uninterruptibles.awaitUninterruptibly(stop, PAUSE);
    }
    return stop.getCount() > 0;
  }

  private FlightSqlServer listen(Node node) {
    RootPassword password = RootPassword.open(new AccessFolder(folder), null);
    return FlightSqlServer.start(
        node, node.openGate(password), InetAddress.getLoopbackAddress(), 0, null);
  }

  private Connection connect(FlightSqlServer server) {
    String host = InetAddress.getLoopbackAddress().getHostAddress();
    return Connection.open(
        new Address(Address.url(false, host, server.port()), null),
        RootPassword.USER,
        RootPassword.generated(new AccessFolder(folder)).orElseThrow(),
        () -> {});
  }

  private void deleteFolder() throws IOException {
    if (Files.exists(folder)) {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private static List<String> on(String table, List<String> queries) {
    return queries.stream().map(query -> query.replace(" sample", " " + table)).toList();
  }

  private static List<String> numbered(List<String> patterns, int round, int runs) {
    return IntStream.range(0, runs)
        .mapToObj(run -> Integer.toString(97 * run + round))
        .flatMap(number -> patterns.stream().map(pattern -> pattern.replace("%d", number)))
        .toList();
  }

  private static List<String> statements(String resource) throws IOException {
    return Session.split(
        Resources.toString(Resources.getResource(WarmUp.class, resource), StandardCharsets.UTF_8));
  }
}
