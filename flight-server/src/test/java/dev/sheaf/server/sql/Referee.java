package dev.sheaf.server.sql;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Value;
import dev.sheaf.server.node.Node;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/// Runs queries on one schema in Sheaf and in DuckDB, and compares the answers.
final class Referee implements AutoCloseable {
  private final Node node;
  private final String database;
  private final Map<String, RandomTable> tables = new HashMap<>();
  private DuckDb oracle = new DuckDb();

  sealed interface Verdict {
    record Agreed(int rows) implements Verdict {}

    /// DuckDB gave no answer, or one that changes with its own optimizer.
    record Undecided(String reason) implements Verdict {}

    /// A wrong answer or an error. Those of one `kind` probably have one cause.
    record Failed(String settings, String kind, String detail) implements Verdict {}
  }

  Referee(Node node, String database) throws SQLException {
    this.node = node;
    this.database = database;
    new SqlClient(node.openSession()).run("CREATE DATABASE " + database);
  }

  /// Replaces any table of that name.
  void load(RandomTable table) throws SQLException {
    SqlClient client = connect();
    client.run("DROP TABLE IF EXISTS " + table.name() + " FORCE");
    table.loadInto(client);
    oracle.load(table);
    tables.put(table.name(), table);
  }

  /// Runs the query in Sheaf once for each SET statement.
  Verdict judge(RandomQuery query, List<String> settings) throws SQLException {
    List<List<Value>> expected = null;
    for (String each : settings) {
      SqlClient client = connect();
      client.run(each);
      SqlClient.Result actual;
      try {
        query.views().forEach(view -> client.run(Dialects.forSheaf(view)));
        actual = client.run(Dialects.forSheaf(query.sql()));
      } catch (SheafException e) {
        return refusal(query, each, e);
      }
      try {
        expected = expected == null ? ask(query, actual.fields()) : expected;
        String difference = Answers.difference(actual, expected, query);
        if (!difference.isEmpty()) {
          return isSureOf(expected, query, actual.fields())
              ? new Verdict.Failed(each, "another answer", difference)
              : new Verdict.Undecided("DuckDB has two answers");
        }
      } catch (SQLException e) {
        return undecided(e);
      }
    }
    return new Verdict.Agreed(expected.size());
  }

  private Verdict refusal(RandomQuery query, String settings, SheafException refusal)
      throws SQLException {
    if (refusal.code() == ErrorCode.INTERNAL) {
      Throwable cause = Throwables.getRootCause(refusal);
      String kind =
          cause.getClass().getName() + Arrays.stream(cause.getStackTrace()).limit(1).toList();
      return new Verdict.Failed(
          settings,
          kind,
          Throwables.getStackTraceAsString(cause)
              .lines()
              .limit(8)
              .collect(Collectors.joining("\n--")));
    }
    try {
      createViews(query);
      oracle.execute(Dialects.forDuckDb(query.sql()));
      return new Verdict.Failed(settings, refusal.code().name(), refusal.getMessage());
    } catch (SQLException e) {
      return undecided(e);
    }
  }

  private List<List<Value>> ask(RandomQuery query, List<Field> fields) throws SQLException {
    createViews(query);
    return oracle.query(Dialects.forDuckDb(query.sql()), fields);
  }

  private void createViews(RandomQuery query) throws SQLException {
    for (String view : query.views()) {
      oracle.execute(Dialects.forDuckDb(view));
    }
  }

  private boolean isSureOf(List<List<Value>> answer, RandomQuery query, List<Field> fields)
      throws SQLException {
    oracle.execute("PRAGMA enable_optimizer");
    SqlClient.Result optimized = new SqlClient.Result(fields, ask(query, fields));
    oracle.execute("PRAGMA disable_optimizer");
    return Answers.difference(optimized, answer, query).isEmpty();
  }

  /// Some of DuckDB's failures leave it unusable, so it starts afresh.
  private Verdict undecided(SQLException failure) throws SQLException {
    try {
      oracle.execute("PRAGMA disable_optimizer; SELECT 1");
    } catch (SQLException unusable) {
      oracle.close();
      oracle = new DuckDb();
      for (RandomTable table : tables.values()) {
        oracle.load(table);
      }
    }
    String reason = failure.getMessage().lines().findFirst().orElse("").replaceAll("\\d+", "N");
    return new Verdict.Undecided(Ascii.truncate(reason, 90, "…"));
  }

  private SqlClient connect() {
    SqlClient client = new SqlClient(node.openSession());
    client.run("USE " + database);
    return client;
  }

  @Override
  public void close() throws SQLException {
    oracle.close();
    new SqlClient(node.openSession()).run("DROP DATABASE " + database + " FORCE");
  }
}
