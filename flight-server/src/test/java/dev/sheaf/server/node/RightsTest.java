package dev.sheaf.server.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.server.statement.Cancellation;
import dev.sheaf.server.statement.IngestMode;
import dev.sheaf.server.statement.IngestOptions;
import dev.sheaf.server.statement.PinnedQuery;
import dev.sheaf.server.statement.PreparedStatement;
import dev.sheaf.server.statement.Query;
import dev.sheaf.server.statement.StagedLoad;
import dev.sheaf.server.statement.Upload;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/// How rights come and go.
class RightsTest extends NodeFixture {
  private static final String ENDLESS =
      "SELECT sum(g % 7) FROM d.t, generate_series(1, 1000000000000000) AS s(g)";

  private Users users;
  private Sql ann;

  @BeforeEach
  void logIn() {
    start();
    sql.update(
        Users.create("ann")
            + "CREATE DATABASE d; CREATE TABLE d.t (n BIGINT, s STRING); INSERT INTO d.t VALUES (1, '1'), (2, 'secret')");
    users = new Users(node, folder);
    ann = users.as("ann");
  }

  @Test
  void aRevokedRightEndsWhatWasPreparedPinnedStagedOrRunning() {
    sql.update("CREATE ROLE crew; GRANT SELECT, INSERT ON d.t TO crew; GRANT crew TO ann");
    PreparedStatement prepared = ann.session().prepare("SELECT n FROM d.t");
    Query ticket = prepared.bind(List.of());
    try (PinnedQuery pinned = prepared.bind(List.of()).pin(2);
        StagedLoad stage =
            ann.session().stage("d", "t", false, new IngestOptions(IngestMode.APPEND))) {
      assertThat(stage.add("a", Sql.numbers(5), new Cancellation())).isEqualTo(5);
      CompletableFuture<String> running =
          CompletableFuture.supplyAsync(
              () -> Users.outcome(ann, ENDLESS), Thread.ofPlatform()::start);
      while (sql.rows("SHOW PROCESSLIST WHERE User = 'ann'").isEmpty()) {
        Thread.onSpinWait();
      }
      Upload revokesAtItsEnd = Sql.numbers(5, () -> sql.update("REVOKE crew FROM ann"));
      assertThatThrownBy(
              () ->
                  ann.session()
                      .ingest(
                          "d",
                          "t",
                          new IngestOptions(IngestMode.APPEND),
                          revokesAtItsEnd,
                          new Cancellation()))
          .hasMessageContaining("revoked");

      assertThat(running.join()).matches("(PERMISSION_DENIED|NOT_FOUND).*");
      assertThatThrownBy(() -> prepared.bind(List.of())).hasMessageContaining("no database d");
      assertThatThrownBy(() -> Sql.rows(ticket)).hasMessageContaining("no database d");
      assertThatThrownBy(
              () ->
                  pinned
                      .piece(0)
                      .run(_ -> () -> _ -> Sink.Push.NEEDS_INPUT, new Cancellation())
                      .join())
          .hasMessageContaining("revoked");
      assertThatThrownBy(() -> stage.commit(List.of("a"), new Cancellation()))
          .hasMessageContaining("revoked");
    }
    assertThat(sql.number("SELECT count(*) FROM d.t")).isEqualTo(2);
  }

  @Test
  void aNewPasswordEndsOtherSessionsAndANewUserInheritsNothing() {
    Sql other = users.as("ann");
    sql.update("GRANT SELECT ON d.* TO ann");
    ann.update("SET PASSWORD = 'new'");
    assertThat(ann.rows("SELECT current_user(), count(*) FROM d.t")).containsExactly("ann|2");
    assertThat(Users.outcome(other, "SELECT 1")).startsWith("UNAUTHENTICATED");
    assertThatThrownBy(() -> users.as("ann")).hasMessageContaining("is wrong");

    sql.update("DROP USER ann;" + Users.create("ann"));
    assertThat(Users.outcome(ann, "SELECT 1")).startsWith("UNAUTHENTICATED");
    assertThat(users.as("ann").rows("SHOW DATABASES")).containsExactly("information_schema");
  }

  @Test
  void aViewReadsWithItsOwnersRightsAndHidesTheRowsThatItLeavesOut() {
    sql.update(Users.create("bob") + "GRANT CREATE ON d.* TO ann; GRANT SELECT ON d.t TO ann");
    ann.update(
        "CREATE VIEW d.v AS SELECT s, current_user() AS who FROM d.t WHERE n * n + length(s) < 3; GRANT SELECT ON d.v TO bob");
    Sql bob = users.as("bob");
    assertThat(bob.rows("SELECT * FROM d.v")).containsExactly("1|bob");
    assertThat(bob.rows("SELECT s FROM d.v WHERE CAST(s AS INT) = 1")).containsExactly("1");

    sql.update("REVOKE SELECT ON d.t FROM ann");
    assertThat(Users.outcome(bob, "SELECT * FROM d.v"))
        .startsWith("PERMISSION_DENIED View d.v cannot be read");

    sql.update("ALTER VIEW d.v AS SELECT 1 AS n");
    assertThat(Users.outcome(ann, "ALTER VIEW d.v AS SELECT s FROM d.t"))
        .startsWith("PERMISSION_DENIED");
  }

