package dev.sheaf.planner.bind;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.expr.Calls;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.catalog.Address;
import dev.sheaf.planner.catalog.CatalogDefinition;
import dev.sheaf.planner.catalog.CatalogView;
import dev.sheaf.planner.catalog.ColumnDefinition;
import dev.sheaf.planner.catalog.ColumnMerge;
import dev.sheaf.planner.catalog.ExternalCatalog;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.Report;
import dev.sheaf.planner.catalog.Securable;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.catalog.View;
import dev.sheaf.planner.explain.TableText;
import dev.sheaf.planner.parse.Parser;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.session.Parameters;
import dev.sheaf.planner.session.Variables;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.Statement;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Answers SHOW and DESCRIBE, as queries over constant rows.
final class ShowBinder {
  private final Environment environment;
  private final CatalogView catalog;

  ShowBinder(Environment environment) {
    this.environment = environment;
    this.catalog = environment.context().catalog();
  }

  Relation bind(Statement.Show show) {
    CatalogNames names = environment.catalog();
    ExternalNames external = environment.externalNames();
    Relation all =
        switch (show.listing()) {
          case CATALOGS ->
              table(
                  List.of("Catalog", "Type", "Comment"),
                  Stream.concat(
                      Stream.of(List.of(CatalogView.NAME, "internal", "")),
                      catalog.externalCatalogs().stream()
                          .map(each -> List.of(each.name(), each.type(), each.comment()))));
          case CREATE_CATALOG ->
              table(
                  List.of("Catalog", "Create Catalog"),
                  external.catalog(show.name()).stream()
                      .map(found -> List.of(found.name(), CatalogBinder.createStatement(found))));
          case DATABASES ->
              table(
                  List.of("Database"),
                  sorted(
                          external
                              .catalog(show.name())
                              .map(external::databaseNames)
                              .orElseGet(catalog::databaseNames))
                      .map(List::of));
          case TABLES -> tables(show.name(), show.full());
          case COLUMNS -> columns(show.name(), show.full());
          case CREATE_VIEW -> createView(names.view(show.name()));
          case FUNCTIONS -> functions(show.full());
          case CREATE_TABLE -> {
            if (names.findView(show.name()).isPresent()) {
              yield createView(names.view(show.name()));
            }
            Table table = names.table(show.name());
            yield table(
                List.of("Table", "Create Table"),
                Stream.of(List.of(table.definition().name(), TableText.createStatement(table))));
          }
          case VARIABLES ->
              table(
                  List.of("Variable_name", "Value"),
                  Variables.of(environment.context().settings()).entrySet().stream()
                      .map(variable -> List.of(variable.getKey(), variable.getValue())));
        };
    return like(all, show.pattern());
  }

  /// The rows whose first column is like the pattern, if there is one.
  private static Relation like(Relation all, @Nullable String pattern) {
    if (pattern == null) {
      return all;
    }
    Expression matches =
        Calls.like(all.scope().column(0), Expressions.literal(pattern), null, true);
    return new Relation(new Plan.Filter(all.plan(), matches), all.scope());
  }

  Relation bind(Statement.ShowReport show) {
    CatalogNames names = environment.catalog();
    Relation rows =
        switch (show.subject()) {
          case PARTITIONS -> report(new Report.OfPartitions(names.table(show.table())));
          case TABLETS -> ofPartitions(show, Report.OfTablets::new);
          case REPLICA_STATUS -> ofPartitions(show, Report.OfReplicas::new);
          case REPLICA_DISTRIBUTION -> ofPartitions(show, Report.OfDistribution::new);
          case SKEW -> ofPartitions(show, Report.OfSkew::new);
          case QUERIES -> report(new Report.OfQueries());
          case PROFILE -> report(new Report.OfProfile(show.argument()));
          case LAST_PROFILE -> report(new Report.OfProfile(catalog.lastQueryId()));
          case ADVICE -> report(new Report.OfAdvice(names.table(show.table()), this::isValid));
          case BACKENDS -> report(new Report.OfBackends());
          case FRONTENDS -> report(new Report.OfFrontends());
          case TABLET -> report(new Report.OfTablet(Long.parseLong(show.argument())));
          case PROC -> report(new Report.OfPath(show.argument()));
          case DATA ->
              report(
                  show.table().isEmpty()
                      ? new Report.OfDatabaseSize(names.database(List.of()))
                      : new Report.OfTableSize(names.table(show.table())));
          case INDEXES -> indexes(names.table(show.table()).definition());
          case LOADS -> report(new Report.OfLoads(names.database(show.table())));
          case RECYCLE_BIN -> report(new Report.OfRecycleBin());
          case GRANTS ->
              report(
                  new Report.OfGrants(
                      show.argument().isEmpty()
                          ? environment.rights().userName()
                          : show.argument()));
          case ALL_GRANTS -> report(new Report.OfGrants(""));
          case USERS -> report(new Report.OfAccounts(false));
          case ROLES -> report(new Report.OfAccounts(true));
          case WORKLOAD_GROUPS -> report(new Report.OfWorkloadGroups());
          case PROCESSES -> report(new Report.OfProcesses());
          case BACKUPS ->
              report(new Report.OfBackups(new Address(show.argument(), show.properties())));
          case MATERIALIZED_VIEWS ->
              like(
                  report(new Report.OfMaterializedViews(names.database(show.table()))),
                  Strings.emptyToNull(show.argument()));
        };
    return new QueryBinder(environment).bind(show.query(), rows);
  }

  private boolean isValid(String statement) {
    try {
      var _ =
          StatementBinder.bind(Parser.statement(statement), Parameters.NONE, environment.context());
      return true;
    } catch (SheafException _) {
      return false;
    }
  }

