package dev.sheaf.server.flight;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.server.statement.IngestOptions;
import dev.sheaf.server.statement.Parameter;
import dev.sheaf.server.statement.PreparedStatement;
import dev.sheaf.server.statement.Query;
import dev.sheaf.server.statement.Session;
import dev.sheaf.server.statement.Upload;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.arrow.flight.CancelFlightInfoRequest;
import org.apache.arrow.flight.CancelStatus;
import org.apache.arrow.flight.CloseSessionRequest;
import org.apache.arrow.flight.CloseSessionResult;
import org.apache.arrow.flight.FlightDescriptor;
import org.apache.arrow.flight.FlightEndpoint;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.FlightProducer.CallContext;
import org.apache.arrow.flight.FlightProducer.ServerStreamListener;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.Location;
import org.apache.arrow.flight.PutResult;
import org.apache.arrow.flight.Result;
import org.apache.arrow.flight.SchemaResult;
import org.apache.arrow.flight.Ticket;
import org.apache.arrow.flight.sql.FlightSqlUtils;
import org.apache.arrow.flight.sql.impl.FlightSql.ActionClosePreparedStatementRequest;
import org.apache.arrow.flight.sql.impl.FlightSql.ActionCreatePreparedStatementRequest;
import org.apache.arrow.flight.sql.impl.FlightSql.ActionCreatePreparedStatementResult;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandPreparedStatementQuery;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandPreparedStatementUpdate;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementIngest;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementQuery;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementUpdate;
import org.apache.arrow.flight.sql.impl.FlightSql.DoPutUpdateResult;
import org.apache.arrow.flight.sql.impl.FlightSql.TicketStatementQuery;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;

/// The Flight SQL calls that run statements.
///
/// A query is planned in GetFlightInfo and runs under DoGet, the only call that drivers cancel. Any
/// other statement has finished by the time that its one call returns.
final class StatementProducer extends MetadataProducer {
  private static final Schema NO_COLUMNS = new Schema(List.of());
  private static final long UNKNOWN = -1;

  private final Logins logins;
  private final Tickets tickets;
  private final SplitResults splits;
  private final Stages stages;
  private final MemoryBudget budget;
  private final BufferAllocator allocator;

  StatementProducer(
      Holdings holdings,
      Supplier<ServerInfo> info,
      MemoryBudget budget,
      BufferAllocator allocator) {
    super(info, allocator);
    this.logins = holdings.logins();
    this.tickets = holdings.tickets();
    this.splits = holdings.splits();
    this.stages = holdings.stages();
    this.budget = budget;
    this.allocator = allocator;
  }

  @Override
  Session session(CallContext context) {
    return logins.find(context.peerIdentity()).session();
  }

  @Override
  public FlightInfo getFlightInfoStatement(
      CommandStatementQuery command, CallContext context, FlightDescriptor descriptor) {
    return execute(
        session(context).prepareToRun(command.getQuery()), List.of(), context, descriptor);
  }

  @Override
  public FlightInfo getFlightInfoPreparedStatement(
      CommandPreparedStatementQuery command, CallContext context, FlightDescriptor descriptor) {
    Handles.Handle handle = handles(context).find(command.getPreparedStatementHandle());
    // Drivers bind before every execution, so values left from the last one would be a mistake.
    List<Parameter> parameters = requireNonNull(handle.parameters().getAndSet(List.of()));
    return execute(handle.statement(), parameters, context, descriptor);
  }

  @Override
  public SchemaResult getSchemaStatement(
      CommandStatementQuery command, CallContext context, FlightDescriptor descriptor) {
    return new SchemaResult(
        WireSchemas.ofResult(session(context).prepare(command.getQuery()).fields()));
  }

  @Override
  public SchemaResult getSchemaPreparedStatement(
      CommandPreparedStatementQuery command, CallContext context, FlightDescriptor descriptor) {
    Handles.Handle handle = handles(context).find(command.getPreparedStatementHandle());
    return new SchemaResult(WireSchemas.ofResult(handle.statement().fields()));
  }

