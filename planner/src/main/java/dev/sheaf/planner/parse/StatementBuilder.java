package dev.sheaf.planner.parse;

import dev.sheaf.planner.grammar.SqlLexer;
import dev.sheaf.planner.grammar.SqlParser;
import dev.sheaf.planner.syntax.Alteration;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.Query;
import dev.sheaf.planner.syntax.Statement;
import dev.sheaf.planner.syntax.Statement.Listing;
import dev.sheaf.planner.syntax.TableClauses;
import dev.sheaf.planner.syntax.Term;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/// Builds a statement from its parse tree.
final class StatementBuilder {
  private final TermBuilder terms;
  private final QueryBuilder queries;

  StatementBuilder(TermBuilder terms) {
    this.terms = terms;
    this.queries = terms.queries();
  }

  Statement statement(SqlParser.StatementContext tree) {
    List<Name> name = Tokens.parts(tree.getRuleContext(SqlParser.QualifiedNameContext.class, 0));
    return switch (tree) {
      case SqlParser.QueryOrWriteContext node when node.write() == null ->
          new Statement.Select(queries.query(node.with(), node.bareQuery()));
      case SqlParser.QueryOrWriteContext node ->
          new WriteBuilder(terms).statement(queries.with(node.with()), node.write());
      case SqlParser.TruncateContext node ->
          new Statement.Truncate(name, RelationBuilder.partitions(node.partitionNames()));
      case SqlParser.ExplainContext node -> {
        expectOneOf(node.level, "VERBOSE", "COSTS", "LOGICAL");
        yield new Statement.Explain(
            statement(node.statement()), node.ANALYZE() != null, Tokens.location(node));
      }
      case SqlParser.CreateDatabaseContext node ->
          new Statement.CreateDatabase(
              name, node.ifNotExists() != null, TableClausesBuilder.properties(node.properties()));
      case SqlParser.DropDatabaseContext node ->
          new Statement.DropDatabase(name, node.ifExists() != null, node.FORCE() != null);
      case SqlParser.CreateCatalogContext node ->
          new Statement.CreateCatalog(
              Tokens.name(node.identifier()),
              node.ifNotExists() != null,
              Tokens.string(node.text()),
              TableClausesBuilder.byKey(node.properties()));
      case SqlParser.DropCatalogContext node ->
          new Statement.DropCatalog(Tokens.name(node.identifier()), node.ifExists() != null);
      case SqlParser.SetCatalogContext node ->
          new Statement.SetCatalog(
              node.STRING() == null
                  ? Tokens.name(node.identifier())
                  : new Name(Tokens.string(node.getStop()), null, Tokens.location(node.getStop())));
      case SqlParser.RefreshExternalContext node ->
          node.CATALOG() == null
              ? new Statement.RefreshExternal(Statement.Level.RELATION, name)
              : new Statement.RefreshExternal(
                  Statement.Level.CATALOG, List.of(Tokens.name(node.identifier())));
      case SqlParser.ShowCatalogsContext _ -> show(Listing.CATALOGS, name, tree);
      case SqlParser.ShowCreateCatalogContext node ->
          show(Listing.CREATE_CATALOG, List.of(Tokens.name(node.identifier())), tree);
      case SqlParser.UseContext _ -> new Statement.Use(name);
      case SqlParser.CreateTableContext node when node.LIKE() != null ->
          new Statement.CreateTableLike(
              name, node.ifNotExists() != null, Tokens.parts(node.qualifiedName(1)));
      case SqlParser.CreateTableContext node ->
          new Statement.CreateTable(
              name,
              node.ifNotExists() != null,
              new TableClausesBuilder(terms).build(node.tableClause(), node.tableElement()),
              node.query() == null ? null : queries.query(node.query()));
      case SqlParser.DropTableContext node ->
          new Statement.DropTable(name, node.ifExists() != null, node.FORCE() != null);
      case SqlParser.RecoverContext node when node.kind == null ->
          new Statement.RecoverPartition(name, Tokens.name(node.identifier()));
      case SqlParser.RecoverContext node ->
          node.TABLE() == null
              ? new Statement.RecoverDatabase(name)
              : new Statement.RecoverTable(name);
      case SqlParser.CreateViewContext node -> new ViewBuilder(terms).create(name, node);
      case SqlParser.CreateMaterializedViewContext node ->
          new ViewBuilder(terms).create(name, node);
      case SqlParser.AlterMaterializedViewContext node ->
          new Statement.AlterMaterializedView(
              name, ViewBuilder.refreshing(node.refreshing(), false));
      case SqlParser.DropMaterializedViewContext node ->
          new Statement.DropMaterializedView(
              name, node.ifExists() != null, Tokens.parts(node.qualifiedName(1)));
      case SqlParser.RefreshContext node -> {
        expectOneOf(node.level, "COMPLETE");
        expectOneOf(node.manner, "SYNC", "ASYNC");
        expectOneOf(node.noun, "MODE");
        yield new Statement.RefreshView(name, node.FORCE() != null || node.level != null);
      }
      case SqlParser.DropViewContext node -> new Statement.DropView(name, node.ifExists() != null);
      case SqlParser.AnalyzeContext node -> {
        expectOneOf(node.level, "SAMPLE");
        yield new Statement.Analyze(name, Tokens.names(node.names()));
      }
      case SqlParser.ShowFunctionsContext _ -> show(Listing.FUNCTIONS, name, tree);
      case SqlParser.AlterTableContext node ->
          new Statement.AlterTable(name, new AlterationBuilder(terms).build(node));
      case SqlParser.CreateIndexContext node -> {
        TableClauses.Index index =
            TableClausesBuilder.index(node.identifier(), node.indexBody(), node.UNIQUE() != null);
        yield new Statement.AlterTable(
            name, List.of(new Alteration.AddIndex(index, node.ifNotExists() != null)));
      }
      case SqlParser.DropIndexContext node ->
          new Statement.AlterTable(
              name,
              List.of(
                  new Alteration.DropIndex(
                      Tokens.name(node.identifier()), node.ifExists() != null)));
      case SqlParser.ShowDatabasesContext _ -> show(Listing.DATABASES, name, tree);
      case SqlParser.ShowTablesContext _ -> show(Listing.TABLES, name, tree);
      case SqlParser.ShowColumnsContext node ->
          show(
              Listing.COLUMNS,
              Stream.concat(Tokens.parts(node.database).stream(), name.stream()).toList(),
              tree);
      case SqlParser.DescribeContext _ -> show(Listing.COLUMNS, name, tree);
      case SqlParser.ShowCreateTableContext node ->
          show(node.VIEW() == null ? Listing.CREATE_TABLE : Listing.CREATE_VIEW, name, tree);
      case SqlParser.ExportContext node -> new WriteBuilder(terms).export(node);
      case SqlParser.ShowReportContext node -> report(node);
      case SqlParser.AdviseContext node ->
          new Statement.ShowReport(
              Statement.Subject.ADVICE,
              Tokens.parts(node.qualifiedName()),
              List.of(),
              "",
              Map.of(),
              selection(node.expression(), node.orderBy(), node.limit()));
      case SqlParser.DecommissionContext node ->
          new Statement.Decommission(
              node.text().stream().map(Tokens::string).toList(), node.CANCEL() != null);
      case SqlParser.AdministerContext node -> AdminBuilder.statement(node.administration());
      case SqlParser.ShowVariablesContext _ -> show(Listing.VARIABLES, name, tree);
      case SqlParser.SetContext node ->
          new Statement.Assign(
              node.assignment().stream().map(StatementBuilder::assignment).toList());
      default -> throw TermBuilder.unknown(tree);
    };
  }

