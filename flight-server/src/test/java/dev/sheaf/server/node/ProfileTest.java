package dev.sheaf.server.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.statement.PreparedStatement;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ProfileTest extends NodeFixture {
  private static final String LAST = "SHOW QUERY PROFILE last_query_id()";
  private static final String NEVER_SLOW = "SET big_query_profile_threshold = '60m'";

  @BeforeEach
  void createTable() {
    start();
    sql.update(NEVER_SLOW + "; CREATE TABLE t AS SELECT n, 'secret' AS s FROM " + Sql.series(100));
  }

  @Test
  void aProfileIsKeptOnRequest() {
    sql.rows("SELECT sum(n) FROM t");
    assertThatThrownBy(() -> sql.rows(LAST)).hasMessageContaining("SET enable_profile = true");

    sql.update("SET enable_profile = true");
    sql.rows("SELECT n\n FROM t WHERE n > 90");
    List<String> lines = sql.rows(LAST);
    String id = sql.rows("SELECT last_query_id()").getFirst();

    assertThat(lines)
        .map(String::strip)
        .containsSubsequence(
            "query id: " + id,
            "statement: SELECT n FROM t WHERE n > 90",
            "state: OK",
            "SCAN main.t",
            "rows in table: 100",
            "rows removed by filters: 90",
            "rows returned: 10");
    assertThat(lines).anyMatch(line -> line.matches(" +time: (?!0.000).* ms"));
    assertThat(sql.rows("SHOW QUERY PROFILE '" + id + "'")).isEqualTo(lines);
    assertThat(
            sql.rows(
                "SHOW PROFILELIST WHERE QueryId = '"
                    + id
                    + "' AND RowCount = 10 AND HasProfile = 'true'"))
        .hasSize(1);
    assertThat(new Sql(node).rows("SELECT last_query_id()")).containsExactly("");
  }

  @Test
  void aPlanThatWasMadeEarlierGivesTheLatestId() {
    PreparedStatement prepared = sql.session().prepare("SELECT last_query_id()");
    sql.rows("SELECT 42");

    String id = Sql.rows(prepared.bind(List.of())).getFirst();

    assertThat(sql.rows("SHOW QUERY PROFILE WHERE QueryId = '" + id + "'").getFirst())
        .endsWith("|SELECT 42");
  }

  @Test
  void writesAndFailuresHaveProfilesToo() {
    sql.update("SET enable_profile = true; DELETE FROM t WHERE n % 2 = 0");
    assertThat(sql.rows(LAST)).map(String::strip).contains("state: OK", "rows returned: 50");

    assertThatThrownBy(() -> sql.update("INSERT INTO t SELECT CAST(s AS INT), s FROM t"))
        .isInstanceOf(SheafException.class);
    assertThat(sql.rows(LAST)).map(String::strip).contains("state: INVALID_VALUE", "SCAN main.t");
  }

  @Test
  void aSlowQueryKeepsItsProfileUnaskedThroughManyQuickOnes() {
    Sql hurried = new Sql(node);
    hurried.update("SET query_timeout = 1");
    assertThat(
            Users.outcome(
                hurried, "SELECT sum(g % 7) FROM generate_series(1, 1000000000000000) AS s(g)"))
        .startsWith("TIMED_OUT");

    for (int quick = 0; quick < 1100; quick++) {
      sql.rows("SELECT " + quick);
    }

    assertThat(hurried.rows(LAST))
        .contains("state: TIMED_OUT")
        .anyMatch(line -> line.matches(" +rows returned: [1-9]\\d+"));
    assertThat(sql.rows("SHOW QUERY PROFILE")).hasSize(1001);
  }

  @Test
  void profilesTakeBoundedRoomAndOneUserCannotPushOutAnothers() {
    sql.update(Users.create("ann"));
    Sql ann = new Users(node, folder).as("ann");
    ann.update("SET enable_profile = true; SELECT 1");
    sql.update("SET enable_profile = true");
    String wide =
        String.join(
            " UNION ALL ",
            Collections.nCopies(50, "SELECT s || '" + "x".repeat(1900) + "' FROM t"));

    for (int query = 0; query < 60; query++) {
      sql.rows("SELECT max(c) FROM (" + wide + ") AS u (c)");
    }

    assertThat(sql.rows("SHOW QUERY PROFILE WHERE HasProfile = 'true'")).hasSizeBetween(10, 45);
    assertThat(sql.rows(LAST)).contains("state: OK");
    assertThat(ann.rows(LAST)).contains("statement: SELECT 1");
  }

  @Test
  void aUserSeesTheirOwnQueriesAndNoPlanThatExplainWouldRefuse() {
    sql.update(
        Users.create("ann", "bob")
            + "CREATE VIEW v AS SELECT n FROM t WHERE s = 'secret'; GRANT SELECT ON v TO ann; GRANT SELECT (n) ON t TO bob");
    Users users = new Users(node, folder);
    Sql ann = users.as("ann");
    Sql bob = users.as("bob");
    ann.update("SET enable_profile = true; SELECT * FROM v");
    bob.update("SET enable_profile = true; SELECT n FROM t");
    String anns = ann.rows("SHOW QUERY PROFILE").getFirst();
    String show = "SHOW QUERY PROFILE '" + anns.substring(0, anns.indexOf('|')) + "'";

    assertThat(anns).endsWith("|false|SELECT * FROM v");
    assertThat(Users.outcome(ann, show)).startsWith("PERMISSION_DENIED");
    assertThat(Users.outcome(bob, LAST)).startsWith("PERMISSION_DENIED");
    assertThat(Users.outcome(bob, show)).startsWith("NOT_FOUND");
    assertThat(bob.rows("SHOW QUERY PROFILE"))
        .singleElement()
        .asString()
        .endsWith("SELECT n FROM t");
    assertThat(Users.outcome(sql, show)).contains("user: ann", "s = 'secret'");
  }

  @Test
  void noKeyIsKept() {
    sql.update("SET enable_profile = true");
    sql.rows("SELECT 'aws.s3.secret_key' = 'hush'");

    assertThat(sql.rows("SHOW QUERY PROFILE").getFirst()).endsWith("'aws.s3.secret_key' = '***'");
    assertThat(sql.rows(LAST)).noneMatch(line -> line.contains("hush"));
  }
}
