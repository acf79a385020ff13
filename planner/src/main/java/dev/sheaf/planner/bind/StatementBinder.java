package dev.sheaf.planner.bind;

import com.google.common.collect.Lists;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.planner.catalog.AccessChange;
import dev.sheaf.planner.catalog.ExternalTable;
import dev.sheaf.planner.catalog.Password;
import dev.sheaf.planner.catalog.Privilege;
import dev.sheaf.planner.catalog.Securable;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.catalog.View;
import dev.sheaf.planner.explain.Explain;
import dev.sheaf.planner.plan.BoundStatement;
import dev.sheaf.planner.plan.QueryPlan;
import dev.sheaf.planner.plan.WriteKind;
import dev.sheaf.planner.session.Parameters;
import dev.sheaf.planner.session.PlanningContext;
import dev.sheaf.planner.session.Settings;
import dev.sheaf.planner.session.Variables;
import dev.sheaf.planner.syntax.Alteration;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.ParsedStatement;
import dev.sheaf.planner.syntax.Query;
import dev.sheaf.planner.syntax.Statement;
import dev.sheaf.planner.syntax.TableClauses;
import dev.sheaf.planner.view.ViewShape;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/// Resolves a statement against the catalog, and plans any query in it.
public final class StatementBinder {
  private final Environment environment;
  private final List<Marks> markRows;
  private final CatalogNames names;

  /// Fails unless the user may run the statement, so that no way to bind one can skip the check.
  private StatementBinder(ParsedStatement parsed, PlanningContext context, List<Marks> markRows) {
    this.environment =
        new Environment(context, markRows.isEmpty() ? Marks.NONE : markRows.getFirst());
    this.markRows = markRows;
    this.names = environment.catalog();
    Permissions.check(parsed.statement(), environment);
  }

  public static BoundStatement bind(
      ParsedStatement parsed, Parameters parameters, PlanningContext context) {
    checkCount(parsed, parameters.types().size());
    if (parameters.rows().size() != 1
        && !(parsed.statement() instanceof Statement.Insert insert
            && InsertBinder.isValues(insert.query()))) {
      throw new SheafException(
          ErrorCode.NOT_SUPPORTED,
          "Only INSERT ... VALUES takes %d rows of parameters; give this statement one"
              .formatted(parameters.rows().size()));
    }
    List<Marks> rows =
        parameters.rows().stream()
            .<Marks>map(row -> new Marks.Given(parameters.types(), row))
            .toList();
    return new StatementBinder(parsed, context, rows).bind(parsed.statement());
  }

  public static BoundStatement.Write insert(
      ParsedStatement parsed, List<Field> parameters, PlanningContext context) {
    checkCount(parsed, parameters.size());
    return new StatementBinder(parsed, context, List.of())
        .insert(
            (Statement.Insert) parsed.statement(),
            rows -> rows.cast(InsertBinder.relationOf(parameters)));
  }

  private static void checkCount(ParsedStatement parsed, int given) {
    if (given != parsed.parameterCount()) {
      throw new SheafException(
          ErrorCode.INVALID_STATEMENT,
          "The statement takes %d parameters, but was given %d"
              .formatted(parsed.parameterCount(), given));
    }
  }

  /// Hands the result's columns and the parameters' types to `description`.
  public static <T> T describe(
      ParsedStatement parsed,
      PlanningContext context,
      BiFunction<List<Field>, List<DataType>, T> description) {
    Marks.Inferred marks = Marks.Inferred.of(parsed.parameterCount());
    StatementBinder binder = new StatementBinder(parsed, context, List.of(marks));
    List<Field> fields =
        switch (parsed.statement()) {
          case Statement.Select(Query query) ->
              new QueryBinder(binder.environment).bind(query).scope().fields();
          case Statement.Show _, Statement.ShowReport _, Statement.Explain _ ->
              binder.bind(parsed.statement()).fields();
          default ->
              parsed.parameterCount() == 0 ? List.of() : binder.bind(parsed.statement()).fields();
        };
    return description.apply(fields, List.of(marks.types()));
  }

