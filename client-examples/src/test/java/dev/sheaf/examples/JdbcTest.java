package dev.sheaf.examples;

import static dev.sheaf.examples.Server.query;
import static dev.sheaf.examples.Server.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(300)
class JdbcTest {
  private static Server server;
  private Connection connection;

  @BeforeAll
  static void startServer(@TempDir Path data) throws IOException {
    server = new Server(data);
  }

  @AfterAll
  static void stopServer() {
    server.close();
  }

  @BeforeEach
  void connect() throws SQLException {
    connection = server.connect();
  }

  @AfterEach
  void disconnect() throws SQLException {
    connection.close();
  }

  @Test
  void theExamplesRun() throws Exception {
    assertThat(run(JdbcExample.class)).containsExactly("Lima 250.00", "Oslo 750.00");
    assertThat(run(AdbcExample.class)).containsExactly("n\tsquare", "8\t64", "9\t81");
  }

  private static List<String> run(Class<?> example, String... flags) throws Exception {
    List<String> command = new ArrayList<>(List.of(flags));
    command.addFirst(Path.of(System.getProperty("java.home"), "bin/java").toString());
    command.addAll(
        List.of(
            "--add-opens=java.base/java.nio=ALL-UNNAMED",
            "--sun-misc-unsafe-memory-access=allow",
            "-cp",
            System.getProperty("java.class.path"),
            example.getName(),
            server.address()));
    return Server.run(command);
  }

  @Test
  void aWrongOrMissingPasswordIsRefused() throws SQLException {
    assertThatThrownBy(() -> DriverManager.getConnection(server.jdbcUrl(), "root", "guess"))
        .hasStackTraceContaining("UNAUTHENTICATED: The user name or password is wrong");
    try (Connection anonymous = DriverManager.getConnection(server.jdbcUrl())) {
      assertThatThrownBy(() -> query(anonymous, "SELECT 1"))
          .hasStackTraceContaining("UNAUTHENTICATED");
    }
  }

