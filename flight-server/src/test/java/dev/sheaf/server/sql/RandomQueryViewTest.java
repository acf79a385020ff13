package dev.sheaf.server.sql;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Throwables;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.node.Node;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Any random query that can be a materialized view gives the same answer from that.
/// `-Dsheaf.random.schemas=300` tries more.
class RandomQueryViewTest {
  private static final int SCHEMAS = Integer.getInteger("sheaf.random.schemas", 5);
  private static final int QUERIES = 100;

  @Test
  void aQueryIsAnsweredFromItsOwnView(@TempDir Path folder) {
    int rewritten = 0;
    try (Node node = Node.start(SqlClient.config(folder))) {
      SqlClient helped = new SqlClient(node.openSession());
      SqlClient plain = new SqlClient(node.openSession());
      plain.run("SET enable_materialized_view_rewrite = false");
      for (int seed = 1; seed <= SCHEMAS; seed++) {
        helped.dropAll();
        Chance chance = new Chance(seed);
        RandomSchema schema = RandomSchema.generate(chance);
        schema.tables().forEach(table -> table.loadInto(helped));
        for (int count = 0; count < QUERIES; count++) {
          RandomQuery query =
              RandomQuery.generate(schema, new Choices.Recorder(chance.draw(Long.MAX_VALUE), null));
          String sql = Dialects.forSheaf(query.sql());
          query.views().forEach(view -> helped.run(Dialects.forSheaf(view)));
          SqlClient.Result expected;
          try {
            expected = plain.run(sql);
            helped.run("CREATE MATERIALIZED VIEW m%d REFRESH MANUAL AS %s".formatted(count, sql));
          } catch (SheafException e) {
            assertThat(e.code())
                .as("Seed %d: %s%n%s", seed, sql, Throwables.getStackTraceAsString(e))
                .isNotEqualTo(ErrorCode.INTERNAL);
            continue;
          }
          assertThat(Answers.difference(helped.run(sql), expected.rows(), query))
              .as("Seed %d: %s", seed, sql)
              .isEmpty();
          rewritten += helped.run("EXPLAIN " + sql).lines().getLast().contains(" is used") ? 1 : 0;
        }
      }
    }
    assertThat(rewritten).isGreaterThan(SCHEMAS * QUERIES / 5);
  }
}
