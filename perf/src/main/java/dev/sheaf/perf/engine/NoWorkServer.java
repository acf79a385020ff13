package dev.sheaf.perf.engine;

import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import dev.sheaf.perf.suite.Orders;
import dev.sheaf.perf.suite.Table;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.arrow.flight.CallStatus;
import org.apache.arrow.flight.FlightDescriptor;
import org.apache.arrow.flight.FlightEndpoint;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.FlightProducer.CallContext;
import org.apache.arrow.flight.FlightProducer.ServerStreamListener;
import org.apache.arrow.flight.FlightServer;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.Location;
import org.apache.arrow.flight.PutResult;
import org.apache.arrow.flight.Result;
import org.apache.arrow.flight.Ticket;
import org.apache.arrow.flight.auth2.BasicCallHeaderAuthenticator;
import org.apache.arrow.flight.auth2.GeneratedBearerTokenAuthenticator;
import org.apache.arrow.flight.sql.BasicFlightSqlProducer;
import org.apache.arrow.flight.sql.impl.FlightSql.ActionClosePreparedStatementRequest;
import org.apache.arrow.flight.sql.impl.FlightSql.ActionCreatePreparedStatementRequest;
import org.apache.arrow.flight.sql.impl.FlightSql.ActionCreatePreparedStatementResult;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetSqlInfo;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandPreparedStatementQuery;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementQuery;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementUpdate;
import org.apache.arrow.flight.sql.impl.FlightSql.DoPutUpdateResult;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Schema;

/// Arrow's Flight SQL server with nothing behind it, which shows what the protocol alone costs. It
/// answers a query that ends in `orders_N` with N orders, by sending one record batch again and
/// again, any other with one order, and every update with a count of one.
public final class NoWorkServer extends BasicFlightSqlProducer {
  /// They fill about as large a message as Sheaf sends.
  private static final int BATCH_ROWS = 20_000;

  private static final Pattern COUNT = Pattern.compile("orders_(\\d+)$");

  private final BufferAllocator allocator;
  private final VectorSchemaRoot order;
  private final VectorSchemaRoot orders;

  private NoWorkServer(BufferAllocator allocator) {
    this.allocator = allocator;
    this.order = firstOrders(1, allocator);
    this.orders = firstOrders(BATCH_ROWS, allocator);
  }

  private static VectorSchemaRoot firstOrders(int count, BufferAllocator allocator) {
    Table table = new Orders(count).table("orders", "");
    VectorSchemaRoot root = VectorSchemaRoot.create(table.schema(), allocator);
    table.rows().get().fill(root, count);
    return root;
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
    return flight(command.getQueryBytes(), descriptor);
  }

  @Override
  public void createPreparedStatement(
      ActionCreatePreparedStatementRequest request,
      CallContext context,
      StreamListener<Result> listener) {
    var prepared =
        ActionCreatePreparedStatementResult.newBuilder()
            .setPreparedStatementHandle(request.getQueryBytes())
            .setDatasetSchema(ByteString.copyFrom(order.getSchema().serializeAsMessage()));
    listener.onNext(new Result(Any.pack(prepared.build()).toByteArray()));
    listener.onCompleted();
  }

  @Override
  public void closePreparedStatement(
      ActionClosePreparedStatementRequest request,
      CallContext context,
      StreamListener<Result> listener) {
    listener.onCompleted();
  }

  @Override
  public FlightInfo getFlightInfoPreparedStatement(
      CommandPreparedStatementQuery command, CallContext context, FlightDescriptor descriptor) {
    return flight(command.getPreparedStatementHandle(), descriptor);
  }

  /// Go's driver asks as it connects, and takes a refusal for the defaults.
  @Override
  public FlightInfo getFlightInfoSqlInfo(
      CommandGetSqlInfo request, CallContext context, FlightDescriptor descriptor) {
    throw CallStatus.UNIMPLEMENTED.toRuntimeException();
  }

  /// A ticket is the query's text.
  @Override
  public void getStream(CallContext context, Ticket ticket, ServerStreamListener listener) {
    Matcher count = COUNT.matcher(new String(ticket.getBytes(), StandardCharsets.UTF_8));
    if (!count.find()) {
      listener.start(order);
      listener.putNext();
      listener.completed();
      return;
    }
    AtomicLong left = new AtomicLong(Long.parseLong(count.group(1)));
    VectorSchemaRoot root = VectorSchemaRoot.create(orders.getSchema(), allocator);
    listener.start(root);
    Runnable send =
        () -> {
          while (left.get() > 0 && listener.isReady()) {
            int rows = (int) Math.min(left.get(), BATCH_ROWS);
            try (VectorSchemaRoot slice = orders.slice(0, rows);
                ArrowRecordBatch batch = new VectorUnloader(slice).getRecordBatch()) {
              new VectorLoader(root).load(batch);
            }
            listener.putNext();
            if (left.addAndGet(-rows) == 0) {
              listener.completed();
              root.close();
            }
          }
        };
    listener.setOnReadyHandler(send);
    send.run();
  }

  private FlightInfo flight(ByteString query, FlightDescriptor descriptor) {
    return new FlightInfo(
        order.getSchema(),
        descriptor,
        List.of(new FlightEndpoint(new Ticket(query.toByteArray()))),
        -1,
        -1);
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
    orders.close();
  }
}
