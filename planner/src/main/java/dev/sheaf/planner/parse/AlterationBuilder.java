package dev.sheaf.planner.parse;

import dev.sheaf.planner.grammar.SqlParser;
import dev.sheaf.planner.syntax.Alteration;
import dev.sheaf.planner.syntax.Alteration.Place;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Builds the clauses of ALTER TABLE.
final class AlterationBuilder {
  private final TableClausesBuilder clauses;

  AlterationBuilder(TermBuilder terms) {
    this.clauses = new TableClausesBuilder(terms);
  }

  List<Alteration> build(SqlParser.AlterTableContext node) {
    List<Alteration> all = node.alteration().stream().flatMap(this::alterations).toList();
    if (all.size() > 1 && !all.stream().allMatch(Alteration.Redefinition.class::isInstance)) {
      throw SyntaxErrors.at(
          Tokens.location(node),
          "RENAME, SWAP, COMPACT and changes of partitions or rollups each need a statement of their own");
    }
    return all;
  }

  private Stream<Alteration> alterations(SqlParser.AlterationContext tree) {
    return tree instanceof SqlParser.AddColumnsContext node
        ? node.column().stream()
            .map(column -> new Alteration.AddColumn(clauses.column(column), place(node.place())))
        : Stream.of(alteration(tree));
  }

  private Alteration alteration(SqlParser.AlterationContext tree) {
    return switch (tree) {
      case SqlParser.ModifyColumnContext node ->
          new Alteration.ModifyColumn(clauses.column(node.column()), place(node.place()));
      case SqlParser.DropColumnContext node ->
          new Alteration.DropColumn(Tokens.name(node.identifier()));
      case SqlParser.RenameColumnContext node ->
          new Alteration.RenameColumn(
              Tokens.name(node.identifier(0)), Tokens.name(node.identifier(1)));
      case SqlParser.AddIndexContext node ->
          new Alteration.AddIndex(
              TableClausesBuilder.index(node.identifier(), node.indexBody(), /* unique= */ false),
              node.ifNotExists() != null);
      case SqlParser.RemoveIndexContext node ->
          new Alteration.DropIndex(Tokens.name(node.identifier()), node.ifExists() != null);
      case SqlParser.SetPropertiesContext node ->
          new Alteration.SetProperties(TableClausesBuilder.properties(node.propertyList()));
      case SqlParser.SetCommentContext node ->
          new Alteration.SetComment(Tokens.string(node.text()));
      case SqlParser.SetOrderContext node -> new Alteration.OrderBy(Tokens.names(node.names()));
      case SqlParser.SetDistributionContext node ->
          new Alteration.Distribute(TableClausesBuilder.bucketing(node.distribution()));
      case SqlParser.RenameContext node -> new Alteration.Rename(Tokens.name(node.identifier()));
      case SqlParser.SwapContext node -> new Alteration.Swap(Tokens.name(node.identifier()));
      case SqlParser.AddPartitionsContext node ->
          new Alteration.AddPartitions(
              clauses.partition(node.partition()),
              node.partition().getRuleContext(SqlParser.IfNotExistsContext.class, 0) != null,
              node.distribution() == null
                  ? null
                  : TableClausesBuilder.bucketing(node.distribution()));
      case SqlParser.DropPartitionsContext node ->
          new Alteration.DropPartitions(
              node.names() == null
                  ? List.of(Tokens.name(node.identifier()))
                  : Tokens.names(node.names()),
              node.ifExists() != null,
              node.FORCE() != null);
      case SqlParser.AddRollupContext node ->
          new Alteration.AddRollup(
              Tokens.name(node.identifier()),
              Tokens.names(node.columns),
              Tokens.names(node.key),
              TableClausesBuilder.properties(node.properties()));
      case SqlParser.DropRollupContext node ->
          new Alteration.DropRollup(Tokens.name(node.identifier()), node.ifExists() != null);
      case SqlParser.CompactContext node -> {
        StatementBuilder.expectOneOf(node.level, "BASE", "CUMULATIVE");
        yield new Alteration.Compact(
            node.level != null && Tokens.name(node.level).is("cumulative"),
            node.identifier() == null
                ? Tokens.names(node.names())
                : List.of(Tokens.name(node.identifier())));
      }
      default -> throw TermBuilder.unknown(tree);
    };
  }

  private static Place place(SqlParser.@Nullable PlaceContext node) {
    return node == null
        ? Place.ANY
        : new Place(
            node.FIRST() != null, node.FIRST() != null ? null : Tokens.name(node.identifier()));
  }
}
