package dev.sheaf.server.information;

import com.google.common.collect.Iterators;
import dev.sheaf.exec.operator.ValuesSource;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.catalog.CatalogView;
import dev.sheaf.planner.catalog.ExternalTable;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A table of `information_schema`: it has a row for each of some things, and each of its columns
/// is a function of the thing. Only the columns that a query reads are worked out.
final class SystemTable<T> {
  /// The count is only for the optimizer, and the audit log is long.
  private static final int MOST_COUNTED = 1000;

  private final String name;
  private final Function<Surroundings, Stream<? extends T>> things;
  private final List<Field> fields = new ArrayList<>();
  private final List<Function<T, Value>> cells = new ArrayList<>();

  SystemTable(String name, Function<Surroundings, Stream<? extends T>> things) {
    this.name = name;
    this.things = things;
  }

  /// For things that Sheaf has none of.
  static SystemTable<Void> empty(String name) {
    return new SystemTable<>(name, _ -> Stream.empty());
  }

  String name() {
    return name;
  }

  List<Field> fields() {
    return List.copyOf(fields);
  }

  SystemTable<T> text(String column, Function<T, @Nullable String> cell) {
    return add(column, DataType.VARCHAR, cell, Value::of);
  }

  SystemTable<T> number(String column, Function<T, @Nullable Number> cell) {
    return add(column, DataType.BIGINT, cell, number -> Value.of(number.longValue()));
  }

  SystemTable<T> real(String column, Function<T, @Nullable Number> cell) {
    return add(column, DataType.DOUBLE, cell, number -> Value.of(number.doubleValue()));
  }

  SystemTable<T> time(String column, Function<T, @Nullable Instant> cell) {
    return add(
        column,
        DataType.TIMESTAMPTZ,
        cell,
        time -> Value.of(ChronoUnit.MICROS.between(Instant.EPOCH, time)));
  }

  SystemTable<T> constant(String column, String value) {
    return text(column, _ -> value);
  }

  /// The catalog, database and name of a row's table or view.
  SystemTable<T> tableName(
      Function<T, @Nullable String> database, Function<T, @Nullable String> table) {
    return constant("TABLE_CATALOG", CatalogView.NAME)
        .text("TABLE_SCHEMA", database)
        .text("TABLE_NAME", table);
  }

  /// Columns that tools ask for by name, and that are always NULL.
  SystemTable<T> absent(DataType type, String... columns) {
    for (String column : columns) {
      fields.add(new Field(column, type, true));
      cells.add(_ -> Value.NULL);
    }
    return this;
  }

  ExternalTable in(Surroundings surroundings) {
    return new ExternalTable() {
      @Override
      public List<Field> fields() {
        return SystemTable.this.fields();
      }

      @Override
      public String description() {
        return CatalogView.INFORMATION_SCHEMA + "." + name;
      }

      @Override
      public long rows() {
        return things.apply(surroundings).limit(MOST_COUNTED).count();
      }

      @Override
      public Source open(List<Integer> columns, Workspace workspace) {
        return new ValuesSource(
            columns.stream().map(column -> fields.get(column).type()).toList(),
            () ->
                Iterators.transform(
                    things.apply(surroundings).iterator(),
                    thing -> columns.stream().map(at -> cells.get(at).apply(thing)).toList()),
            workspace);
      }
    };
  }

  private <V> SystemTable<T> add(
      String column, DataType type, Function<T, @Nullable V> cell, Function<V, Value> toValue) {
    fields.add(new Field(column, type, true));
    cells.add(thing -> Optional.ofNullable(cell.apply(thing)).map(toValue).orElse(Value.NULL));
    return this;
  }
}