  @Test
  void everyTypeGoesInAsAParameterAndComesBack() throws SQLException {
    update(
        """
        CREATE TABLE kinds (a BOOLEAN, b TINYINT, c INT, d BIGINT, e FLOAT, f DOUBLE,
          g DECIMAL(30,2), h VARCHAR, i VARBINARY, j DATE, k DATETIME)\
        """);
    Calendar utc = Calendar.getInstance(TimeZone.getTimeZone("UTC"));
    Date day = new Date(Instant.parse("2026-09-01T00:00:00Z").toEpochMilli());
    Timestamp time = Timestamp.from(Instant.parse("2026-09-01T12:30:00.250Z"));
    BigDecimal amount = new BigDecimal("1234567890123456789012345.67");
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO kinds VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")) {
      insert.setBoolean(1, true);
      insert.setByte(2, (byte) -8);
      insert.setNull(3, Types.INTEGER);
      insert.setLong(4, Long.MIN_VALUE);
      insert.setFloat(5, 0.1f);
      insert.setDouble(6, 0.1);
      insert.setBigDecimal(7, amount);
      insert.setString(8, "'); DROP TABLE kinds; -- ☃");
      insert.setBytes(9, new byte[] {0, -1});
      insert.setDate(10, day, utc);
      insert.setTimestamp(11, time, utc);
      assertThat(insert.executeUpdate()).isEqualTo(1);
    }
    assertThat(
            query(
                connection,
                "SELECT a, b, c, d, e, f, g, h, CAST(j AS VARCHAR), k = '2026-09-01 12:30:00.25' FROM kinds"))
        .containsExactly(
            "true,-8,null,-9223372036854775808,0.1,0.1,"
                + amount
                + ",'); DROP TABLE kinds; -- ☃,2026-09-01,true");
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery("SELECT g, i FROM kinds")) {
      assertThat(result.next()).isTrue();
      assertThat(result.getMetaData().getPrecision(1)).isEqualTo(30);
      assertThat(result.getMetaData().getScale(1)).isEqualTo(2);
      assertThat(result.getBytes(2)).containsExactly(0, -1);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"America/St_Johns", "Pacific/Auckland"})
  void timesAndDecimalsAreRightInAnyZoneOfTheClient(String zone) throws Exception {
    assertThat(run(Moments.class, "-Duser.timezone=" + zone))
        .containsExactlyElementsOf(
            Moments.DAYS.stream()
                .flatMap(
                    day ->
                        Stream.of(
                            "stored: %s 23:59:58 %1$s 00:00:01.500000 1 -0.05".formatted(day),
                            "read: %s 23:59:58 %1$sT00:00:01.500 %1$s 00:00:01.5 %s -0.05"
                                .formatted(day, Moments.INSTANT)))
                .toList());
  }

  @Test
  void aTimestampKeepsItsMicrosecondsAsText() throws SQLException {
    try (PreparedStatement select =
        connection.prepareStatement("SELECT microsecond(CAST(CAST(? AS VARCHAR) AS DATETIME))")) {
      select.setString(1, "2026-09-01 12:30:00.123456");
      assertThat(rows(select.executeQuery())).containsExactly("123456");
    }
  }

  @Test
  void noWayOfRunningAStatementRunsItTwice() throws SQLException {
    update("CREATE TABLE ticks (n INT)");
    String tick = "INSERT INTO ticks VALUES (1)";
    try (Statement plain = connection.createStatement();
        PreparedStatement prepared = connection.prepareStatement(tick);
        PreparedStatement bound = connection.prepareStatement("INSERT INTO ticks VALUES (?)")) {
      List<ThrowingCallable> ways =
          List.of(
              () -> plain.execute(tick),
              () -> plain.executeUpdate(tick),
              () -> plain.executeLargeUpdate(tick),
              prepared::execute,
              prepared::executeUpdate,
              bound::execute,
              bound::executeUpdate,
              () -> {
                bound.addBatch();
                bound.executeBatch();
              });
      int runs = 0;
      for (ThrowingCallable way : ways) {
        bound.setInt(1, 1);
        assertThat(bound.getParameterMetaData().getParameterCount()).isEqualTo(1);
        assertThatCode(way).doesNotThrowAnyException();
        assertThat(query(connection, "SELECT count(*) FROM ticks")).containsExactly("" + ++runs);
      }
    }
  }

  @Test
  void parametersGoIntoColumnsThatAreNotNull() throws SQLException {
    update("CREATE TABLE required (k INT NOT NULL, v INT NOT NULL) PRIMARY KEY (k)");
    for (String sql :
        List.of(
            "INSERT INTO required VALUES (1, ?)",
            "INSERT INTO required VALUES (2, ? + (SELECT 0))",
            "INSERT INTO required SELECT 3, ?",
            "INSERT INTO required (k, v, __op) VALUES (4, ?, 0)",
            "UPDATE required SET v = ? WHERE k = 1",
            "MERGE INTO required USING (SELECT 5 AS n) s ON k = n WHEN NOT MATCHED THEN INSERT VALUES (n, ?)")) {
      try (PreparedStatement write = connection.prepareStatement(sql)) {
        write.setNull(1, Types.BIGINT);
        assertThatThrownBy(write::executeUpdate).as(sql).hasStackTraceContaining("NOT NULL");
        write.setInt(1, 7);
        assertThat(write.executeUpdate()).as(sql).isEqualTo(1);
      }
    }
    assertThat(query(connection, "SELECT count(*), sum(v) FROM required")).containsExactly("5,35");
  }

  @Test
  void aLargeBatchIsOneWriteInWhichTheLastRowOfAKeyWins() throws SQLException {
    update(
        "CREATE TABLE latest (k INT NOT NULL, v SMALLINT, s VARCHAR, d INT DEFAULT '4') UNIQUE KEY (k)");
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO latest (s, k, v) VALUES (?, ?, ?)")) {
      addNumbered(insert, 20_000);
      insert.executeBatch();
      addNumbered(insert, 32_769);
      assertThatThrownBy(insert::executeBatch).hasStackTraceContaining("32768");
    }
    assertThat(
            query(
                connection,
                "SELECT count(*), min(v), max(v), count(s), max(s), sum(d) FROM latest"))
        .containsExactly("1000,19000,19999,500,the row numbered 19999,4000");
  }

  private static void addNumbered(PreparedStatement insert, int rows) throws SQLException {
    for (int n = 0; n < rows; n++) {
      insert.setString(1, n % 2 == 0 ? null : "the row numbered " + n);
      insert.setInt(2, n % 1000);
      insert.setInt(3, n);
      insert.addBatch();
    }
  }

  @Test
  void aPreparedQueryRunsAgainAndSeesNewRows() throws SQLException {
    update("CREATE TABLE numbers AS SELECT * FROM generate_series(1, 10) AS t(n)");
    try (PreparedStatement count =
        connection.prepareStatement("SELECT count(*) FROM numbers WHERE n > ?")) {
      count.setInt(1, 7);
      assertThat(rows(count.executeQuery())).containsExactly("3");
      assertThat(update("INSERT INTO numbers VALUES (11), (12)")).isEqualTo(2);
      count.setInt(1, 9);
      assertThat(rows(count.executeQuery())).containsExactly("3");
    }
  }

  @Test
  void aBatchWithOneBadRowChangesNothing() throws SQLException {
    update("CREATE TABLE small (n TINYINT)");
    try (PreparedStatement insert = connection.prepareStatement("INSERT INTO small VALUES (?)")) {
      for (int n : new int[] {1, 300, 2}) {
        insert.setInt(1, n);
        insert.addBatch();
      }
      assertThatThrownBy(insert::executeBatch).hasStackTraceContaining("300");
    }
    assertThat(query(connection, "SELECT count(*) FROM small")).containsExactly("0");
  }

  @Test
  void badStatementsGetTheirCodeAndLeaveTheConnectionUsable() throws SQLException {
    assertThatThrownBy(() -> query(connection, "SELEC 1")).hasMessageContaining("SYNTAX_ERROR: ");
    assertThatThrownBy(() -> query(connection, "SELECT * FROM nowhere"))
        .hasMessageContainingAll("NOT_FOUND: ", "nowhere");
    assertThat(query(connection, "SELECT 1 + 1")).containsExactly("2");
  }

  @Test
  void eachConnectionHasItsOwnDatabase() throws SQLException {
    update("CREATE DATABASE shop");
    update("USE shop");
    update("CREATE TABLE here AS SELECT 5 AS n");
    try (Connection other = server.connect();
        Connection chosen =
            DriverManager.getConnection(
                server.jdbcUrl() + "&database=shop", "root", Server.PASSWORD)) {
      assertThatThrownBy(() -> query(other, "SELECT n FROM here"))
          .hasMessageContaining("NOT_FOUND");
      assertThat(query(chosen, "SELECT n FROM here")).containsExactly("5");
    }
  }

  @Test
  void anEndlessQueryCanBeAbandoned() throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result =
            statement.executeQuery("SELECT * FROM generate_series(1, 1000000000000)")) {
      assertThat(result.next()).isTrue();
      statement.cancel();
    }
    assertThat(query(connection, "SELECT 7")).containsExactly("7");
  }

  @Test
  void theCatalogIsListed() throws SQLException {
    update("CREATE DATABASE listed");
    update("CREATE TABLE listed.Prices (Item VARCHAR(20) NOT NULL, Price DECIMAL(7,2))");
    DatabaseMetaData metadata = connection.getMetaData();
    assertThat(rows(metadata.getCatalogs())).containsExactly("default_catalog");
    assertThat(rows(metadata.getSchemas()))
        .contains("listed,default_catalog", "main,default_catalog");
    assertThat(rows(metadata.getTables(null, "listed", "Pri%", null)))
        .singleElement()
        .asString()
        .startsWith("default_catalog,listed,Prices,TABLE");
    assertThat(rows(metadata.getTables(null, "listed", "Pri\\%", null))).isEmpty();
    assertThat(rows(metadata.getColumns(null, "listed", "Prices", "Price")))
        .singleElement()
        .asString()
        .contains("Price," + Types.DECIMAL + ",DECIMAL,7,");
    assertThat(rows(metadata.getPrimaryKeys(null, "listed", "Prices"))).isEmpty();
    update("CREATE TABLE listed.keyed (a INT, b INT, v INT) PRIMARY KEY (b, a)");
    assertThat(rows(metadata.getPrimaryKeys(null, "listed", "keyed")))
        .satisfiesExactlyInAnyOrder(
            row -> assertThat(row).contains(",keyed,a,2"),
            row -> assertThat(row).contains(",keyed,b,1"));
    assertThat(rows(metadata.getImportedKeys(null, "listed", "Prices"))).isEmpty();
  }

  @Test
  void nestedValuesGoInAsTextAndComeBackAsObjects() throws SQLException {
    update(
        "CREATE TABLE nested (a ARRAY<INT>, m MAP<VARCHAR,INT>, s STRUCT<x INT>, j JSON, n LARGEINT)");
    String largest = "170141183460469231731687303715884105727";
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO nested VALUES (?, ?, ?, ?, ?)")) {
      insert.setString(1, "[1, null]");
      insert.setString(2, "{k: 2}");
      insert.setString(3, "{x: 3}");
      insert.setString(4, "{\"a\":4}");
      insert.setString(5, largest);
      insert.executeUpdate();
    }
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SELECT * FROM nested")) {
      assertThat(row.next()).isTrue();
      assertThat((Object[]) row.getArray("a").getArray()).containsExactly(1, null);
      assertThat(row.getObject("m")).isInstanceOf(Map.class).hasToString("{\"k\":2}");
      assertThat(row.getObject("s")).isEqualTo(Map.of("x", 3));
      assertThat(row.getString("j")).isEqualTo("{\"a\": 4}");
      assertThat(row.getBigDecimal("n")).isEqualTo(new BigDecimal(largest));
    }
  }

  /// Database tools call them all as they connect.
  @Test
  void everyQuestionAboutTheDatabaseHasAnAnswer() throws Exception {
    DatabaseMetaData metadata = connection.getMetaData();
    for (Method question : DatabaseMetaData.class.getMethods()) {
      Class<?> answer = question.getReturnType();
      if (question.getParameterCount() == 0 && (answer.isPrimitive() || answer == String.class)) {
        assertThat(question.invoke(metadata)).as(question.getName()).isNotNull();
      }
    }
    assertThat(metadata.getDatabaseProductName()).isEqualTo("Sheaf");
    assertThat(metadata.supportsTransactions()).isFalse();
  }

  private int update(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return statement.executeUpdate(sql);
    }
  }
}
