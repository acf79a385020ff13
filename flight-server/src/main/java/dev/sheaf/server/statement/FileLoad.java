package dev.sheaf.server.statement;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.pipeline.Crew;
import dev.sheaf.exec.type.Field;
import dev.sheaf.external.FileTables;
import dev.sheaf.external.file.Destination;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.file.Misjudged;
import dev.sheaf.external.file.ReadOptions;
import dev.sheaf.external.file.ReadRequest;
import dev.sheaf.external.scan.FileTable;
import dev.sheaf.external.scan.Tally;
import dev.sheaf.planner.Planner;
import dev.sheaf.planner.bind.LoadBinder;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.parse.Parser;
import dev.sheaf.planner.plan.BoundStatement;
import dev.sheaf.planner.plan.LoadMapping;
import dev.sheaf.planner.session.Variables;
import dev.sheaf.planner.syntax.LoadClauses;
import dev.sheaf.server.catalog.Entry;
import dev.sheaf.server.history.AuditLog;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/// Loads files into a table, all or nothing.
public final class FileLoad {
  private static final int RETRIES = 3;

  private final Services services;
  private final SessionState state;
  private final LoadRequest request;
  private final ReadOptions options;
  private final LoadClauses clauses;

  /// What a load has done.
  ///
  /// @param created the columns of the table, if this load made it
  /// @param remarks what a user should know of how the files were understood
  public record Outcome(long written, List<Field> created, List<String> remarks) {}

  /// Fails for what is wrong with the request itself, so before any file need be sent.
  static FileLoad of(Services services, SessionState session, LoadRequest request) {
    return services
        .running()
        .audit(errand(session, request))
        .unlessDone(() -> new FileLoad(services, session, request));
  }

  private FileLoad(Services services, SessionState session, LoadRequest given) {
    Destinations catalog = services.planning().destinations(services.running().catchUp(), session);
    this.services = services;
    this.request =
        given.in(
            catalog.database(Strings.emptyToNull(given.database())),
            Planner.checkedLabel(given.label()));
    this.options = ReadOptions.of(request.options());
    this.clauses = Parser.loadClauses(request.columns(), request.where());
    SessionState zoned =
        request.options().containsKey("timezone")
            ? session.with("time_zone", options.zone().getId())
            : session;
    this.state =
        Boolean.TRUE.equals(request.partialUpdate())
            ? zoned.with(Variables.PARTIAL_UPDATES, "true")
            : zoned;
    var _ = target(catalog);
  }

  /// With its database's own name.
  public LoadRequest request() {
    return request;
  }

  /// Reads the files, and perhaps a second time if their first rows misled it.
  ///
  /// @param commits false to check every row and write none
  /// @param tallies gives each reading its tally
  public Outcome run(
      List<InputFile> files, boolean commits, Supplier<Tally> tallies, Cancellation cancellation) {
    AuditLog.Entry entry = services.running().audit(errand(state, request));
    Supplier<Outcome> load = () -> attempt(files, commits, tallies, cancellation);
    return commits ? entry.around(load) : entry.unlessDone(load);
  }

  private static Errand errand(SessionState session, LoadRequest request) {
    return Errand.of(session, "LOAD", Strings.emptyToNull(request.database()), request.table());
  }

  private Outcome attempt(
      List<InputFile> files, boolean commits, Supplier<Tally> tallies, Cancellation cancellation) {
    boolean mayGuess = true;
    for (int attempt = 0; ; attempt++) {
      boolean guesses = mayGuess;
      try {
        return services
            .running()
            .begin(errand(state, request), cancellation)
            .perform(run -> load(files, commits, guesses, tallies, run));
      } catch (SheafException e) {
        if (mayGuess && Misjudged.isCauseOf(e)) {
          mayGuess = false;
        } else if (e.code() != ErrorCode.CONFLICT || attempt >= RETRIES) {
          throw e;
        }
      }
    }
  }

  private Outcome load(
      List<InputFile> files, boolean commits, boolean mayGuess, Supplier<Tally> tallies, Run run) {
    Destinations names = services.planning().destinations(run.catalog(), state);
    Optional<Table> table = target(names);
    run.relyOn(names.catalog().clearance());
    ReadRequest reading =
        new ReadRequest(
            files,
            options,
            destination(table),
            mayGuess,
            run.workspace(),
            Crew.withOwnThreads(services.writes().threads(run.settings())),
            run::checkNotCancelled);
    FileTable rows = FileTables.open(reading, _ -> tallies.get());
    Planner planner = services.planning().planner(run.catalog(), state, run.now());
    return table.isPresent()
        ? append(planner.planLoad(table.get()), rows, commits, run)
        : create(planner, rows, run);
  }

  private Outcome append(LoadBinder binder, FileTable rows, boolean commits, Run run) {
    if (rows.fields().isEmpty() && rows.rows() == 0) {
      return new Outcome(0, List.of(), List.of());
    }
    LoadMapping mapping =
        binder.map(rows.fields(), clauses, !Boolean.FALSE.equals(request.partialUpdate()));
    if (Boolean.TRUE.equals(request.partialUpdate())
        && mapping.omitted().isEmpty()
        && !mapping.table().definition().model().replacesRows()) {
      throw new SheafException(
          ErrorCode.INVALID_STATEMENT,
          "A partial update needs a table with a PRIMARY KEY or a UNIQUE KEY");
    }
    BoundStatement.Write write =
        binder.write(mapping, rows.through(mapping), request.partitions(), request.label());
    long written =
        commits
            ? services.writes().write(write, run, null)
            : services.writes().rehearse(write, run);
    return new Outcome(written, List.of(), rows.remarks());
  }

  private Outcome create(Planner planner, FileTable rows, Run run) {
    if (rows.fields().isEmpty()) {
      throw new SheafException(
          ErrorCode.INVALID_INPUT, "The files have no columns to make a table of");
    }
    BoundStatement.CreateTable create = planner.planLoad(request.database(), request.table(), rows);
    Entry.NewTable table =
        new Entry.NewTable(create.database(), create.definition(), create.partitions());
    long written =
        services
            .writes()
            .create(table, false, requireNonNull(create.rows()), request.label(), run, null);
    return new Outcome(written, create.definition().fields(), rows.remarks());
  }

  private Optional<Table> target(Destinations catalog) {
    boolean isNew = request.mayCreate() && !catalog.exists(request.database(), request.table());
    if (isNew
        && (clauses.sources().size() < clauses.columns().size()
            || !clauses.conditions().isEmpty())) {
      throw new SheafException(
          ErrorCode.NOT_FOUND,
          "Table %s.%s does not exist, and must for a load with expressions"
              .formatted(request.database(), request.table()));
    }
    if (isNew) {
      var _ = catalog.allowCreating(request.database(), request.table(), false);
      return Optional.empty();
    }
    return Optional.of(catalog.writable(request.database(), request.table(), false));
  }

  private Destination destination(Optional<Table> table) {
    List<String> listed = clauses.sources();
    if (table.isEmpty()) {
      return new Destination(List.of(), listed, !listed.isEmpty(), false);
    }
    List<String> names =
        new ArrayList<>(
            listed.isEmpty()
                ? Lists.transform(table.get().definition().fields(), Field::name)
                : listed);
    if (listed.isEmpty()) {
      // A column that is worked out has no field of its own, unless the list gives it one.
      names.removeIf(clauses::assigns);
      names.addAll(request.extraColumns());
    }
    return new Destination(
        LoadBinder.readableColumns(table.get(), clauses),
        names,
        !listed.isEmpty(),
        request.ignoresOthers());
  }
}
