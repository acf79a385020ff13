package dev.sheaf.server.fuzz;

import com.google.common.collect.Iterables;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.Folders;
import dev.sheaf.server.node.Node;
import dev.sheaf.server.node.Sql;
import dev.sheaf.server.statement.Cancellation;
import dev.sheaf.server.statement.Session;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/// The parser, the binder and the optimizer. Nothing is run.
final class SqlTarget implements FuzzTarget {
  private static final Path TESTS =
      Path.of(System.getProperty("sheaf.root"), "flight-server/src/test/sql");
  private static final Path DOCS = Path.of(System.getProperty("sheaf.root"), "docs");
  private static final Pattern STATEMENT = Pattern.compile("(?ms)^[A-Z]{3,8} [^`]{0,600}?;$");

  private final Node node;
  private final Session session;
  private final List<String> statements = new ArrayList<>();

  /// It has the tables and views of the SQL tests, so that most seeds bind.
  SqlTarget(Path folder) throws IOException {
    this.node = Node.start(Sql.config(folder));
    this.session = node.openSession();
    for (Path file : Iterables.concat(Folders.find(TESTS, "*.sql"), Folders.find(DOCS, "*.md"))) {
      STATEMENT
          .matcher(Files.readString(file))
          .results()
          .map(MatchResult::group)
          .forEach(statements::add);
    }
    for (String statement : statements) {
      try {
        if (statement.matches("(?s)CREATE (TABLE \\w+ \\(|VIEW).*")) {
          session.update(statement, new Cancellation());
        }
      } catch (SheafException _) {
        // Its name is taken, or it tests an error.
      }
    }
  }

  @Override
  public List<byte[]> seeds() {
    return statements.stream().map(each -> each.getBytes(StandardCharsets.UTF_8)).toList();
  }

  @Override
  public boolean accepts(byte[] input) {
    try {
      var _ = session.prepare(new String(input, StandardCharsets.UTF_8));
      return true;
    } catch (SheafException e) {
      if (e.code() == ErrorCode.INTERNAL) {
        throw e;
      }
      return false;
    }
  }

  @Override
  public void close() {
    node.close();
  }
}
