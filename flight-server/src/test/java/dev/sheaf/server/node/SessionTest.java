package dev.sheaf.server.node;

import static dev.sheaf.server.node.Sql.config;
import static dev.sheaf.server.node.Sql.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.server.information.Listing;
import dev.sheaf.server.statement.Cancellation;
import dev.sheaf.server.statement.IngestMode;
import dev.sheaf.server.statement.Parameter;
import dev.sheaf.server.statement.PreparedStatement;
import dev.sheaf.server.statement.Query;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SessionTest {
  @TempDir Path temporary;
  private Node node;
  private Sql sql;

  @BeforeEach
  void start() throws IOException {
    Path files = Files.createDirectory(temporary.resolve("files"));
    node = Node.start(config(temporary.resolve("data")).withFilesFolder(files));
    sql = new Sql(node);
  }

  @AfterEach
  void stop() {
    node.close();
    assertThat(node.budget().used()).as("memory that leaked").isZero();
  }

  @Test
  void eachIngestModeDoesWhatItSays() {
    assertThatThrownBy(() -> sql.ingest("t", IngestMode.APPEND, numbers(1)))
        .hasMessage("Table main.t does not exist");
    assertThat(sql.ingest("t", IngestMode.CREATE, numbers(3))).isEqualTo(3);
    assertThatThrownBy(() -> sql.ingest("T", IngestMode.CREATE, numbers(1)))
        .hasFieldOrPropertyWithValue("code", ErrorCode.ALREADY_EXISTS);
    sql.ingest("t", IngestMode.APPEND, numbers(2));
    sql.ingest("t", IngestMode.CREATE_OR_APPEND, numbers(1));
    assertThat(sql.rows("SELECT n FROM t ORDER BY n"))
        .containsExactly("0", "0", "0", "1", "1", "2");

    Runnable oldRowsStay = () -> assertThat(sql.number("SELECT count(*) FROM t")).isEqualTo(6);
    sql.ingest("t", IngestMode.REPLACE, numbers(400_000, oldRowsStay));
    assertThat(sql.number("SELECT count(*) FROM t")).isEqualTo(400_000);

    sql.ingest("empty", IngestMode.CREATE_OR_APPEND, numbers(0));
    sql.ingest("Fresh", IngestMode.REPLACE, numbers(1));
    assertThat(sql.session().tables("MAIN").stream().map(Listing::name))
        .containsExactly("empty", "Fresh", "t");
  }

  @Test
  void aQuerySeesWhatWasCommittedAfterItWasPlanned() {
    sql.update("CREATE TABLE t (day DATE) PARTITION BY date_trunc('day', day)");
    Query query = sql.session().prepare("SELECT count(*) FROM t").bind(List.of());
    sql.update("INSERT INTO t VALUES ('2026-01-01')");
    assertThat(Sql.rows(query)).containsExactly("1");
  }

  @Test
  void aPreparedStatementFollowsItsTableAndItsSession() {
    sql.update("CREATE TABLE t AS SELECT 1 AS a");
    PreparedStatement all = sql.session().prepare("SELECT * FROM t");
    Query early = all.bind(List.of());
    sql.update("DROP TABLE t; CREATE TABLE t AS SELECT 'x' AS b, 2 AS c");
    assertThat(Sql.rows(all.bind(List.of()))).containsExactly("x|2");
    assertThatThrownBy(() -> Sql.rows(early))
        .hasFieldOrPropertyWithValue("code", ErrorCode.CONFLICT);

    sql.update("CREATE DATABASE other; USE OTHER; CREATE TABLE t AS SELECT 3 AS d");
    assertThat(Sql.rows(all.bind(List.of()))).containsExactly("3");
    assertThat(sql.session().database()).isEqualTo("other");
    assertThat(node.openSession().database()).isEqualTo("main");
  }

  @Test
  void rowsOfParametersAreOneWrite() {
    sql.update("CREATE TABLE t (n TINYINT)");
    PreparedStatement insert = sql.session().prepare("INSERT INTO t VALUES (?)");
    assertThatThrownBy(() -> insert.update(numbers(129), new Cancellation()))
        .hasMessageContaining("128");
    assertThat(insert.update(numbers(0), new Cancellation())).isZero();
    assertThat(insert.update(numbers(128), new Cancellation())).isEqualTo(128);

    PreparedStatement count = sql.session().prepare("SELECT count(*) FROM t WHERE n < ?");
    assertThat(Sql.rows(count.bind(List.of(new Parameter(DataType.INT, Value.of(5))))))
        .containsExactly("5");
    assertThat(Sql.rows(count.bind(numbers(1)))).containsExactly("0");
  }

  @Test
  void aScriptStopsAtItsFirstFailure() {
    sql.update("CREATE TABLE t (n INT)");
    assertThat(sql.update("INSERT INTO t VALUES (1), (2); SELECT 1; INSERT INTO t VALUES (3)"))
        .isEqualTo(3);
    assertThatThrownBy(() -> sql.update("INSERT INTO t VALUES (4); DROP TABLE u; DROP TABLE t"))
        .hasFieldOrPropertyWithValue("code", ErrorCode.NOT_FOUND);
    sql.update(
        """
        DROP TABLE IF EXISTS nowhere.u; DROP DATABASE IF EXISTS nowhere;
        CREATE DATABASE IF NOT EXISTS main; CREATE TABLE IF NOT EXISTS t AS SELECT 9 AS n
        """);
    assertThat(sql.number("SELECT sum(n) FROM t")).isEqualTo(10);
  }

  @Test
  void filesAreReadFromTheFilesFolderAlone() throws IOException {
    Files.writeString(temporary.resolve("files/inside.csv"), "n\n7\n");
    Path outside = Files.writeString(temporary.resolve("outside.csv"), "n\n8\n");
    Files.createSymbolicLink(temporary.resolve("files/link.csv"), outside);
    assertThat(sql.rows("SELECT n FROM FILES('inside.csv')")).containsExactly("7");
    for (String path : List.of("../outside.csv", "link.csv", "*.csv", outside.toString())) {
      assertThatThrownBy(() -> sql.rows("SELECT n FROM FILES('" + path + "')"))
          .hasFieldOrPropertyWithValue("code", ErrorCode.PERMISSION_DENIED);
    }
    try (Node closed = Node.start(config(temporary.resolve("other")))) {
      assertThatThrownBy(() -> new Sql(closed).rows("SELECT n FROM FILES('inside.csv')"))
          .hasMessageContaining("--files");
    }
  }
}
