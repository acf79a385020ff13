package dev.sheaf.perf.suite;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.List;

/// Queries that end in semicolons, each under a comment that is its name.
final class QueryFile {
  private QueryFile() {}

  static List<Query> read(String resource, QueryTemplate.Literals literals) {
    return split(text(Resources.getResource(QueryFile.class, resource))).stream()
        .map(statement -> Splitter.on('\n').limit(2).splitToList(statement))
        .map(
            lines ->
                new Query(
                    lines.getFirst().substring("-- ".length()),
                    new QueryTemplate(lines.getLast(), literals)))
        .toList();
  }

  /// The statements of any script, without its comments.
  static List<String> statements(URL file) {
    return split(text(file).replaceAll("--.*", ""));
  }

  private static List<String> split(String script) {
    return Splitter.on(';').trimResults().omitEmptyStrings().splitToList(script);
  }

  private static String text(URL file) {
    try {
      return Resources.toString(file, StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
