package dev.sheaf.planner.bind;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.format.ValueText;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.PartitionDefinition;
import dev.sheaf.planner.catalog.PartitionKeys;
import dev.sheaf.planner.catalog.PartitionKeys.Between;
import dev.sheaf.planner.catalog.PartitionScheme;
import dev.sheaf.planner.catalog.Partitions;
import dev.sheaf.planner.catalog.Partitions.Span;
import dev.sheaf.planner.catalog.Period;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.syntax.Location;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.TableClauses;
import dev.sheaf.planner.syntax.TableClauses.Method;
import dev.sheaf.planner.syntax.TableClauses.Partitioning;
import dev.sheaf.planner.syntax.Term;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Binds the PARTITION BY of a new table, and the partitions that are declared for any.
final class PartitionBinder {
  private final Environment environment;
  private final TableDefinition table;
  private final TableColumns columns;
  private final List<PartitionDefinition> partitions = new ArrayList<>();
  private final Set<String> names = new HashSet<>();

  PartitionBinder(Environment environment, TableDefinition table) {
    this.environment = environment;
    this.table = table;
    this.columns = new TableColumns(table);
  }

  PartitionScheme scheme(@Nullable Partitioning clause) {
    if (clause == null) {
      return new PartitionScheme.Single();
    }
    Term first = clause.keys().getFirst();
    if (first.form() instanceof Term.Call
        && clause.keys().size() == 1
        && clause.method() != Method.LIST) {
      if (!clause.partitions().isEmpty()) {
        throw first.location().unsupported("declaring partitions by a function of time");
      }
      return byTime(first);
    }
    List<Integer> ids =
        columns.keyIds(clause.keys().stream().map(PartitionBinder::columnName).toList());
    if (ids.stream().anyMatch(id -> table.column(id).type().isFloatingPoint())) {
      throw invalid(first.location(), "A FLOAT or DOUBLE cannot be a partition column");
    }
    if (clause.method() != Method.RANGE) {
      return new PartitionScheme.ByList(ids, clause.automatic());
    }
    if (clause.automatic()) {
      throw invalid(first.location(), "Automatic ranges need a length, as in date_trunc('day', t)");
    }
    return new PartitionScheme.ByRange(ids);
  }

  private static Name columnName(Term term) {
    return term.asName()
        .orElseThrow(
            () ->
                term.location()
                    .unsupported(
                        "partitions other than by columns, one date_trunc or one time_slice"));
  }

  private PartitionScheme byTime(Term call) {
    Name function = ((Term.Call) call.form()).name();
    List<Term> operands = call.operands();
    TermBinder binder = TermBinder.withoutColumns(environment, "PARTITION BY");
    if (operands.size() == 2 && function.is("date_trunc")) {
      boolean columnIsFirst =
          operands
                  .getFirst()
                  .asName()
                  .filter(name -> table.columns().stream().anyMatch(each -> name.is(each.name())))
                  .isPresent()
              || operands.getLast().form() instanceof Term.Constant;
      Literal unit = binder.constant(operands.get(columnIsFirst ? 1 : 0), DataType.VARCHAR);
      return byTime(
          operands.get(columnIsFirst ? 0 : 1), ValueText.format(unit.value(), unit.type()), 1);
    }
    if (operands.size() == 2
        && function.is("time_slice")
        && operands.getLast().form() instanceof Term.Interval(String unit)) {
      Literal count = binder.constant(operands.getLast().operands().getFirst(), DataType.INT);
      if (!(count.type().isInteger() && count.value() instanceof Value.Int(long units))
          || units < 1
          || units > Period.MAX_COUNT) {
        throw invalid(call.location(), "A time slice has 1 to " + Period.MAX_COUNT + " units");
      }
      return byTime(operands.getFirst(), unit, (int) units);
    }
    throw call.location()
        .unsupported("partitions by a function other than date_trunc or time_slice");
  }

  private PartitionScheme byTime(Term column, String unit, int count) {
    int id = columns.keyIds(List.of(columnName(column))).getFirst();
    return new PartitionScheme.ByTime(id, period(unit, field(id), column.location()), count);
  }

  private static Period period(String unit, Field column, Location location) {
    if (!Period.isDateOrTimestamp(column.type())) {
      throw location.error(
          ErrorCode.TYPE_MISMATCH,
          "Column %s is %s, not a date or a timestamp",
          column.name(),
          column.type());
    }
    return Period.named(unit)
        .filter(period -> column.type().kind() != TypeKind.DATE || !period.isShorterThanDay())
        .orElseThrow(
            () -> invalid(location, "A " + column.type() + " cannot be partitioned by " + unit));
  }

  /// Those that a new table starts with.
  List<PartitionDefinition> initial(@Nullable Partitioning clause) {
    if (clause == null) {
      return List.of(new PartitionDefinition(table.name(), PartitionKeys.all(), 0));
    }
    clause.partitions().forEach(partition -> declare(partition, _ -> lastUpperBound(partition)));
    requireDisjoint();
    return List.copyOf(partitions);
  }

  /// A range with no lower bound starts where the nearest existing one below it ends.
  List<PartitionDefinition> added(
      TableClauses.Partition clause, Partitions existing, int buckets, boolean ifNotExists) {
    declare(
        clause,
        upper ->
            existing.spans().reversed().stream()
                .map(Span::upper)
                .filter(end -> !end.isEmpty())
                .filter(end -> upper.isEmpty() || PartitionKeys.ORDER.compare(end, upper) < 0)
                .findFirst()
                .orElse(List.of()));
    requireDisjoint();
    return partitions.stream()
        .filter(each -> !ifNotExists || existing.named(each.name()).isEmpty())
        .map(each -> each.withBuckets(buckets))
        .toList();
  }