  private static Statement show(Listing listing, List<Name> name, SqlParser.StatementContext node) {
    SqlParser.TextContext pattern = node.getRuleContext(SqlParser.TextContext.class, 0);
    return new Statement.Show(
        listing,
        name,
        node.getToken(SqlLexer.FULL, 0) != null,
        pattern == null ? null : Tokens.string(pattern));
  }

  private Statement report(SqlParser.ShowReportContext node) {
    SqlParser.ReportContext report = node.report();
    Statement.Subject subject =
        switch (report.kind.getType()) {
          case SqlLexer.PARTITIONS -> Statement.Subject.PARTITIONS;
          case SqlLexer.TABLET, SqlLexer.TABLETS ->
              report.INTEGER() == null ? Statement.Subject.TABLETS : Statement.Subject.TABLET;
          case SqlLexer.PROC -> Statement.Subject.PROC;
          case SqlLexer.DATA -> Statement.Subject.DATA;
          case SqlLexer.RECYCLE -> Statement.Subject.RECYCLE_BIN;
          case SqlLexer.LOAD -> Statement.Subject.LOADS;
          case SqlLexer.BACKENDS -> Statement.Subject.BACKENDS;
          case SqlLexer.FRONTENDS -> Statement.Subject.FRONTENDS;
          case SqlLexer.STATUS -> Statement.Subject.REPLICA_STATUS;
          case SqlLexer.DISTRIBUTION -> Statement.Subject.REPLICA_DISTRIBUTION;
          case SqlLexer.GRANTS ->
              report.ALL() == null ? Statement.Subject.GRANTS : Statement.Subject.ALL_GRANTS;
          case SqlLexer.USERS -> Statement.Subject.USERS;
          case SqlLexer.ROLES -> Statement.Subject.ROLES;
          case SqlLexer.GROUPS -> Statement.Subject.WORKLOAD_GROUPS;
          case SqlLexer.PROCESSLIST -> Statement.Subject.PROCESSES;
          case SqlLexer.BACKUPS -> Statement.Subject.BACKUPS;
          case SqlLexer.SKEW -> Statement.Subject.SKEW;
          case SqlLexer.PROFILE, SqlLexer.PROFILELIST ->
              report.last != null
                  ? Statement.Subject.LAST_PROFILE
                  : report.text() == null ? Statement.Subject.QUERIES : Statement.Subject.PROFILE;
          case SqlLexer.VIEWS -> Statement.Subject.MATERIALIZED_VIEWS;
          default -> Statement.Subject.INDEXES;
        };
    expectOneOf(report.last, "last_query_id");
    return new Statement.ShowReport(
        subject,
        Tokens.parts(report.qualifiedName()),
        RelationBuilder.partitions(report.partitionNames()),
        report.INTEGER() == null
            ? Tokens.string(report.text()) + AdminBuilder.account(report.account())
            : Long.toString(Tokens.positive(report.INTEGER().getSymbol())),
        TableClausesBuilder.byKey(report.properties()),
        selection(node.expression(), node.orderBy(), node.limit()));
  }

