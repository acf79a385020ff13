package dev.sheaf.server.statement;

import static com.google.common.base.Preconditions.checkState;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.file.Misjudged;
import dev.sheaf.planner.Planner;
import dev.sheaf.planner.plan.BoundStatement;
import dev.sheaf.planner.session.Parameters;
import dev.sheaf.planner.syntax.ParsedStatement;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.history.AuditLog;
import dev.sheaf.server.statement.Planning.Planned;
import dev.sheaf.server.write.PartitionLocks.Claim;
import java.util.List;
import java.util.function.ToLongFunction;

/// A parsed and checked statement, which may run many times and follows changes to the catalog and
/// its session. It holds nothing that needs closing.
public final class PreparedStatement {
  /// A write that meets a concurrent change to its table is planned and run again this often.
  private static final int RETRIES = 32;

  /// Fewer rows of parameters are quicker to write as VALUES.
  private static final int FEWEST_AS_COLUMNS = 100;

  private final Session session;
  private final Services services;
  private final String sql;
  private final ParsedStatement parsed;
  private final Planner.Description description;
  private final UnusedPlan unusedPlan;
  private final boolean runsAtOnce;

  PreparedStatement(Session session, Services services, String sql, boolean runsAtOnce) {
    this.sql = sql;
    this.runsAtOnce = runsAtOnce;
    this.session = session;
    this.services = services;
    this.parsed = Planner.parse(sql);
    Catalog catalog =
        parsed.needsLatestCatalog() ? services.running().catchUp() : services.running().catalog();
    if (parsed.parameterCount() > 0) {
      this.description =
          services
              .planning()
              .planner(catalog, session.state(), services.planning().now())
              .describe(parsed);
      this.unusedPlan = new UnusedPlan(null);
    } else {
      Planned plan =
          services.planning().plan(parsed, Parameters.NONE, catalog, session.state(), null);
      this.description = new Planner.Description(plan.statement().fields(), List.of());
      this.unusedPlan = new UnusedPlan(plan);
    }
  }

  /// The columns of the result when the statement was prepared, or none if it is an update.
  public List<Field> fields() {
    return description.fields();
  }

  /// The inferred type of each `?`.
  public List<DataType> parameterTypes() {
    return description.parameterTypes();
  }

  public boolean returnsRows() {
    return !fields().isEmpty();
  }

  /// For a statement that [#returnsRows].
  public Query bind(List<Parameter> parameters) {
    return bind(ParameterRows.of(parameters));
  }

  /// For a statement that [#returnsRows]; the upload is one row of parameters.
  public Query bind(Upload parameters) {
    return bind(read(parameters));
  }

  /// Runs the statement to its end. The rows of a query are thrown away.
  ///
  /// @return the rows written, never negative
  public long update(List<Parameter> parameters, Cancellation cancellation) {
    return audit().around(() -> update(ParameterRows.of(parameters), cancellation));
  }

  /// Runs an INSERT for every row of parameters, all as one write.
  public long update(Upload parameterRows, Cancellation cancellation) {
    return audit().around(() -> updateAll(parameterRows, cancellation));
  }

  private long updateAll(Upload parameterRows, Cancellation cancellation) {
    if (!parsed.insertsParameters()) {
      return updateEach(parameterRows, cancellation);
    }
    try (MemoryScope memory = services.running().newScope(session.state())) {
      HeldUpload held = HeldUpload.of(parameterRows, new Workspace(memory, Kernels.BEST));
      return held.all().rows() < FEWEST_AS_COLUMNS
          ? updateEach(held, cancellation)
          : insert(held, cancellation);
    }
  }

  private long updateEach(Upload parameterRows, Cancellation cancellation) {
    Parameters parameters = read(parameterRows);
    return parameters.rows().isEmpty() ? 0 : update(parameters, cancellation);
  }

  /// It reads no table, and so needs no locks.
  private long insert(HeldUpload rows, Cancellation cancellation) {
    SessionState state = session.state();
    catchUp();
    return retrying(
        state,
        cancellation,
        run -> {
          ObservedCatalog catalog = services.planning().observe(run.catalog(), state, run.now());
          BoundStatement.Write write =
              services
                  .planning()
                  .planner(catalog, state, run.now())
                  .planInsert(parsed, rows.fields());
          run.relyOn(catalog.clearance());
          return services.runner().write(write, run, rows);
        });
  }

  Query bind(Parameters parameters) {
    checkState(returnsRows(), "The statement returns no rows");
    Planned plan =
        audit()
            .unlessDone(
                () -> {
                  catchUp();
                  return plan(parameters, services.running().catalog(), session.state());
                });
    return new Query(services, sql, parsed, parameters, plan);
  }

  private long update(Parameters parameters, Cancellation cancellation) {
    SessionState state = session.state();
    catchUp();
    try {
      return retrying(
          state, cancellation, run -> update(planUnderLocks(parameters, run, state), run));
    } catch (SheafException e) {
      if (!Misjudged.isCauseOf(e)) {
        throw e;
      }
      // Such a statement reads no table, and so needs no locks.
      return retrying(
          state,
          cancellation,
          run ->
              update(
                  services.planning().planWithoutGuessing(parsed, parameters, run.catalog(), state),
                  run));
    }
  }

  private long update(Planned plan, Run run) {
    return services.runner().update(run.adopt(plan), run, session);
  }

  private long retrying(SessionState state, Cancellation cancellation, ToLongFunction<Run> write) {
    for (int attempt = 0; ; attempt++) {
      try {
        return services.running().begin(errand(state), cancellation).perform(write::applyAsLong);
      } catch (SheafException e) {
        if (Misjudged.isCauseOf(e) || e.code() != ErrorCode.CONFLICT || attempt == RETRIES) {
          throw e;
        }
      }
    }
  }

  /// Which locks a statement needs shows only in its plan, and once it has them it must read the
  /// latest rows. If it then turns out to need others, it takes those of its whole table.
  private Planned planUnderLocks(Parameters parameters, Run run, SessionState state) {
    Planned plan = plan(parameters, run.catalog(), state);
    while (true) {
      Claim claim = WriteRunner.claimOf(plan.statement()).orElse(null);
      if (claim == null || run.holds(claim)) {
        return plan;
      }
      run.lock(run.lease() == null ? claim : Claim.ofAll(claim.tableId()));
      plan = services.planning().plan(parsed, parameters, run.catalog(), state, plan);
    }
  }

  private Planned plan(Parameters parameters, Catalog catalog, SessionState state) {
    Planned earlier = parameters.types().isEmpty() ? unusedPlan.take() : null;
    return services.planning().plan(parsed, parameters, catalog, state, earlier);
  }

  private Errand errand(SessionState state) {
    return new Errand(state, sql, parsed.isWork());
  }

  private AuditLog.Entry audit() {
    return services.running().audit(errand(session.state()));
  }

  private void catchUp() {
    if (!runsAtOnce && parsed.needsLatestCatalog()) {
      services.running().catchUp();
    }
  }

  private Parameters read(Upload upload) {
    try (MemoryScope memory = services.running().newScope(session.state())) {
      return ParameterRows.read(upload, new Workspace(memory, Kernels.BEST));
    }
  }
}
