package dev.sheaf.server.statement;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.Planner;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.plan.BoundStatement;
import dev.sheaf.planner.session.Parameters;
import dev.sheaf.server.catalog.Entry;
import dev.sheaf.server.write.Transaction;
import org.jspecify.annotations.Nullable;

/// A session's writes of rows that come as record batches, at once or in parts.
record Ingests(Services services, SessionState state) {
  long ingest(
      @Nullable String database,
      String table,
      IngestOptions options,
      Upload upload,
      Cancellation cancellation) {
    Errand errand = Errand.of(state, "INGEST", database, table);
    return services
        .running()
        .audit(errand)
        .around(
            () -> {
              if (options.mode() != IngestMode.APPEND && !options.label().isEmpty()) {
                throw new SheafException(
                    ErrorCode.INVALID_STATEMENT, "An ingest takes a label only when it appends");
              }
              services.running().catchUp();
              return services
                  .running()
                  .begin(errand, cancellation)
                  .perform(run -> ingest(database, table, options, upload, run));
            });
  }

  private long ingest(
      @Nullable String database, String table, IngestOptions options, Upload upload, Run run) {
    Destinations names = services.planning().destinations(run.catalog(), state);
    String home = names.database(database);
    Planner planner = services.planning().planner(names.catalog(), state, run.now());
    IngestMode mode = options.mode();
    if (mode == IngestMode.APPEND
        || (mode == IngestMode.CREATE_OR_APPEND && names.exists(home, table))) {
      Table target = names.writable(home, table, false);
      run.relyOn(names.catalog().clearance());
      return services
          .runner()
          .write(planner.planIngest(target, upload.fields(), options.label()), run, upload);
    }
    boolean replaces = names.allowCreating(home, table, mode == IngestMode.REPLACE);
    run.relyOn(names.catalog().clearance());
    return services
        .runner()
        .createTable(planner.planIngest(home, table, upload.fields()), replaces, run, upload);
  }

  StagedLoad stage(@Nullable String database, String table, boolean overwrites, String label) {
    Errand errand = Errand.of(state, "INGEST", database, table);
    return services
        .running()
        .audit(errand)
        .unlessDone(
            () -> {
              Destinations names =
                  services.planning().destinations(services.running().catchUp(), state);
              Table target = names.writable(names.database(database), table, overwrites);
              String checked = Planner.checkedLabel(label);
              return new StagedLoad(
                  services,
                  errand,
                  names.catalog().clearance(),
                  services.transactions().begin(target.id()),
                  overwrites,
                  checked);
            });
  }

  StagedLoad stageTable(String definition, boolean replaces) {
    Errand errand = new Errand(state, definition, true);
    return services
        .running()
        .audit(errand)
        .unlessDone(
            () -> {
              Destinations names =
                  services.planning().destinations(services.running().catchUp(), state);
              Planner planner =
                  services.planning().planner(names.catalog(), state, services.planning().now());
              if (!(planner.plan(Planner.parse(definition), Parameters.NONE)
                      instanceof BoundStatement.CreateTable create)
                  || create.rows() != null) {
                throw new SheafException(
                    ErrorCode.INVALID_STATEMENT,
                    "A stage's definition must be a CREATE TABLE without AS");
              }
              Transaction transaction =
                  services
                      .transactions()
                      .create(
                          new Entry.NewTable(
                              create.database(), create.definition(), create.partitions()),
                          names.allowCreating(
                              create.database(), create.definition().name(), replaces),
                          state.login().userId());
              return new StagedLoad(
                  services, errand, names.catalog().clearance(), transaction, false, "");
            });
  }
}