  private Query selection(
      SqlParser.@Nullable ExpressionContext condition,
      SqlParser.@Nullable OrderByContext order,
      SqlParser.@Nullable LimitContext limit) {
    Term where = condition == null ? null : terms.expression(condition);
    return queries.query(Query.With.NONE, Query.Select.all(where), order, limit);
  }

  private static Statement.Assignment assignment(SqlParser.AssignmentContext node) {
    SqlParser.VariableContext variable = node.variable();
    if (node.GLOBAL() != null || (variable != null && variable.GLOBAL() != null)) {
      throw Tokens.location(node).unsupported("SET GLOBAL");
    }
    Name name =
        node.NAMES() != null
            ? new Name("character_set_client", null, Tokens.location(node))
            : Tokens.name(variable == null ? node.identifier() : variable.identifier());
    SqlParser.SettingValueContext value = node.settingValue();
    return new Statement.Assignment(
        name,
        switch (value.getStart().getType()) {
          case SqlLexer.DEFAULT -> null;
          case SqlLexer.STRING, SqlLexer.DOUBLE_QUOTED -> Tokens.string(value.getStart());
          default -> value.getText();
        });
  }

  /// These words mean something in one place only, so the grammar has no keywords for them.
  static void expectOneOf(@Nullable Token word, String... words) {
    if (word != null && Arrays.stream(words).noneMatch(word.getText()::equalsIgnoreCase)) {
      throw SyntaxErrors.at(Tokens.location(word), "unexpected " + word.getText());
    }
  }
}
