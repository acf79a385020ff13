package dev.sheaf.perf.engine;

import com.google.common.base.Stopwatch;
import com.google.protobuf.Any;
import dev.sheaf.exec.type.Field;
import dev.sheaf.perf.suite.Suite;
import dev.sheaf.perf.suite.Table;
import dev.sheaf.server.access.RootPassword;
import dev.sheaf.server.cli.IngestCall;
import dev.sheaf.server.flight.IngestCommands;
import dev.sheaf.server.statement.IngestMode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.arrow.flight.CallOption;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.FlightDescriptor;
import org.apache.arrow.flight.FlightEndpoint;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.Location;
import org.apache.arrow.flight.sql.FlightSqlClient;
import org.apache.arrow.flight.sql.impl.FlightSql.SqlInfo;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.util.AutoCloseables;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/// Arrow's Flight SQL client, on a server in another process.
public final class FlightConnection implements Engine.Instance {
  private final ServerProcess server;
  private final BufferAllocator allocator = new RootAllocator();
  private final FlightClient flight;
  private final FlightSqlClient sql;
  private final CallOption login;
  private final String password;
  private final boolean ownsServer;

  private FlightConnection(ServerProcess server, String user, String password, boolean ownsServer) {
    this.server = server;
    this.password = password;
    this.ownsServer = ownsServer;
    Location location = new Location(server.url());
    this.flight = FlightClient.builder(allocator, location).build();
    this.sql = new FlightSqlClient(flight);
    this.login = flight.authenticateBasicToken(user, password).orElseThrow();
  }

  /// The first connection, which stops the server when it is closed.
  ///
  /// @param password is asked once the server is ready
  static FlightConnection owning(ServerProcess server, Supplier<String> password) {
    try {
      var _ = server.url();
      return new FlightConnection(server, RootPassword.USER, password.get(), true);
    } catch (RuntimeException e) {
      server.close();
      throw e;
    }
  }

  public URI url() {
    return server.url();
  }

  public String password() {
    return password;
  }

  /// Another connection to the same server.
  public FlightConnection another() {
    return as(RootPassword.USER, password);
  }

  public FlightConnection as(String user, String usersPassword) {
    return new FlightConnection(server, user, usersPassword, false);
  }

  @Override
  public String version() throws Exception {
    SqlInfo[] wanted = {SqlInfo.FLIGHT_SQL_SERVER_VERSION};
    return String.valueOf(fetch(sql.getSqlInfo(wanted, login)).rows().getFirst().getLast());
  }

  @Override
  public void create(Table table, Engine.Compression compression) {
    update(table.definition());
    if (compression == Engine.Compression.ZSTD) {
      update("ALTER TABLE %s SET ('compression' = 'ZSTD')".formatted(table.name()));
    }
  }

  /// Its tables, and then whatever else it sets up.
  public void load(Suite suite) throws Exception {
    for (Table table : suite.tables()) {
      load(table);
    }
    suite.setUp().forEach(statement -> update(statement.sql(0)));
  }

  /// The table's own key decides what is replaced.
  @Override
  public void write(Table table, String key) throws IOException {
    try (ArrowReader batches = new TableReader(table, allocator)) {
      ingest(table, batches);
    }
  }

  /// The server must have been started to read the file's folder.
  @Override
  public void insert(RowFile file) throws IOException {
    Table table = file.table();
    if (file.format() != RowFile.Format.ARROW) {
      insertFromFiles(file);
      return;
    }
    try (ArrowReader batches = file.batches(allocator)) {
      ingest(table, batches);
    }
  }

  /// The server must have the file in its `--files` folder.
  public void insertFromFiles(RowFile file) {
    boolean isCsv = file.format() == RowFile.Format.CSV || file.format() == RowFile.Format.CSV_GZ;
    String columns =
        file.table().fields().stream().map(Field::name).collect(Collectors.joining(", "));
    update(
        "INSERT INTO %s SELECT %s FROM FILES('%s'%s)"
            .formatted(
                file.table().name(),
                columns,
                file.path().getFileName(),
                isCsv ? ", 'keep_empty_rows' = 'true'" + textColumns(file.table()) : ""));
  }

  public URI httpUrl() {
    return server.httpUrl();
  }

  /// Text that looks like a number or a date would otherwise be read as one.
  private static String textColumns(Table table) {
    List<String> names =
        table.fields().stream().filter(field -> field.type().isText()).map(Field::name).toList();
    return names.isEmpty() ? "" : ", 'csv.text_columns' = '" + String.join(",", names) + "'";
  }

  private void ingest(Table table, ArrowReader batches) throws IOException {
    Any ingest = Any.pack(IngestCommands.of(null, table.name(), IngestMode.APPEND));
    FlightDescriptor descriptor = FlightDescriptor.command(ingest.toByteArray());
    IngestCall call = new IngestCall();
    call.run(
        flight.startPut(descriptor, batches.getVectorSchemaRoot(), call, login),
        send -> {
          try {
            while (batches.loadNextBatch()) {
              send.run();
            }
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  @Override
  public Duration settle(Table table) {
    Stopwatch stopwatch = Stopwatch.createStarted();
    update("ALTER TABLE " + table.name() + " CUMULATIVE COMPACT");
    return stopwatch.elapsed();
  }

  @Override
  public void update(String text) {
    sql.executeUpdate(text, login);
  }

  @Override
  public Answer run(String text) throws Exception {
    return fetch(sql.execute(text, login));
  }

  @Override
  public ProcessHandle process() {
    return server.handle();
  }

  @Override
  public void close() {
    try (var _ = ownsServer ? server : null) {
      AutoCloseables.close(flight, allocator);
    } catch (Exception e) {
      throw new IllegalStateException("Sheaf did not close", e);
    }
  }

  @SuppressWarnings("try") // FlightStream's close may throw anything.
  private Answer fetch(FlightInfo info) throws Exception {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (FlightEndpoint endpoint : info.getEndpoints()) {
      try (FlightStream stream = sql.getStream(endpoint.getTicket(), login)) {
        while (stream.next()) {
          ArrowRows.addRows(stream.getRoot(), rows);
        }
      }
    }
    return new Answer(rows);
  }
}
