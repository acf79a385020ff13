package dev.sheaf.planner.bind;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.expr.Coercions;
import dev.sheaf.exec.scan.ColumnOrigin;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.planner.catalog.ColumnDefinition;
import dev.sheaf.planner.catalog.ColumnMerge;
import dev.sheaf.planner.catalog.IndexDefinition;
import dev.sheaf.planner.catalog.KeyModel;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.catalog.TableKey;
import dev.sheaf.planner.syntax.Alteration;
import dev.sheaf.planner.syntax.Location;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.TableClauses;
import dev.sheaf.planner.syntax.Term;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/// Adds, drops and changes a table's columns. None of it touches stored rows: those are read
/// through each column's [ColumnOrigin].
record ColumnChanges(Environment environment, TableDefinition table) {
  /// The digits of the integers that a DOUBLE holds exactly.
  private static final int DOUBLE_DIGITS = 15;

  /// Any number, date or time fits in so many characters.
  private static final int LONGEST_TEXT = 48;

  TableDefinition add(TableClauses.Column declared, Alteration.Place place) {
    Location location = declared.name().location();
    ColumnDefinition column = TableBinder.column(environment, table.nextColumnId(), declared, null);
    if (declared.inKey() || column.isAutoIncrement()) {
      throw location.unsupported("adding a key column or an AUTO_INCREMENT column");
    }
    TableClauses.Default value = declared.value();
    if (value == null && !column.nullable()) {
      throw location.error(
          ErrorCode.INVALID_STATEMENT,
          "Column %s is NOT NULL, so it needs a DEFAULT for the rows that the table has",
          column.name());
    }
    ColumnOrigin origin = value == null ? ColumnOrigin.NULL : filled(value.term(), column);
    return placed(column.withOrigin(column.id(), origin), place, table.columns().size(), table);
  }

  TableDefinition drop(Name name) {
    int id = new TableColumns(table).find(name).id();
    requireFree(id, name, "dropped");
    return relinked(id, List.of()).with(draft -> draft.columns.remove(table.position(id)));
  }

  TableDefinition rename(Name from, Name to) {
    ColumnDefinition column = new TableColumns(table).find(from);
    ColumnDefinition renamed =
        column.withField(new Field(to.text(), column.type(), column.nullable()));
    return table.with(draft -> draft.columns.set(table.position(column.id()), renamed));
  }

  TableDefinition modify(TableClauses.Column declared, Alteration.Place place) {
    Name name = declared.name();
    ColumnDefinition old = new TableColumns(table).find(name);
    ColumnDefinition column = restated(old, declared);
    TableDefinition around = table;
    if (!Coercions.keepsValue(old.type(), column.type())) {
      if (!converts(old.type(), column.type())) {
        throw name.location()
            .error(
                ErrorCode.TYPE_MISMATCH,
                "Column %s is %s, and not every such value fits %s; a column can only be widened",
                old.name(),
                old.type(),
                column.type());
      }
      requireFree(old.id(), name, "converted to " + column.type());
      column =
          column.withOrigin(
              table.nextColumnId(), new ColumnOrigin.Converted(old.id(), old.type(), old.origin()));
      around = relinked(old.id(), List.of(column.id()));
    }
    int position = table.position(old.id());
    return placed(column, place, position, around.with(draft -> draft.columns.remove(position)));
  }

  private ColumnDefinition restated(ColumnDefinition old, TableClauses.Column declared) {
    ColumnDefinition given = TableBinder.column(environment, old.id(), declared, old.type());
    boolean nullable = Objects.requireNonNullElse(declared.nullable(), old.nullable());
    boolean mustStayNotNull =
        old.isAutoIncrement()
            || (table.model() == KeyModel.PRIMARY && table.key().columnIds().contains(old.id()));
    if (nullable != old.nullable() && (!nullable || mustStayNotNull)) {
      throw invalid(declared.name(), "cannot become " + (nullable ? "NULL" : "NOT NULL"));
    }
    if ((given.merge() != ColumnMerge.NONE && given.merge() != old.merge())
        || (given.isAutoIncrement() && !old.isAutoIncrement())
        || (declared.inKey() && !table.key().columnIds().contains(old.id()))) {
      throw invalid(declared.name(), "cannot change its aggregation, AUTO_INCREMENT or key");
    }
    return new ColumnDefinition(
        old.id(),
        old.name(),
        given.type(),
        nullable,
        given.defaultSql() == null ? old.defaultSql() : given.defaultSql(),
        given.comment().isEmpty() ? old.comment() : given.comment(),
        old.merge(),
        old.autoIncrementFrom(),
        old.origin());
  }

