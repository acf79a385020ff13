package dev.sheaf.perf.engine;

import com.google.protobuf.Any;
import com.google.protobuf.Message;
import dev.sheaf.perf.suite.Orders;
import dev.sheaf.perf.suite.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.flight.FlightDescriptor;
import org.apache.arrow.flight.FlightEndpoint;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.FlightServer;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.Location;
import org.apache.arrow.flight.PutResult;
import org.apache.arrow.flight.Ticket;
import org.apache.arrow.flight.auth2.BasicCallHeaderAuthenticator;
import org.apache.arrow.flight.auth2.GeneratedBearerTokenAuthenticator;
import org.apache.arrow.flight.sql.BasicFlightSqlProducer;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementQuery;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementUpdate;
import org.apache.arrow.flight.sql.impl.FlightSql.DoPutUpdateResult;
import org.apache.arrow.flight.sql.impl.FlightSql.TicketStatementQuery;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;

/// Arrow's Flight SQL server with nothing behind it, which shows what the protocol alone costs. It
/// answers every query with one order, and every update with a count of one.
public final class NoWorkServer extends BasicFlightSqlProducer {
  private final BufferAllocator allocator;
  private final VectorSchemaRoot order;

  private NoWorkServer(BufferAllocator allocator) {
    Table orders = new Orders(1).table("orders", "");
    this.allocator = allocator;
    this.order = VectorSchemaRoot.create(orders.schema(), allocator);
    orders.rows().get().fill(order, 1);
  }

  /// In a process of its own.
  public static FlightConnection start(Engine.Limits limits) throws IOException {
    List<String> command = new ArrayList<>(ServerProcess.javaCommand(NoWorkServer.class));
    command.add(1, "-XX:ActiveProcessorCount=" + limits.threads());
    return FlightConnection.owning(new ServerProcess(new ProcessBuilder(command)), () -> "");
  }

  static void main() throws IOException, InterruptedException {
    BufferAllocator allocator = new RootAllocator();
    FlightServer server =
        FlightServer.builder(
                allocator, Location.forGrpcInsecure("127.0.0.1", 0), new NoWorkServer(allocator))
            .headerAuthenticator(
                new GeneratedBearerTokenAuthenticator(
                    new BasicCallHeaderAuthenticator((user, _) -> () -> user)))
            .build()
            .start();
    // Being told to stop is how it is meant to end.
    Runtime.getRuntime().addShutdownHook(new Thread(() -> Runtime.getRuntime().halt(0)));
    System.out.println("grpc://127.0.0.1:" + server.getPort());
    server.awaitTermination();
  }

  @Override
  public FlightInfo getFlightInfoStatement(
      CommandStatementQuery command, CallContext context, FlightDescriptor descriptor) {
    return generateFlightInfo(
        TicketStatementQuery.getDefaultInstance(), descriptor, order.getSchema());
  }

  @Override
  public void getStreamStatement(
      TicketStatementQuery ticket, CallContext context, ServerStreamListener listener) {
    listener.start(order);
    listener.putNext();
    listener.completed();
  }

  @Override
  public Runnable acceptPutStatement(
      CommandStatementUpdate command,
      CallContext context,
      FlightStream stream,
      StreamListener<PutResult> acks) {
    return () -> {
      byte[] count = DoPutUpdateResult.newBuilder().setRecordCount(1).build().toByteArray();
      try (ArrowBuf buffer = allocator.buffer(count.length)) {
        buffer.writeBytes(count);
        acks.onNext(PutResult.metadata(buffer));
      }
    };
  }

  @Override
  protected <T extends Message> List<FlightEndpoint> determineEndpoints(
      T request, FlightDescriptor descriptor, Schema schema) {
    return List.of(new FlightEndpoint(new Ticket(Any.pack(request).toByteArray())));
  }

  @Override
  public void close() {
    order.close();
  }
}
