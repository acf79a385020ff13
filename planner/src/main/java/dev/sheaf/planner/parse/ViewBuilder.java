package dev.sheaf.planner.parse;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.planner.catalog.Materialization.Refresh;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.TimeSpan;
import dev.sheaf.planner.grammar.SqlParser;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.Statement;
import dev.sheaf.planner.syntax.TableClauses;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Builds the statements that define views.
record ViewBuilder(TermBuilder terms) {
  Statement create(List<Name> name, SqlParser.CreateViewContext node) {
    Statement.IfPresent ifPresent = Statement.IfPresent.FAIL;
    if (node.ALTER() != null || node.REPLACE() != null) {
      if (node.ifNotExists() != null) {
        throw SyntaxErrors.at(
            Tokens.location(node.ifNotExists()), "IF NOT EXISTS goes with a plain CREATE VIEW");
      }
      ifPresent = node.ALTER() == null ? Statement.IfPresent.REPLACE : Statement.IfPresent.ALTER;
    } else if (node.ifNotExists() != null) {
      ifPresent = Statement.IfPresent.KEEP;
    }
    return view(name, ifPresent, node.viewColumn(), Tokens.string(node.text()), node.query());
  }

  Statement create(List<Name> name, SqlParser.CreateMaterializedViewContext node) {
    List<SqlParser.TableClauseContext> ofTable = new ArrayList<>();
    SqlParser.RefreshingContext refreshing = null;
    boolean isDeferred = false;
    for (SqlParser.ViewClauseContext clause : node.viewClause()) {
      if (clause.tableClause() != null) {
        ofTable.add(clause.tableClause());
      } else if (clause.BUILD() != null) {
        StatementBuilder.expectOneOf(clause.getStop(), "IMMEDIATE", "DEFERRED");
        isDeferred = Tokens.name(clause.getStop()).is("deferred");
      } else if (refreshing == null) {
        refreshing = clause.refreshing();
      } else {
        throw SyntaxErrors.at(Tokens.location(clause), "the view already has such a clause");
      }
    }
    TableClauses clauses = new TableClausesBuilder(terms).build(ofTable, List.of());
    Statement.IfPresent ifPresent =
        node.ifNotExists() == null ? Statement.IfPresent.FAIL : Statement.IfPresent.KEEP;
    return new Statement.CreateMaterializedView(
        view(name, ifPresent, node.viewColumn(), clauses.comment(), node.query()),
        refreshing == null
            ? new Statement.Refreshing(isDeferred ? Refresh.DEFERRED : Refresh.SYNC, Duration.ZERO)
            : refreshing(refreshing, isDeferred),
        clauses);
  }

  /// Takes StarRocks's words and Doris's.
  static Statement.Refreshing refreshing(SqlParser.RefreshingContext node, boolean isDeferred) {
    node.words.forEach(
        word ->
            StatementBuilder.expectOneOf(
                word,
                "SYNC",
                "ASYNC",
                "MANUAL",
                "IMMEDIATE",
                "DEFERRED",
                "AUTO",
                "COMPLETE",
                "SCHEDULE"));
    StatementBuilder.expectOneOf(node.trigger, "MANUAL", "COMMIT", "SCHEDULE");
    Set<String> words =
        Stream.concat(node.words.stream(), Stream.ofNullable(node.trigger))
            .map(word -> Names.key(word.getText()))
            .collect(Collectors.toSet());
    if (node.START() != null) {
      throw Tokens.location(node.START().getSymbol())
          .unsupported("a time at which refreshes start");
    }
    boolean isScheduled = node.EVERY() != null;
    boolean isOnChange = words.contains("async") || words.contains("commit");
    long ways =
        Stream.of(words.contains("sync"), words.contains("manual"), isScheduled || isOnChange)
            .filter(is -> is)
            .count();
    if (ways > 1 || words.isEmpty() || (words.contains("schedule") && !isScheduled)) {
      throw SyntaxErrors.at(
          Tokens.location(node),
          "REFRESH takes one of SYNC, ASYNC, ASYNC EVERY (INTERVAL ...) and MANUAL");
    }
    if (isScheduled) {
      return new Statement.Refreshing(Refresh.SCHEDULED, interval(node));
    }
    Refresh byHand = isDeferred || words.contains("deferred") ? Refresh.DEFERRED : Refresh.MANUAL;
    return new Statement.Refreshing(
        isOnChange ? Refresh.ON_CHANGE : words.contains("sync") ? Refresh.SYNC : byHand,
        Duration.ZERO);
  }

  private static Duration interval(SqlParser.RefreshingContext node) {
    int count = Tokens.count(node.INTEGER().getSymbol(), 1, 999_999, "The interval");
    return TimeSpan.parse(count + " " + node.unit.getText())
        .map(TimeSpan::length)
        .filter(length -> length.toSeconds() > 0)
        .orElseThrow(
            () ->
                SyntaxErrors.at(Tokens.location(node.unit), "expected a unit from SECOND to YEAR"));
  }

  private Statement.CreateView view(
      List<Name> name,
      Statement.IfPresent ifPresent,
      List<SqlParser.ViewColumnContext> columns,
      String comment,
      SqlParser.QueryContext query) {
    if (terms.parameterCount() > 0) {
      throw Tokens.location(query)
          .error(ErrorCode.INVALID_STATEMENT, "The query of a view cannot have a ?");
    }
    return new Statement.CreateView(
        name,
        ifPresent,
        columns.stream()
            .map(each -> new Statement.ViewColumn(Tokens.name(each), Tokens.string(each.text())))
            .toList(),
        comment,
        Tokens.source(query),
        terms.queries().query(query));
  }
}
