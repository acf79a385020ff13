package dev.sheaf.planner.parse;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.Distribution;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.Period;
import dev.sheaf.planner.grammar.SqlLexer;
import dev.sheaf.planner.grammar.SqlParser;
import dev.sheaf.planner.syntax.Location;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.TableClauses;
import dev.sheaf.planner.syntax.TableClauses.Bucketing;
import dev.sheaf.planner.syntax.TableClauses.Method;
import dev.sheaf.planner.syntax.TableClauses.Partitioning;
import dev.sheaf.planner.syntax.TableClauses.Property;
import dev.sheaf.planner.syntax.Term;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Collects the clauses of one CREATE TABLE, which may come in any order.
final class TableClausesBuilder {
  private static final Set<String> AGGREGATIONS =
      Set.of("sum", "min", "max", "replace", "replace_if_not_null", "hll_union", "bitmap_union");

  private final TermBuilder terms;
  private final List<TableClauses.Column> columns = new ArrayList<>();
  private final List<TableClauses.Index> indexes = new ArrayList<>();
  private List<Name> key = List.of();
  private List<Name> sortKey = List.of();
  private List<Property> properties = List.of();
  private @Nullable Partitioning partitioning;
  private @Nullable Bucketing bucketing;
  private String comment = "";

  TableClausesBuilder(TermBuilder terms) {
    this.terms = terms;
  }

  TableClauses build(SqlParser.CreateTableContext node) {
    Set<Integer> seen = new HashSet<>();
    for (SqlParser.TableClauseContext clause : node.tableClause()) {
      int first = clause.getStart().getType();
      if (!seen.add(first == SqlLexer.AUTO ? SqlLexer.PARTITION : first)) {
        throw SyntaxErrors.at(Tokens.location(clause), "the table already has such a clause");
      }
      add(clause);
    }
    node.tableElement().forEach(this::add);
    return new TableClauses(
        columns, indexes, key, sortKey, partitioning, bucketing, properties, comment);
  }

  static List<Property> properties(SqlParser.@Nullable PropertiesContext node) {
    return node == null
        ? List.of()
        : node.property().stream()
            .map(
                property ->
                    new Property(
                        Tokens.string(property.key),
                        Tokens.string(property.value),
                        Tokens.location(property)))
            .toList();
  }

  private void add(SqlParser.TableElementContext element) {
    switch (element) {
      case SqlParser.ColumnContext node -> columns.add(column(node));
      case SqlParser.IndexContext node -> {
        if (node.kind != null && !Tokens.name(node.kind).is("bitmap")) {
          throw Tokens.location(node.kind).unsupported("indexes other than BITMAP");
        }
        List<Name> indexed = Tokens.names(node.names());
        if (indexed.size() > 1) {
          throw Tokens.location(node)
              .error(ErrorCode.INVALID_STATEMENT, "A bitmap index has one column");
        }
        indexes.add(
            new TableClauses.Index(
                Tokens.name(node.identifier(0)), indexed.getFirst(), Tokens.string(node.text())));
      }
      default -> throw otherModel(element.getStart().getText(), Tokens.location(element));
    }
  }

  private TableClauses.Column column(SqlParser.ColumnContext node) {
    boolean nullable = true;
    TableClauses.Default value = null;
    String remark = "";
    for (SqlParser.ColumnOptionContext option : node.columnOption()) {
      Location location = Tokens.location(option);
      String word = option.getStart().getText();
      switch (option) {
        case SqlParser.NullabilityContext given -> nullable = given.NOT() == null;
        case SqlParser.ColumnDefaultContext given ->
            value =
                new TableClauses.Default(
                    terms.operand(given.operand()), Tokens.source(given.operand()));
        case SqlParser.ColumnCommentContext given -> remark = Tokens.string(given.text());
        case SqlParser.ColumnKeyContext _ -> throw otherModel(word, location);
        default -> {
          if (Names.same(word, "auto_increment")) {
            throw location.unsupported("AUTO_INCREMENT");
          }
          throw AGGREGATIONS.contains(Names.key(word))
              ? otherModel("AGGREGATE", location)
              : SyntaxErrors.at(location, "unexpected " + word);
        }
      }
    }
    return new TableClauses.Column(
        Tokens.name(node.identifier()),
        node.type() == null ? null : TypeNames.type(node.type()),
        nullable,
        value,
        remark);
  }

  private void add(SqlParser.TableClauseContext clause) {
    switch (clause) {
      case SqlParser.EngineContext node -> {
        if (!Tokens.name(node.identifier()).is("olap")) {
          throw Tokens.location(node).unsupported("engines other than OLAP");
        }
      }
      case SqlParser.KeyModelContext node -> {
        if (node.DUPLICATE() == null) {
          throw otherModel(node.model.getText(), Tokens.location(node));
        }
        key = Tokens.names(node.names());
      }
      case SqlParser.TableCommentContext node -> comment = Tokens.string(node.text());
      case SqlParser.DeclaredPartitionsContext node ->
          partitioning =
              new Partitioning(
                  node.RANGE() != null ? Method.RANGE : Method.LIST,
                  node.AUTO() != null,
                  terms.expressions(node.expressions()),
                  node.partition().stream().map(this::partition).toList());
      case SqlParser.ExpressionPartitionsContext node ->
          partitioning =
              new Partitioning(
                  Method.EXPRESSION, true, terms.expressions(node.expressions()), List.of());
      case SqlParser.DistributionContext node ->
          bucketing =
              new Bucketing(
                  Tokens.names(node.names()),
                  node.INTEGER() == null
                      ? 0
                      : Tokens.count(
                          node.INTEGER().getSymbol(), 1, Distribution.MAX_BUCKETS, "BUCKETS"));
      case SqlParser.SortKeyContext node -> sortKey = Tokens.names(node.names());
      case SqlParser.TablePropertiesContext node -> properties = properties(node.properties());
      default -> throw TermBuilder.unknown(clause);
    }
  }

  private TableClauses.Partition partition(SqlParser.PartitionContext partition) {
    Location location = Tokens.location(partition);
    return switch (partition) {
      case SqlParser.LessThanPartitionContext node ->
          new TableClauses.Range(Tokens.name(node.identifier()), null, row(node.row()), location);
      case SqlParser.FixedPartitionContext node ->
          new TableClauses.Range(
              Tokens.name(node.identifier()), row(node.row(0)), row(node.row(1)), location);
      case SqlParser.ListPartitionContext node ->
          new TableClauses.Listed(
              Tokens.name(node.identifier()),
              node.listKey().stream()
                  .map(
                      one ->
                          one.row() == null
                              ? List.of(terms.operand(one.operand()))
                              : row(one.row()))
                  .toList(),
              location);
      case SqlParser.SteppedPartitionsContext node ->
          new TableClauses.Stepped(
              row(node.row(0)),
              row(node.row(1)),
              Tokens.count(
                  node.INTEGER().getSymbol(),
                  1,
                  node.unit == null ? Integer.MAX_VALUE : Period.MAX_COUNT,
                  "The step"),
              node.unit == null ? null : node.unit.getText(),
              location);
      default -> throw TermBuilder.unknown(partition);
    };
  }

  private List<Term> row(SqlParser.@Nullable RowContext row) {
    return row == null ? List.of() : terms.expressions(row.expressions());
  }

  private static SheafException otherModel(String model, Location location) {
    return location.error(
        ErrorCode.NOT_SUPPORTED,
        "Sheaf does not support %s KEY tables yet; use DUPLICATE KEY",
        model.toUpperCase(Locale.ROOT));
  }
}
