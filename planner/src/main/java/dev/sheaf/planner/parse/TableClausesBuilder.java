package dev.sheaf.planner.parse;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.ColumnMerge;
import dev.sheaf.planner.catalog.Distribution;
import dev.sheaf.planner.catalog.KeyModel;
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
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Collects the clauses of one CREATE TABLE, which may come in any order.
final class TableClausesBuilder {
  private final TermBuilder terms;
  private final List<TableClauses.Column> columns = new ArrayList<>();
  private final List<TableClauses.Index> indexes = new ArrayList<>();
  private @Nullable KeyModel model;
  private List<Name> key = List.of();
  private List<Name> sortKey = List.of();
  private List<Property> properties = List.of();
  private @Nullable Partitioning partitioning;
  private @Nullable Bucketing bucketing;
  private String comment = "";

  TableClausesBuilder(TermBuilder terms) {
    this.terms = terms;
  }

  TableClauses build(
      List<SqlParser.TableClauseContext> clauses, List<SqlParser.TableElementContext> elements) {
    Set<Integer> seen = new HashSet<>();
    for (SqlParser.TableClauseContext clause : clauses) {
      int first = clause.getStart().getType();
      if (!seen.add(first == SqlLexer.AUTO ? SqlLexer.PARTITION : first)) {
        throw SyntaxErrors.at(Tokens.location(clause), "the table already has such a clause");
      }
      add(clause);
    }
    elements.forEach(this::add);
    return new TableClauses(
        columns, indexes, model, key, sortKey, partitioning, bucketing, properties, comment);
  }

  static List<Property> properties(SqlParser.@Nullable PropertiesContext node) {
    return node == null ? List.of() : properties(node.propertyList());
  }

  /// By lower-case key.
  static Map<String, String> byKey(SqlParser.@Nullable PropertiesContext node) {
    Map<String, String> values = new HashMap<>();
    for (Property property : properties(node)) {
      if (values.put(Names.key(property.key()), property.value()) != null) {
        throw property
            .location()
            .error(ErrorCode.INVALID_STATEMENT, "%s is given twice", property.key());
      }
    }
    return values;
  }

  static List<Property> properties(SqlParser.PropertyListContext node) {
    return node.property().stream()
        .map(
            property ->
                new Property(
                    Tokens.string(property.key),
                    Tokens.string(property.value),
                    Tokens.location(property)))
        .toList();
  }

  static TableClauses.Index index(
      SqlParser.IdentifierContext name, SqlParser.IndexBodyContext body, boolean unique) {
    SqlParser.IndexKindContext kind = body.indexKind();
    if (kind != null && !Tokens.name(kind.identifier()).is("bitmap")) {
      throw Tokens.location(kind.identifier()).unsupported("indexes other than BITMAP");
    }
    return new TableClauses.Index(
        Tokens.name(name),
        body.identifier().stream().map(Tokens::name).toList(),
        unique,
        Tokens.string(body.text()));
  }

  static Bucketing bucketing(SqlParser.DistributionContext node) {
    return new Bucketing(
        Tokens.names(node.names()),
        node.INTEGER() == null
            ? 0
            : Tokens.count(node.INTEGER().getSymbol(), 1, Distribution.MAX_BUCKETS, "BUCKETS"));
  }

  private static SheafException uniqueConstraint(Location location) {
    return location.error(
        ErrorCode.NOT_SUPPORTED,
        "Sheaf does not support UNIQUE alone, which could mean two things: a UNIQUE KEY table keeps the later of two rows that are alike, and a UNIQUE INDEX refuses it");
  }

  private void add(SqlParser.TableElementContext element) {
    switch (element) {
      case SqlParser.TableColumnContext node -> {
        columns.add(column(node.column()));
        if (columns.getLast().inKey()) {
          setKey(KeyModel.PRIMARY, List.of(columns.getLast().name()), Tokens.location(node));
        }
      }
      case SqlParser.IndexContext node ->
          indexes.add(index(node.identifier(), node.indexBody(), node.UNIQUE() != null));
      case SqlParser.KeyConstraintContext node when node.PRIMARY() != null ->
          setKey(KeyModel.PRIMARY, Tokens.names(node.names()), Tokens.location(node));
      default -> throw uniqueConstraint(Tokens.location(element));
    }
  }

  private void setKey(KeyModel given, List<Name> names, Location location) {
    if (model != null) {
      throw SyntaxErrors.at(location, "the table already has a key");
    }
    model = given;
    key = names;
  }

  TableClauses.Column column(SqlParser.ColumnContext node) {
    Boolean nullable = null;
    TableClauses.Default value = null;
    String remark = "";
    boolean inKey = false;
    ColumnMerge merge = ColumnMerge.NONE;
    long autoIncrementFrom = 0;
    for (SqlParser.ColumnOptionContext option : node.columnOption()) {
      String word = option.getStart().getText();
      switch (option) {
        case SqlParser.NullabilityContext given -> nullable = given.NOT() == null;
        case SqlParser.ColumnDefaultContext given ->
            value =
                new TableClauses.Default(
                    terms.operand(given.operand()), Tokens.source(given.operand()));
        case SqlParser.ColumnCommentContext given -> remark = Tokens.string(given.text());
        case SqlParser.ColumnKeyContext _ -> inKey = true;
        case SqlParser.ColumnUniqueContext _ -> throw uniqueConstraint(Tokens.location(option));
        case SqlParser.OtherColumnOptionContext given when Names.same(word, "auto_increment") ->
            autoIncrementFrom =
                given.INTEGER() == null ? 1 : Tokens.positive(given.INTEGER().getSymbol());
        default ->
            merge =
                ColumnMerge.named(option.getText())
                    .orElseThrow(
                        () -> SyntaxErrors.at(Tokens.location(option), "unexpected " + word));
      }
    }
    return new TableClauses.Column(
        Tokens.name(node.identifier()),
        node.type() == null ? null : TypeNames.type(node.type()),
        nullable,
        value,
        remark,
        inKey,
        merge,
        autoIncrementFrom);
  }

  private void add(SqlParser.TableClauseContext clause) {
    switch (clause) {
      case SqlParser.EngineContext node -> {
        if (!Tokens.name(node.identifier()).is("olap")) {
          throw Tokens.location(node).unsupported("engines other than OLAP");
        }
      }
      case SqlParser.KeyModelContext node ->
          setKey(
              KeyModel.valueOf(node.model.getText().toUpperCase(Locale.ROOT)),
              Tokens.names(node.names()),
              Tokens.location(node));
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
      case SqlParser.TableDistributionContext node -> bucketing = bucketing(node.distribution());
      case SqlParser.SortKeyContext node -> sortKey = Tokens.names(node.names());
      case SqlParser.TablePropertiesContext node -> properties = properties(node.properties());
      default -> throw TermBuilder.unknown(clause);
    }
  }

  TableClauses.Partition partition(SqlParser.PartitionContext partition) {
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
}
