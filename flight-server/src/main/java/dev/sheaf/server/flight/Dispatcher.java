package dev.sheaf.server.flight;

import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.server.information.Listing;
import dev.sheaf.server.statement.IngestMode;
import dev.sheaf.server.statement.Session;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.arrow.flight.Action;
import org.apache.arrow.flight.ActionType;
import org.apache.arrow.flight.Criteria;
import org.apache.arrow.flight.FlightDescriptor;
import org.apache.arrow.flight.FlightEndpoint;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.FlightProducer;
import org.apache.arrow.flight.FlightProducer.CallContext;
import org.apache.arrow.flight.FlightProducer.ServerStreamListener;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.PutResult;
import org.apache.arrow.flight.Result;
import org.apache.arrow.flight.SchemaResult;
import org.apache.arrow.flight.Ticket;
import org.apache.arrow.flight.sql.FlightSqlUtils;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementQuery;

/// Where every call comes in, and where failures get their form. A plain Flight client may give SQL
/// text as a command or ticket, and a table as a path; these become their Flight SQL equivalents.
final class Dispatcher implements FlightProducer {
  private static final String FLIGHT_SQL = "type.googleapis.com/arrow.flight.protocol.sql.";

  private final StatementProducer statements;
  private final OwnActions actions;
  private final FileUploads uploads;

  Dispatcher(StatementProducer statements, OwnActions actions, FileUploads uploads) {
    this.uploads = uploads;
    this.statements = statements;
    this.actions = actions;
  }

  @Override
  public FlightInfo getFlightInfo(CallContext context, FlightDescriptor descriptor) {
    return FlightErrors.translating(
        () ->
            isFlightSql(descriptor)
                ? statements.getFlightInfo(context, descriptor)
                : statements.getFlightInfoStatement(query(descriptor), context, descriptor));
  }

  @Override
  public SchemaResult getSchema(CallContext context, FlightDescriptor descriptor) {
    return FlightErrors.translating(
        () ->
            isFlightSql(descriptor)
                ? statements.getSchema(context, descriptor)
                : statements.getSchemaStatement(query(descriptor), context, descriptor));
  }

  @Override
  public void getStream(CallContext context, Ticket ticket, ServerStreamListener listener) {
    FlightErrors.translating(
        () -> {
          if (isFlightSql(ticket.getBytes())) {
            statements.getStream(context, ticket, listener);
          } else {
            statements.getStreamOfText(text(ticket.getBytes()), context, listener);
          }
        });
  }

  @Override
  public Runnable acceptPut(
      CallContext context, FlightStream stream, StreamListener<PutResult> acks) {
    return () -> FlightErrors.translating(() -> put(context, stream, acks).run());
  }

  @Override
  public void doAction(CallContext context, Action action, StreamListener<Result> listener) {
    FlightErrors.translating(
        () -> {
          if (actions.has(action)) {
            MetadataProducer.reply(listener, actions.run(action, statements.session(context)));
          } else {
            statements.doAction(context, action, listener);
          }
        });
  }

  @Override
  public void listActions(CallContext context, StreamListener<ActionType> listener) {
    FlightSqlUtils.FLIGHT_SQL_ACTIONS.forEach(listener::onNext);
    actions.types().forEach(listener::onNext);
    listener.onCompleted();
  }

  /// The tables and views of every database.
  @Override
  public void listFlights(
      CallContext context, Criteria criteria, StreamListener<FlightInfo> listener) {
    FlightErrors.translating(
        () -> {
          Session session = statements.session(context);
          session.databases().stream()
              .flatMap(database -> session.tables(database).stream())
              .filter(table -> !(table instanceof Listing.OfSystem))
              .map(Dispatcher::flightOf)
              .forEach(listener::onNext);
          listener.onCompleted();
        });
  }

  private Runnable put(CallContext context, FlightStream stream, StreamListener<PutResult> acks) {
    FlightDescriptor descriptor = stream.getDescriptor();
    if (isFlightSql(descriptor)) {
      return statements.acceptPut(context, stream, acks);
    }
    Any typed = descriptor.isCommand() ? typed(descriptor.getCommand()) : Any.getDefaultInstance();
    if (typed.getTypeUrl().equals(FileUploads.TYPE)) {
      return () ->
          uploads.accept(typed.getValue().toByteArray(), statements.session(context), stream, acks);
    }
    if (descriptor.isCommand()) {
      return () ->
          statements.update(
              statements.session(context).prepare(text(descriptor.getCommand())), stream, acks);
    }
    List<String> path = path(descriptor);
    return statements.acceptPutStatementBulkIngest(
        IngestCommands.of(
            path.size() == 1 ? null : path.getFirst(), path.getLast(), IngestMode.CREATE_OR_APPEND),
        context,
        stream,
        acks);
  }

  private static FlightInfo flightOf(Listing table) {
    FlightDescriptor path = FlightDescriptor.path(table.database(), table.name());
    Ticket ticket = new Ticket(query(path).getQueryBytes().toByteArray());
    return FlightInfo.builder(
            WireSchemas.ofResult(table.fields()), path, List.of(new FlightEndpoint(ticket)))
        .build();
  }

  private static CommandStatementQuery query(FlightDescriptor descriptor) {
    String sql =
        descriptor.isCommand()
            ? text(descriptor.getCommand())
            : path(descriptor).stream()
                .map(Names::quote)
                .collect(Collectors.joining(".", "SELECT * FROM ", ""));
    return CommandStatementQuery.newBuilder().setQuery(sql).build();
  }

  private static List<String> path(FlightDescriptor descriptor) {
    List<String> path = descriptor.getPath();
    if (path.isEmpty() || path.size() > 2) {
      throw new SheafException(
          ErrorCode.INVALID_INPUT, "A path is a table's name, or a database's and a table's");
    }
    return path;
  }

  private static String text(byte[] bytes) {
    try {
      return StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw new SheafException(
          ErrorCode.INVALID_INPUT, "A command or ticket must be Flight SQL's, or SQL in UTF-8", e);
    }
  }

  private static boolean isFlightSql(FlightDescriptor descriptor) {
    return descriptor.isCommand() && isFlightSql(descriptor.getCommand());
  }

  private static boolean isFlightSql(byte[] message) {
    return typed(message).getTypeUrl().startsWith(FLIGHT_SQL);
  }

  /// Of no type, if the bytes are not such a message.
  private static Any typed(byte[] message) {
    try {
      return Any.parseFrom(message);
    } catch (InvalidProtocolBufferException _) {
      return Any.getDefaultInstance();
    }
  }
}
