package dev.sheaf.perf.engine;

import com.google.protobuf.Any;
import dev.sheaf.perf.suite.Table;
import dev.sheaf.server.access.RootPassword;
import dev.sheaf.server.cli.IngestCall;
import dev.sheaf.server.flight.IngestCommands;
import dev.sheaf.server.statement.IngestMode;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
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
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.TimeStampMicroTZVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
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

  private FlightConnection(ServerProcess server, String password, boolean ownsServer) {
    this.server = server;
    this.password = password;
    this.ownsServer = ownsServer;
    Location location = new Location(server.url());
    this.flight = FlightClient.builder(allocator, location).build();
    this.sql = new FlightSqlClient(flight);
    this.login = flight.authenticateBasicToken(RootPassword.USER, password).orElseThrow();
  }

  /// The first connection, which stops the server when it is closed.
  ///
  /// @param password is asked once the server is ready
  static FlightConnection owning(ServerProcess server, Supplier<String> password) {
    try {
      var _ = server.url();
      return new FlightConnection(server, password.get(), true);
    } catch (RuntimeException e) {
      server.close();
      throw e;
    }
  }

  /// Another connection to the same server.
  public FlightConnection another() {
    return new FlightConnection(server, password, false);
  }

  @Override
  public String version() throws Exception {
    SqlInfo[] wanted = {SqlInfo.FLIGHT_SQL_SERVER_VERSION};
    return String.valueOf(fetch(sql.getSqlInfo(wanted, login)).rows().getFirst().getLast());
  }

  @Override
  public void load(Table table) throws IOException {
    update(table.definition());
    write(table, "");
    update("ALTER TABLE " + table.name() + " CUMULATIVE COMPACT");
  }

  /// The table's own key decides what is replaced.
  @Override
  public void write(Table table, String key) throws IOException {
    Any ingest = Any.pack(IngestCommands.of(null, table.name(), IngestMode.APPEND));
    FlightDescriptor descriptor = FlightDescriptor.command(ingest.toByteArray());
    try (TableReader reader = new TableReader(table, allocator)) {
      IngestCall call = new IngestCall();
      call.run(
          flight.startPut(descriptor, reader.getVectorSchemaRoot(), call, login),
          reader::forEachBatch);
    }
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
          addRows(stream.getRoot(), rows);
        }
      }
    }
    return new Answer(rows);
  }

  /// Arrow gives dates and times as bare numbers.
  private static @Nullable Object valueOf(FieldVector column, int row) {
    if (column.isNull(row)) {
      return null;
    }
    return switch (column) {
      case DateDayVector days -> LocalDate.ofEpochDay(days.get(row));
      case TimeMicroVector times -> LocalTime.ofNanoOfDay(1000 * times.get(row));
      case TimeStampMicroTZVector times -> Instant.EPOCH.plus(times.get(row), ChronoUnit.MICROS);
      case ListVector lists ->
          IntStream.range(lists.getElementStartIndex(row), lists.getElementEndIndex(row))
              .<@Nullable Object>mapToObj(item -> valueOf(lists.getDataVector(), item))
              .toList();
      case StructVector structs ->
          structs.getChildrenFromFields().stream()
              .<@Nullable Object>map(field -> valueOf(field, row))
              .toList();
      default -> column.getObject(row);
    };
  }

  private static void addRows(VectorSchemaRoot batch, List<List<@Nullable Object>> rows) {
    for (int index = 0; index < batch.getRowCount(); index++) {
      List<@Nullable Object> row = new ArrayList<>(batch.getFieldVectors().size());
      for (FieldVector column : batch.getFieldVectors()) {
        row.add(valueOf(column, index));
      }
      rows.add(row);
    }
  }
}
