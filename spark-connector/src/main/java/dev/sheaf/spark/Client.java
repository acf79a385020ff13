package dev.sheaf.spark;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Iterators;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.arrow.flight.Action;
import org.apache.arrow.flight.FlightCallHeaders;
import org.apache.arrow.flight.FlightEndpoint;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.FlightRuntimeException;
import org.apache.arrow.flight.FlightStatusCode;
import org.apache.arrow.flight.HeaderCallOption;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** The driver's calls to a server. */
final class Client {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Options options;
  private @Nullable Login login;

  /**
   * A query on one snapshot.
   *
   * @param endpoints each gives a part of its rows, any number of times
   */
  record Result(Login login, List<FlightEndpoint> endpoints, long estimatedRows) {}

  Client(Options options) {
    this.options = options;
  }

  Options options() {
    return options;
  }

  /** Empty if there is no such table. */
  Optional<Schema> describe(String table) {
    try {
      return Optional.of(schemaOf("SELECT * FROM " + table));
    } catch (FlightRuntimeException e) {
      if (e.status().code() == FlightStatusCode.NOT_FOUND) {
        return Optional.empty();
      }
      throw e;
    }
  }

  Schema schemaOf(String query) {
    return call(session -> session.sql().getExecuteSchema(query, session.credential()).getSchema());
  }

  void update(String statement) {
    call(session -> session.sql().executeUpdate(statement, session.credential()));
  }

  /** The first column of a small result. */
  List<String> names(String query) {
    return call(
        session -> {
          List<String> names = new ArrayList<>();
          try (Batches batches = new Batches(session, query.getBytes(StandardCharsets.UTF_8))) {
            while (batches.next()) {
              batches.get().rowIterator().forEachRemaining(row -> names.add(row.getString(0)));
            }
          }
          return names;
        });
  }

  Result split(String query, int mostParts) {
    FlightCallHeaders headers = new FlightCallHeaders();
    headers.insert("max_endpoints", Integer.toString(mostParts));
    return call(
        session -> {
          FlightInfo info =
              session.sql().execute(query, session.credential(), new HeaderCallOption(headers));
          return new Result(
              session,
              info.getEndpoints(),
              parse(info.getAppMetadata()).path("estimated_rows").asLong());
        });
  }

  /** One of Sheaf's own actions, which take and give JSON. */
  JsonNode act(String type, Map<String, ?> request) {
    Action action =
        new Action(type, JSON.valueToTree(request).toString().getBytes(StandardCharsets.UTF_8));
    return call(
        session ->
            parse(
                requireNonNull(
                        Iterators.getOnlyElement(
                            session.flight().doAction(action, session.credential())))
                    .getBody()));
  }

  synchronized Login login() {
    if (login == null) {
      login = Login.open(options);
    }
    return login;
  }

  /** A call that is refused for its session has had no effect, so it is safe to make again. */
  private <T> T call(Function<Login, T> call) {
    Login first = login();
    try {
      return call.apply(first);
    } catch (FlightRuntimeException e) {
      if (e.status().code() != FlightStatusCode.UNAUTHENTICATED) {
        throw e;
      }
      synchronized (this) {
        login = null;
      }
      return call.apply(login());
    }
  }

  private static JsonNode parse(byte[] json) {
    try {
      return JSON.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
