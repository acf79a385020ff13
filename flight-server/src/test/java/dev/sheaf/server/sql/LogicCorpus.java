package dev.sheaf.server.sql;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.server.node.Node;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Runs SQLite's sqllogictest corpus.
final class LogicCorpus {
  private static final String PASSED = "Passed";
  private static final String SKIPPED = "Skipped by the corpus, for MySQL";
  private static final String UNEXPLAINED = "Failed, for no known reason";

  private final Node node;
  private final int every;
  private final Map<String, Map<String, Long>> counts = new TreeMap<>();
  private final List<String> unexplained = new ArrayList<>();

  /// Runs every statement, but only one query in `every`.
  LogicCorpus(Node node, int every) {
    this.node = node;
    this.every = every;
  }

  /// The arguments are a pattern for the files' paths and the `every`, both optional.
  static void main(String[] arguments) throws IOException, URISyntaxException {
    Path folder = Files.createTempDirectory("sqllogictest");
    LogicCorpus corpus;
    try (Node node = Node.start(SqlClient.config(folder))) {
      corpus = new LogicCorpus(node, arguments.length > 1 ? Integer.parseInt(arguments[1]) : 1);
      corpus.run(arguments.length > 0 ? arguments[0] : "");
    } finally {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
    corpus.unexplained().forEach(System.out::println);
    System.out.print(corpus.report());
    System.exit(corpus.unexplained().isEmpty() && corpus.passed() > 0 ? 0 : 1);
  }

  /// Runs the files whose paths contain the pattern, side by side, each in a database of its own.
  void run(String pattern) throws IOException, URISyntaxException {
    Predicate<String> wanted =
        Pattern.compile("\\.test$").asPredicate().and(Pattern.compile(pattern).asPredicate());
    var jar = LogicCorpus.class.getResource("/test/select1.test").toURI();
    try (FileSystem corpus = FileSystems.newFileSystem(jar, Map.of());
        Stream<Path> paths = Files.walk(corpus.getPath("/test"))) {
      paths.filter(path -> wanted.test(path.toString())).toList().parallelStream()
          .forEach(this::run);
    }
  }

  private void run(Path file) {
    List<LogicRecord> records;
    try {
      records = LogicRecord.parse(Files.readAllLines(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    String group =
        file.subpath(1, Math.min(file.startsWith("/test/evidence") ? 2 : 3, file.getNameCount()))
            .toString();
    String database = Names.quote(file.toString());
    SqlClient client = new SqlClient(node.openSession());
    client.run("CREATE DATABASE " + database);
    client.run("USE " + database);
    int queries = 0;
    for (LogicRecord record : records) {
      if (record.skipped()) {
        count(group, SKIPPED);
      } else if (!record.isQuery() || queries++ % every == 0) {
        count(
            group,
            record
                .check(client, record.sql())
                .map(failure -> explain(file, record, failure, client))
                .orElse(PASSED));
      }
    }
    client.run("DROP DATABASE " + database + " FORCE");
  }

  private String explain(Path file, LogicRecord record, String failure, SqlClient client) {
    Optional<LogicRule> rule = LogicRule.explaining(record, failure, client);
    if (rule.isPresent()) {
      return "Failed: " + rule.get();
    }
    synchronized (this) {
      unexplained.add(
          "%s:%d: %s%n  %s"
              .formatted(file, record.line(), record.sql().replaceAll("\\s+", " "), failure));
    }
    return UNEXPLAINED;
  }

  private synchronized void count(String group, String outcome) {
    for (String key : List.of(group, "total")) {
      counts.computeIfAbsent(key, _ -> new TreeMap<>()).merge(outcome, 1L, Long::sum);
    }
  }

  List<String> unexplained() {
    return unexplained;
  }

  long passed() {
    return counts.getOrDefault("total", Map.of()).getOrDefault(PASSED, 0L);
  }

  String report() {
    StringBuilder report = new StringBuilder();
    counts.forEach(
        (group, outcomes) -> {
          long ran =
              outcomes.values().stream().mapToLong(Long::longValue).sum()
                  - outcomes.getOrDefault(SKIPPED, 0L);
          double share = 100.0 * outcomes.getOrDefault(PASSED, 0L) / ran;
          report.append("%s: %.3f%% of %,d records pass%n".formatted(group, share, ran));
          outcomes.forEach(
              (outcome, count) -> report.append("%,12d  %s%n".formatted(count, outcome)));
        });
    return report.toString();
  }
}