  public static BoundStatement.Write ingest(
      Table table, List<Field> upload, String label, PlanningContext context) {
    InsertBinder rows =
        new InsertBinder(
            new Environment(context, Marks.NONE),
            table.definition(),
            upload.stream().map(Field::name).toList(),
            /* mayBePartial= */ true);
    return new BoundStatement.Write(
        table,
        rows.cast(InsertBinder.relationOf(upload)),
        new WriteKind.Add(rows.omitted()),
        List.of(),
        checkedLabel(label));
  }

  public static BoundStatement.CreateTable ingest(
      String database, String name, List<Field> upload, PlanningContext context) {
    return createFrom(database, name, InsertBinder.relationOf(upload), context);
  }

  public static BoundStatement.CreateTable load(
      String database, String name, ExternalTable files, PlanningContext context) {
    return createFrom(database, name, FromBinder.scan(files, List.of()), context);
  }

  public static ViewShape shapeOf(View view, PlanningContext context) {
    return new ViewBinder(new Environment(context, Marks.NONE)).shapeOf(view);
  }

  private static BoundStatement.CreateTable createFrom(
      String database, String name, Relation source, PlanningContext context) {
    Environment environment = new Environment(context, Marks.NONE);
    TableBinder.NewTable table =
        new TableBinder(environment, TableClauses.NONE).bind(name, source.scope().fields());
    QueryPlan rows = allColumns(environment, table.definition()).cast(source);
    return new BoundStatement.CreateTable(
        database, table.definition(), table.partitions(), false, rows);
  }

  private BoundStatement bind(Statement statement) {
    AdminBinder admin = new AdminBinder(names, environment.externalNames(), environment.rights());
    return switch (statement) {
      case Statement.Select(Query query) -> query(new QueryBinder(environment).bind(query));
      case Statement.Show show -> query(new ShowBinder(environment).bind(show));
      case Statement.Explain explain -> explain(explain);
      case Statement.ShowReport show -> query(new ShowBinder(environment).bind(show));
      case Statement.Insert insert -> insert(insert);
      case Statement.Export(Map<String, String> options, Query query) ->
          new BoundStatement.Export(
              options, environment.planQuery(new QueryBinder(environment).bind(query)));
      case Statement.Change change -> change(change);
      case Statement.Truncate(List<Name> name, List<Name> partitions) -> {
        Table table = names.table(name);
        yield new BoundStatement.Truncate(table, CatalogNames.partitions(table, partitions), false);
      }
      case Statement.CreateTable create -> createTable(create);
      case Statement.CreateTableLike(List<Name> name, boolean ifNotExists, List<Name> model) -> {
        TableBinder.NewTable table =
            new TableBinder(environment, TableClauses.NONE)
                .like(name.getLast().text(), names.table(model));
        yield new BoundStatement.CreateTable(
            databaseOf(name), table.definition(), table.partitions(), ifNotExists, null);
      }
      case Statement.DropTable drop -> dropTable(drop);
      case Statement.AlterTable(List<Name> name, List<Alteration> alterations) ->
          new AlterBinder(environment, names.table(name)).bind(alterations);
      case Statement.Decommission(List<String> nodes, boolean isCancelled) ->
          new BoundStatement.Decommission(nodes, isCancelled);
      case Statement.CreateUser(
              String name,
              Password password,
              List<String> roles,
              boolean ifNotExists) ->
          new BoundStatement.CreateUser(name, password, roles, ifNotExists);
      case Statement.Administer(AccessChange change, boolean isLenient) ->
          new BoundStatement.Administer(change, isLenient);
      case Statement.Kill(long id) -> new BoundStatement.Kill(id);
      case Statement.SetPassword set -> admin.bind(set);
      case Statement.Grant grant -> admin.bind(grant);
      case Statement.SetQuota quota -> admin.bind(quota);
      case Statement.Backup backup -> admin.bind(backup);
      case Statement.Restore restore -> admin.bind(restore);
      case Statement.RecoverDatabase(List<Name> name) ->
          new BoundStatement.RecoverDatabase(names.databasePart(name).text());
      case Statement.RecoverTable(List<Name> name) ->
          new BoundStatement.RecoverTable(databaseOf(name), name.getLast().text());
      case Statement.RecoverPartition(List<Name> table, Name partition) ->
          new BoundStatement.RecoverPartition(names.table(table), partition.text());
      case Statement.CreateView create -> new ViewBinder(environment).create(create);
      case Statement.DropView(List<Name> name, boolean ifExists) -> dropView(name, ifExists);
      case Statement.CreateMaterializedView create ->
          new MaterializedViewBinder(environment).create(create);
      case Statement.AlterMaterializedView alter ->
          new MaterializedViewBinder(environment).alter(alter);
      case Statement.RefreshView(List<Name> name, boolean force) ->
          new BoundStatement.RefreshView(names.materializedView(name), force);
      case Statement.DropMaterializedView(List<Name> name, boolean ifExists, List<Name> table) -> {
        if (!table.isEmpty()) {
          yield new SynchronousViews(environment, names.table(table))
              .drop(name.getLast(), ifExists);
        }
        if (!ifExists || names.exists(name)) {
          var _ = names.materializedView(name);
        }
        yield dropView(name, ifExists);
      }
      case Statement.Analyze(List<Name> name, List<Name> columns) -> {
        Table table = names.table(name);
        var _ = new TableColumns(table.definition()).findAll(columns);
        yield new BoundStatement.Analyze(table);
      }
      case Statement.CreateDatabase create -> {
        if (!create.properties().isEmpty()) {
          throw create.properties().getFirst().location().unsupported("properties of a database");
        }
        String name = CatalogNames.checked(names.databasePart(create.name()).text(), "database");
        yield new BoundStatement.CreateDatabase(name, create.ifNotExists());
      }
      case Statement.DropDatabase drop -> dropDatabase(drop);
      case Statement.Use(List<Name> name) -> new CatalogBinder(environment).use(name);
      case Statement.SetCatalog(Name name) -> new CatalogBinder(environment).set(name);
      case Statement.CreateCatalog create -> new CatalogBinder(environment).create(create);
      case Statement.DropCatalog(Name name, boolean ifExists) ->
          new BoundStatement.Administer(new AccessChange.DropCatalog(name.text()), ifExists);
      case Statement.RefreshExternal refresh -> new CatalogBinder(environment).refresh(refresh);
      case Statement.Assign(List<Statement.Assignment> assignments) -> assign(assignments);
    };
  }

