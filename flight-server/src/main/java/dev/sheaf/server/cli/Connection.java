package dev.sheaf.server.cli;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Enums;
import com.google.common.base.Stopwatch;
import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import com.google.common.collect.Iterators;
import com.google.protobuf.Any;
import com.google.protobuf.Message;
import dev.sheaf.exec.arrow.ArrowImporter;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.pipeline.Completion;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.server.flight.IngestCommands;
import dev.sheaf.server.flight.OwnActions;
import dev.sheaf.server.history.Json;
import dev.sheaf.server.peer.EventLoops;
import dev.sheaf.server.statement.IngestMode;
import io.grpc.Context;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.arrow.flight.Action;
import org.apache.arrow.flight.CallOption;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.FlightDescriptor;
import org.apache.arrow.flight.FlightGrpcUtils;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.FlightRuntimeException;
import org.apache.arrow.flight.FlightStatusCode;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.grpc.NettyClientBuilder;
import org.apache.arrow.flight.sql.FlightSqlClient;
import org.apache.arrow.flight.sql.FlightSqlColumnMetadata;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// The command line's Flight SQL client. Every method fails with a [SheafException].
final class Connection implements AutoCloseable {
  private static final Pattern CODED_MESSAGE = Pattern.compile("(?s)([A-Z_]+): (.*)");

  private final URI url;
  private final BufferAllocator allocator;
  private final FlightClient flight;
  private final FlightSqlClient sql;
  private final CallOption login;
  private final Runnable afterClose;
  private final MemoryBudget budget = new MemoryBudget(Long.MAX_VALUE);
  private Function<InputFile, String> lender = _ -> "";

  private Connection(
      URI url,
      BufferAllocator allocator,
      FlightClient flight,
      CallOption login,
      Runnable afterClose) {
    this.url = url;
    this.allocator = allocator;
    this.flight = flight;
    this.sql = new FlightSqlClient(flight);
    this.login = login;
    this.afterClose = afterClose;
  }

  static Connection open(Address address, String user, String password, Runnable afterClose) {
    BufferAllocator allocator = new RootAllocator();
    NettyClientBuilder builder = new NettyClientBuilder(allocator, address.toLocation());
    EventLoops network = new EventLoops(1);
    Path certificate = address.certificate();
    try (InputStream trusted = certificate == null ? null : Files.newInputStream(certificate)) {
      FlightClient flight =
          FlightGrpcUtils.createFlightClient(
              allocator,
              network
                  .serve((trusted == null ? builder : builder.trustedCertificates(trusted)).build())
                  .build());
      try {
        CallOption login = flight.authenticateBasicToken(user, password).orElseThrow();
        return new Connection(
            address.url(),
            allocator,
            flight,
            login,
            () -> {
              try (network) {
                afterClose.run();
              }
            });
      } catch (RuntimeException e) {
        flight.close();
        throw e;
      }
    } catch (IOException | InterruptedException | RuntimeException e) {
      network.close();
      throw translate(e, address.url());
    }
  }

  /// For a node in this process, which can read files where they are.
  Connection lendingTo(Function<InputFile, String> node) {
    lender = node;
    return this;
  }

  /// What stands for the file in a load, or nothing if its bytes must be sent.
  String lend(InputFile file) {
    return lender.apply(file);
  }

  BufferAllocator allocator() {
    return allocator;
  }

  /// Memory for the command's own work, which the caller closes.
  Workspace newWorkspace() {
    return new Workspace(budget.newScope(), Kernels.PLAIN);
  }

  /// Runs any statement, and passes a query's result to `printer`.
  Outcome execute(String statement, ResultPrinter printer) {
    return call(
        () -> {
          Stopwatch clock = Stopwatch.createStarted();
          FlightInfo info = sql.execute(statement, login);
          boolean isQuery = !info.getEndpoints().isEmpty();
          long rows = isQuery ? fetch(info, printer) : info.getRecords();
          Outcome outcome = new Outcome(isQuery, rows, clock.elapsed());
          if (isQuery) {
            printer.finish();
          }
          return outcome;
        });
  }

  /// @param rows those that a query returned, or another statement wrote
  record Outcome(boolean isQuery, long rows, Duration elapsed) {}

  /// Sends a statement by the call that drivers use for updates.
  void update(String statement) {
    var _ = call(() -> sql.executeUpdate(statement, login));
  }

  /// How far the session's running statements have got.
  Completion completion() {
    return Json.read(act(OwnActions.PROGRESS), Completion.class);
  }

  /// Has the server stop the session's running statements, which then say how they ended.
  void cancelStatements() {
    var _ = act(OwnActions.CANCEL);
  }

  /// A small result, as text.
  List<List<String>> query(String statement) {
    List<List<String>> rows = new ArrayList<>();
    execute(statement, cells -> rows.add(cells.stream().map(String::valueOf).toList()));
    return rows;
  }

