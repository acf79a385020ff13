package dev.sheaf.server.sql;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Throwables;
import com.google.common.math.DoubleMath;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.catalog.PartitionKeys;
import dev.sheaf.planner.session.Settings;
import dev.sheaf.planner.session.Variables;
import dev.sheaf.server.node.Node;
import dev.sheaf.store.segment.SegmentOptions;
import java.math.BigInteger;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Random tables and queries must give DuckDB's answers, whichever shortcuts are on.
///
/// `-Dsheaf.random.tables=1000` runs more, and `-Dsheaf.random.seed=N` starts at another table.
class DuckDbAgreementTest {
  private static final int TABLES = Integer.getInteger("sheaf.random.tables", 24);
  private static final long FIRST_SEED = Long.getLong("sheaf.random.seed", 1);
  private static final int QUERIES_PER_TABLE = 40;
  private static final int MOST_FAILURES = 10;

  private final List<String> failures = new ArrayList<>();
  private int queriesWithRows;

  @Test
  void randomQueriesAgree(@TempDir Path folder) throws SQLException {
    try (DuckDb oracle = new DuckDb();
        Node usual = Node.start(SqlClient.config(folder.resolve("usual")));
        Node smallPages =
            Node.start(
                SqlClient.config(folder.resolve("small")).withSegments(new SegmentOptions(37)))) {
      for (long seed = FIRST_SEED;
          seed < FIRST_SEED + TABLES && failures.size() < MOST_FAILURES;
          seed++) {
        checkTable(seed, seed % 2 == 0 ? usual : smallPages, oracle);
      }
    }
    assertThat(String.join("\n\n", failures)).isEmpty();
    assertThat(queriesWithRows).isGreaterThanOrEqualTo(TABLES / 4 * QUERIES_PER_TABLE);
  }

  private void checkTable(long seed, Node node, DuckDb oracle) throws SQLException {
    Chance chance = new Chance(seed);
    int rows =
        chance.below(chance.pick(List.of(3, 20, 200, 200, 3000, 3000, 3000, 20_000, 90_000)));
    RandomTable table = RandomTable.generate(rows, chance);
    String context = "seed %d, %d rows: %s".formatted(seed, rows, table.definition());
    SqlClient loader = new SqlClient(node.openSession());
    loader.dropAll();
    try {
      table.loadInto(loader, chance);
    } catch (SheafException e) {
      failures.add(context + "\n" + Throwables.getStackTraceAsString(e));
      return;
    }
    oracle.load(table);
    RandomQueries queries = new RandomQueries(table, chance);
    for (int count = 0; count < QUERIES_PER_TABLE; count++) {
      RandomQueries.Generated query = queries.next();
      String sql = Dialects.forSheaf(query.sql());
      List<List<Value>> expected = null;
      for (String settings : List.of("SET enable_shortcuts = true", someShortcutsOff(chance))) {
        SqlClient client = new SqlClient(node.openSession());
        client.run(settings);
        String difference;
        try {
          SqlClient.Result actual = client.run(sql);
          expected =
              expected == null
                  ? oracle.query(Dialects.forDuckDb(query.sql()), actual.fields())
                  : expected;
          difference = difference(actual, expected, query);
        } catch (SheafException | SQLException e) {
          difference = Throwables.getStackTraceAsString(e);
        }
        if (!difference.isEmpty()) {
          failures.add(String.join("\n", context, settings, sql, difference));
          return;
        }
      }
      queriesWithRows += expected.isEmpty() ? 0 : 1;
    }
  }

  private static String someShortcutsOff(Chance chance) {
    List<String> switches =
        Variables.of(Settings.DEFAULT).keySet().stream()
            .filter(name -> name.startsWith("enable_"))
            .toList();
    return chance.some(switches, 8).stream()
        .map(name -> name + " = false")
        .collect(Collectors.joining(", ", "SET ", ""));
  }

  /// Empty if there is none.
  private static String difference(
      SqlClient.Result actual, List<List<Value>> expected, RandomQueries.Generated query) {
    List<List<Value>> ours = new ArrayList<>(actual.rows());
    List<List<Value>> theirs = new ArrayList<>(expected);
    if (!query.ordered()) {
      ours.sort(PartitionKeys.ORDER);
      theirs.sort(PartitionKeys.ORDER);
    }
    for (int row = 0; row < Math.max(ours.size(), theirs.size()); row++) {
      List<Value> one = row < ours.size() ? ours.get(row) : List.of();
      List<Value> other = row < theirs.size() ? theirs.get(row) : List.of();
      if (!same(one, other, query.columns().size())) {
        return "row %d: Sheaf has %s (of %d rows), DuckDB has %s (of %d)"
            .formatted(row, one, ours.size(), other, theirs.size());
      }
    }
    return "";
  }

  /// The columns after the exact ones are averages.
  private static boolean same(List<Value> one, List<Value> other, int exactColumns) {
    return one.size() == other.size()
        && IntStream.range(0, one.size())
            .allMatch(
                at ->
                    one.get(at).compareTo(other.get(at)) == 0
                        || (at >= exactColumns && near(one.get(at), other.get(at))));
  }

  private static boolean near(Value one, Value other) {
    if (one.isNull() || other.isNull()) {
      return false;
    }
    return one instanceof Value.Real(double real)
        ? DoubleMath.fuzzyEquals(real, other.asDouble(), 1e-12 * Math.max(1, Math.abs(real)))
        : one.asBigInteger().subtract(other.asBigInteger()).abs().compareTo(BigInteger.ONE) <= 0;
  }
}
