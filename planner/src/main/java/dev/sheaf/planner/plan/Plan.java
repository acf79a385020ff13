package dev.sheaf.planner.plan;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.sheaf.exec.aggregate.AggregateCall;
import dev.sheaf.exec.aggregate.StateColumns;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.join.JoinKey;
import dev.sheaf.exec.join.JoinKind;
import dev.sheaf.exec.join.Nearest;
import dev.sheaf.exec.scan.ColumnFilter;
import dev.sheaf.exec.scan.HiddenColumns;
import dev.sheaf.exec.scan.RuntimeFilter;
import dev.sheaf.exec.scan.ScanOutput;
import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.window.PartitionLimit;
import dev.sheaf.exec.window.WindowCall;
import dev.sheaf.planner.catalog.ExternalTable;
import dev.sheaf.planner.catalog.NamedTable;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.SourceTable;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.TableKey;
import dev.sheaf.planner.routing.Readers;
import dev.sheaf.planner.routing.TabletSelection;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// An immutable tree of operators. Each names its input's columns by position.
public sealed interface Plan {
  /// The types of the output's columns, of which there may be none.
  List<DataType> types();

  List<Plan> inputs();

  Plan withInputs(List<Plan> inputs);

  sealed interface Leaf extends Plan {
    @Override
    default List<Plan> inputs() {
      return List.of();
    }

    @Override
    default Plan withInputs(List<Plan> inputs) {
      return this;
    }
  }

  sealed interface Unary extends Plan {
    Plan input();

    Plan withInput(Plan input);

    @Override
    default List<DataType> types() {
      return input().types();
    }

    @Override
    default List<Plan> inputs() {
      return List.of(input());
    }

    @Override
    default Plan withInputs(List<Plan> inputs) {
      return withInput(inputs.getFirst());
    }
  }

  sealed interface Binary extends Plan {
    Plan left();

    Plan right();

    Plan withInputs(Plan left, Plan right);

    @Override
    default Plan withInputs(List<Plan> inputs) {
      return withInputs(inputs.getFirst(), inputs.getLast());
    }

    @Override
    default List<Plan> inputs() {
      return List.of(left(), right());
    }
  }

  /// Reads a table: `outputs` and `filters` are those of a [ScanRequest].
  ///
  /// @param tablets what partition and bucket pruning left of `table`
  record Scan(
      Table table,
      TabletSelection tablets,
      List<ScanOutput> outputs,
      List<ColumnFilter> filters,
      List<ThresholdFilter> thresholds,
      List<JoinFilter> joinFilters)
      implements Leaf {
    public Scan(
        Table table,
        TabletSelection tablets,
        List<ScanOutput> outputs,
        List<ColumnFilter> filters,
        List<ThresholdFilter> thresholds) {
      this(table, tablets, outputs, filters, thresholds, List.of());
    }

    @Override
    public List<DataType> types() {
      return Lists.transform(outputs, Scan::typeOf);
    }

    /// Whether it is of the table whose rows a statement changes.
    public boolean readsRowIds() {
      return Iterables.any(outputs, output -> output.columnId() == HiddenColumns.ROW_ID);
    }

    /// Whether it asks for one value of a unique key, which is too little to share among threads.
    public boolean isLookup() {
      Set<Integer> fixed = new HashSet<>();
      for (ColumnFilter filter : filters) {
        if (filter.domain().values(1).isPresent()) {
          fixed.add(filter.columnId());
        }
      }
      TableKey key = table.definition().key();
      return key.model().hasUniqueKeys() && fixed.containsAll(key.columnIds());
    }

    /// Whether it was given its table's partitions as they come, with no choice among them.
    public boolean isWhole() {
      return Plans.isSame(tablets.partitions(), table.partitions().list());
    }

    /// The same columns of some partitions of a table.
    public Scan of(Table other, List<Partition> partitions) {
      return new Scan(other, new TabletSelection(partitions, null), outputs, filters, thresholds);
    }

    public Scan withOutputs(List<ScanOutput> outputs) {
      return new Scan(table, tablets, outputs, filters, thresholds, joinFilters);
    }

    public Scan withJoinFilters(List<JoinFilter> joinFilters) {
      return new Scan(table, tablets, outputs, filters, thresholds, joinFilters);
    }

    public Scan readBy(Readers readers) {
      TabletSelection selection =
          new TabletSelection(tablets.partitions(), tablets.bucketHashes(), readers);
      return new Scan(table, selection, outputs, filters, thresholds, joinFilters);
    }

    private static DataType typeOf(ScanOutput output) {
      return output.role() == ScanOutput.Role.VALUE_COUNT ? DataType.BIGINT : output.type();
    }
  }

