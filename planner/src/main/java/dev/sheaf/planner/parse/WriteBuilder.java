package dev.sheaf.planner.parse;

import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.grammar.SqlParser;
import dev.sheaf.planner.syntax.Location;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.Query;
import dev.sheaf.planner.syntax.RowChange;
import dev.sheaf.planner.syntax.RowChange.Action;
import dev.sheaf.planner.syntax.RowChange.Applies;
import dev.sheaf.planner.syntax.Statement;
import dev.sheaf.planner.syntax.Term;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Builds the statements that change rows.
final class WriteBuilder {
  private final TermBuilder terms;
  private final RelationBuilder relations;

  WriteBuilder(TermBuilder terms) {
    this.terms = terms;
    this.relations = new RelationBuilder(terms);
  }

  Statement statement(Query.With with, SqlParser.WriteContext tree) {
    return switch (tree) {
      case SqlParser.InsertContext node -> insert(with, node);
      case SqlParser.UpdateContext node ->
          change(
              with,
              node.target(),
              node.relations(),
              node.expression(),
              update(Applies.MATCHED, null, node.setList()));
      case SqlParser.DeleteContext node ->
          change(
              with,
              node.target(),
              node.relations(),
              node.expression(),
              delete(Applies.MATCHED, null, Tokens.location(node)));
      case SqlParser.MergeContext node ->
          new Statement.Change(
              with,
              table(node.target()),
              alias(node.target()),
              relations.source(node.aliasedSource()),
              terms.expression(node.expression()),
              node.mergeClause().stream().map(this::clause).toList(),
              true);
      default -> throw TermBuilder.unknown(tree);
    };
  }

  Statement export(SqlParser.ExportContext node) {
    Name function = Tokens.name(node.identifier());
    if (!function.is("files")) {
      throw SyntaxErrors.at(function.location(), "only FILES takes a path or options here");
    }
    Map<String, String> options = new HashMap<>();
    if (node.STRING() != null) {
      options.put("path", Tokens.string(node.STRING().getSymbol()));
    }
    for (SqlParser.FileOptionContext option : node.fileOption()) {
      String key = Names.key(Tokens.string(option.key));
      if (options.put(key, Tokens.string(option.value)) != null) {
        throw SyntaxErrors.at(Tokens.location(option), key + " is given twice");
      }
    }
    if (!options.containsKey("path")) {
      throw SyntaxErrors.at(
          function.location(), "FILES needs a path, as in FILES('sales.parquet')");
    }
    return new Statement.Export(options, terms.queries().query(node.query()));
  }

  private Statement insert(Query.With with, SqlParser.InsertContext node) {
    if (node.names().size() > 1) {
      throw SyntaxErrors.at(Tokens.location(node.names(1)), "the columns are already listed");
    }
    Statement.InsertMode mode =
        node.OVERWRITE() == null ? Statement.InsertMode.ADD : Statement.InsertMode.OVERWRITE;
    if (node.star != null) {
      if (mode == Statement.InsertMode.ADD) {
        throw SyntaxErrors.at(Tokens.location(node.star), "PARTITION (*) goes with OVERWRITE");
      }
      mode = Statement.InsertMode.OVERWRITE_WRITTEN;
    }
    return new Statement.Insert(
        with,
        Tokens.parts(node.qualifiedName()),
        RelationBuilder.partitions(node.partitionNames()),
        mode,
        node.label == null ? Tokens.string(node.text()) : Tokens.name(node.label).text(),
        Tokens.names(node.names(0)),
        terms.queries().query(node.query()));
  }

  private Statement change(
      Query.With with,
      SqlParser.TargetContext target,
      SqlParser.@Nullable RelationsContext source,
      SqlParser.@Nullable ExpressionContext where,
      RowChange change) {
    return new Statement.Change(
        with,
        table(target),
        alias(target),
        source == null ? null : relations.relations(source),
        where == null ? null : terms.expression(where),
        List.of(change),
        false);
  }

  private RowChange clause(SqlParser.MergeClauseContext node) {
    StatementBuilder.expectOneOf(node.side, "SOURCE", "TARGET");
    Applies applies = Applies.MATCHED;
    if (node.NOT() != null) {
      boolean bySource = node.side != null && Tokens.name(node.side).is("source");
      applies = bySource ? Applies.ONLY_IN_TARGET : Applies.ONLY_IN_SOURCE;
    }
    Location location = Tokens.location(node);
    if ((node.INSERT() != null) != (applies == Applies.ONLY_IN_SOURCE)) {
      throw SyntaxErrors.at(location, "INSERT, and nothing else, goes with WHEN NOT MATCHED");
    }
    Term condition = node.expression() == null ? null : terms.expression(node.expression());
    if (node.DELETE() != null) {
      return delete(applies, condition, location);
    }
    if (node.setList() != null) {
      return update(applies, condition, node.setList());
    }
    return new RowChange(
        applies,
        condition,
        node.INSERT() == null ? Action.UPDATE : Action.INSERT,
        Tokens.names(node.names()),
        node.row() == null ? null : terms.expressions(node.row().expressions()),
        location);
  }

  private RowChange update(
      Applies applies, @Nullable Term condition, SqlParser.SetListContext set) {
    return new RowChange(
        applies,
        condition,
        Action.UPDATE,
        set.qualifiedName().stream().map(name -> Tokens.parts(name).getLast()).toList(),
        set.expression().stream().map(terms::expression).toList(),
        Tokens.location(set));
  }

  private static RowChange delete(Applies applies, @Nullable Term condition, Location location) {
    return new RowChange(applies, condition, Action.DELETE, List.of(), List.of(), location);
  }

  private static Query.TableName table(SqlParser.TargetContext node) {
    return new Query.TableName(
        Tokens.parts(node.qualifiedName()),
        RelationBuilder.partitions(node.partitionNames()),
        null,
        false);
  }

  private static @Nullable Name alias(SqlParser.TargetContext node) {
    return node.identifier() == null ? null : Tokens.name(node.identifier());
  }
}
