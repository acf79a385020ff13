package dev.sheaf.server.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import dev.sheaf.server.Folders;
import dev.sheaf.server.Jvms;
import dev.sheaf.server.faults.FaultyProvider;
import dev.sheaf.server.node.CrashWriter.End;
import java.io.BufferedReader;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Stops a [CrashWriter] at random moments, again and again on one folder.
/// `-Dsheaf.crash.rounds=200` makes a soak of it.
class CrashTest {
  private static final int ROUNDS = Integer.getInteger("sheaf.crash.rounds", 3);

  private final ListMultimap<String, Long> acknowledged = ArrayListMultimap.create();
  @TempDir private Path folder;
  @TempDir private Path scratch;

  @Test
  void aKillLosesNoAcknowledgedRowAndLeavesNoPartialStatement() throws Exception {
    crashRepeatedly(_ -> End.KILL);
  }

  @Test
  void norDoesALossOfPowerOrAFullDisk() throws Exception {
    crashRepeatedly(round -> round % 3 == 1 ? End.FULL_DISK_AND_POWER_CUT : End.POWER_CUT);
  }

  private void crashRepeatedly(IntFunction<End> ends) throws Exception {
    try (Node node = Node.start(Sql.config(folder))) {
      new Sql(node).update(CrashWriter.TABLES);
    }
    Random random = new Random(1);
    for (int round = 0; round < ROUNDS; round++) {
      writeUntilStopped(round, ends.apply(round), random.nextInt(20, 150));
      assertThat(FolderCheck.run(folder).problems()).as("round %d", round).isEmpty();
      // Mostly the next writer recovers by itself, and so may be stopped while it tidies up.
      if (round % 4 == 3 || round == ROUNDS - 1) {
        try (Node node = Node.start(Sql.config(folder))) {
          Sql plain = new Sql(node);
          plain.update("SET enable_materialized_view_rewrite = false");
          checkTables(plain);
          checkViews(new Sql(node), plain);
        }
        assertThat(Folders.find(folder, "*.seg"))
            .isNotEmpty()
            .hasSize(FolderCheck.run(folder).segments());
      }
    }
  }

  private void checkTables(Sql sql) {
    assertThat(new HashSet<>(sql.rows("SELECT DISTINCT statement FROM appended")))
        .containsAll(Lists.transform(acknowledged.get("appended"), String::valueOf));
    assertThat(
            sql.rows(
                "SELECT statement FROM appended GROUP BY statement, size HAVING count(*) <> size AND (size, count(*)) <> (5000, 10)"))
        .isEmpty();
    for (int size : List.of(5, CrashWriter.KEYS)) {
      checkAllRowsAlike(
          sql, "replaced WHERE size = " + size, size, acknowledged.get("replaced " + size));
    }
    checkAllRowsAlike(sql, "summed", 20, acknowledged.get("summed"));
    assertThat(sql.number("SELECT coalesce(min(writes), 0) FROM summed"))
        .isEqualTo(sql.number("SELECT coalesce(max(writes), 0) FROM summed"))
        .isBetween(
            (long) acknowledged.get("summed").size(),
            acknowledged.get("summed").size() + 3L * ROUNDS);
    assertThat(sql.rows("SELECT count(*), sum(balance) FROM accounts"))
        .containsExactly(CrashWriter.KEYS + "|0");
    assertThat(sql.number("SELECT balance FROM accounts WHERE n = 1"))
        .isGreaterThanOrEqualTo(acknowledged.get("accounts").size());
  }

  /// Both as the crash left them, and once they have been refreshed.
  private static void checkViews(Sql sql, Sql plain) {
    for (String view : sql.rows("SELECT table_name FROM information_schema.materialized_views")) {
      String query = "SELECT * FROM " + view;
      assertThat(sql.rows(query)).containsExactlyInAnyOrderElementsOf(plain.rows(query));
      sql.update("REFRESH MATERIALIZED VIEW " + view);
      assertThat(sql.rows(query)).containsExactlyInAnyOrderElementsOf(plain.rows(query));
    }
    assertThat(sql.rows("EXPLAIN SELECT * FROM by_size"))
        .contains("MATERIALIZED VIEW main.by_size is used");
  }

  /// They are all from one statement, no earlier than the last that was acknowledged.
  private static void checkAllRowsAlike(Sql sql, String rows, int count, List<Long> statements) {
    if (!statements.isEmpty()) {
      assertThat(sql.rows("SELECT count(*), count(DISTINCT statement) FROM " + rows))
          .containsExactly(count + "|1");
      assertThat(sql.number("SELECT max(statement) FROM " + rows))
          .isGreaterThanOrEqualTo(statements.getLast());
    }
  }

  private void writeUntilStopped(int round, End end, int statements) throws Exception {
    ProcessBuilder command =
        Jvms.running(
            CrashWriter.class, folder.toString(), scratch.toString(), "" + round, end.name());
    command.command().add(1, "-XX:TieredStopAtLevel=1");
    if (end != End.KILL) {
      command.command().add(1, FaultyProvider.JVM_FLAG);
    }
    Process child = command.start();
    StringBuilder otherOutput = new StringBuilder();
    int left = statements;
    try (BufferedReader output = child.inputReader()) {
      for (String line = output.readLine(); line != null; line = output.readLine()) {
        if (!line.startsWith(CrashWriter.ACKNOWLEDGED)) {
          otherOutput.append(line).append('\n');
          continue;
        }
        int colon = line.indexOf(':');
        acknowledged.put(
            line.substring(CrashWriter.ACKNOWLEDGED.length(), colon),
            Long.valueOf(line.substring(colon + 1)));
        if (--left == 0 && end == End.KILL) {
          assertThatThrownBy(() -> FolderCheck.run(folder))
              .isInstanceOf(FolderInUseException.class);
          // Unlike the process's own method, this leaves its output to be read to the end.
          child.toHandle().destroyForcibly();
        }
      }
      assertThat(child.waitFor())
          .as("the exit status of round %d; output: %s", round, otherOutput)
          .isEqualTo(CrashWriter.KILLED);
    } finally {
      child.destroyForcibly().waitFor();
    }
  }
}
