package dev.sheaf.planner.bind;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.catalog.ColumnDefinition;
import dev.sheaf.planner.catalog.Distribution;
import dev.sheaf.planner.catalog.IndexDefinition;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.PartitionDefinition;
import dev.sheaf.planner.catalog.PartitionScheme;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.TableClauses;
import dev.sheaf.planner.syntax.Term;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Checks the clauses of CREATE TABLE, and fills in what they leave out.
final class TableBinder {
  private final Environment environment;
  private final TableClauses clauses;
  private final List<ColumnDefinition> columns = new ArrayList<>();

  /// A table, and the partitions that it starts with.
  record NewTable(TableDefinition definition, List<PartitionDefinition> partitions) {}

  TableBinder(Environment environment, TableClauses clauses) {
    this.environment = environment;
    this.clauses = clauses;
  }

  /// `source` has the columns of the rows that the table is made from, if there are any.
  NewTable bind(String name, List<Field> source) {
    defineColumns(source);
    Scope scope = Scope.of(List.of(), columns.stream().map(ColumnDefinition::field).toList());
    TableClauses.Bucketing bucketing = clauses.bucketing();
    Distribution distribution =
        bucketing == null
            ? Distribution.DEFAULT
            : new Distribution(ids(bucketing.columns(), scope), bucketing.buckets());
    PartitionBinder partitions = new PartitionBinder(environment, scope, distribution);
    PartitionScheme scheme = partitions.scheme(clauses.partitioning());
    TableProperties properties = TableProperties.of(clauses.properties());
    List<Integer> key = ids(clauses.key(), scope);
    TableDefinition definition =
        new TableDefinition(
            CatalogNames.checked(name, "table"),
            List.copyOf(columns),
            key,
            clauses.sortKey().isEmpty() ? key : ids(clauses.sortKey(), scope),
            scheme,
            distribution,
            indexes(scope),
            ids(properties.bloomFilterColumns(), scope),
            properties.compression(),
            properties.replicas(),
            clauses.comment());
    return new NewTable(definition, partitions.partitions(name, scheme, clauses.partitioning()));
  }

  private void defineColumns(List<Field> source) {
    List<TableClauses.Column> declared = clauses.columns();
    if (!source.isEmpty() && !declared.isEmpty() && source.size() != declared.size()) {
      throw new SheafException(
          ErrorCode.INVALID_STATEMENT,
          "The table has %d columns, but the query has %d"
              .formatted(declared.size(), source.size()));
    }
    int count = Math.max(source.size(), declared.size());
    if (count == 0 || count > TableDefinition.MAX_COLUMNS) {
      throw new SheafException(
          count == 0 ? ErrorCode.INVALID_STATEMENT : ErrorCode.LIMIT_EXCEEDED,
          "A table has 1 to %d columns, not %d".formatted(TableDefinition.MAX_COLUMNS, count));
    }
    Set<String> names = new HashSet<>();
    for (int id = 0; id < count; id++) {
      Field given = source.isEmpty() ? null : source.get(id);
      ColumnDefinition column =
          given != null && declared.isEmpty()
              ? new ColumnDefinition(id, given.name(), storable(given), given.nullable(), null, "")
              : column(id, declared.get(id), given);
      if (!names.add(Names.key(CatalogNames.checked(column.name(), "column")))) {
        throw new SheafException(
            ErrorCode.INVALID_STATEMENT, "Two columns are named " + column.name());
      }
      columns.add(column);
    }
  }

  private ColumnDefinition column(int id, TableClauses.Column declared, @Nullable Field given) {
    Name name = declared.name();
    DataType type = declared.type() == null && given != null ? storable(given) : declared.type();
    if (type == null) {
      throw name.location()
          .error(ErrorCode.INVALID_STATEMENT, "Column %s needs a type", name.text());
    }
    TableClauses.Default value = declared.value();
    ColumnDefinition column =
        new ColumnDefinition(
            id,
            name.text(),
            type,
            declared.nullable(),
            value == null ? null : value.sql(),
            declared.comment());
    if (value != null) {
      // Tried now, so that a bad default fails this statement rather than some later INSERT.
      var _ = storedValue(environment, value.term(), column.field(), "DEFAULT");
    }
    return column;
  }

  static Value storedValue(Environment environment, Term term, Field column, String title) {
    Expression bound = TermBinder.withoutColumns(environment, title).bind(term);
    return term.location()
        .blame(() -> environment.evaluate(Expressions.assign(bound, column)).value());
  }

  /// A column of nothing but NULLs may later get anything, and anything casts to a string.
  private static DataType storable(Field field) {
    DataType type = field.type();
    if (type.isNested()) {
      List<Field> parts =
          type.fields().stream()
              .map(part -> new Field(part.name(), storable(part), part.nullable()))
              .toList();
      return new DataType(type.kind(), 0, 0, parts);
    }
    return type.kind() == TypeKind.NULL ? DataType.VARCHAR : type;
  }

  private List<IndexDefinition> indexes(Scope scope) {
    List<IndexDefinition> indexes = new ArrayList<>();
    for (TableClauses.Index index : clauses.indexes()) {
      int columnId = ids(List.of(index.column()), scope).getFirst();
      for (IndexDefinition other : indexes) {
        if (index.name().is(other.name()) || other.columnId() == columnId) {
          throw index
              .name()
              .location()
              .error(
                  ErrorCode.INVALID_STATEMENT,
                  "Index %s has the name or the column of index %s",
                  index.name().text(),
                  other.name());
        }
      }
      String name = CatalogNames.checked(index.name().text(), "index");
      indexes.add(new IndexDefinition(name, columnId, index.comment()));
    }
    return List.copyOf(indexes);
  }

  /// The columns of a key or an index, which must be of simple types.
  static List<Integer> ids(List<Name> names, Scope columns) {
    List<Integer> ids = positions(names, columns);
    for (int at = 0; at < ids.size(); at++) {
      DataType type = columns.types().get(ids.get(at));
      if (type.isNested() || !type.isComparable()) {
        throw names
            .get(at)
            .location()
            .error(
                ErrorCode.TYPE_MISMATCH,
                "Column %s is %s, which cannot be sorted, partitioned, bucketed or indexed",
                names.get(at).text(),
                type);
      }
    }
    return ids;
  }

  /// A new table's column ids are their positions.
  static List<Integer> positions(List<Name> names, Scope columns) {
    Set<Integer> ids = new LinkedHashSet<>();
    for (Name name : names) {
      List<Name> reference = List.of(new Name(name.text(), null, name.location()));
      int id =
          columns
              .find(reference)
              .orElseThrow(() -> Scope.unknown(reference, columns.names()))
              .index();
      if (!ids.add(id)) {
        throw name.location()
            .error(ErrorCode.INVALID_STATEMENT, "Column %s is listed twice", name.text());
      }
    }
    return List.copyOf(ids);
  }
}
