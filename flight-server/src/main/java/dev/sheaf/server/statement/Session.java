package dev.sheaf.server.statement;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.Planner;
import dev.sheaf.planner.catalog.CatalogView;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.plan.BoundStatement;
import dev.sheaf.planner.session.Settings;
import dev.sheaf.planner.session.Variables;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.information.InformationSchema;
import dev.sheaf.server.information.Listing;
import dev.sheaf.server.statement.RunningStatements.Run;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/// A connection's current database and settings. Its statements may run at the same time. It holds
/// nothing that needs closing.
public final class Session {
  private final Services services;
  private final AtomicReference<SessionState> state =
      new AtomicReference<>(new SessionState(Catalog.MAIN_DATABASE, Settings.DEFAULT));

  public Session(Services services) {
    this.services = services;
  }

  /// The statements of a script, in order, without their semicolons.
  public static List<String> split(String script) {
    return Planner.split(script);
  }

  public String database() {
    return state().database();
  }

  public void use(String database) {
    String name = existingName(services.running().catalog(), database);
    state.updateAndGet(old -> new SessionState(name, old.settings()));
  }

  /// Parses and checks one statement.
  public PreparedStatement prepare(String sql) {
    return new PreparedStatement(this, services, Planner.parse(sql));
  }

  /// Runs each statement of a script in turn, and stops at the first that fails.
  ///
  /// @return the rows written
  public long update(String script, Cancellation cancellation) {
    long rows = 0;
    for (String sql : split(script)) {
      rows += prepare(sql).update(List.of(), cancellation);
    }
    return rows;
  }

  /// Loads an upload into a table, matching columns by name.
  ///
  /// @param database null for the current one
  /// @return the rows written
  public long ingest(
      @Nullable String database,
      String table,
      IngestOptions options,
      Upload upload,
      Cancellation cancellation) {
    IngestMode mode = options.mode();
    if (mode != IngestMode.APPEND && !options.label().isEmpty()) {
      throw new SheafException(
          ErrorCode.INVALID_STATEMENT, "An ingest takes a label only when it appends");
    }
    SessionState current = state();
    if (options.partialUpdate()) {
      current =
          new SessionState(
              current.database(),
              Variables.set(current.settings(), Variables.PARTIAL_UPDATES, "true"));
    }
    try (Run run = services.running().begin(current.settings(), cancellation)) {
      String home = existingName(run.catalog(), database == null ? current.database() : database);
      Planner planner = services.planning().planner(run.catalog(), current, run.now());
      Optional<Table> existing = run.catalog().table(home, table);
      boolean appends =
          mode == IngestMode.APPEND
              || (mode == IngestMode.CREATE_OR_APPEND && existing.isPresent());
      if (appends) {
        if (InformationSchema.is(home) || run.catalog().view(home, table).isPresent()) {
          throw new SheafException(
              ErrorCode.INVALID_STATEMENT, home + "." + table + " is a view, and is read-only");
        }
        Table target = existing.orElseThrow(() -> notFound("Table " + home + "." + table));
        return services
            .runner()
            .write(planner.planIngest(target, upload.fields(), options.label()), run, upload);
      }
      BoundStatement.CreateTable create = planner.planIngest(home, table, upload.fields());
      return services.runner().createTable(create, mode == IngestMode.REPLACE, run, upload);
    }
  }

  /// The names of all databases, in order.
  public List<String> databases() {
    return InformationSchema.databaseNames(services.running().catalog());
  }

  /// A database's tables and views in order of name, or none if there is no such database.
  public List<Listing> tables(String database) {
    return InformationSchema.listings(services.running().catalog(), database);
  }

  SessionState state() {
    return requireNonNull(state.get());
  }

  void changeSettings(Settings settings) {
    state.updateAndGet(old -> new SessionState(old.database(), settings));
  }

  private static String existingName(Catalog catalog, String database) {
    if (InformationSchema.is(database)) {
      return CatalogView.INFORMATION_SCHEMA;
    }
    return catalog.database(database).orElseThrow(() -> notFound("Database " + database)).name();
  }

  private static SheafException notFound(String what) {
    return new SheafException(ErrorCode.NOT_FOUND, what + " does not exist");
  }
}
