package dev.sheaf.planner.bind;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.scan.ColumnOrigin;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.catalog.ColumnDefinition;
import dev.sheaf.planner.catalog.ColumnMerge;
import dev.sheaf.planner.catalog.Distribution;
import dev.sheaf.planner.catalog.IndexDefinition;
import dev.sheaf.planner.catalog.KeyModel;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.PartitionDefinition;
import dev.sheaf.planner.catalog.PartitionSchedule;
import dev.sheaf.planner.catalog.PartitionScheme;
import dev.sheaf.planner.catalog.Partitions;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.catalog.TableKey;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.TableClauses;
import dev.sheaf.planner.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Checks the clauses of CREATE TABLE, and fills in what they leave out.
final class TableBinder {
  private final Environment environment;
  private final TableClauses clauses;

  /// A table, and the partitions that it starts with.
  record NewTable(TableDefinition definition, List<PartitionDefinition> partitions) {}

  TableBinder(Environment environment, TableClauses clauses) {
    this.environment = environment;
    this.clauses = clauses;
  }

  /// `source` has the columns of the rows that the table is made from, if there are any.
  NewTable bind(String name, List<Field> source) {
    TableDefinition plain =
        TableDefinition.of(CatalogNames.checked(name, "table"), columns(source));
    TableColumns columns = new TableColumns(plain);
    TableKey key = key(columns);
    TableDefinition table =
        plain.with(
            draft -> {
              draft.key = key;
              draft.columns.replaceAll(column -> fitted(column, key));
              draft.sortColumnIds =
                  clauses.sortKey().isEmpty() ? key.columnIds() : columns.keyIds(clauses.sortKey());
              draft.partitioning =
                  new PartitionBinder(environment, plain).scheme(clauses.partitioning());
              draft.distribution = distribution(clauses.bucketing(), columns);
              clauses.indexes().forEach(index -> addIndex(index, columns, draft.indexes));
              draft.comment = clauses.comment();
            });
    table = TableProperties.apply(clauses.properties(), table, /* isNew= */ true);
    var _ = TableChecks.checked(table, environment.context().now());
    return scheduled(
        table, new PartitionBinder(environment, table).initial(clauses.partitioning()));
  }

  /// An empty table with the same definition and declared partitions.
  NewTable like(String name, Table model) {
    TableDefinition table =
        model.definition().with(draft -> draft.name = CatalogNames.checked(name, "table"));
    if (table.partitioning() instanceof PartitionScheme.Single) {
      return new NewTable(table, new PartitionBinder(environment, table).initial(null));
    }
    return scheduled(
        table,
        model.partitions().list().stream()
            .map(Partition::definition)
            .filter(each -> !table.partitioning().isAutomatic() || each.listsSeveralKeys())
            .toList());
  }

  /// With the dynamic partitions that are due.
  private NewTable scheduled(TableDefinition table, List<PartitionDefinition> declared) {
    PartitionSchedule schedule = new PartitionSchedule(table, environment.context().now());
    List<PartitionDefinition> all = new ArrayList<>(declared);
    all.addAll(schedule.missingFrom(Partitions.ofDefinitions(declared)));
    return new NewTable(table, all);
  }

  static Distribution distribution(TableClauses.@Nullable Bucketing clause, TableColumns columns) {
    return clause == null
        ? Distribution.DEFAULT
        : new Distribution(columns.keyIds(clause.columns()), clause.buckets());
  }

  static void addIndex(TableClauses.Index index, TableColumns columns, List<IndexDefinition> all) {
    Name name = index.name();
    if (all.stream().anyMatch(other -> name.is(other.name()))) {
      throw name.location().error(ErrorCode.ALREADY_EXISTS, "Index %s already exists", name.text());
    }
    all.add(
        new IndexDefinition(
            CatalogNames.checked(name.text(), "index"),
            columns.keyIds(index.columns()),
            index.unique(),
            index.comment()));
  }

  /// Columns that aggregate make an Aggregate table, whose key is the others.
  private TableKey key(TableColumns columns) {
    if (clauses.model() != null) {
      return new TableKey(clauses.model(), columns.keyIds(clauses.key()), List.of());
    }
    List<Name> plain =
        clauses.columns().stream()
            .filter(column -> column.merge() == ColumnMerge.NONE)
            .map(TableClauses.Column::name)
            .toList();
    return plain.size() == clauses.columns().size()
        ? TableKey.NONE
        : new TableKey(KeyModel.AGGREGATE, columns.keyIds(plain), List.of());
  }

  private static ColumnDefinition fitted(ColumnDefinition column, TableKey key) {
    boolean isPrimary = key.model() == KeyModel.PRIMARY && key.columnIds().contains(column.id());
    return isPrimary ? column.withField(new Field(column.name(), column.type(), false)) : column;
  }

  private List<ColumnDefinition> columns(List<Field> source) {
    List<TableClauses.Column> declared = clauses.columns();
    if (!source.isEmpty() && !declared.isEmpty() && source.size() != declared.size()) {
      throw new SheafException(
          ErrorCode.INVALID_STATEMENT,
          "The table has %d columns, but the query has %d"
              .formatted(declared.size(), source.size()));
    }
    int count = Math.max(source.size(), declared.size());
    TableChecks.checkColumnCount(count);
    List<ColumnDefinition> columns = new ArrayList<>();
    for (int id = 0; id < count; id++) {
      Field given = source.isEmpty() ? null : source.get(id);
      columns.add(
          given != null && declared.isEmpty()
              ? new ColumnDefinition(id, given.name(), storable(given), given.nullable(), null, "")
              : column(environment, id, declared.get(id), given == null ? null : storable(given)));
    }
    return columns;
  }

  static ColumnDefinition column(
      Environment environment, int id, TableClauses.Column declared, @Nullable DataType implied) {
    Name name = declared.name();
    DataType type = declared.type() == null ? implied : declared.type();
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
            declared.autoIncrementFrom() == 0 && !Boolean.FALSE.equals(declared.nullable()),
            value == null ? null : value.sql(),
            declared.comment(),
            declared.merge(),
            declared.autoIncrementFrom(),
            ColumnOrigin.NULL);
    if (value != null) {
      if (value.term().anyMatch(part -> part.form() instanceof Term.Parameter)) {
        throw name.location().error(ErrorCode.INVALID_STATEMENT, "A DEFAULT cannot be a ?");
      }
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
}