  /// A table's columns, or nothing if there is no such table.
  Optional<List<Field>> describe(TableName table) {
    try {
      Schema schema =
          call(() -> sql.getExecuteSchema("SELECT * FROM " + table.toSql(), login).getSchema());
      return Optional.of(
          ArrowImporter.fields(schema, new DictionaryProvider.MapDictionaryProvider()));
    } catch (SheafException e) {
      if (e.code() == ErrorCode.NOT_FOUND) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /// Loads rows as one write, which has no effect unless `rows` returns.
  ///
  /// @param rows fills `root` any number of times, and runs its argument after each
  /// @return the rows written
  long ingest(TableName table, IngestMode mode, VectorSchemaRoot root, Consumer<Runnable> rows) {
    Message command = IngestCommands.of(table.database(), table.name(), mode);
    return IngestCall.countOf(put(Any.pack(command), root, rows));
  }

  /// Like [#ingest], for any command. Returns the server's answer.
  byte[] put(Any command, VectorSchemaRoot root, Consumer<Runnable> rows) {
    FlightDescriptor descriptor = FlightDescriptor.command(command.toByteArray());
    return call(
        () -> {
          IngestCall ingest = new IngestCall();
          return ingest.send(flight.startPut(descriptor, root, ingest, login), rows);
        });
  }

  /// Runs a query, and passes its rows to something that is made for its columns.
  <T> T read(String query, Function<List<Field>, T> start, BiConsumer<T, Batch> rows) {
    return call(
        () -> {
          if (sql.getExecuteSchema(query, login).getSchema().getFields().isEmpty()) {
            throw new SheafException(ErrorCode.INVALID_STATEMENT, "The statement returns no rows");
          }
          return stream(sql.execute(query, login), (fields, _) -> start.apply(fields), rows);
        });
  }

  @Override
  public void close() {
    try {
      flight.close();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    } finally {
      afterClose.run();
    }
  }

  private long fetch(FlightInfo info, ResultPrinter printer) throws Exception {
    LongAdder rows = new LongAdder();
    var _ =
        stream(
            info,
            (imported, schema) -> {
              List<Field> fields = withLargeIntegers(imported, schema);
              printer.start(fields);
              return fields;
            },
            (fields, batch) -> {
              print(batch, fields, printer);
              rows.add(batch.rows());
            });
    return rows.sum();
  }

  @SuppressWarnings("try") // FlightStream's close may throw anything.
  private <T> T stream(
      FlightInfo info, BiFunction<List<Field>, Schema, T> start, BiConsumer<T, Batch> rows)
      throws Exception {
    Workspace workspace = newWorkspace();
    try (MemoryScope _ = workspace.memory();
        FlightStream stream = sql.getStream(info.getEndpoints().getFirst().getTicket(), login)) {
      ArrowImporter importer = new ArrowImporter(stream.getSchema(), workspace);
      // A query that fails at once leaves nothing but its error.
      boolean hasRows = stream.next();
      T consumer = start.apply(importer.fields(), stream.getSchema());
      for (; hasRows; hasRows = stream.next()) {
        importer.read(stream.getRoot(), batch -> rows.accept(consumer, batch));
      }
      return consumer;
    }
  }

  /// A LARGEINT travels as text, under its type's name.
  private static List<Field> withLargeIntegers(List<Field> imported, Schema schema) {
    List<Field> fields = new ArrayList<>(imported);
    for (int i = 0; i < fields.size(); i++) {
      var metadata = new FlightSqlColumnMetadata(schema.getFields().get(i).getMetadata());
      if (TypeKind.LARGEINT.name().equals(metadata.getTypeName())) {
        fields.set(i, new Field(fields.get(i).name(), DataType.LARGEINT, true));
      }
    }
    return fields;
  }

  private static void print(Batch batch, List<Field> fields, ResultPrinter printer) {
    for (int row = 0; row < batch.rows(); row++) {
      List<@Nullable String> cells = new ArrayList<>(fields.size());
      for (int column = 0; column < fields.size(); column++) {
        Value value = batch.column(column).get(row);
        DataType type = fields.get(column).type();
        if (type.kind() == TypeKind.LARGEINT && value instanceof Value.Bytes digits) {
          value = Value.of(new BigInteger(digits.text()));
        }
        cells.add(value.isNull() ? null : printer.cell(value, type));
      }
      printer.row(cells);
    }
    printer.flush();
  }

  private byte[] act(String type) {
    return call(
        () ->
            requireNonNull(Iterators.getOnlyElement(flight.doAction(new Action(type), login)))
                .getBody());
  }

  private <T> T call(Callable<T> call) {
    try {
      return call.call();
    } catch (Exception e) {
      throw translate(e, url);
    }
  }

  private static SheafException translate(Throwable failure, URI url) {
    if (failure instanceof CompletionException) {
      return translate(requireNonNull(failure.getCause()), url);
    }
    if (!(failure instanceof FlightRuntimeException flight)) {
      return SheafException.from(failure);
    }
    Matcher coded = CODED_MESSAGE.matcher(Strings.nullToEmpty(flight.status().description()));
    if (coded.matches() && Enums.getIfPresent(ErrorCode.class, coded.group(1)).isPresent()) {
      return new SheafException(ErrorCode.valueOf(coded.group(1)), coded.group(2), flight);
    }
    if (flight.status().code() == FlightStatusCode.CANCELLED && Context.current().isCancelled()) {
      return new SheafException(ErrorCode.CANCELLED, "The statement was cancelled", flight);
    }
    return new SheafException(
        ErrorCode.UNAVAILABLE,
        "The connection to %s failed: %s"
            .formatted(url, Throwables.getRootCause(flight).getMessage()),
        flight);
  }
}