  @Override
  public void getStreamStatement(
      TicketStatementQuery ticket, CallContext context, ServerStreamListener listener) {
    Owned id = owned(ticket.getStatementHandle(), context);
    if (SplitResults.isHandle(id)) {
      ResultStream.run(
          new Tickets.Entry(splits.claim(id, session(context))),
          listener,
          allocator,
          () -> splits.finish(id));
    } else {
      ResultStream.run(tickets.claim(id), listener, allocator, () -> tickets.finish(id));
    }
  }

  /// Plans and runs a statement in one call. An update gives a result without columns.
  void getStreamOfText(String sql, CallContext context, ServerStreamListener listener) {
    PreparedStatement statement = session(context).prepareToRun(sql);
    if (statement.returnsRows()) {
      ResultStream.run(new Tickets.Entry(statement.bind(List.of())), listener, allocator, () -> {});
      return;
    }
    var _ = statement.update(List.of(), Calls.cancellation());
    listener.start(VectorSchemaRoot.create(NO_COLUMNS, allocator));
    listener.completed();
  }

  @Override
  public void cancelFlightInfo(
      CancelFlightInfoRequest request, CallContext context, StreamListener<CancelStatus> listener) {
    boolean found = false;
    for (FlightEndpoint endpoint : request.getInfo().getEndpoints()) {
      Any ticket = FlightSqlUtils.parseOrThrow(endpoint.getTicket().getBytes());
      Owned id =
          owned(
              FlightSqlUtils.unpackOrThrow(ticket, TicketStatementQuery.class).getStatementHandle(),
              context);
      found |= SplitResults.isHandle(id) ? splits.cancel(id) : tickets.cancel(id);
    }
    reply(listener, found ? CancelStatus.CANCELLING : CancelStatus.NOT_CANCELLABLE);
  }

  /// JDBC runs a statement whose schema has no columns as an update.
  @Override
  public void createPreparedStatement(
      ActionCreatePreparedStatementRequest request,
      CallContext context,
      StreamListener<Result> listener) {
    String sql = request.getQuery();
    PreparedStatement statement = session(context).prepare(sql);
    var prepared =
        ActionCreatePreparedStatementResult.newBuilder()
            .setDatasetSchema(WireSchemas.serialize(WireSchemas.ofResult(statement.fields())))
            .setParameterSchema(
                WireSchemas.serialize(WireSchemas.ofParameters(statement.parameterTypes())))
            .setIsUpdate(!statement.returnsRows())
            .setPreparedStatementHandle(handles(context).add(statement, sql.length()));
    reply(listener, new Result(Any.pack(prepared.build()).toByteArray()));
  }

  @Override
  public void closePreparedStatement(
      ActionClosePreparedStatementRequest request,
      CallContext context,
      StreamListener<Result> listener) {
    handles(context).close(request.getPreparedStatementHandle());
    listener.onCompleted();
  }

  @Override
  public void closeSession(
      CloseSessionRequest request,
      CallContext context,
      StreamListener<CloseSessionResult> listener) {
    logins.end(context.peerIdentity());
    reply(listener, new CloseSessionResult(CloseSessionResult.Status.CLOSED));
  }

  @Override
  public Runnable acceptPutStatement(
      CommandStatementUpdate command,
      CallContext context,
      FlightStream stream,
      StreamListener<PutResult> acks) {
    return () ->
        acknowledge(session(context).update(command.getQuery(), Calls.cancellation()), acks);
  }

  @Override
  public Runnable acceptPutPreparedStatementUpdate(
      CommandPreparedStatementUpdate command,
      CallContext context,
      FlightStream stream,
      StreamListener<PutResult> acks) {
    return () ->
        update(
            handles(context).find(command.getPreparedStatementHandle()).statement(), stream, acks);
  }

  /// Runs a statement with the stream's rows as its parameters.
  void update(PreparedStatement statement, FlightStream stream, StreamListener<PutResult> acks) {
    StreamUpload parameters = new StreamUpload(stream);
    acknowledge(
        parameters.fields().isEmpty()
            ? statement.update(List.of(), Calls.cancellation())
            : statement.update(parameters, Calls.cancellation()),
        acks);
  }

