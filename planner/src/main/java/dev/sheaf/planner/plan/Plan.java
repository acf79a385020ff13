package dev.sheaf.planner.plan;

import com.google.common.collect.Lists;
import dev.sheaf.exec.aggregate.AggregateCall;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.scan.ColumnFilter;
import dev.sheaf.exec.scan.RuntimeFilter;
import dev.sheaf.exec.scan.ScanOutput;
import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.catalog.ExternalTable;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.routing.TabletSelection;
import java.util.List;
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

  /// Reads a table: `outputs` and `filters` are those of a [ScanRequest].
  ///
  /// @param tablets what partition and bucket pruning left of `table`
  record Scan(
      Table table,
      TabletSelection tablets,
      List<ScanOutput> outputs,
      List<ColumnFilter> filters,
      List<ThresholdFilter> thresholds)
      implements Leaf {

    @Override
    public List<DataType> types() {
      return Lists.transform(outputs, Scan::typeOf);
    }

    private static DataType typeOf(ScanOutput output) {
      return output.role() == ScanOutput.Role.VALUE_COUNT ? DataType.BIGINT : output.type();
    }
  }

  /// A [RuntimeFilter] to make for each run, which a [Scan] obeys and a [TopN] of the same fragment
  /// narrows by its first key. Both hold an equal record.
  record ThresholdFilter(int columnId, DataType type, RuntimeFilter.Preference preference) {}

  /// Reads the columns at these positions of an external table's fields.
  record ExternalScan(ExternalTable table, List<Integer> columns) implements Leaf {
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

  /// The rows of another fragment, in their order, on one thread.
  record Exchange(int fragmentId, List<DataType> types) implements Leaf {}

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
}
