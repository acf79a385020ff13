package dev.sheaf.planner.parse;

import dev.sheaf.exec.join.JoinKind;
import dev.sheaf.planner.grammar.SqlParser;
import dev.sheaf.planner.syntax.Location;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.Query;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Builds what follows FROM.
final class RelationBuilder {
  private static final Query.Match EVERY_PAIR = new Query.EveryPair();

  private final TermBuilder terms;

  RelationBuilder(TermBuilder terms) {
    this.terms = terms;
  }

  Query.Relation relations(SqlParser.RelationsContext node) {
    List<SqlParser.RelationContext> all = node.relation();
    Query.Relation first = relation(all.getFirst());
    List<Query.Join> steps = new ArrayList<>();
    for (SqlParser.RelationContext next : all.subList(1, all.size())) {
      steps.add(
          new Query.Join(JoinKind.INNER, false, relation(next), EVERY_PAIR, Tokens.location(next)));
    }
    return steps.isEmpty() ? first : new Query.Joins(first, steps);
  }

  private Query.Relation relation(SqlParser.RelationContext node) {
    Query.Relation first = source(node.aliasedSource());
    List<Query.Join> steps = new ArrayList<>();
    for (SqlParser.JoinStepContext step : node.joinStep()) {
      steps.add(
          step instanceof SqlParser.JoinContext join
              ? join(join)
              : lateralView((SqlParser.LateralViewContext) step));
    }
    return steps.isEmpty() ? first : new Query.Joins(first, steps);
  }

  private Query.Join join(SqlParser.JoinContext node) {
    Location location = Tokens.location(node);
    if (node.hint != null) {
      Hints.checkJoinHint(Tokens.name(node.hint));
    }
    SqlParser.JoinKindContext words = node.joinKind();
    JoinKind kind = kind(words);
    Query.Match match = EVERY_PAIR;
    if (node.ON() != null) {
      match = new Query.On(terms.expression(node.expression()));
    } else if (node.USING() != null) {
      match = new Query.Using(Tokens.names(node.names()));
    }
    boolean saysHow = !match.equals(EVERY_PAIR);
    if (node.NATURAL() != null) {
      if (saysHow) {
        throw SyntaxErrors.at(location, "a NATURAL join takes neither ON nor USING");
      }
      match = new Query.Natural(location);
    } else if (!saysHow && (kind != JoinKind.INNER || words.ASOF() != null)) {
      throw SyntaxErrors.at(location, "this join needs ON or USING");
    }
    return new Query.Join(
        kind, words.ASOF() != null, source(node.aliasedSource()), match, location);
  }

  private static JoinKind kind(SqlParser.JoinKindContext words) {
    boolean left = words.LEFT() != null;
    if (words.SEMI() != null) {
      return left ? JoinKind.LEFT_SEMI : JoinKind.RIGHT_SEMI;
    }
    if (words.ANTI() != null) {
      return left ? JoinKind.LEFT_ANTI : JoinKind.RIGHT_ANTI;
    }
    if (words.FULL() != null) {
      return JoinKind.FULL;
    }
    return left ? JoinKind.LEFT : words.RIGHT() != null ? JoinKind.RIGHT : JoinKind.INNER;
  }

  private Query.Join lateralView(SqlParser.LateralViewContext node) {
    return new Query.Join(
        node.OUTER() == null ? JoinKind.INNER : JoinKind.LEFT,
        false,
        new Query.Aliased(
            new Query.TableFunction(
                Tokens.name(node.function), terms.expressions(node.expressions()), false),
            Tokens.name(node.alias),
            node.columns.stream().map(Tokens::name).toList()),
        EVERY_PAIR,
        Tokens.location(node));
  }

  Query.Relation source(SqlParser.AliasedSourceContext node) {
    Query.Relation relation =
        switch (node.source()) {
          case SqlParser.TableSourceContext table -> {
            StatementBuilder.expectOneOf(
                table.clock, "TIMESTAMP", "TIME", "SYSTEM_TIME", "VERSION");
            yield new Query.TableName(
                Tokens.parts(table.qualifiedName()),
                Tokens.names(table.names()),
                table.clock == null ? null : terms.arithmetic(table.arithmetic()),
                table.clock != null && Tokens.name(table.clock).is("version"));
          }
          case SqlParser.FunctionSourceContext call ->
              new Query.TableFunction(
                  Tokens.name(call.identifier()),
                  terms.expressions(call.expressions()),
                  call.ORDINALITY() != null);
          case SqlParser.QuerySourceContext derived -> terms.queries().subquery(derived.query());
          case SqlParser.NestedSourceContext nested -> relations(nested.relations());
          default -> throw TermBuilder.unknown(node);
        };
    // A table function is lateral whether or not it says so.
    if (node.LATERAL() != null && !(relation instanceof Query.TableFunction)) {
      relation = new Query.Lateral(relation);
    }
    return node.identifier() == null
        ? relation
        : new Query.Aliased(relation, Tokens.name(node.identifier()), Tokens.names(node.names()));
  }

  static List<Name> partitions(SqlParser.@Nullable PartitionNamesContext node) {
    if (node == null) {
      return List.of();
    }
    return node.names() == null
        ? List.of(Tokens.name(node.identifier()))
        : Tokens.names(node.names());
  }
}