  private Relation ofPartitions(
      Statement.ShowReport show, BiFunction<Table, List<Partition>, Report> kind) {
    Table table = environment.catalog().table(show.table());
    return report(kind.apply(table, CatalogNames.partitions(table, show.partitions())));
  }

  private Relation report(Report report) {
    return FromBinder.scan(catalog.report(report), List.of());
  }

  private static Relation indexes(TableDefinition table) {
    return table(
        List.of("Table", "Key_name", "Column_name", "Index_type", "Comment"),
        table.indexes().stream()
            .map(
                index ->
                    List.of(
                        table.name(),
                        index.name(),
                        table.namesOf(index.columnIds()),
                        index.unique() ? "UNIQUE BITMAP" : "BITMAP",
                        index.comment())));
  }

  private Relation tables(List<Name> written, boolean full) {
    int width = full ? 2 : 1;
    ExternalNames external = environment.externalNames();
    CatalogDefinition source = external.catalogOf(written).orElse(null);
    String database =
        source == null
            ? environment.catalog().database(written)
            : external.database(source, written);
    Map<String, String> types = new HashMap<>();
    if (source == null) {
      String tableType =
          Names.same(database, CatalogView.INFORMATION_SCHEMA) ? "SYSTEM VIEW" : "BASE TABLE";
      catalog.tableNames(database).forEach(name -> types.put(name, tableType));
      catalog.viewNames(database).forEach(name -> types.put(name, "VIEW"));
    } else {
      external.tableNames(source, database).forEach(name -> types.put(name, "BASE TABLE"));
    }
    return table(
        List.of("Tables_in_" + database, "Table_type").subList(0, width),
        sorted(List.copyOf(types.keySet()))
            .map(name -> List.of(name, requireNonNull(types.get(name))).subList(0, width)));
  }

  private Relation columns(List<Name> name, boolean full) {
    if (environment.externalNames().isExternal(name)) {
      ExternalNames.Found found =
          environment.externalNames().table(name, ExternalCatalog.Moment.PRESENT);
      return columns(
          visible(found.table().fields().stream().map(field -> column(field, "")), found.name()),
          full);
    }
    CatalogNames names = environment.catalog();
    Stream<List<?>> rows =
        names
            .findView(name)
            .map(
                view ->
                    view.columns().stream()
                        .<List<?>>map(each -> column(each.field(), each.comment())))
            .or(
                () ->
                    names
                        .findSystemTable(name)
                        .map(table -> table.fields().stream().map(field -> column(field, ""))))
            .orElseGet(() -> columns(names.table(name).definition()));
    return columns(
        names.findSystemTable(name).isPresent()
            ? rows
            : visible(rows, names.securable(Statement.Level.RELATION, name)),
        full);
  }

  private Stream<List<?>> visible(Stream<List<?>> columns, Securable relation) {
    return columns.filter(
        row -> environment.rights().sees(relation.withColumn((String) row.getFirst())));
  }

  private static Relation columns(Stream<List<?>> rows, boolean full) {
    int width = full ? 7 : 6;
    return table(
        List.of("Field", "Type", "Null", "Key", "Default", "Extra", "Comment").subList(0, width),
        rows.map(row -> row.subList(0, width)));
  }

  private static Stream<List<?>> columns(TableDefinition table) {
    return table.columns().stream()
        .map(
            column ->
                column(
                    column.field(),
                    (table.model().hasUniqueKeys()
                            ? table.key().columnIds()
                            : table.sortColumnIds())
                        .contains(column.id()),
                    column.defaultSql() == null ? Value.NULL : Value.of(column.defaultSql()),
                    extra(table, column),
                    column.comment()));
  }

  private static String extra(TableDefinition table, ColumnDefinition column) {
    return Stream.of(
            column.merge() == ColumnMerge.NONE ? "" : column.merge().name(),
            column.isAutoIncrement() ? "AUTO_INCREMENT" : "",
            table.hasBloomFilter(column.id()) ? "BLOOM_FILTER" : "")
        .filter(word -> !word.isEmpty())
        .collect(Collectors.joining(","));
  }

  private static List<?> column(Field field, String comment) {
    return column(field, false, Value.NULL, "", comment);
  }

  private static List<?> column(
      Field field, boolean isKey, Value defaultSql, String extra, String comment) {
    return List.of(
        field.name(),
        field.type(),
        field.nullable() ? "YES" : "NO",
        isKey,
        defaultSql,
        extra,
        comment);
  }

  private static Relation createView(View view) {
    return table(
        List.of("View", "Create View"),
        Stream.of(List.of(view.name(), ViewBinder.createStatement(view))));
  }

  private static Relation functions(boolean full) {
    List<FunctionListing> functions = FunctionListing.all();
    if (!full) {
      return table(
          List.of("Function Name"),
          functions.stream().map(FunctionListing::name).distinct().map(List::of));
    }
    return table(
        List.of("Function Name", "Signature", "Return Type", "Function Type", "Description"),
        functions.stream()
            .map(
                each ->
                    List.of(
                        each.name(),
                        each.usage(),
                        each.result(),
                        each.kind(),
                        each.description())));
  }

  private static Stream<String> sorted(List<String> names) {
    return names.stream().sorted(Comparator.comparing(Names::key));
  }

  /// A table of strings.
  static Relation table(List<String> header, Stream<? extends List<?>> rows) {
    List<Field> fields =
        header.stream().map(name -> new Field(name, DataType.VARCHAR, true)).toList();
    return new Relation(
        new Plan.Values(
            fields.stream().map(Field::type).toList(),
            rows.map(row -> row.stream().map(ShowBinder::value).toList()).toList()),
        Scope.of(List.of(), fields));
  }

  private static Value value(Object cell) {
    return switch (cell) {
      case Value value -> value;
      default -> Value.of(cell.toString());
    };
  }
}
