package dev.sheaf.planner.bind;

import com.google.common.collect.Lists;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.planner.catalog.ColumnDefinition;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.syntax.Name;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/// Resolves the names of a table's columns where nothing else can stand, as in a key or a SET.
record TableColumns(TableDefinition table) {
  ColumnDefinition find(Name name) {
    return table.columns().stream()
        .filter(column -> name.is(column.name()))
        .findFirst()
        .orElseThrow(
            () ->
                Scope.unknown(
                    List.of(new Name(name.text(), null, name.location())),
                    Lists.transform(table.columns(), ColumnDefinition::name)));
  }

  /// None may be named twice.
  List<ColumnDefinition> findAll(List<Name> names) {
    Set<ColumnDefinition> found = new LinkedHashSet<>();
    for (Name name : names) {
      if (!found.add(find(name))) {
        throw name.location()
            .error(ErrorCode.INVALID_STATEMENT, "Column %s is listed twice", name.text());
      }
    }
    return List.copyOf(found);
  }

  /// The columns of a key or an index, which must be of simple types.
  List<Integer> keyIds(List<Name> names) {
    List<ColumnDefinition> columns = findAll(names);
    for (int at = 0; at < columns.size(); at++) {
      DataType type = columns.get(at).type();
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
    return columns.stream().map(ColumnDefinition::id).toList();
  }
}
