package dev.sheaf.perf.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.perf.suite.EventsSuite;
import dev.sheaf.perf.suite.Orders;
import dev.sheaf.perf.suite.Suites;
import dev.sheaf.perf.suite.Table;
import dev.sheaf.perf.suite.TpchSuite;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClickHouseEngineTest {
  private static final Table EVENTS = EventsSuite.of(50_000).tables().getFirst();

  @TempDir Path data;

  @Test
  void aTableHasSheafsOrderAndPartitions() throws Exception {
    try (Engine.Instance clickHouse = Suites.clickHouse().start(data, Suites.LIMITS)) {
      clickHouse.load(EVENTS);

      assertThat(clickHouse.run("SHOW CREATE TABLE events").rows().getFirst().getFirst())
          .asString()
          .contains("ORDER BY (event_time, event_id)", "`region` LowCardinality(String)");
      assertThat(clickHouse.run("SELECT toInt64(uniqExact(_partition_id)) FROM events").rows())
          .containsExactly(List.of(26L));
    }
  }

  @Test
  void smallPartsAreMergedOnceItHasSettled() throws Exception {
    Table orders = new Orders(1_000).table("orders", "DUPLICATE KEY (" + Orders.KEY + ")");
    try (Engine.Instance clickHouse = Suites.clickHouse().start(data, Suites.LIMITS)) {
      clickHouse.create(orders, Engine.Compression.DEFAULT);
      for (int i = 0; i < 12; i++) {
        clickHouse.write(orders, "");
      }

      clickHouse.settle(orders);

      // The parts that were replaced would be counted too.
      String parts =
          "SELECT count() < 12, toInt64(sum(rows)) FROM system.parts WHERE table = 'orders'";
      assertThat(clickHouse.run(parts).rows()).containsExactly(List.of(1L, 12_000L));
    }
  }

  @Test
  void aFailedInsertLeavesTheSessionUsable() throws Exception {
    try (Engine.Instance clickHouse = Suites.clickHouse().start(data, Suites.LIMITS)) {
      assertThatThrownBy(() -> clickHouse.write(EVENTS, "")).hasMessageContaining("UNKNOWN_TABLE");

      assertThat(clickHouse.run("SELECT 200").rows()).containsExactly(List.of(200L));
    }
  }

  @Test
  void onlyTextWithFewValuesHasLowCardinality() throws Exception {
    Table customers =
        TpchSuite.of(0.01).tables().stream()
            .filter(table -> table.name().equals("customer"))
            .findFirst()
            .orElseThrow();

    assertThat(RepetitiveColumns.of(customers)).containsExactly("c_mktsegment");
  }
}
