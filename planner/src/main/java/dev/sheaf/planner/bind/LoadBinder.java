package dev.sheaf.planner.bind;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.eval.ConstantFolder;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.planner.catalog.ColumnDefinition;
import dev.sheaf.planner.catalog.ExternalTable;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.plan.BoundStatement;
import dev.sheaf.planner.plan.LoadMapping;
import dev.sheaf.planner.plan.WriteKind;
import dev.sheaf.planner.session.PlanningContext;
import dev.sheaf.planner.syntax.LoadClauses;
import dev.sheaf.planner.syntax.Location;
import dev.sheaf.planner.syntax.Name;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Binds the loading of files into a table.
public final class LoadBinder {
  private final Environment environment;
  private final Table table;

  /// What each name means so far, in the order in which they came.
  private final Map<String, Named> values = new LinkedHashMap<>();

  private record Named(String name, Expression value) {}

  public LoadBinder(Table table, PlanningContext context) {
    this.environment = new Environment(context, Marks.NONE);
    this.table = table;
  }

  /// The names and types that a file's values may be parsed as. NULL is checked only later, since a
  /// row may be left out or delete its key.
  public static List<Field> readableColumns(Table table, LoadClauses clauses) {
    Map<String, Field> fields = new LinkedHashMap<>();
    for (Field field : table.definition().fields()) {
      TypeKind kind = field.type().kind();
      DataType type =
          clauses.assigns(field.name())
              ? DataType.VARCHAR
              : kind == TypeKind.HLL || kind == TypeKind.BITMAP ? DataType.VARBINARY : field.type();
      fields.put(Names.key(field.name()), new Field(field.name(), type, true));
    }
    for (String name : Iterables.concat(InsertBinder.OPERATION_NAMES, clauses.sources())) {
      fields.putIfAbsent(Names.key(name), new Field(name, DataType.VARCHAR, true));
    }
    return List.copyOf(fields.values());
  }

  /// Binds a load's clauses.
  ///
  /// @param mayBePartial whether the rows may be meant to complete those that they replace
  public LoadMapping map(List<Field> given, LoadClauses clauses, boolean mayBePartial) {
    List<String> names = Lists.transform(given, Field::name);
    List<Integer> inputs = new ArrayList<>();
    for (String name : clauses.sources().isEmpty() ? names : clauses.sources()) {
      int position = Iterables.indexOf(names, each -> Names.same(each, name));
      if (position < 0) {
        throw new SheafException(
            ErrorCode.NOT_FOUND, "The files have no column " + name + Names.suggest(name, names));
      }
      define(name, new Column(inputs.size(), given.get(position).type()));
      inputs.add(position);
    }
    TermBinder binder = new TermBinder(environment, new Values());
    for (LoadClauses.Item item : clauses.columns()) {
      if (item.value() != null) {
        define(item.name().text(), binder.bind(item.value()));
      }
    }
    // A list of columns may name some only to use them in others, or to leave them out.
    List<Named> written =
        values.values().stream()
            .filter(each -> clauses.columns().isEmpty() || isWritable(each.name))
            .toList();
    if (written.isEmpty()) {
      throw new SheafException(
          ErrorCode.NOT_FOUND,
          "The rows have none of the columns of table " + table.definition().name());
    }
    InsertBinder insert =
        new InsertBinder(
            environment, table.definition(), Lists.transform(written, Named::name), mayBePartial);
    List<Expression> row =
        insert.row(written.stream().map(LoadBinder::valueToWrite).toList(), Expressions::assign);
    List<ColumnDefinition> columns = table.definition().columns();
    for (int i = 0; i < columns.size(); i++) {
      if (clauses.assigns(columns.get(i).name())) {
        define(
            columns.get(i).name(),
            Expressions.cast(
                requireNonNull(values.get(Names.key(columns.get(i).name()))).value,
                columns.get(i).type()));
      }
    }
    Expression condition =
        Expressions.and(clauses.conditions().stream().map(binder::condition).toList());
    ConstantFolder constants = new ConstantFolder(environment.time());
    return new LoadMapping(
        table,
        inputs,
        constants.fold(condition),
        row.stream().map(constants::fold).toList(),
        insert.omitted(),
        environment.time());
  }

  /// The write of rows that are already as the mapping has them.
  ///
  /// @param partitions the only ones that it may write to; none for no such limit
  public BoundStatement.Write write(
      LoadMapping mapping, ExternalTable rows, List<String> partitions, String label) {
    List<Name> named =
        partitions.stream().map(name -> new Name(name, null, new Location(1, 1))).toList();
    return new BoundStatement.Write(
        table,
        environment.planWrite(FromBinder.scan(rows, List.of()).plan()),
        new WriteKind.Add(mapping.omitted()),
        named.isEmpty() ? List.of() : CatalogNames.partitions(table, named),
        StatementBinder.checkedLabel(label));
  }

  private void define(String name, Expression value) {
    values.put(Names.key(name), new Named(name, value));
  }

  private boolean isWritable(String name) {
    return isOperation(name)
        || table.definition().fields().stream().anyMatch(field -> Names.same(field.name(), name));
  }

  private static boolean isOperation(String name) {
    return InsertBinder.OPERATION_NAMES.stream().anyMatch(each -> Names.same(each, name));
  }

  /// A row that does not say what it does is an upsert.
  private static Expression valueToWrite(Named column) {
    return isOperation(column.name)
        ? Expressions.coalesce(
            List.of(Expressions.cast(column.value, DataType.VARCHAR), Expressions.literal("0")))
        : column.value;
  }

  private final class Values implements Clause {
    @Override
    public String title() {
      return "a load";
    }

    @Override
    public Optional<Expression> find(List<Name> reference) {
      Name name = reference.getFirst();
      return reference.size() > 1
          ? Optional.empty()
          : Optional.ofNullable(values.get(Names.key(name.text())))
              .map(Named::value)
              .or(() -> Optional.ofNullable(name.asString()).map(Expressions::literal));
    }

    @Override
    public List<String> names() {
      return values.values().stream().map(Named::name).toList();
    }

    @Override
    public @Nullable Deferred deferred() {
      return null;
    }
  }
}