  @Test
  void rightsFollowRenamesEndWithDropsAndOutlastARestart() {
    sql.update(
        "GRANT SELECT (s) ON d.t TO ann; GRANT INSERT ON d.t TO ann; GRANT FILE ON SYSTEM TO ann");
    sql.update(
        "ALTER TABLE d.t RENAME u; ALTER TABLE d.u RENAME COLUMN s r; ALTER TABLE d.u RENAME COLUMN n s");
    List<String> granted =
        List.of(
            "ann|GRANT FILE ON *.* TO `ann`",
            "ann|GRANT INSERT ON `d`.`u` TO `ann`",
            "ann|GRANT SELECT (`r`) ON `d`.`u` TO `ann`");
    assertThat(ann.rows("SHOW GRANTS")).isEqualTo(granted);

    sql.update("DROP TABLE d.u; CREATE TABLE d.u (r INT)");
    assertThat(ann.rows("SHOW DATABASES")).containsExactly("information_schema");
    sql.update("DROP TABLE d.u FORCE; RECOVER TABLE d.u");
    start();
    assertThat(sql.rows("SHOW GRANTS FOR ann")).isEqualTo(granted);

    sql.update("REVOKE ALL ON d.u FROM ann; REVOKE FILE ON SYSTEM FROM ann");
    granted.forEach(row -> sql.update(row.substring("ann|".length())));
    assertThat(sql.rows("SHOW GRANTS FOR ann")).isEqualTo(granted);
    sql.update("ALTER TABLE d.u DROP COLUMN r, ADD COLUMN r INT");
    assertThat(sql.rows("SHOW GRANTS FOR ann")).isEqualTo(granted.subList(0, 2));
  }

  @Test
  void whoeverCreatesSomethingOwnsItButCannotReplaceAnothers() {
    sql.update("GRANT CREATE ON d.* TO ann");
    ann.update("USE d; DROP TABLE IF EXISTS mine; CREATE TABLE mine AS SELECT 1 AS n");
    assertThat(ann.ingest("mine", IngestMode.REPLACE, Sql.numbers(3))).isEqualTo(3);
    assertThat(ann.number("SELECT count(*) FROM mine")).isEqualTo(3);
    assertThatThrownBy(() -> ann.ingest("t", IngestMode.REPLACE, Sql.numbers(3)))
        .hasMessage("User ann lacks the DROP privilege on d.t");
    assertThat(Users.outcome(ann, "ALTER TABLE mine SWAP WITH t")).startsWith("PERMISSION_DENIED");
    assertThat(Users.outcome(ann, "GRANT SELECT ON d.t TO ann")).startsWith("PERMISSION_DENIED");
    assertThat(Users.outcome(ann, "CREATE TABLE copy AS SELECT * FROM t"))
        .startsWith("PERMISSION_DENIED");
    sql.update("DROP TABLE d.t");
    ann.update("RECOVER TABLE t");
    assertThat(Users.outcome(ann, "SELECT * FROM t")).startsWith("PERMISSION_DENIED");
  }

  @Test
  void revokingWhatWasNotGrantedIsAnError() {
    sql.update("GRANT SELECT ON d.* TO ann");
    assertThat(Users.outcome(sql, "REVOKE SELECT ON d.t FROM ann"))
        .startsWith("NOT_FOUND ann was granted no such right on d.t itself");
  }

  @Test
  void guessesAreThrottledByAddress() {
    for (int guess = 0; guess < 5; guess++) {
      assertThatThrownBy(() -> users.logIn("ann", "guess", "10.6.6.6"))
          .hasMessageContaining("is wrong");
    }
    assertThatThrownBy(
            () -> {
              // Each wait is twice the last, so one soon outlasts any pause of this thread.
              while (true) {
                Throwable refusal = catchThrowable(() -> users.logIn("ann", "guess", "10.6.6.6"));
                if (!refusal.getMessage().contains("is wrong")) {
                  throw refusal;
                }
              }
            })
        .hasMessageContaining("Too many logins");
    assertThat(users.as("ann").rows("SELECT 1")).containsExactly("1");
  }

  @Test
  void theAuditLogHasEveryOutcomeAndNoPassword() throws IOException {
    for (String statement :
        List.of(
            "SELECT 1",
            "SELECT * FROM d.t",
            "SET PASSWORD = 'pw-next'",
            "SET PASSWORD 'pw-typo'",
            "CREATE USER x IDENTIFED BY 'pw-typo'",
            "ALTER USER x IDENTIFIED BY pw-typo")) {
      assertThat(Users.outcome(ann, statement)).doesNotContain("pw");
    }
    assertThatThrownBy(() -> users.logIn("pw-misplaced", "", "10.0.0.2"))
        .hasMessageContaining("is wrong");
    assertThat(ann.rows("SELECT * FROM information_schema.audit_log")).isEmpty();
    start();
    assertThat(
            sql.rows(
                "SELECT user, client_ip, stmt, state FROM information_schema.audit_log WHERE user <> 'root' AND state <> 'SYNTAX_ERROR'"))
        .containsExactly(
            "ann|10.0.0.1|LOGIN|OK",
            "ann|10.0.0.1|SELECT 1|OK",
            "ann|10.0.0.1|SELECT * FROM d.t|NOT_FOUND",
            "ann|10.0.0.1|SET PASSWORD = '***'|OK",
            "|10.0.0.2|LOGIN|UNAUTHENTICATED",
            "ann|10.0.0.1|SELECT * FROM information_schema.audit_log|OK");
    try (Stream<Path> all = Files.walk(folder)) {
      for (Path file : all.filter(Files::isRegularFile).toList()) {
        assertThat(Files.readString(file, StandardCharsets.ISO_8859_1).contains("pw-"))
            .as("%s has a password", file)
            .isFalse();
      }
    }
  }
}