  private BoundStatement query(Relation relation) {
    return new BoundStatement.Query(environment.planQuery(relation));
  }

  private BoundStatement insert(Statement.Insert insert) {
    return insert(insert, rows -> rows.insert(insert, markRows));
  }

  private BoundStatement.Write insert(
      Statement.Insert insert, Function<InsertBinder, QueryPlan> source) {
    Table table = names.table(insert.table());
    boolean adds = insert.mode() == Statement.InsertMode.ADD;
    InsertBinder rows =
        new InsertBinder(
            environment, table.definition(), Lists.transform(insert.columns(), Name::text), adds);
    return new BoundStatement.Write(
        table,
        source.apply(rows),
        adds
            ? new WriteKind.Add(rows.omitted())
            : new WriteKind.Overwrite(insert.mode() == Statement.InsertMode.OVERWRITE_WRITTEN),
        insert.partitions().isEmpty()
            ? List.of()
            : CatalogNames.partitions(table, insert.partitions()),
        checkedLabel(insert.label()));
  }

  /// Deleting every row needs no scan, unless each must leave a tombstone.
  private BoundStatement change(Statement.Change change) {
    Table table = names.table(change.table().name());
    return change.deletesAll() && table.definition().key().sequence().isEmpty()
        ? new BoundStatement.Truncate(
            table, CatalogNames.partitions(table, change.table().partitions()), true)
        : new ChangeBinder(environment, change).bind();
  }

  public static String checkedLabel(String label) {
    return label.isEmpty() ? label : CatalogNames.checked(label, "label");
  }

  private static InsertBinder allColumns(Environment environment, TableDefinition table) {
    return new InsertBinder(environment, table, List.of(), /* mayBePartial= */ false);
  }

  private String databaseOf(List<Name> table) {
    return names.writableDatabase(CatalogNames.qualifier(table));
  }

