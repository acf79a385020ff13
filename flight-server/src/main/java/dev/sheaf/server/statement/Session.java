package dev.sheaf.server.statement;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.pipeline.Completion;
import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.Planner;
import dev.sheaf.planner.catalog.CatalogView;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.plan.BoundStatement;
import dev.sheaf.planner.session.Parameters;
import dev.sheaf.planner.session.Settings;
import dev.sheaf.planner.session.Variables;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.catalog.Entry;
import dev.sheaf.server.information.InformationSchema;
import dev.sheaf.server.information.Listing;
import dev.sheaf.server.statement.RunningStatements.Run;
import dev.sheaf.server.write.Transaction;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// A connection's current database and settings. Its statements may run at the same time. It holds
/// nothing that needs closing.
public final class Session {
  private static final AtomicLong IDS = new AtomicLong();

  private final Services services;
  private final AtomicReference<SessionState> state =
      new AtomicReference<>(
          new SessionState(IDS.incrementAndGet(), Catalog.MAIN_DATABASE, Settings.DEFAULT));

  private volatile Consumer<SessionState> onChange = _ -> {};

  public Session(Services services) {
    this.services = services;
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
                own,
                cancellation,
                run -> services.runner().query(piece.work(), run, results.apply(run.workspace())));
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
    String name = existingName(services.running().catchUp(), database);
    change(old -> old.in(name));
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
    return new PreparedStatement(this, services, sql, false);
  }

  /// For a statement that is run once, and at once.
  public PreparedStatement prepareToRun(String sql) {
    return new PreparedStatement(this, services, sql, true);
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
    IngestMode mode = options.mode();
    if (mode != IngestMode.APPEND && !options.label().isEmpty()) {
      throw new SheafException(
          ErrorCode.INVALID_STATEMENT, "An ingest takes a label only when it appends");
    }
    SessionState current = stateFor(options.partialUpdate());
    services.running().catchUp();
    try (Run run = services.running().begin(current, cancellation)) {
      String home = existingName(run.catalog(), database == null ? current.database() : database);
      Planner planner = services.planning().planner(run.catalog(), current, run.now());
      Optional<Table> existing = run.catalog().table(home, table);
      boolean appends =
          mode == IngestMode.APPEND
              || (mode == IngestMode.CREATE_OR_APPEND && existing.isPresent());
      if (appends) {
        Table target = writable(run.catalog(), home, table);
        return services
            .runner()
            .write(planner.planIngest(target, upload.fields(), options.label()), run, upload);
      }
      BoundStatement.CreateTable create = planner.planIngest(home, table, upload.fields());
      return services.runner().createTable(create, mode == IngestMode.REPLACE, run, upload);
    }
  }

  /// Checks a load of files, which can then be run. An empty database's name means the current one.
  public FileLoad load(LoadRequest request) {
    return new FileLoad(services, state(), request);
  }

  /// Whether a write with this label has committed lately, to any table of the database.
  public boolean hasCommitted(String database, String label) {
    Catalog catalog = services.running().catchUp();
    return catalog
        .database(database)
        .filter(found -> catalog.labels().isUsed(found.id(), label))
        .isPresent();
  }

  /// Begins a write to a table, in parts.
  ///
  /// @param database null for the current one
  /// @param overwrites whether its rows take the place of all the table's
  public StagedLoad stage(
      @Nullable String database, String table, boolean overwrites, IngestOptions options) {
    Catalog catalog = services.running().catchUp();
    String home = existingName(catalog, database == null ? database() : database);
    Transaction transaction = services.transactions().begin(writable(catalog, home, table).id());
    return new StagedLoad(
        services,
        stateFor(options.partialUpdate()),
        transaction,
        overwrites,
        Planner.checkedLabel(options.label()));
  }

  /// Begins a write in parts to a table that nobody sees before its commit.
  ///
  /// @param definition a CREATE TABLE statement
  /// @param replaces whether it takes the place of any table that has its name
  public StagedLoad stageTable(String definition, boolean replaces) {
    Planner planner =
        services
            .planning()
            .planner(services.running().catchUp(), state(), services.planning().now());
    if (!(planner.plan(Planner.parse(definition), Parameters.NONE)
            instanceof BoundStatement.CreateTable create)
        || create.rows() != null) {
      throw new SheafException(
          ErrorCode.INVALID_STATEMENT, "A stage's definition must be a CREATE TABLE without AS");
    }
    Entry.NewTable table =
        new Entry.NewTable(create.database(), create.definition(), create.partitions());
    return new StagedLoad(
        services, state(), services.transactions().create(table, replaces), false, "");
  }

  /// The names of all databases, in order.
  public List<String> databases() {
    return InformationSchema.databaseNames(services.running().catchUp());
  }

  /// A database's tables and views in order of name, or none if there is no such database.
  public List<Listing> tables(String database) {
    return InformationSchema.listings(services.running().catchUp(), database);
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

  static Table writable(Catalog catalog, String database, String table) {
    if (InformationSchema.is(database) || catalog.view(database, table).isPresent()) {
      throw new SheafException(
          ErrorCode.INVALID_STATEMENT, database + "." + table + " is a view, and is read-only");
    }
    return catalog
        .table(database, table)
        .orElseThrow(() -> notFound("Table " + database + "." + table));
  }

  static String existingName(Catalog catalog, String database) {
    if (InformationSchema.is(database)) {
      return CatalogView.INFORMATION_SCHEMA;
    }
    return catalog.database(database).orElseThrow(() -> notFound("Database " + database)).name();
  }

  private static SheafException notFound(String what) {
    return new SheafException(ErrorCode.NOT_FOUND, what + " does not exist");
  }
}
