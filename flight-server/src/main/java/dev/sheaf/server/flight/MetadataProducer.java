package dev.sheaf.server.flight;

import com.google.common.collect.Maps;
import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.information.Listing;
import dev.sheaf.server.statement.Session;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.arrow.flight.FlightDescriptor;
import org.apache.arrow.flight.FlightEndpoint;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.FlightProducer.CallContext;
import org.apache.arrow.flight.FlightProducer.ServerStreamListener;
import org.apache.arrow.flight.GetSessionOptionsRequest;
import org.apache.arrow.flight.GetSessionOptionsResult;
import org.apache.arrow.flight.NoOpSessionOptionValueVisitor;
import org.apache.arrow.flight.SessionOptionValueFactory;
import org.apache.arrow.flight.SetSessionOptionsRequest;
import org.apache.arrow.flight.SetSessionOptionsResult;
import org.apache.arrow.flight.Ticket;
import org.apache.arrow.flight.sql.BasicFlightSqlProducer;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetCrossReference;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetDbSchemas;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetExportedKeys;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetImportedKeys;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetPrimaryKeys;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetSqlInfo;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetTables;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetXdbcTypeInfo;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;

/// The Flight SQL calls that describe the server, its catalog and a session. A database is a
/// schema. A call that names no catalog lists only the current one, since the others' sources may
/// be slow.
abstract class MetadataProducer extends BasicFlightSqlProducer {
  private static final String SYSTEM_VIEW = "SYSTEM VIEW";
  private static final String TABLE = "TABLE";
  private static final String VIEW = "VIEW";
  private static final String CATALOG_OPTION = "catalog";
  private static final String SCHEMA_OPTION = "schema";

  private static final NoOpSessionOptionValueVisitor<String> TEXT =
      new NoOpSessionOptionValueVisitor<>() {
        @Override
        public String visit(String value) {
          return value;
        }

        @Override
        public String visit(boolean value) {
          return String.valueOf(value);
        }

        @Override
        public String visit(long value) {
          return String.valueOf(value);
        }

        @Override
        public String visit(double value) {
          return String.valueOf(value);
        }

        @Override
        public String visit(String[] values) {
          return String.join(",", values);
        }
      };

  private final Supplier<ServerInfo> info;
  private final BufferAllocator allocator;

  /// @param info is asked only when a client does, since it reads every function
  MetadataProducer(Supplier<ServerInfo> info, BufferAllocator allocator) {
    this.info = info;
    this.allocator = allocator;
  }

  abstract Session session(CallContext context);

  /// Whether a client's name for a catalog means ours, which Doris calls `internal`.
  static boolean isOurCatalog(String name) {
    return name.equalsIgnoreCase(WireSchemas.CATALOG) || name.equalsIgnoreCase("internal");
  }

  /// The ticket is the request itself, and no location means this connection.
  @Override
  protected <T extends Message> List<FlightEndpoint> determineEndpoints(
      T request, FlightDescriptor descriptor, Schema schema) {
    return List.of(new FlightEndpoint(new Ticket(Any.pack(request).toByteArray())));
  }

  @Override
  public void getStreamSqlInfo(
      CommandGetSqlInfo command, CallContext context, ServerStreamListener listener) {
    info.get()
        .send(
            command.getInfoList(),
            listener,
            () -> send(Schemas.GET_SQL_INFO_SCHEMA, List.of(), listener));
  }

  @Override
  public void getStreamCatalogs(CallContext context, ServerStreamListener listener) {
    send(
        Schemas.GET_CATALOGS_SCHEMA,
        Stream.concat(
                Stream.of(WireSchemas.CATALOG),
                session(context).externalCatalogs().catalogs().stream())
            .sorted()
            .map(name -> row(name))
            .toList(),
        listener);
  }

  @Override
  public void getStreamTableTypes(CallContext context, ServerStreamListener listener) {
    send(
        Schemas.GET_TABLE_TYPES_SCHEMA, List.of(row(SYSTEM_VIEW), row(TABLE), row(VIEW)), listener);
  }

  @Override
  public void getStreamTypeInfo(
      CommandGetXdbcTypeInfo command, CallContext context, ServerStreamListener listener) {
    List<TypeInfo> types =
        TypeInfo.all()
            .filter(
                type -> !command.hasDataType() || command.getDataType() == type.code().getNumber())
            .toList();
    send(
        Schemas.GET_TYPE_INFO_SCHEMA,
        types.size(),
        (root, row) -> types.get(row).write(root, row),
        listener);
  }

