package dev.sheaf.spark;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.arrow.flight.FlightRuntimeException;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.types.StructType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A write that the server holds open. It expires there unless this driver lives to renew it. */
final class Stage {
  private static final long RENEWAL_SECONDS = 60;
  private static final Logger LOG = LoggerFactory.getLogger(Stage.class);
  private static final ScheduledExecutorService TIMER =
      Executors.newSingleThreadScheduledExecutor(
          new ThreadFactoryBuilder().setNameFormat("sheaf-stage-renewal").setDaemon(true).build());

  private final Client client;
  private final String id;
  private final Future<?> renewal;

  private Stage(Client client, Map<String, ?> request) {
    this.client = client;
    this.id = client.act("sheaf.stage.begin", request).path("stage").asText();
    this.renewal =
        TIMER.scheduleWithFixedDelay(
            () -> tell("sheaf.stage.renew"), RENEWAL_SECONDS, RENEWAL_SECONDS, TimeUnit.SECONDS);
  }

  static Stage of(Client client, TableName table, boolean overwrites, Options options) {
    return new Stage(
        client,
        Map.of(
            "database",
            table.database(),
            "table",
            table.name(),
            "replace",
            overwrites,
            "label",
            options.label(),
            "partial_update",
            options.partialUpdate()));
  }

  static Stage ofNewTable(Client client, String definition, boolean replaces) {
    return new Stage(client, Map.of("definition", definition, "replace", replaces));
  }

  DataWriterFactory writers(StructType schema) {
    return new PartWriter.Factory(client.login(), id, schema);
  }

  void commit(List<String> parts) {
    renewal.cancel(false);
    client.act("sheaf.stage.commit", Map.of("stage", id, "parts", parts));
  }

  void abort() {
    renewal.cancel(false);
    tell("sheaf.stage.abort");
  }

  /**
   * A failure changes nothing: the next renewal may get through, and an abandoned stage expires.
   */
  private void tell(String action) {
    try {
      client.act(action, Map.of("stage", id));
    } catch (FlightRuntimeException e) {
      LOG.warn("{} failed: {}", action, e.getMessage());
    }
  }
}
