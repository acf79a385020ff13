package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;

/// Updates one aggregate's states a batch at a time, for one thread.
///
/// The columns of `values` are the call's arguments, and then those that it orders by.
interface Accumulator {
  int words();

  /// Whether a word of the state points to one of the [Blobs].
  default boolean isBlob(int word) {
    return false;
  }

  /// Whether rows are withheld in which this argument is NULL.
  default boolean skipsNull(int argument) {
    return true;
  }

  /// Adds each row to its group.
  void add(States states, Groups groups, Batch values);

  /// Adds each state of `sources` to the corresponding one of `targets`. It neither changes a
  /// source nor points into one.
  void merge(States into, Groups targets, States from, Groups sources);

  /// May rearrange a state, but not change what it stands for.
  Vector results(States states, Groups groups, VectorBuffer into);

  /// An accumulator with a quicker way to add rows that all belong to one group.
  interface Reducing extends Accumulator {
    void add(States states, int group, Batch values);
  }

  static Accumulator of(AggregateCall call, List<DataType> inputTypes, Workspace workspace) {
    List<DataType> types = call.valueColumns().stream().map(inputTypes::get).toList();
    DataType first = types.isEmpty() ? DataType.NULL : types.getFirst();
    boolean real = first.isFloatingPoint();
    AggregateFunction function = call.function();
    CollectingAggregates collecting = new CollectingAggregates(call, types, workspace);
    List<Value> parameters = call.parameters();
    return switch (function) {
      case COUNT, COUNT_IF, REGR_COUNT -> new Count(workspace);
      case SUM -> real ? new RealSum(workspace) : new IntegerSum(first, call.type(), workspace);
      case AVG -> new Average(first, call.type(), workspace);
      case MIN, MAX, ANY_VALUE -> {
        boolean greatest = function == AggregateFunction.MAX;
        yield Codec.usesBytes(first)
            ? new WideExtreme(first, greatest, workspace)
            : new NarrowExtreme(real, greatest, workspace);
      }
      case MIN_BY, MAX_BY ->
          new ExtremeBy(first, types.get(1), function == AggregateFunction.MAX_BY, workspace);
      case AVG_WEIGHTED -> new WeightedAverage(workspace);
      case BIT_AND, BIT_OR, BIT_XOR -> new Bitwise(function, first, workspace);
      case VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP, SKEWNESS, KURTOSIS ->
          new Moments(function, workspace);
      case COVAR_POP, COVAR_SAMP, CORR, REGR_SLOPE, REGR_INTERCEPT, REGR_R2 ->
          new CoMoments(function, workspace);
      case REGR_AVGX, REGR_AVGY, REGR_SXX, REGR_SYY, REGR_SXY -> new CoMoments(function, workspace);
      case PERCENTILE_CONT, PERCENTILE_ARRAY -> new Percentiles(call, first, workspace);
      case PERCENTILE_DISC ->
          Codec.usesBytes(first)
              ? collecting.percentileDisc()
              : new Percentiles(call, first, workspace);
      case PERCENTILE_APPROX ->
          new Digest(parameters.get(0).asDouble(), parameters.get(1).asDouble(), workspace);
      case MODE -> collecting.mode();
      case APPROX_TOP_K -> collecting.approxTopK();
      case TOPN -> collecting.topN();
      case TOPN_ARRAY -> collecting.topNArray();
      case HISTOGRAM -> collecting.histogram();
      case GROUP_CONCAT -> collecting.groupConcat();
      case ARRAY_AGG -> collecting.arrayAgg();
      case COLLECT_LIST -> collecting.collectList();
      case ARRAY_UNIQUE_AGG -> collecting.arrayUniqueAgg();
      case MAP_AGG -> collecting.mapAgg();
      case WINDOW_FUNNEL -> new Funnel(call, types, workspace);
      case RETENTION -> new Retention(types, call.type(), workspace);
      case APPROX_COUNT_DISTINCT, HLL_AGG, HLL_UNION, HLL_UNION_AGG ->
          new HllUnion(function, workspace);
      case BITMAP_AGG, BITMAP_UNION, BITMAP_UNION_COUNT, BITMAP_INTERSECT, INTERSECT_COUNT ->
          new BitmapLog(call, workspace);
      case MULTI_DISTINCT_COUNT,
          MULTI_DISTINCT_SUM,
          BITMAP_UNION_INT,
          BOOL_AND,
          BOOL_OR,
          MEDIAN,
          STRING_AGG,
          ARRAY_AGG_DISTINCT,
          COLLECT_SET ->
          throw new IllegalArgumentException(function + " is bound as another function");
    };
  }
}