  @Override
  public void getStreamSchemas(
      CommandGetDbSchemas command, CallContext context, ServerStreamListener listener) {
    String named = command.hasCatalog() ? command.getCatalog() : session(context).catalog();
    String catalog = isOurCatalog(named) ? WireSchemas.CATALOG : named;
    List<List<ByteString>> rows =
        databases(
                session(context),
                catalog,
                command.hasDbSchemaFilterPattern() ? command.getDbSchemaFilterPattern() : "%")
            .map(database -> row(catalog, database))
            .toList();
    send(Schemas.GET_SCHEMAS_SCHEMA, rows, listener);
  }

  @Override
  public void getStreamTables(
      CommandGetTables command, CallContext context, ServerStreamListener listener) {
    Session session = session(context);
    Predicate<String> name =
        NamePattern.of(
            command.hasTableNameFilterPattern() ? command.getTableNameFilterPattern() : "%");
    String schemas = command.hasDbSchemaFilterPattern() ? command.getDbSchemaFilterPattern() : "%";
    // Asked whether a table exists, pandas looks in every schema, and would find `columns`.
    List<String> usualTypes =
        schemas.equals("%") ? List.of(TABLE, VIEW) : List.of(SYSTEM_VIEW, TABLE, VIEW);
    List<String> types =
        command.getTableTypesCount() == 0 ? usualTypes : command.getTableTypesList();
    String catalog = command.hasCatalog() ? command.getCatalog() : session.catalog();
    List<List<ByteString>> rows =
        databases(session, catalog, schemas)
            .flatMap(
                database ->
                    (isOurCatalog(catalog)
                            ? session.tables(database)
                            : session.externalCatalogs().tables(catalog, database))
                        .stream())
            .filter(table -> types.contains(typeOf(table)) && name.test(table.name()))
            .map(table -> row(table, command.getIncludeSchema()))
            .toList();
    send(
        command.getIncludeSchema()
            ? Schemas.GET_TABLES_SCHEMA
            : Schemas.GET_TABLES_SCHEMA_NO_SCHEMA,
        rows,
        listener);
  }

  @Override
  public FlightInfo getFlightInfoPrimaryKeys(
      CommandGetPrimaryKeys command, CallContext context, FlightDescriptor descriptor) {
    return generateFlightInfo(command, descriptor, Schemas.GET_PRIMARY_KEYS_SCHEMA);
  }

  @Override
  public FlightInfo getFlightInfoExportedKeys(
      CommandGetExportedKeys command, CallContext context, FlightDescriptor descriptor) {
    return generateFlightInfo(command, descriptor, Schemas.GET_EXPORTED_KEYS_SCHEMA);
  }

  @Override
  public FlightInfo getFlightInfoImportedKeys(
      CommandGetImportedKeys command, CallContext context, FlightDescriptor descriptor) {
    return generateFlightInfo(command, descriptor, Schemas.GET_IMPORTED_KEYS_SCHEMA);
  }

  @Override
  public FlightInfo getFlightInfoCrossReference(
      CommandGetCrossReference command, CallContext context, FlightDescriptor descriptor) {
    return generateFlightInfo(command, descriptor, Schemas.GET_CROSS_REFERENCE_SCHEMA);
  }

  /// A Duplicate table's key only orders its rows, so it has none here.
  @Override
  public void getStreamPrimaryKeys(
      CommandGetPrimaryKeys command, CallContext context, ServerStreamListener listener) {
    Session session = session(context);
    String database = command.hasDbSchema() ? command.getDbSchema() : session.database();
    List<List<ByteString>> rows = new ArrayList<>();
    for (Listing listing : session.tables(database)) {
      if (listing instanceof Listing.OfTable(TableState table)
          && Names.same(listing.name(), command.getTable())
          && (command.getCatalog().isEmpty() || isOurCatalog(command.getCatalog()))) {
        for (int id : table.definition().key().uniqueColumnIds()) {
          rows.add(
              row(
                  WireSchemas.CATALOG,
                  listing.database(),
                  listing.name(),
                  table.definition().column(id).name()));
        }
      }
    }
    ObjIntConsumer<VectorSchemaRoot> writer =
        (root, row) -> {
          writeTexts(rows.get(row), root, row);
          ((IntVector) root.getVector("key_sequence")).setSafe(row, row + 1);
        };
    send(Schemas.GET_PRIMARY_KEYS_SCHEMA, rows.size(), writer, listener);
  }

  @Override
  public void getStreamExportedKeys(
      CommandGetExportedKeys command, CallContext context, ServerStreamListener listener) {
    send(Schemas.GET_EXPORTED_KEYS_SCHEMA, List.of(), listener);
  }

  @Override
  public void getStreamImportedKeys(
      CommandGetImportedKeys command, CallContext context, ServerStreamListener listener) {
    send(Schemas.GET_IMPORTED_KEYS_SCHEMA, List.of(), listener);
  }

