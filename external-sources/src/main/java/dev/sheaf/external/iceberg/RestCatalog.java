package dev.sheaf.external.iceberg;

import com.google.common.collect.ImmutableMap;
import com.google.common.io.Closeables;
import dev.sheaf.external.lake.Lake;
import dev.sheaf.external.lake.Snapshots;
import dev.sheaf.planner.catalog.ExternalCatalog;
import dev.sheaf.planner.catalog.SourceTable;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SessionCatalog.SessionContext;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.apache.iceberg.rest.RESTUtil;
import org.jspecify.annotations.Nullable;

/// An Iceberg catalog that is served over REST. Its databases are the top-level namespaces.
public final class RestCatalog implements ExternalCatalog {
  private final String name;
  private final Map<String, String> properties;
  private final IcebergFiles files;

  private final SessionContext context = SessionContext.createEmpty();
  private final AtomicReference<@Nullable RESTSessionCatalog> connected = new AtomicReference<>();

  /// @param properties as Iceberg's client takes them
  public RestCatalog(String name, Map<String, String> properties, Duration timeout, Lake lake) {
    String millis = String.valueOf(timeout.dividedBy(3).toMillis());
    this.name = name;
    this.properties =
        ImmutableMap.<String, String>builder()
            .putAll(properties)
            .put("rest.client.connection-timeout-ms", millis)
            .put("rest.client.socket-timeout-ms", millis)
            .put("rest.client.max-retries", "2")
            .put("rest-metrics-reporting-enabled", "false")
            .buildOrThrow();
    this.files = new IcebergFiles(lake, UnaryOperator.identity());
  }

  @Override
  public List<String> databaseNames() {
    return ask(
        rest ->
            rest.listNamespaces(context, Namespace.empty()).stream()
                .map(Namespace::toString)
                .toList(),
        List.of());
  }

  @Override
  public List<String> tableNames(String database) {
    return ask(
        rest ->
            rest.listTables(context, Namespace.of(database)).stream()
                .map(TableIdentifier::name)
                .toList(),
        List.of());
  }

  @Override
  public Optional<SourceTable> table(String database, String table, Moment moment) {
    String title = String.join(".", name, database, table);
    Optional<TableMetadata> found =
        ask(
            rest ->
                rest.loadTable(context, TableIdentifier.of(database, table))
                        instanceof HasTableOperations own
                    ? Optional.of(own.operations().current())
                    : Optional.empty(),
            Optional.empty());
    return found.map(
        metadata ->
            files
                .lake()
                .snapshots()
                .get(
                    title,
                    Arrays.asList(
                        this,
                        title,
                        moment,
                        metadata.uuid(),
                        metadata.metadataFileLocation(),
                        metadata.lastUpdatedMillis()),
                    () -> IcebergSnapshots.load(title, metadata, files, moment)));
  }

  @Override
  public void close() {
    close(connected.getAndSet(null));
  }

  private <T> T ask(Function<RESTSessionCatalog, T> question, T ifAbsent) {
    return Snapshots.reading(
        "Catalog " + name,
        () -> {
          try {
            return question.apply(client());
          } catch (NoSuchTableException | NoSuchNamespaceException absent) {
            return ifAbsent;
          }
        });
  }

  /// No lock is held, so that each statement waits for a slow server only once.
  private RESTSessionCatalog client() {
    RESTSessionCatalog known = connected.get();
    if (known != null) {
      return known;
    }
    RESTSessionCatalog rest =
        new RESTSessionCatalog(
            config ->
                HTTPClient.builder(config)
                    .uri(config.get("uri"))
                    .withHeaders(RESTUtil.configHeaders(config))
                    .build(),
            (_, _) -> files);
    rest.initialize(name, properties);
    known = connected.compareAndExchange(null, rest);
    close(known == null ? null : rest);
    return known == null ? rest : known;
  }

  private static void close(@Nullable RESTSessionCatalog rest) {
    try {
      Closeables.close(rest, /* swallowIOException= */ true);
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }
}
