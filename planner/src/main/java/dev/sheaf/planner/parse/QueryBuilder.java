package dev.sheaf.planner.parse;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.planner.grammar.SqlParser;
import dev.sheaf.planner.syntax.Query;
import java.util.List;

/// Builds queries from their parse trees.
final class QueryBuilder {
  /// Each query adds several operators to a plan, so fewer may nest than expressions.
  private static final int MAX_NESTING = 32;

  private final TermBuilder terms;
  private int depth;

  QueryBuilder(TermBuilder terms) {
    this.terms = terms;
  }

  Query query(SqlParser.QueryContext node) {
    if (++depth > MAX_NESTING) {
      throw Tokens.location(node)
          .error(ErrorCode.LIMIT_EXCEEDED, "Queries nest more than %d levels deep", MAX_NESTING);
    }
    Query.Body body = body(node.queryBody());
    depth--;
    SqlParser.LimitContext limit = node.limit();
    return new Query(
        body,
        node.sortItem().stream().map(this::sortItem).toList(),
        limit == null || limit.offset == null ? null : terms.atom(limit.offset.getStart()),
        limit == null || limit.count == null ? null : terms.atom(limit.count.getStart()));
  }

  private Query.Body body(SqlParser.QueryBodyContext node) {
    return switch (node) {
      case SqlParser.SelectContext select -> select(select);
      case SqlParser.ValuesContext values ->
          new Query.Values(
              values.row().stream().map(row -> terms.expressions(row.expressions())).toList());
      case SqlParser.NestedQueryContext nested -> new Query.Subquery(query(nested.query()));
      default -> throw TermBuilder.unknown(node);
    };
  }

  private Query.Select select(SqlParser.SelectContext node) {
    List<SqlParser.RelationContext> from = node.relation();
    if (from.size() > 1) {
      throw Tokens.location(from.get(1)).unsupported("joins");
    }
    return new Query.Select(
        node.DISTINCT() != null,
        node.selectItem().stream().map(this::selectItem).toList(),
        from.isEmpty() ? null : relation(from.getFirst()),
        node.where == null ? null : terms.expression(node.where),
        terms.expressions(node.expressions()),
        node.having == null ? null : terms.expression(node.having));
  }

  private Query.SelectItem selectItem(SqlParser.SelectItemContext node) {
    if (node instanceof SqlParser.AllColumnsContext all) {
      return new Query.AllColumns(Tokens.parts(all.qualifiedName()), Tokens.location(all));
    }
    SqlParser.SingleColumnContext column = (SqlParser.SingleColumnContext) node;
    String alias = null;
    if (column.STRING() != null) {
      alias = Tokens.string(column.STRING().getSymbol());
    } else if (column.identifier() != null) {
      alias = Tokens.name(column.identifier()).text();
    }
    return new Query.SingleColumn(
        terms.expression(column.expression()), alias, Tokens.source(column.expression()));
  }

  private Query.SortItem sortItem(SqlParser.SortItemContext node) {
    boolean descending = node.DESC() != null;
    return new Query.SortItem(
        terms.expression(node.expression()),
        descending,
        node.NULLS() == null ? !descending : node.FIRST() != null);
  }

  private Query.Relation relation(SqlParser.RelationContext node) {
    Query.Relation relation =
        switch (node.source()) {
          case SqlParser.TableSourceContext table ->
              new Query.TableName(Tokens.parts(table.qualifiedName()));
          case SqlParser.FunctionSourceContext call ->
              new Query.TableFunction(
                  Tokens.name(call.identifier()), terms.expressions(call.expressions()));
          case SqlParser.QuerySourceContext derived -> new Query.Subquery(query(derived.query()));
          default -> throw TermBuilder.unknown(node);
        };
    return node.identifier() == null
        ? relation
        : new Query.Aliased(relation, Tokens.name(node.identifier()), Tokens.names(node.names()));
  }
}
