package dev.sheaf.server.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.format.ValueText;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.server.node.Node;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Scalar functions against DuckDB's, on seeded rows, wherever the two mean the same.
class FunctionAgreementTest {
  private static final int ROWS = 1500;
  private static final List<String> PIECES =
      List.of("a", "b", "ab", "B", "ё", "Ж", "日", " ", ",", "%", "_", "the quick brown fox");

  private static Node node;
  private static SqlClient sheaf;
  private static DuckDb duckDb;

  @BeforeAll
  static void load(@TempDir Path folder) throws SQLException {
    node = Node.start(SqlClient.config(folder));
    sheaf = new SqlClient(node.openSession());
    duckDb = new DuckDb();
    SplittableRandom random = new SplittableRandom(1);
    String rows =
        IntStream.range(0, ROWS).mapToObj(id -> row(id, random)).collect(Collectors.joining(", "));
    for (String sql :
        List.of(
            "CREATE TABLE t (id INT, s VARCHAR, p VARCHAR, n INT, d DECIMAL(28,6), x DOUBLE, ts TIMESTAMP)",
            "INSERT INTO t VALUES " + rows)) {
      sheaf.run(sql);
      duckDb.execute(sql);
    }
  }

  @AfterAll
  static void stop() throws SQLException {
    duckDb.close();
    node.close();
  }

  /// The second column is DuckDB's spelling, where it differs.
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          length(s); strlen(s)
          char_length(s); length(s)
          lower(s) || upper(p) || reverse(s);
          concat_ws(p, s, NULL, s);
          substr(s, n + 1, 3) || left(s, n) || right(s, n);
          trim(s) || ltrim(s, p) || rtrim(s, p);
          lpad(s, n, p || 'x') || rpad(s, n, 'ёx');
          replace(s, p, '<>') || repeat(p, n);
          instr(s, p);
          starts_with(s, p);
          ends_with(s, p);
          split_part(s, ',', n - 4);
          s LIKE p;
          s LIKE '%' || p || '%';
          s LIKE p || '%_b%' || p;
          s ILIKE '%' || p;
          s REGEXP 'a.b|Ж+$'; regexp_matches(s, 'a.b|Ж+$')
          regexp_extract(s, '([ab]+)(ё|.)', 2);
          regexp_replace(s, 'a*|日', '-'); regexp_replace(s, 'a*|日', '-', 'g')
          hex(s) || md5(s);
          abs(d) + sign(d);
          round(d, 2) + floor(d) + ceil(d) + round(d, -2);
          truncate(d, 3); trunc(d, 3)
          d % (n + 0.25);
          CAST(d AS VARCHAR);
          round(x) + floor(x) + ceil(x);
          sqrt(abs(x)) * x;
          (id & n) + (id | n) + (id << n) + (id >> n);
          greatest(d, n, 0.5); CASE WHEN d + n IS NOT NULL THEN greatest(d, n, 0.5) END
          year(ts) * 10000 + month(ts) * 100 + day(ts);
          hour(ts) * 10000 + minute(ts) * 100 + second(ts);
          quarter(ts) * 1000 + dayofyear(ts);
          dayofweek(ts); dayofweek(ts) + 1
          weekofyear(ts);
          dayname(ts) || monthname(ts);
          last_day(ts);
          date_trunc('week', ts);
          date_trunc('quarter', ts);
          date_trunc('minute', ts);
          months_add(ts, n - 4); ts + to_months(n - 4)
          datediff(ts, '2000-02-29'); date_diff('day', DATE '2000-02-29', ts::DATE)
          timestampdiff(MONTH, '2000-02-10 12:00', ts); date_sub('month', TIMESTAMP '2000-02-10 12:00:00', ts)
          unix_timestamp(ts); epoch(date_trunc('second', ts))::BIGINT
          date_format(ts, '%Y %b %e %j %U %x-%v %r %f'); strftime(ts, '%Y %b %-d %j %U %G-%V %I:%M:%S %p %f')
          str_to_date(date_format(ts, '%D %M %Y %r %f'), '%D %M %Y %r %f'); ts
          """)
  void agrees(String ours, String theirs) throws SQLException {
    String query = "SELECT id, %s AS answer FROM t ORDER BY id";
    SqlClient.Result result = sheaf.run(query.formatted(ours));
    List<List<Value>> expected =
        duckDb.query(query.formatted(theirs == null ? ours : theirs), result.fields());

    assertThat(expected).hasSize(ROWS);
    for (int id = 0; id < ROWS; id++) {
      assertThat(result.rows().get(id).getLast().compareTo(expected.get(id).getLast()))
          .as("Sheaf gave %s, and DuckDB %s", result.rows().get(id), expected.get(id))
          .isZero();
    }
  }

  private static String row(int id, SplittableRandom random) {
    long micros = random.nextLong(-2_000_000_000_000_000L, 4_000_000_000_000_000L);
    return Stream.of(
            text(random.nextInt(8), random),
            text(random.nextInt(3), random),
            random.nextInt(9),
            BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(7))
                .toPlainString(),
            random.nextInt(-4000, 4000) / 4.0,
            ValueText.format(Value.of(micros), DataType.DATETIME))
        .map(value -> random.nextInt(20) == 0 ? "NULL" : "'" + value + "'")
        .collect(Collectors.joining(", ", "(" + id + ", ", ")"));
  }

  private static String text(int pieces, SplittableRandom random) {
    return random
        .ints(pieces, 0, PIECES.size())
        .mapToObj(PIECES::get)
        .collect(Collectors.joining());
  }
}
