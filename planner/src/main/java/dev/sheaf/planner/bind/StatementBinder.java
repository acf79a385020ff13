package dev.sheaf.planner.bind;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.catalog.View;
import dev.sheaf.planner.explain.Explain;
import dev.sheaf.planner.plan.BoundStatement;
import dev.sheaf.planner.plan.QueryPlan;
import dev.sheaf.planner.session.Parameters;
import dev.sheaf.planner.session.PlanningContext;
import dev.sheaf.planner.session.Settings;
import dev.sheaf.planner.session.Variables;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.ParsedStatement;
import dev.sheaf.planner.syntax.Query;
import dev.sheaf.planner.syntax.Statement;
import dev.sheaf.planner.syntax.TableClauses;
import dev.sheaf.planner.syntax.Term;
import java.util.List;
import java.util.function.BiFunction;

/// Resolves a statement against the catalog, and plans any query in it.
public final class StatementBinder {
  private final Environment environment;
  private final List<Marks> markRows;
  private final CatalogNames names;

  private StatementBinder(PlanningContext context, List<Marks> markRows) {
    this.environment =
        new Environment(context, markRows.isEmpty() ? Marks.NONE : markRows.getFirst());
    this.markRows = markRows;
    this.names = environment.catalog();
  }

  public static BoundStatement bind(
      ParsedStatement parsed, Parameters parameters, PlanningContext context) {
    if (parameters.types().size() != parsed.parameterCount()) {
      throw new SheafException(
          ErrorCode.INVALID_STATEMENT,
          "The statement takes %d parameters, but was given %d"
              .formatted(parsed.parameterCount(), parameters.types().size()));
    }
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
    return new StatementBinder(context, rows).bind(parsed.statement());
  }

  /// Hands the result's columns and the parameters' types to `description`.
  public static <T> T describe(
      ParsedStatement parsed,
      PlanningContext context,
      BiFunction<List<Field>, List<DataType>, T> description) {
    Marks.Inferred marks = Marks.Inferred.of(parsed.parameterCount());
    StatementBinder binder = new StatementBinder(context, List.of(marks));
    List<Field> fields =
        switch (parsed.statement()) {
          case Statement.Select(Query query) ->
              new QueryBinder(binder.environment).bind(query).scope().fields();
          case Statement.Show _, Statement.Explain _ -> binder.bind(parsed.statement()).fields();
          default ->
              parsed.parameterCount() == 0 ? List.of() : binder.bind(parsed.statement()).fields();
        };
    return description.apply(fields, List.of(marks.types()));
  }

  public static BoundStatement.Insert ingest(
      Table table, List<Field> upload, PlanningContext context) {
    Environment environment = new Environment(context, Marks.NONE);
    return new BoundStatement.Insert(
        table, new InsertBinder(environment, table.definition()).ingest(upload));
  }

  public static BoundStatement.CreateTable ingest(
      String database, String name, List<Field> upload, PlanningContext context) {
    Environment environment = new Environment(context, Marks.NONE);
    TableBinder.NewTable table = new TableBinder(environment, TableClauses.NONE).bind(name, upload);
    QueryPlan rows = new InsertBinder(environment, table.definition()).ingest(upload);
    return new BoundStatement.CreateTable(
        database, table.definition(), table.partitions(), false, rows);
  }