  /// A [RuntimeFilter] to make for each run, which a [Scan] obeys and a [TopN] of the same fragment
  /// narrows by its first key. Both hold an equal record.
  record ThresholdFilter(int columnId, DataType type, RuntimeFilter.Preference preference) {}

  /// A [RuntimeFilter] to make for each run, from the values that one key has on the right of a
  /// [Join]. The join and one [Scan] below its left input hold an equal record.
  ///
  /// @param id unique in the query
  /// @param key a position in the join's keys. The column's values have that key's physical form
  record JoinFilter(int id, int key, int columnId, DataType type) {}

  /// Reads the columns at these positions of an external table's fields.
  record ExternalScan(
      ExternalTable table,
      List<Integer> columns,
      List<ColumnFilter> filters,
      List<JoinFilter> joinFilters,
      long limit)
      implements Leaf {
    public ExternalScan(ExternalTable table, List<Integer> columns) {
      this(table, columns, List.of(), List.of(), SourceTable.NO_LIMIT);
    }

    public ExternalScan withTable(ExternalTable other) {
      return new ExternalScan(other, columns, filters, joinFilters, limit);
    }

    public ExternalScan withJoinFilters(List<JoinFilter> others) {
      return new ExternalScan(table, columns, filters, others, limit);
    }

    public boolean isSpread() {
      return table instanceof NamedTable named && named.isSpread();
    }

    public ExternalScan withColumns(List<Integer> others) {
      return new ExternalScan(table, others, filters, joinFilters, limit);
    }

    @Override
    public List<DataType> types() {
      return Lists.transform(columns, column -> table.fields().get(column).type());
    }
  }

  /// Constant rows, of which there may be none.
  record Values(List<DataType> types, List<List<Value>> rows) implements Leaf {
    public static final Values ONE_EMPTY_ROW = new Values(List.of(), List.of(List.of()));
  }

  /// One BIGINT column of `count` rows: `start`, `start + step` and so on, which all fit.
  record Series(long start, long step, long count) implements Leaf {
    @Override
    public List<DataType> types() {
      return List.of(DataType.BIGINT);
    }
  }

  /// The batches that the client sends with the statement, with all their columns.
  record Upload(List<DataType> types) implements Leaf {}

  /// The rows of another fragment.
  record Exchange(int fragmentId, List<DataType> types, Route route) implements Leaf {}

  record Filter(Plan input, Expression condition) implements Unary {
    @Override
    public Plan withInput(Plan input) {
      return new Filter(input, condition);
    }
  }

  record Project(Plan input, List<Expression> expressions) implements Unary {
    @Override
    public List<DataType> types() {
      return Lists.transform(expressions, Expression::type);
    }

    @Override
    public Plan withInput(Plan input) {
      return new Project(input, expressions);
    }
  }

  /// The keys, then the calls. With no keys there is exactly one row; there may be no calls.
  record Aggregate(Plan input, List<Integer> keys, List<AggregateCall> calls) implements Unary {
    @Override
    public List<DataType> types() {
      return Stream.concat(
              keys.stream().map(input.types()::get), calls.stream().map(AggregateCall::type))
          .toList();
    }

