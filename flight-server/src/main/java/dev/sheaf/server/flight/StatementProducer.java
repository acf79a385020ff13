package dev.sheaf.server.flight;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.server.statement.Cancellation;
import dev.sheaf.server.statement.IngestOptions;
import dev.sheaf.server.statement.Parameter;
import dev.sheaf.server.statement.PreparedStatement;
import dev.sheaf.server.statement.Query;
import dev.sheaf.server.statement.Session;
import dev.sheaf.server.statement.Upload;
import io.grpc.Context;
import java.util.List;
import org.apache.arrow.flight.Action;
import org.apache.arrow.flight.CancelFlightInfoRequest;
import org.apache.arrow.flight.CancelStatus;
import org.apache.arrow.flight.CloseSessionRequest;
import org.apache.arrow.flight.CloseSessionResult;
import org.apache.arrow.flight.FlightConstants;
import org.apache.arrow.flight.FlightDescriptor;
import org.apache.arrow.flight.FlightEndpoint;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.FlightStream;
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
  private final MemoryBudget budget;
  private final BufferAllocator allocator;

  StatementProducer(
      Logins logins,
      Tickets tickets,
      ServerInfo info,
      MemoryBudget budget,
      BufferAllocator allocator) {
    super(info, allocator);
    this.logins = logins;
    this.tickets = tickets;
    this.budget = budget;
    this.allocator = allocator;
  }

  @Override
  Session session(CallContext context) {
    return logins.find(context.peerIdentity()).session();
  }

  @Override
  public FlightInfo getFlightInfo(CallContext context, FlightDescriptor descriptor) {
    return FlightErrors.translating(() -> super.getFlightInfo(context, command(descriptor)));
  }

  @Override
  public SchemaResult getSchema(CallContext context, FlightDescriptor descriptor) {
    return FlightErrors.translating(() -> super.getSchema(context, command(descriptor)));
  }

  @Override
  public void getStream(CallContext context, Ticket ticket, ServerStreamListener listener) {
    FlightErrors.translating(() -> super.getStream(context, ticket, listener));
  }

  @Override
  public void doAction(CallContext context, Action action, StreamListener<Result> listener) {
    FlightErrors.translating(() -> super.doAction(context, action, listener));
  }

  @Override
  public Runnable acceptPut(
      CallContext context, FlightStream stream, StreamListener<PutResult> acks) {
    return () ->
        FlightErrors.translating(
            () -> {
              var _ = command(stream.getDescriptor());
              super.acceptPut(context, stream, acks).run();
            });
  }

  @Override
  public FlightInfo getFlightInfoStatement(
      CommandStatementQuery command, CallContext context, FlightDescriptor descriptor) {
    return execute(session(context).prepare(command.getQuery()), List.of(), descriptor);
  }

  @Override
  public FlightInfo getFlightInfoPreparedStatement(
      CommandPreparedStatementQuery command, CallContext context, FlightDescriptor descriptor) {
    Handles.Handle handle = handles(context).find(command.getPreparedStatementHandle());
    // Drivers bind before every execution, so values left from the last one would be a mistake.
    List<Parameter> parameters = requireNonNull(handle.parameters().getAndSet(List.of()));
    return execute(handle.statement(), parameters, descriptor);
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
    ByteString id = ticket.getStatementHandle();
    ResultStream.run(tickets.claim(id), listener, allocator, () -> tickets.finish(id));
  }

  @Override
  public void cancelFlightInfo(
      CancelFlightInfoRequest request, CallContext context, StreamListener<CancelStatus> listener) {
    boolean found = false;
    for (FlightEndpoint endpoint : request.getInfo().getEndpoints()) {
      Any ticket = FlightSqlUtils.parseOrThrow(endpoint.getTicket().getBytes());
      found |=
          tickets.cancel(
              FlightSqlUtils.unpackOrThrow(ticket, TicketStatementQuery.class)
                  .getStatementHandle());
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
    return () -> acknowledge(session(context).update(command.getQuery(), untilCallEnds()), acks);
  }

  @Override
  public Runnable acceptPutPreparedStatementUpdate(
      CommandPreparedStatementUpdate command,
      CallContext context,
      FlightStream stream,
      StreamListener<PutResult> acks) {
    return () -> {
      PreparedStatement statement =
          handles(context).find(command.getPreparedStatementHandle()).statement();
      StreamUpload parameters = new StreamUpload(stream);
      acknowledge(
          parameters.fields().isEmpty()
              ? statement.update(List.of(), untilCallEnds())
              : statement.update(parameters, untilCallEnds()),
          acks);
    };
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
      IngestOptions options =
          IngestCommands.optionsOf(
              command, requireNonNull(context.getMiddleware(FlightConstants.HEADER_KEY)).headers());
      if (!command.getCatalog().isEmpty()) {
        requireOurCatalog(command.getCatalog());
      }
      String database = Strings.emptyToNull(command.getSchema());
      Upload rows = new StreamUpload(stream);
      acknowledge(
          session(context).ingest(database, command.getTable(), options, rows, untilCallEnds()),
          acks);
    };
  }

  private FlightInfo execute(
      PreparedStatement statement, List<Parameter> parameters, FlightDescriptor descriptor) {
    if (!statement.returnsRows()) {
      long rows = statement.update(parameters, untilCallEnds());
      return new FlightInfo(NO_COLUMNS, descriptor, List.of(), UNKNOWN, rows);
    }
    Query query = statement.bind(parameters);
    Schema schema = WireSchemas.ofResult(query.fields());
    var ticket = TicketStatementQuery.newBuilder().setStatementHandle(tickets.issue(query, schema));
    return FlightInfo.builder(
            schema, descriptor, determineEndpoints(ticket.build(), descriptor, schema))
        .setOrdered(true)
        .build();
  }

  private void acknowledge(long rows, StreamListener<PutResult> acks) {
    byte[] count = DoPutUpdateResult.newBuilder().setRecordCount(rows).build().toByteArray();
    // Outside the budget: the write has committed, so its answer must not fail for memory.
    try (ArrowBuf buffer = allocator.buffer(count.length)) {
      buffer.writeBytes(count);
      acks.onNext(PutResult.metadata(buffer));
    }
  }

  private Handles handles(CallContext context) {
    return logins.find(context.peerIdentity()).handles();
  }

  /// Cancels a statement if the client gives up on the present call.
  private static Cancellation untilCallEnds() {
    Cancellation cancellation = new Cancellation();
    Context.current().addListener(_ -> cancellation.cancel(), Runnable::run);
    return cancellation;
  }

  private static FlightDescriptor command(FlightDescriptor descriptor) {
    if (!descriptor.isCommand()) {
      throw new SheafException(
          ErrorCode.NOT_SUPPORTED, "A descriptor must be a Flight SQL command, not a path");
    }
    return descriptor;
  }
}