  private BoundStatement bind(Statement statement) {
    return switch (statement) {
      case Statement.Select(Query query) -> query(new QueryBinder(environment).bind(query));
      case Statement.Show show -> query(new ShowBinder(environment).bind(show));
      case Statement.Explain explain -> explain(explain);
      case Statement.Insert insert -> {
        Table table = names.table(insert.table());
        yield new BoundStatement.Insert(
            table, new InsertBinder(environment, table.definition()).insert(insert, markRows));
      }
      case Statement.CreateTable create -> createTable(create);
      case Statement.DropTable(List<Name> name, boolean ifExists) -> dropTable(name, ifExists);
      case Statement.CreateView create -> new ViewBinder(environment).create(create);
      case Statement.DropView(List<Name> name, boolean ifExists) -> dropView(name, ifExists);
      case Statement.Analyze(List<Name> name, List<Name> columns) -> {
        Table table = names.table(name);
        var _ = TableBinder.positions(columns, Scope.of(List.of(), table.definition().fields()));
        yield new BoundStatement.Analyze(table);
      }
      case Statement.CreateDatabase create -> {
        if (!create.properties().isEmpty()) {
          throw create.properties().getFirst().location().unsupported("properties of a database");
        }
        String name = CatalogNames.checked(names.databasePart(create.name()).text(), "database");
        yield new BoundStatement.CreateDatabase(name, create.ifNotExists());
      }
      case Statement.DropDatabase(List<Name> name, boolean ifExists) ->
          new BoundStatement.DropDatabase(
              ifExists && names.findDatabase(name).isEmpty()
                  ? name.getLast().text()
                  : names.writableDatabase(name),
              ifExists);
      case Statement.Use(List<Name> name) -> new BoundStatement.Use(names.database(name));
      case Statement.Compact(List<Name> name) -> new BoundStatement.Compact(names.table(name));
      case Statement.Assign(List<Statement.Assignment> assignments) -> assign(assignments);
    };
  }

  private BoundStatement query(Relation relation) {
    return new BoundStatement.Query(environment.planQuery(relation));
  }

  private BoundStatement explain(Statement.Explain explain) {
    BoundStatement bound = bind(explain.statement());
    QueryPlan plan =
        switch (bound) {
          case BoundStatement.Query query -> query.plan();
          case BoundStatement.Insert insert -> insert.rows();
          case BoundStatement.CreateTable create -> create.rows();
          default -> null;
        };
    if (plan == null) {
      throw explain
          .location()
          .error(ErrorCode.INVALID_STATEMENT, "The statement has no plan to explain");
    }
    if (!explain.analyze()) {
      String header = BoundStatement.ExplainAnalyze.FIELDS.getFirst().name();
      return query(
          ShowBinder.table(
              List.of(header), Explain.lines(plan, _ -> List.of()).stream().map(List::of)));
    }
    if (!(bound instanceof BoundStatement.Query)) {
      throw explain.location().unsupported("EXPLAIN ANALYZE of a write");
    }
    return new BoundStatement.ExplainAnalyze(plan);
  }

  private BoundStatement createTable(Statement.CreateTable create) {
    String database = names.writableDatabase(CatalogNames.qualifier(create.name()));
    for (TableClauses.Column column : create.clauses().columns()) {
      if (column.value() != null && hasMark(column.value().term())) {
        throw column
            .name()
            .location()
            .error(ErrorCode.INVALID_STATEMENT, "A DEFAULT cannot be a ?");
      }
    }
    Relation source =
        create.query() == null ? null : new QueryBinder(environment).bind(create.query());
    TableBinder.NewTable table =
        new TableBinder(environment, create.clauses())
            .bind(
                create.name().getLast().text(),
                source == null ? List.of() : source.scope().fields());
    TableDefinition definition = table.definition();
    QueryPlan rows =
        source == null
            ? null
            : new InsertBinder(environment, definition).cast(source, definition.columns());
    return new BoundStatement.CreateTable(
        database, definition, table.partitions(), create.ifNotExists(), rows);
  }

  private static boolean hasMark(Term term) {
    return term.anyMatch(part -> part.form() instanceof Term.Parameter);
  }

  private BoundStatement dropTable(List<Name> name, boolean ifExists) {
    if (ifExists && !names.exists(name)) {
      return new BoundStatement.DropTable(databaseAsWritten(name), name.getLast().text(), true);
    }
    Table table = names.table(name);
    return new BoundStatement.DropTable(table.database(), table.definition().name(), ifExists);
  }

  private BoundStatement dropView(List<Name> name, boolean ifExists) {
    if (ifExists && !names.exists(name)) {
      return new BoundStatement.DropView(databaseAsWritten(name), name.getLast().text(), true);
    }
    View view = names.view(name);
    return new BoundStatement.DropView(view.database(), view.name(), ifExists);
  }

  private String databaseAsWritten(List<Name> name) {
    List<Name> qualifier = CatalogNames.qualifier(name);
    return qualifier.isEmpty() ? names.currentDatabase() : names.databasePart(qualifier).text();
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
