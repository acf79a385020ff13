package dev.sheaf.planner.parse;

import dev.sheaf.planner.grammar.SqlLexer;
import dev.sheaf.planner.grammar.SqlParser;
import dev.sheaf.planner.syntax.Query;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Builds queries from their parse trees.
final class QueryBuilder {
  private final TermBuilder terms;
  private int depth;

  QueryBuilder(TermBuilder terms) {
    this.terms = terms;
  }

  Query query(SqlParser.QueryContext node) {
    return query(node.with(), node.bareQuery());
  }

  Query query(SqlParser.@Nullable WithContext definitions, SqlParser.BareQueryContext node) {
    Query.checkNesting(++depth, Tokens.location(node));
    Query.With with = with(definitions);
    Query.Body body = setOperations(node);
    Query query = query(with, body, node.orderBy(), node.limit());
    depth--;
    return query;
  }

  Query query(
      Query.With with,
      Query.Body body,
      SqlParser.@Nullable OrderByContext orderBy,
      SqlParser.@Nullable LimitContext limit) {
    List<Query.SortItem> order = terms.order(orderBy);
    if (limit == null) {
      return new Query(with, body, order, null, null);
    }
    SqlParser.RowCountContext count =
        limit.fetch() == null ? limit.count : limit.fetch().rowCount();
    return new Query(
        with,
        body,
        order,
        limit.offset == null ? null : terms.atom(limit.offset.getStart()),
        count == null ? null : terms.atom(count.getStart()));
  }

  Query.Subquery subquery(SqlParser.QueryContext node) {
    return new Query.Subquery(query(node), Tokens.location(node));
  }

  Query.With with(SqlParser.@Nullable WithContext node) {
    if (node == null) {
      return Query.With.NONE;
    }
    List<Query.NamedQuery> queries = new ArrayList<>();
    for (SqlParser.NamedQueryContext named : node.namedQuery()) {
      queries.add(
          new Query.NamedQuery(
              Tokens.name(named.identifier()), Tokens.names(named.names()), query(named.query())));
    }
    return new Query.With(node.RECURSIVE() != null, queries);
  }

  /// INTERSECT binds more tightly than UNION and EXCEPT.
  private Query.Body setOperations(SqlParser.BareQueryContext node) {
    List<SqlParser.QueryBodyContext> bodies = node.queryBody();
    if (bodies.size() == 1) {
      return body(bodies.getFirst());
    }
    List<SqlParser.SetOperatorContext> operators = node.setOperator();
    List<Query.Body> operands = bodies.stream().map(this::body).toList();
    List<SqlParser.SetOperatorContext> looser = new ArrayList<>();
    List<Query.Body> intersections = new ArrayList<>();
    int start = 0;
    for (int end = 0; end <= operators.size(); end++) {
      if (end == operators.size() || operators.get(end).INTERSECT() == null) {
        intersections.add(chain(operands.subList(start, end + 1), operators.subList(start, end)));
        looser.addAll(operators.subList(end, Math.min(end + 1, operators.size())));
        start = end + 1;
      }
    }
    return chain(intersections, looser);
  }

  private static Query.Body chain(
      List<Query.Body> operands, List<SqlParser.SetOperatorContext> operators) {
    Deque<Query.SetStep> steps = new ArrayDeque<>();
    for (int position = operators.size() - 1; position >= 0; position--) {
      SqlParser.SetOperatorContext node = operators.get(position);
      Query.SetOperator operator =
          switch (node.getStart().getType()) {
            case SqlLexer.UNION -> Query.SetOperator.UNION;
            case SqlLexer.INTERSECT -> Query.SetOperator.INTERSECT;
            default -> Query.SetOperator.EXCEPT;
          };
      boolean all = node.ALL() != null;
      Query.SetStep next = steps.peekFirst();
      // A UNION removes the duplicates of the UNION ALLs before it too.
      boolean continues =
          next != null
              && next.operator() == operator
              && (next.all() == all || (all && operator == Query.SetOperator.UNION));
      if (!continues) {
        List<Query.Body> backwards = new ArrayList<>();
        steps.addFirst(
            new Query.SetStep(operator, all, backwards.reversed(), Tokens.location(node)));
      }
      steps.getFirst().operands().addFirst(operands.get(position + 1));
    }
    return steps.isEmpty()
        ? operands.getFirst()
        : new Query.SetOperations(operands.getFirst(), List.copyOf(steps));
  }

  private Query.Body body(SqlParser.QueryBodyContext node) {
    return switch (node) {
      case SqlParser.SelectContext select -> select(select);
      case SqlParser.ValuesContext values ->
          new Query.Values(
              values.row().stream().map(row -> terms.expressions(row.expressions())).toList());
      case SqlParser.NestedQueryContext nested -> subquery(nested.query());
      default -> throw TermBuilder.unknown(node);
    };
  }

  private Query.Select select(SqlParser.SelectContext node) {
    List<Query.SelectItem> items = new ArrayList<>();
    for (SqlParser.SelectItemContext item : node.selectItem()) {
      items.add(selectItem(item));
    }
    List<Query.NamedWindow> windows = new ArrayList<>();
    for (SqlParser.NamedWindowContext named : node.namedWindow()) {
      windows.add(
          new Query.NamedWindow(
              Tokens.name(named.identifier()), new CallBuilder(terms).window(named.window())));
    }
    return new Query.Select(
        node.DISTINCT() != null,
        items,
        node.relations() == null ? null : new RelationBuilder(terms).relations(node.relations()),
        node.where == null ? null : terms.expression(node.where),
        node.groupBy() == null ? null : new GroupByBuilder(terms).groupBy(node.groupBy()),
        node.having == null ? null : terms.expression(node.having),
        windows,
        node.qualify == null ? null : terms.expression(node.qualify));
  }

  private Query.SelectItem selectItem(SqlParser.SelectItemContext node) {
    if (node instanceof SqlParser.AllColumnsContext all) {
      return new Query.AllColumns(
          Tokens.parts(all.qualifiedName()), Tokens.names(all.names()), Tokens.location(all));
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
}