  @Override
  public void getStreamCrossReference(
      CommandGetCrossReference command, CallContext context, ServerStreamListener listener) {
    send(Schemas.GET_CROSS_REFERENCE_SCHEMA, List.of(), listener);
  }

  @Override
  public void getSessionOptions(
      GetSessionOptionsRequest request,
      CallContext context,
      StreamListener<GetSessionOptionsResult> listener) {
    Map<String, String> options = new HashMap<>(session(context).variables());
    options.put(CATALOG_OPTION, session(context).catalog());
    options.put(SCHEMA_OPTION, session(context).database());
    reply(
        listener,
        new GetSessionOptionsResult(
            Maps.transformValues(options, SessionOptionValueFactory::makeSessionOptionValue)));
  }

  /// An option without a value goes back to its default.
  @Override
  public void setSessionOptions(
      SetSessionOptionsRequest request,
      CallContext context,
      StreamListener<SetSessionOptionsResult> listener) {
    Map<String, SetSessionOptionsResult.Error> errors = new HashMap<>();
    // In order, so that a schema is looked for in the catalog that is set with it.
    for (var option : new TreeMap<>(request.getSessionOptions()).entrySet()) {
      String value = option.getValue().acceptVisitor(TEXT);
      switch (option.getKey()) {
        case SCHEMA_OPTION ->
            session(context).use(Objects.requireNonNullElse(value, Catalog.MAIN_DATABASE));
        case CATALOG_OPTION ->
            session(context)
                .useCatalog(value == null || isOurCatalog(value) ? WireSchemas.CATALOG : value);
        default -> {
          try {
            session(context).set(option.getKey(), value);
          } catch (SheafException e) {
            errors.put(
                option.getKey(),
                new SetSessionOptionsResult.Error(
                    e.code() == ErrorCode.NOT_FOUND
                        ? SetSessionOptionsResult.ErrorValue.INVALID_NAME
                        : SetSessionOptionsResult.ErrorValue.INVALID_VALUE));
          }
        }
      }
    }
    reply(listener, new SetSessionOptionsResult(errors));
  }

  @Override
  public final void close() {}

  static void requireOurCatalog(String name) {
    if (!isOurCatalog(name)) {
      throw new SheafException(
          ErrorCode.NOT_FOUND,
          "There is no catalog '%s' that takes rows; only %s does, and a database is a schema in it"
              .formatted(name, WireSchemas.CATALOG));
    }
  }

  static <T> void reply(StreamListener<T> listener, T answer) {
    listener.onNext(answer);
    listener.onCompleted();
  }

  private static Stream<String> databases(Session session, String catalog, String pattern) {
    return (isOurCatalog(catalog)
            ? session.databases()
            : session.externalCatalogs().databases(catalog))
        .stream().filter(NamePattern.of(pattern));
  }

  private static List<ByteString> row(Listing table, boolean withSchema) {
    List<ByteString> row =
        new ArrayList<>(row(table.catalog(), table.database(), table.name(), typeOf(table)));
    if (withSchema) {
      row.add(WireSchemas.serialize(WireSchemas.ofTable(table)));
    }
    return row;
  }

  private static String typeOf(Listing table) {
    return switch (table) {
      case Listing.OfTable _, Listing.OfExternal _ -> TABLE;
      case Listing.OfView _ -> VIEW;
      case Listing.OfSystem _ -> SYSTEM_VIEW;
    };
  }

  private static List<ByteString> row(String... texts) {
    return Stream.of(texts).map(ByteString::copyFromUtf8).toList();
  }

  private void send(Schema schema, List<List<ByteString>> rows, ServerStreamListener listener) {
    send(schema, rows.size(), (root, row) -> writeTexts(rows.get(row), root, row), listener);
  }

  /// Into the first columns.
  private static void writeTexts(List<ByteString> texts, VectorSchemaRoot root, int row) {
    for (int column = 0; column < texts.size(); column++) {
      ((BaseVariableWidthVector) root.getVector(column))
          .setSafe(row, texts.get(column).toByteArray());
    }
  }

  /// Always one batch, even of no rows: ADBC reads no further, and takes none for a failure.
  private void send(
      Schema schema,
      int rows,
      ObjIntConsumer<VectorSchemaRoot> writer,
      ServerStreamListener listener) {
    try (VectorSchemaRoot root = VectorSchemaRoot.create(schema, allocator)) {
      root.allocateNew();
      for (int row = 0; row < rows; row++) {
        writer.accept(root, row);
      }
      root.setRowCount(rows);
      listener.start(root);
      listener.putNext();
      listener.completed();
    }
  }
}