    @Override
    public Plan withInput(Plan input) {
      return new Aggregate(input, keys, calls);
    }

    /// The keys, as columns of the input.
    public List<Expression> keyColumns() {
      return Columns.at(keys, input);
    }
  }

  /// One half of an [Aggregate] whose groups have rows on several nodes. No rewrite sees one.
  sealed interface Phase extends Unary {
    List<Integer> keys();

    List<AggregateCall> calls();
  }

  /// The keys, then the calls' [PartialStates].
  record PartialAggregate(
      Plan input, List<Integer> keys, List<AggregateCall> calls, List<DataType> stateTypes)
      implements Phase {
    @Override
    public List<DataType> types() {
      return Stream.concat(keys.stream().map(input.types()::get), stateTypes.stream()).toList();
    }

    @Override
    public Plan withInput(Plan input) {
      return new PartialAggregate(input, keys, calls, stateTypes);
    }
  }

  /// The keys, then the calls, of what the nodes' [PartialAggregate]s have sent.
  record FinalAggregate(
      Plan input, List<Integer> keys, List<AggregateCall> calls, StateColumns states)
      implements Phase {
    @Override
    public List<DataType> types() {
      return new Aggregate(input, keys, calls).types();
    }

    @Override
    public Plan withInput(Plan input) {
      return new FinalAggregate(input, keys, calls, states);
    }
  }

  record Sort(Plan input, List<SortKey> keys) implements Unary {
    @Override
    public Plan withInput(Plan input) {
      return new Sort(input, keys);
    }
  }

  /// The first `count` rows, at least one, of the sorted input.
  record TopN(Plan input, List<SortKey> keys, int count, @Nullable ThresholdFilter threshold)
      implements Unary {
    @Override
    public Plan withInput(Plan input) {
      return new TopN(input, keys, count, threshold);
    }
  }

  /// Skips `offset` rows and passes `count`. It is only ever in a fragment that is not parallel.
  record Limit(Plan input, long offset, long count) implements Unary {
    public static final long ALL = Long.MAX_VALUE;

    @Override
    public Plan withInput(Plan input) {
      return new Limit(input, offset, count);
    }
  }

  /// Pairs the rows whose `keys` are equal and for which `condition` is true. The right input is
  /// held in a table, and the left streams by. [JoinKind] says which columns and rows come out.
  ///
  /// @param condition over the left's columns followed by the right's, whatever the kind
  record Join(
      JoinKind kind,
      Plan left,
      Plan right,
      List<JoinKey> keys,
      Expression condition,
      List<JoinFilter> filters)
      implements Binary {
    public Join(JoinKind kind, Plan left, Plan right, Expression condition) {
      this(kind, left, right, List.of(), condition, List.of());
    }

    @Override
    public List<DataType> types() {
      return OutputTypes.of(this);
    }

    @Override
    public Plan withInputs(Plan left, Plan right) {
      return new Join(kind, left, right, keys, condition, filters);
    }

    public Join withKind(JoinKind kind) {
      return new Join(kind, left, right, keys, condition, filters);
    }

    public Join withCondition(Expression condition) {
      return new Join(kind, left, right, keys, condition, filters);
    }
  }

  /// Pairs each left row with the nearest of the right rows that have its keys and pass `nearest`.
  /// The output is the left's columns, then the right's.
  ///
  /// @param kind INNER or LEFT
  record AsOfJoin(JoinKind kind, Plan left, Plan right, List<JoinKey> keys, Nearest nearest)
      implements Binary {
    @Override
    public List<DataType> types() {
      return OutputTypes.of(this);
    }

    @Override
    public Plan withInputs(Plan left, Plan right) {
      return new AsOfJoin(kind, left, right, keys, nearest);
    }
  }