  private void declare(TableClauses.Partition partition, UnaryOperator<List<Value>> lowerOf) {
    List<Field> key = table.partitioning().columnIds().stream().map(this::field).toList();
    Location location = partition.location();
    if ((partition instanceof TableClauses.Listed)
        != (table.partitioning() instanceof PartitionScheme.ByList)) {
      throw invalid(location, "VALUES IN goes with PARTITION BY LIST, and bounds with RANGE");
    }
    switch (partition) {
      case TableClauses.Range range -> {
        List<Value> upper = upperBound(range.upper(), key);
        List<Value> lower =
            range.lower() == null ? lowerOf.apply(upper) : bound(range.lower(), key);
        add(range.name().text(), new Between(lower, upper), location);
      }
      case TableClauses.Listed listed ->
          add(
              listed.name().text(),
              new PartitionKeys.Listed(
                  listed.keys().stream().map(row -> listedKey(row, key)).toList()),
              location);
      case TableClauses.Stepped stepped -> addSteps(stepped, key);
    }
  }

  private List<Value> lastUpperBound(TableClauses.Partition next) {
    if (partitions.isEmpty()) {
      return List.of();
    }
    List<Value> upper = ((Between) partitions.getLast().keys()).upper();
    if (upper.isEmpty()) {
      throw invalid(next.location(), "No partition can follow MAXVALUE");
    }
    return upper;
  }

  private void addSteps(TableClauses.Stepped steps, List<Field> key) {
    Location location = steps.location();
    DataType type = key.getFirst().type();
    if (key.size() > 1 || (steps.unit() == null && !type.isInteger())) {
      throw invalid(location, "A run of partitions needs one integer, or one time and a unit");
    }
    Period unit = steps.unit() == null ? null : period(steps.unit(), key.getFirst(), location);
    Value start = bound(steps.start(), key).getFirst();
    Value end = bound(steps.end(), key).getFirst();
    Value lower = start;
    long distance = steps.step();
    do {
      Value next =
          unit == null
              ? Value.of(start.asBigInteger().add(BigInteger.valueOf(distance)))
              : unit.add(start, distance, type);
      Value upper = next.isNull() || next.compareTo(end) > 0 ? end : next;
      String label =
          unit == null ? Long.toString(lower.asLong()).replace('-', '_') : unit.label(lower, type);
      add("p" + label, new Between(List.of(lower), List.of(upper)), location);
      lower = upper;
      distance += steps.step();
    } while (lower.compareTo(end) < 0);
  }

  private void add(String name, PartitionKeys keys, Location location) {
    if (!names.add(Names.key(CatalogNames.checked(name, "partition")))) {
      throw invalid(location, "Two partitions are named " + name);
    }
    if (!keys.contains(keys.first())) {
      throw invalid(location, "Partition " + name + " is empty: it must end after it starts");
    }
    if (partitions.size() == Partitions.MAX_COUNT) {
      throw location.error(
          ErrorCode.LIMIT_EXCEEDED, "A table has at most %d partitions", Partitions.MAX_COUNT);
    }
    partitions.add(new PartitionDefinition(name, keys, 0));
  }

  private void requireDisjoint() {
    Partitions all = Partitions.ofDefinitions(partitions);
    for (int at = 1; at < all.spans().size(); at++) {
      Span earlier = all.spans().get(at - 1);
      Span later = all.spans().get(at);
      if (!earlier.endsBefore(later.lower())) {
        throw new SheafException(
            ErrorCode.INVALID_STATEMENT,
            "Partitions %s and %s overlap"
                .formatted(
                    all.list().get(earlier.position()).name(),
                    all.list().get(later.position()).name()));
      }
    }
  }

  private List<Value> upperBound(List<Term> row, List<Field> key) {
    return row.stream().allMatch(PartitionBinder::isMaxValue) ? List.of() : bound(row, key);
  }

  private static boolean isMaxValue(Term term) {
    return term.asName().filter(name -> name.is("maxvalue")).isPresent();
  }

  private List<Value> bound(List<Term> row, List<Field> key) {
    Location location = row.getFirst().location();
    if (row.stream().anyMatch(PartitionBinder::isMaxValue)) {
      throw invalid(location, "MAXVALUE can only be a whole upper bound");
    }
    List<Value> values = values(row, key);
    if (values.contains(Value.NULL)) {
      throw invalid(location, "NULL is no bound; a first partition made by LESS THAN holds it");
    }
    return values;
  }

  private List<Value> listedKey(List<Term> row, List<Field> key) {
    if (row.size() < key.size()) {
      throw invalid(row.getFirst().location(), "A key needs a value for each partition column");
    }
    return values(row, key);
  }

  private List<Value> values(List<Term> row, List<Field> key) {
    if (row.size() > key.size()) {
      throw invalid(row.getFirst().location(), "There are more values than partition columns");
    }
    return IntStream.range(0, row.size())
        .mapToObj(at -> TableBinder.storedValue(environment, row.get(at), key.get(at), "PARTITION"))
        .toList();
  }

  private Field field(int id) {
    return new Field(table.column(id).name(), table.column(id).type(), true);
  }

  private static SheafException invalid(Location location, String problem) {
    return location.error(ErrorCode.INVALID_STATEMENT, "%s", problem);
  }
}
