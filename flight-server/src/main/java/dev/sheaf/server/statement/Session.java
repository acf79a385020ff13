package dev.sheaf.server.statement;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.pipeline.Completion;
import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.Planner;
import dev.sheaf.planner.catalog.CatalogView;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.Rights;
import dev.sheaf.planner.catalog.Securable;
import dev.sheaf.planner.session.Settings;
import dev.sheaf.planner.session.Variables;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.catalog.Login;
import dev.sheaf.server.information.InformationSchema;
import dev.sheaf.server.information.Listing;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// A connection's user, current database and settings. Its statements may run at the same time. It
/// holds nothing that needs closing.
public final class Session {
  private static final AtomicLong IDS = new AtomicLong();

  private final Services services;
  private final AtomicReference<SessionState> state;

  private volatile Consumer<SessionState> onChange = _ -> {};

  /// @param host the client's address, or empty for the node's own process
  public Session(Services services, Login login, String host) {
    this.services = services;
    this.state =
        new AtomicReference<>(
            new SessionState(
                IDS.incrementAndGet(), login, host, "", Catalog.MAIN_DATABASE, Settings.DEFAULT));
  }

  public long userId() {
    return state().login().userId();
  }

  /// As this node has them just now. Fails if the user has been dropped, or has a new password.
  public Rights rights() {
    return services.running().catalog().rightsOf(state().login());
  }

  /// Makes this stand in for a session of another node, whose state it takes on.
  ///
  /// @param changes hears of each change to it, before the statement that made it returns
  public void follow(SessionState original, Consumer<SessionState> changes) {
    restore(original);
    onChange = changes;
  }

  public void restore(SessionState other) {
    state.updateAndGet(old -> other.of(old.id()));
  }

  /// Plans a query that another node has given out a ticket for.
  public Query adopt(Query.Portable query) {
    restore(query.state());
    Query own = prepareToRun(query.sql()).bind(query.parameters());
    own.requireFields(query.fields());
    return own;
  }

  public ResultSource adopt(PinnedQuery.Portable piece) {
    SessionState own = state().with(piece.work().settings());
    return new ResultSource() {
      @Override
      public List<Field> fields() {
        return piece.fields();
      }

      @Override
      public CompletableFuture<Void> run(
          Function<Workspace, Sink> results, Cancellation cancellation) {
        return services
            .running()
            .start(
                new Errand(own, piece.sql(), true),
                cancellation,
                run -> {
                  run.relyOn(piece.clearance());
                  return services
                      .runner()
                      .queries()
                      .start(piece.work(), run, results.apply(run.workspace()));
                });
      }
    };
  }

  /// The statements of a script, in order, without their semicolons.
  public static List<String> split(String script) {
    return Planner.split(script);
  }

  public String database() {
    return state().database();
  }

  public void use(String database) {
    run("USE " + Names.quote(database));
  }

  /// Its name, as clients know it.
  public String catalog() {
    return state().catalog().isEmpty() ? CatalogView.NAME : state().catalog();
  }

  /// The current database stays, if the catalog does.
  public void useCatalog(String name) {
    if (!Names.same(name, catalog())) {
      run("SET CATALOG " + Names.quote(name));
    }
  }

  private void run(String statement) {
    var _ = prepareToRun(statement).update(List.of(), new Cancellation());
  }

  void enter(String catalog, String database) {
    change(old -> old.in(catalog, database));
  }

  /// As SHOW VARIABLES has them.
  public Map<String, String> variables() {
    return Variables.of(state().settings());
  }

  /// Sets a variable, or puts it back to its default if the value is null.
  public void set(String variable, @Nullable String value) {
    change(old -> old.with(variable, value));
  }

  /// How far its running statements have got with the rows that they read.
  public Completion completion() {
    return services.running().ofSession(state().id()).stream()
        .map(Run::completion)
        .reduce(Completion.UNKNOWN, Completion::plus);
  }

  /// Stops its running statements, but for those that have begun to commit.
  public void cancelStatements() {
    services.running().ofSession(state().id()).forEach(Run::cancel);
  }

  /// Parses and checks one statement.
  public PreparedStatement prepare(String sql) {
    return prepare(sql, false);
  }

  /// For a statement that is run once, and at once.
  public PreparedStatement prepareToRun(String sql) {
    return prepare(sql, true);
  }

  private PreparedStatement prepare(String sql, boolean runsAtOnce) {
    return services
        .running()
        .audit(new Errand(state(), sql, false))
        .unlessDone(() -> new PreparedStatement(this, services, sql, runsAtOnce));
  }

  /// Runs each statement of a script in turn, and stops at the first that fails.
  ///
  /// @return the rows written
  public long update(String script, Cancellation cancellation) {
    long rows = 0;
    for (String sql : split(script)) {
      rows += prepareToRun(sql).update(List.of(), cancellation);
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
    return new Ingests(services, stateFor(options.partialUpdate()))
        .ingest(database, table, options, upload, cancellation);
  }

  /// Checks a load of files, which can then be run. An empty database's name means the current one.
  public FileLoad load(LoadRequest request) {
    return FileLoad.of(services, state(), request);
  }

  /// Whether a write with this label has committed lately, to any table of the database.
  public boolean hasCommitted(String database, String label) {
    Catalog catalog = services.running().catchUp();
    return catalog
        .database(database)
        .filter(found -> rights().sees(Securable.of(found.name())))
        .filter(found -> catalog.labels().isUsed(found.id(), label))
        .isPresent();
  }

  /// Begins a write to a table, in parts.
  ///
  /// @param database null for the current one
  /// @param overwrites whether its rows take the place of all the table's
  public StagedLoad stage(
      @Nullable String database, String table, boolean overwrites, IngestOptions options) {
    return new Ingests(services, stateFor(options.partialUpdate()))
        .stage(database, table, overwrites, options.label());
  }

  /// Begins a write in parts to a table that nobody sees before its commit.
  ///
  /// @param definition a CREATE TABLE statement
  /// @param replaces whether it takes the place of any table that has its name
  public StagedLoad stageTable(String definition, boolean replaces) {
    return new Ingests(services, state()).stageTable(definition, replaces);
  }

  /// The names of the databases that the user sees, in order.
  public List<String> databases() {
    return destinations().catalog().databaseNames();
  }

  /// A database's tables and views in order of name, or none if there is no such database.
  public List<Listing> tables(String database) {
    return InformationSchema.listings(visibleCatalog(), database);
  }

  /// The external catalogs that the user sees.
  public ExternalListings externalCatalogs() {
    return new ExternalListings(destinations().catalog());
  }

  public SessionState state() {
    return requireNonNull(state.get());
  }

  void changeSettings(Settings settings) {
    change(old -> old.with(settings));
  }

  private void change(UnaryOperator<SessionState> change) {
    onChange.accept(state.updateAndGet(change));
  }

  private SessionState stateFor(boolean partialUpdate) {
    return partialUpdate ? state().with(Variables.PARTIAL_UPDATES, "true") : state();
  }

  /// Keeps the session going after it has set its own user's password.
  void renew(Login login) {
    if (login.userId() == userId() && login.passwordStamp() > state().login().passwordStamp()) {
      change(old -> old.with(login));
    }
  }

  private Destinations destinations() {
    return services.planning().destinations(services.running().catchUp(), state());
  }

  private Catalog visibleCatalog() {
    Catalog catalog = services.running().catchUp();
    return catalog.visibleWith(catalog.rightsOf(state().login()));
  }
}