  /// Runs `right` for each row of `left`, whose columns it reads as [Expression.Outer]s with this
  /// `id`. No plan that is run has one.
  ///
  /// @param kind INNER or LEFT for a lateral table, SINGLE for a scalar subquery, or LEFT_MARK
  /// @param condition over the left's columns followed by the right's. Unlike a join's, this mark
  ///   has three values: it is the OR of the condition over the right's rows. So EXISTS is a mark
  ///   of TRUE, `x IN (…)` one of `x = y`, and `x > ALL (…)` the negation of one of `x <= y`
  record Apply(int id, JoinKind kind, Plan left, Plan right, Expression condition)
      implements Binary {
    @Override
    public List<DataType> types() {
      return OutputTypes.of(this);
    }

    @Override
    public Plan withInputs(Plan left, Plan right) {
      return new Apply(id, kind, left, right, condition);
    }
  }

  /// All the rows of two or more inputs, which have the same types.
  record Union(List<Plan> inputs) implements Plan {
    @Override
    public List<DataType> types() {
      return inputs.getFirst().types();
    }

    @Override
    public Plan withInputs(List<Plan> inputs) {
      return new Union(List.copyOf(inputs));
    }
  }

  /// Each row once for each list of expressions, as grouping sets need. The lists have the same
  /// types, and hold only columns and literals.
  record Expand(Plan input, List<List<Expression>> projections) implements Unary {
    @Override
    public List<DataType> types() {
      return Lists.transform(projections.getFirst(), Expression::type);
    }

    @Override
    public Plan withInput(Plan input) {
      return new Expand(input, projections);
    }
  }

  /// The input's columns, then the calls. Rows come out in no promised order.
  ///
  /// @param limit lets it drop rows early that a filter above will drop in any case
  record Window(
      Plan input,
      List<Integer> partition,
      List<SortKey> order,
      List<WindowCall> calls,
      @Nullable PartitionLimit limit)
      implements Unary {
    public Window(
        Plan input, List<Integer> partition, List<SortKey> order, List<WindowCall> calls) {
      this(input, partition, order, calls, null);
    }

    @Override
    public List<DataType> types() {
      return OutputTypes.of(this);
    }

    @Override
    public Plan withInput(Plan input) {
      return new Window(input, partition, order, calls, limit);
    }
  }

  /// Each row once for each position of the longest of its `arrays`: the input's columns, each
  /// array's element there or NULL, and the position, a BIGINT from 1.
  ///
  /// @param outer whether a row with no elements comes out once, with NULLs
  record Unnest(Plan input, List<Integer> arrays, boolean outer) implements Unary {
    @Override
    public List<DataType> types() {
      List<DataType> types = new ArrayList<>(input.types());
      arrays.forEach(array -> types.add(types.get(array).fields().getFirst().type()));
      types.add(DataType.BIGINT);
      return types;
    }

    @Override
    public Plan withInput(Plan input) {
      return new Unnest(input, arrays, outer);
    }
  }

  /// The rows of `right`, whose [SharedScan]s with this `id` read the rows of `left`. That runs
  /// once.
  ///
  /// @param id unique in the query, among recursions too
  record With(int id, Plan left, Plan right) implements Binary {
    @Override
    public List<DataType> types() {
      return right.types();
    }

    @Override
    public Plan withInputs(Plan left, Plan right) {
      return new With(id, left, right);
    }
  }

  /// All the columns and rows of the enclosing [With] or [Recursion] that has this id.
  record SharedScan(int id, List<DataType> types) implements Leaf {}

  /// The rows of `left`, then those of `right` round after round until it gives none. Its
  /// [SharedScan]s with this `id` read the rows of the round before. The inputs have the same
  /// types.
  ///
  /// @param distinct whether a row that has come out before is dropped
  record Recursion(int id, Plan left, Plan right, boolean distinct) implements Binary {
    @Override
    public List<DataType> types() {
      return left.types();
    }

    @Override
    public Plan withInputs(Plan left, Plan right) {
      return new Recursion(id, left, right, distinct);
    }
  }
}
