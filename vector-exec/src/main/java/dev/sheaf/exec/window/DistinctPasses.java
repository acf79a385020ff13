package dev.sheaf.exec.window;

import dev.sheaf.exec.aggregate.AggregateCall;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.pipeline.Flow;
import dev.sheaf.exec.pipeline.Operator;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Turns DISTINCT in a window's aggregates into columns, which earlier windows work out. So it
/// needs no table of values, and is as parallel and spills as well as the rest.
///
/// If a frame starts with its partition, a row counts when it is its value's first. In any other, a
/// row counts when its value's previous row lies before the frame.
final class DistinctPasses {
  private final List<DataType> inputTypes;
  private final List<Integer> partition;
  private final List<SortKey> order;
  private final Workspace workspace;
  private final Profile profile;
  private final List<DataType> types;
  private final Map<Occurrences, Integer> columns = new HashMap<>();
  private Flow rows;
  private List<SortKey> sortOrder;

  /// What a pass finds out about the rows that are equal in the arguments and the filter.
  private record Occurrences(List<Integer> arguments, int filter, boolean sliding) {}

  DistinctPasses(
      Flow input,
      List<DataType> types,
      List<Integer> partition,
      List<SortKey> order,
      Workspace workspace,
      Profile profile) {
    this.rows = input;
    this.inputTypes = types;
    this.types = new ArrayList<>(types);
    this.partition = partition;
    this.order = order;
    this.sortOrder = order;
    this.workspace = workspace;
    this.profile = profile;
  }

  /// Adds the passes that the calls need, and returns what is left to do with [#rows].
  WindowSpec prepareFor(List<WindowCall> calls) {
    if (calls.stream().anyMatch(call -> isDistinct(call) && needsRowNumbers(call.frame()))) {
      sortOrder = List.of(SortKey.ascending(pass(partition, WindowFunction.ROW_NUMBER, List.of())));
    }
    List<WindowCall> plain = new ArrayList<>();
    Map<Integer, Integer> previousColumns = new HashMap<>();
    for (WindowCall call : calls) {
      if (call instanceof WindowCall.Aggregate(AggregateCall aggregate, Frame frame)
          && aggregate.distinct()) {
        int filter = aggregate.filter();
        if (isDistinct(call)) {
          Occurrences wanted = new Occurrences(aggregate.arguments(), filter, slides(frame));
          int column = columns.computeIfAbsent(wanted, this::find);
          if (wanted.sliding) {
            previousColumns.put(plain.size(), column);
          } else {
            filter = column;
          }
        }
        plain.add(new WindowCall.Aggregate(withoutDistinct(aggregate, filter), frame));
      } else {
        plain.add(call);
      }
    }
    return new WindowSpec(
        List.copyOf(types), inputTypes.size(), partition, order, sortOrder, plain, previousColumns);
  }

  Flow rows() {
    return rows;
  }

  private static boolean isDistinct(WindowCall call) {
    return call instanceof WindowCall.Aggregate(AggregateCall aggregate, Frame _)
        && aggregate.distinct()
        && !aggregate.function().ignoresDuplicates();
  }

  private static boolean slides(Frame frame) {
    return !(frame.start() instanceof Frame.Bound.Unbounded);
  }

  /// Where a frame may end between peers, every pass must see them in the same order.
  private static boolean needsRowNumbers(Frame frame) {
    return slides(frame)
        || (frame.unit() == Frame.Unit.ROWS && !(frame.end() instanceof Frame.Bound.Unbounded));
  }

  private int find(Occurrences wanted) {
    List<Integer> equal = new ArrayList<>(partition);
    equal.addAll(wanted.arguments);
    if (wanted.filter != AggregateCall.NO_FILTER) {
      equal.add(wanted.filter);
    }
    if (wanted.sliding) {
      return pass(equal, WindowFunction.LAG, List.of(sortOrder.getFirst().column()));
    }
    int column = pass(equal, WindowFunction.ROW_NUMBER, List.of());
    rows.through(() -> new FirstRows(column, wanted.filter, workspace), profile.timeOnly());
    types.set(column, DataType.BOOLEAN);
    return column;
  }

  /// Adds a column of BIGINTs, and returns its position.
  private int pass(List<Integer> by, WindowFunction function, List<Integer> arguments) {
    WindowCall call =
        new WindowCall.Positional(function, arguments, false, Frame.DEFAULT, DataType.BIGINT);
    WindowSpec spec =
        new WindowSpec(
            List.copyOf(types), types.size(), by, sortOrder, sortOrder, List.of(call), Map.of());
    rows = WindowSource.add(rows, spec, null, workspace, profile, profile.timeOnly());
    types.add(DataType.BIGINT);
    return types.size() - 1;
  }

  private static AggregateCall withoutDistinct(AggregateCall call, int filter) {
    return new AggregateCall(
        call.function(),
        call.arguments(),
        call.parameters(),
        false,
        filter,
        call.order(),
        call.type());
  }

  /// Replaces a column of row numbers by whether the number is 1 and the row passes a filter.
  private static final class FirstRows implements Operator.Instance {
    private final int column;
    private final int filter;
    private final Buffer flags;

    FirstRows(int column, int filter, Workspace workspace) {
      this.column = column;
      this.filter = filter;
      this.flags = workspace.newBuffer();
    }

    @Override
    public Operator.Step process(Batch input) {
      int count = input.rows();
      IntegerVector numbers = (IntegerVector) input.column(column);
      IntegerVector passes =
          filter == AggregateCall.NO_FILTER ? numbers : (IntegerVector) input.column(filter);
      long address = flags.reserve(count);
      for (int row = 0; row < count; row++) {
        boolean first = numbers.getLong(row) == 1 && !passes.isNull(row);
        Memory.putByte(address + row, first ? (byte) passes.getLong(row) : 0);
      }
      List<Vector> output = new ArrayList<>();
      for (int i = 0; i < column; i++) {
        output.add(input.column(i));
      }
      output.add(new IntegerVector(address, 1, count, null, 0, 1));
      return new Operator.Step.NeedsInput(Batch.of(count, output));
    }
  }
}
