package dev.sheaf.server.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// The files of [SqlCase]s.
///
/// `-Dsheaf.sql.file=joins` leaves only those of the corpus whose paths have that pattern.
final class SqlFiles {
  static final Path ROOT = Path.of(System.getProperty("sheaf.root"));
  static final Path CORPUS = ROOT.resolve("flight-server/src/test/sql");
  private static final Pattern ONLY = Pattern.compile(System.getProperty("sheaf.sql.file", ""));

  private SqlFiles() {}

  static Stream<Path> corpus() {
    List<Path> files =
        list(CORPUS, ".sql").stream().filter(file -> ONLY.matcher(file.toString()).find()).toList();
    assertThat(files).isNotEmpty();
    return files.stream();
  }

  /// Skips the test if they are absent.
  static Stream<Path> shared() {
    Path folder = ROOT.resolve("../shared/cases");
    assumeTrue(Files.exists(folder), "The shared cases are absent");
    return Stream.of("keys.sql", "pruning.sql", "queries.sql", "views.sql").map(folder::resolve);
  }

  /// Cases write files too, so they get a copy.
  static Path copyOfCorpus(Path folder) throws IOException {
    Path files = folder.resolve("files");
    try (Stream<Path> paths = Files.walk(CORPUS)) {
      for (Path path : paths.toList()) {
        Files.copy(path, files.resolve(CORPUS.relativize(path)));
      }
    }
    return files;
  }

  static List<SqlCase> casesOf(Path file) {
    return SqlCase.parse(file.getFileName().toString(), lines(file));
  }

  static List<Path> list(Path folder, String suffix) {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().endsWith(suffix)).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static List<String> lines(Path file) {
    try {
      return Files.readAllLines(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