  /// Whether a cast that changes the stored form can neither fail nor lose anything.
  private static boolean converts(DataType from, DataType to) {
    if (to.kind() == TypeKind.VARCHAR) {
      boolean isPlain =
          from.isNumeric() || from.kind() == TypeKind.DATE || from.kind() == TypeKind.DATETIME;
      return isPlain && (to.precision() == 0 || to.precision() >= LONGEST_TEXT);
    }
    if (!Coercions.isExact(from) || from.kind() == TypeKind.LARGEINT) {
      return from.kind() == TypeKind.DATE && to.kind() == TypeKind.DATETIME;
    }
    DataType digits = Coercions.asDecimal(from);
    return to.isDecimal()
        ? to.scale() >= digits.scale()
            && to.precision() - to.scale() >= digits.precision() - digits.scale()
        : to.kind() == TypeKind.DOUBLE && digits.precision() <= DOUBLE_DIGITS;
  }

  private ColumnOrigin filled(Term value, ColumnDefinition column) {
    if (!TermBinder.withoutColumns(environment, "DEFAULT").bind(value).isDeterministic()) {
      throw value
          .location()
          .error(
              ErrorCode.INVALID_STATEMENT,
              "The DEFAULT of a new column must give one value for all the rows that the table has");
    }
    return new ColumnOrigin.Filled(
        TableBinder.storedValue(environment, value, column.field(), "DEFAULT"));
  }

  private void requireFree(int id, Name name, String fate) {
    Map.of(
            "the key", table.key().uniqueColumnIds(),
            "the partitioning", table.partitioning().columnIds(),
            "the distribution", table.distribution().columnIds(),
            "the sequence", table.key().sequence())
        .entrySet()
        .stream()
        .filter(role -> role.getValue().contains(id))
        .map(Map.Entry::getKey)
        .sorted()
        .findFirst()
        .ifPresent(
            role -> {
              throw invalid(name, "is part of " + role + ", so it cannot be " + fate);
            });
  }

  /// With `others` in the column's place in the sort key and the indexes.
  private TableDefinition relinked(int id, List<Integer> others) {
    UnaryOperator<List<Integer>> replace =
        ids ->
            ids.stream().flatMap(each -> each == id ? others.stream() : Stream.of(each)).toList();
    return table.with(
        draft -> {
          draft.key =
              new TableKey(
                  table.model(), replace.apply(draft.key.columnIds()), draft.key.sequence());
          draft.sortColumnIds = replace.apply(draft.sortColumnIds);
          draft.bloomFilterColumnIds = replace.apply(draft.bloomFilterColumnIds);
          // Without one of its columns, a unique index would promise what was never checked.
          draft.indexes.removeIf(
              index ->
                  index.unique()
                      && replace.apply(index.columnIds()).size() < index.columnIds().size());
          draft.indexes.replaceAll(
              index ->
                  new IndexDefinition(
                      index.name(),
                      replace.apply(index.columnIds()),
                      index.unique(),
                      index.comment()));
          draft.indexes.removeIf(index -> index.columnIds().isEmpty());
        });
  }

  private static TableDefinition placed(
      ColumnDefinition column, Alteration.Place place, int otherwise, TableDefinition others) {
    Name after = place.after();
    int position =
        after != null
            ? others.position(new TableColumns(others).find(after).id()) + 1
            : place.first() ? 0 : otherwise;
    return others.with(draft -> draft.columns.add(position, column));
  }

  private static SheafException invalid(Name column, String problem) {
    return column
        .location()
        .error(ErrorCode.INVALID_STATEMENT, "Column %s %s", column.text(), problem);
  }
}