  @Override
  public Runnable acceptPutPreparedStatementQuery(
      CommandPreparedStatementQuery command,
      CallContext context,
      FlightStream stream,
      StreamListener<PutResult> acks) {
    return () ->
        handles(context)
            .find(command.getPreparedStatementHandle())
            .parameters()
            .set(new StreamUpload(stream).toParameters(budget));
  }

  @Override
  public Runnable acceptPutStatementBulkIngest(
      CommandStatementIngest command,
      CallContext context,
      FlightStream stream,
      StreamListener<PutResult> acks) {
    return () -> {
      if (command.hasTransactionId()) {
        Owned stage = owned(command.getTransactionId(), context);
        acknowledge(
            stages.add(
                stage,
                IngestCommands.partOf(command),
                () -> new StreamUpload(stream),
                Calls.cancellation()),
            acks);
        return;
      }
      IngestOptions options = IngestCommands.optionsOf(command, Calls.headers(context));
      if (!command.getCatalog().isEmpty()) {
        requireOurCatalog(command.getCatalog());
      }
      String database = Strings.emptyToNull(command.getSchema());
      Upload rows = new StreamUpload(stream);
      acknowledge(
          session(context)
              .ingest(database, command.getTable(), options, rows, Calls.cancellation()),
          acks);
    };
  }

  private FlightInfo execute(
      PreparedStatement statement,
      List<Parameter> parameters,
      CallContext context,
      FlightDescriptor descriptor) {
    if (!statement.returnsRows()) {
      long rows = statement.update(parameters, Calls.cancellation());
      return new FlightInfo(NO_COLUMNS, descriptor, List.of(), UNKNOWN, rows);
    }
    Query query = statement.bind(parameters);
    String most = Calls.headers(context).get(SplitResults.HEADER);
    if (most == null) {
      Tickets.Entry entry = new Tickets.Entry(query);
      return flight(
              entry.schema(),
              List.of(new SplitResults.Endpoint(tickets.issue(entry, session(context)), null)),
              descriptor)
          .build();
    }
    SplitResults.Issued split = splits.issue(query, most, session(context));
    return flight(WireSchemas.ofResult(query.fields()), split.endpoints(), descriptor)
        .setAppMetadata(
            ("{\"estimated_rows\":" + split.estimatedRows() + "}").getBytes(StandardCharsets.UTF_8))
        .build();
  }

  private static FlightInfo.Builder flight(
      Schema schema, List<SplitResults.Endpoint> parts, FlightDescriptor descriptor) {
    List<FlightEndpoint> endpoints = new ArrayList<>();
    for (SplitResults.Endpoint part : parts) {
      var statement =
          TicketStatementQuery.newBuilder()
              .setStatementHandle(ByteString.copyFromUtf8(part.handle()))
              .build();
      Ticket ticket = new Ticket(Any.pack(statement).toByteArray());
      String home = part.home();
      endpoints.add(
          home == null
              ? new FlightEndpoint(ticket)
              : new FlightEndpoint(
                  ticket, new Location(URI.create(home)), Location.reuseConnection()));
    }
    return FlightInfo.builder(schema, descriptor, endpoints).setOrdered(true);
  }

  private void acknowledge(long rows, StreamListener<PutResult> acks) {
    byte[] count = DoPutUpdateResult.newBuilder().setRecordCount(rows).build().toByteArray();
    // Outside the budget: the write has committed, so its answer must not fail for memory.
    try (ArrowBuf buffer = allocator.buffer(count.length)) {
      buffer.writeBytes(count);
      acks.onNext(PutResult.metadata(buffer));
    }
  }

  private Owned owned(ByteString id, CallContext context) {
    return new Owned(id.toStringUtf8(), session(context));
  }

  private Handles handles(CallContext context) {
    return logins.find(context.peerIdentity()).handles();
  }
}