  private BoundStatement explain(Statement.Explain explain) {
    environment.expansion().explain();
    BoundStatement bound =
        explain.statement() instanceof Statement.Change change
            ? new ChangeBinder(environment, change).bind()
            : bind(explain.statement());
    QueryPlan plan =
        switch (bound) {
          case BoundStatement.Query query -> query.plan();
          case BoundStatement.Write write -> write.rows();
          case BoundStatement.Export export -> export.rows();
          case BoundStatement.CreateTable create -> create.rows();
          default -> null;
        };
    if (plan == null) {
      throw explain
          .location()
          .error(ErrorCode.INVALID_STATEMENT, "The statement has no plan to explain");
    }
    if (environment.expansion().isConcealed()) {
      throw explain
          .location()
          .error(
              ErrorCode.PERMISSION_DENIED,
              "EXPLAIN needs SELECT on the whole of each table, and ALTER on each view that it reads");
    }
    if (!explain.analyze()) {
      String header = BoundStatement.ExplainAnalyze.FIELDS.getFirst().name();
      return query(
          ShowBinder.table(
              List.of(header), new Explain(plan).lines(_ -> List.of()).stream().map(List::of)));
    }
    if (!(bound instanceof BoundStatement.Query)) {
      throw explain.location().unsupported("EXPLAIN ANALYZE of a write");
    }
    return new BoundStatement.ExplainAnalyze(plan);
  }

  private BoundStatement createTable(Statement.CreateTable create) {
    String database = databaseOf(create.name());
    Relation source =
        create.query() == null ? null : new QueryBinder(environment).bind(create.query());
    TableBinder.NewTable table =
        new TableBinder(environment, create.clauses())
            .bind(
                create.name().getLast().text(),
                source == null ? List.of() : source.scope().fields());
    TableDefinition definition = table.definition();
    QueryPlan rows = source == null ? null : allColumns(environment, definition).cast(source);
    return new BoundStatement.CreateTable(
        database, definition, table.partitions(), create.ifNotExists(), rows);
  }

  private BoundStatement dropDatabase(Statement.DropDatabase drop) {
    List<Name> name = drop.name();
    if ((drop.ifExists() || drop.force()) && names.findDatabase(name).isEmpty()) {
      if (mayDrop(Securable.EVERYTHING)) {
        return new BoundStatement.DropDatabase(
            name.getLast().text(), drop.ifExists(), drop.force());
      } else if (drop.ifExists()) {
        return new BoundStatement.Nothing();
      }
    }
    return new BoundStatement.DropDatabase(
        names.writableDatabase(name), drop.ifExists(), drop.force());
  }

  /// What seems not to exist may only be out of the user's sight.
  private boolean mayDrop(Securable container) {
    return environment.rights().holds(Privilege.DROP, container);
  }

  /// FORCE also reaches a table that was dropped without it.
  private BoundStatement dropTable(Statement.DropTable drop) {
    List<Name> name = drop.name();
    if ((drop.ifExists() || drop.force()) && !names.exists(name)) {
      String database = names.databaseAsWritten(name);
      if (mayDrop(Securable.of(database))) {
        return new BoundStatement.DropTable(
            database, name.getLast().text(), drop.ifExists(), drop.force());
      } else if (drop.ifExists()) {
        return new BoundStatement.Nothing();
      }
    }
    Table table = names.table(name);
    return new BoundStatement.DropTable(
        table.database(), table.definition().name(), drop.ifExists(), drop.force());
  }

  private BoundStatement dropView(List<Name> name, boolean ifExists) {
    if (ifExists && !names.exists(name)) {
      String database = names.databaseAsWritten(name);
      return mayDrop(Securable.of(database))
          ? new BoundStatement.DropView(database, name.getLast().text(), true)
          : new BoundStatement.Nothing();
    }
    View view = names.view(name);
    return new BoundStatement.DropView(view.database(), view.name(), ifExists);
  }

  private BoundStatement assign(List<Statement.Assignment> assignments) {
    Settings settings = environment.context().settings();
    for (Statement.Assignment assignment : assignments) {
      Settings before = settings;
      Name name = assignment.name();
      settings =
          name.location().blame(() -> Variables.set(before, name.text(), assignment.value()));
    }
    return new BoundStatement.ChangeSettings(settings);
  }
}
