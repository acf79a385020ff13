package dev.sheaf.exec.aggregate;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import dev.sheaf.exec.eval.ConstantFolder;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.sketch.Bitmaps;
import dev.sheaf.exec.sketch.Hll;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.value.StatementTime;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The aggregate functions. Calls are checked against these declarations, and SHOW FUNCTIONS and
/// the manual are made from them. [AggregateSignature] says how to read a signature.
public enum AggregateFunction {
  COUNT(
      "",
      "-> BIGINT; x ANY... -> BIGINT",
      "The number of rows in which no argument is NULL. `count(*)` counts them all."),
  COUNT_IF("", "condition BOOLEAN -> BIGINT", "The number of rows for which the condition holds."),
  MULTI_DISTINCT_COUNT("", "x T -> BIGINT", "`count(DISTINCT x)`."),
  SUM(
      "",
      "x NUMBER -> NUMBER",
      "The sum, as a BIGINT, LARGEINT, DECIMAL of 38 digits or DOUBLE. It may leave its range on"
          + " the way, but not at the end."),
  MULTI_DISTINCT_SUM("", "x NUMBER -> NUMBER", "`sum(DISTINCT x)`."),
  AVG(
      "",
      "x NUMBER -> NUMBER",
      "The mean. That of a decimal has six more places, up to twelve; any other is a DOUBLE."),
  AVG_WEIGHTED(
      "",
      "x DOUBLE, weight DOUBLE -> DOUBLE",
      "`sum(x * weight) / sum(weight)`, or NULL if the weights add up to zero."),
  MIN("", "x T -> T", "The least value."),
  MAX("", "x T -> T", "The greatest value."),
  ANY_VALUE("any", "x ANY -> ANY", "One of the values. It is NULL only if all are."),
  MIN_BY(
      "arg_min",
      "x ANY, key T -> ANY",
      "The `x`, NULL or not, of a row with the least key. Rows without a key are skipped."),
  MAX_BY(
      "arg_max",
      "x ANY, key T -> ANY",
      "The `x`, NULL or not, of a row with the greatest key. Rows without a key are skipped."),
  BOOL_AND("booland_agg every", "x BOOLEAN -> BOOLEAN", "Whether every value is true."),
  BOOL_OR("boolor_agg", "x BOOLEAN -> BOOLEAN", "Whether any value is true."),
  BIT_AND("group_bit_and", "x INTEGER -> INTEGER", "The bits that every value has."),
  BIT_OR("group_bit_or", "x INTEGER -> INTEGER", "The bits that any value has."),
  BIT_XOR("group_bit_xor", "x INTEGER -> INTEGER", "The bits that an odd number of values have."),

  VAR_POP("variance variance_pop", "x DOUBLE -> DOUBLE", "The variance of a population."),
  VAR_SAMP("variance_samp", "x DOUBLE -> DOUBLE", "The variance of a sample of two or more."),
  STDDEV_POP("stddev std", "x DOUBLE -> DOUBLE", "The standard deviation of a population."),
  STDDEV_SAMP("", "x DOUBLE -> DOUBLE", "The standard deviation of a sample of two or more."),
  SKEWNESS(
      "skew skew_pop",
      "x DOUBLE -> DOUBLE",
      "The skewness of a population, or NULL if its values are all equal."),
  KURTOSIS(
      "kurt kurt_pop kurtosis_pop",
      "x DOUBLE -> DOUBLE",
      "The excess kurtosis of a population, or NULL if its values are all equal."),
  COVAR_POP("covar", "y DOUBLE, x DOUBLE -> DOUBLE", "The covariance of a population."),
  COVAR_SAMP("", "y DOUBLE, x DOUBLE -> DOUBLE", "The covariance of a sample of two or more."),
  CORR(
      "",
      "y DOUBLE, x DOUBLE -> DOUBLE",
      "Pearson's correlation, or NULL if either argument does not vary."),
  REGR_COUNT("", "y DOUBLE, x DOUBLE -> BIGINT", "The number of pairs in which neither is NULL."),
  REGR_AVGX("", "y DOUBLE, x DOUBLE -> DOUBLE", "The mean `x` of the pairs."),
  REGR_AVGY("", "y DOUBLE, x DOUBLE -> DOUBLE", "The mean `y` of the pairs."),
  REGR_SXX("", "y DOUBLE, x DOUBLE -> DOUBLE", "The sum of the squared deviations of `x`."),
  REGR_SYY("", "y DOUBLE, x DOUBLE -> DOUBLE", "The sum of the squared deviations of `y`."),
  REGR_SXY("", "y DOUBLE, x DOUBLE -> DOUBLE", "The sum of the products of the deviations."),
  REGR_SLOPE(
      "",
      "y DOUBLE, x DOUBLE -> DOUBLE",
      "The slope of the least-squares line, or NULL if `x` does not vary."),
  REGR_INTERCEPT("", "y DOUBLE, x DOUBLE -> DOUBLE", "Where that line crosses the `y` axis."),
  REGR_R2("", "y DOUBLE, x DOUBLE -> DOUBLE", "The share of the variance that the line explains."),

  MEDIAN("", "x DATE -> DATE; x DATETIME -> DATETIME; x DOUBLE -> DOUBLE", "The 0.5 percentile."),
  PERCENTILE_CONT(
      "percentile quantile_cont",
      "x DATE, const fraction DOUBLE -> DATE; x DATETIME, const fraction DOUBLE -> DATETIME;"
          + " x DOUBLE, const fraction DOUBLE -> DOUBLE",
      "The exact percentile, interpolated between its two neighbours. The fraction is 0 to 1."),
  PERCENTILE_DISC(
      "percentile_disc_lc",
      "x T, const fraction DOUBLE -> T",
      "The value at the exact percentile, or the greater of its two neighbours."),
  PERCENTILE_ARRAY(
      "",
      "x DOUBLE, const fractions ARRAY<DOUBLE> -> ARRAY<DOUBLE>",
      "`percentile_cont` for each of up to 1,024 fractions."),
  PERCENTILE_APPROX(
      "",
      "x DOUBLE, const fraction DOUBLE, const compression DOUBLE = 10000 -> DOUBLE",
      "A percentile from a t-digest, in bounded memory. It is exact up to 2,048 values, and NaN is"
          + " skipped. A compression outside 2048 to 10000 is taken as 10000."),

  MODE("", "x T -> T", "The most frequent value. Of several, the least."),
  APPROX_TOP_K(
      "",
      "x T, const k BIGINT = 5, const counters BIGINT = 0 -> ARRAY<STRUCT<item T, count BIGINT>>",
      "The `k` most frequent values, NULL included, with their counts. These are exact up to"
          + " `counters` different values (by default the greater of 100 and `2 * k`), and beyond"
          + " that are short by at most one part in `counters` of the rows."),
  TOPN(
      "",
      "x VARCHAR, const k BIGINT, const expansion BIGINT = 50 -> VARCHAR",
      "Like `approx_top_k` with `k * expansion` counters, as the text of a JSON object."),
  TOPN_ARRAY(
      "",
      "x T, const k BIGINT, const expansion BIGINT = 50 -> ARRAY<T>",
      "The values that `topn` finds, most frequent first."),
  HISTOGRAM(
      "hist",
      "x T, const buckets BIGINT = 128 -> VARCHAR",
      "Up to so many buckets of about equal height, as the text of a JSON object."),
  APPROX_COUNT_DISTINCT(
      "ndv",
      "x T -> BIGINT",
      "The number of different values: exact up to 256, and then with a standard error of 0.8%."),

  GROUP_CONCAT(
      "",
      "x VARCHAR... -> VARCHAR",
      "The rows' arguments joined into one text, with a comma or the `SEPARATOR` between rows. A"
          + " constant second of two arguments is also a separator."),
  STRING_AGG(
      "listagg",
      "x VARCHAR, const separator VARCHAR = , -> VARCHAR",
      "`group_concat(x SEPARATOR separator)`."),
  ARRAY_AGG("", "x ANY -> ARRAY<ANY>", "The values, NULLs included."),
  ARRAY_AGG_DISTINCT("", "x T -> ARRAY<T>", "`array_agg(DISTINCT x)`."),
  COLLECT_LIST(
      "group_array",
      "x ANY -> ARRAY<ANY>; x ANY, const limit BIGINT -> ARRAY<ANY>",
      "The values that are not NULL, or at most `limit` of them. Of none, an empty array."),
  COLLECT_SET(
      "group_uniq_array",
      "x T -> ARRAY<T>; x T, const limit BIGINT -> ARRAY<T>",
      "`collect_list(DISTINCT x)`."),
  ARRAY_UNIQUE_AGG(
      "group_array_union",
      "x ARRAY<T> -> ARRAY<T>",
      "The different elements of all the arrays, in ascending order. Of none, an empty array."),
  MAP_AGG(
      "",
      "key T, value ANY -> MAP<T, ANY>",
      "A map from each key that is not NULL to one of its values. Of none, an empty map."),

  WINDOW_FUNNEL(
      "",
      "const window BIGINT, time DATE, const mode BIGINT, steps ARRAY<BOOLEAN> -> INT;"
          + " const window BIGINT, time DATETIME, const mode BIGINT, steps ARRAY<BOOLEAN> -> INT;"
          + " const window BIGINT, const mode VARCHAR, time DATETIME, step BOOLEAN... -> INT",
      "How many of up to 64 steps were taken in order, within `window` seconds (for a DATE, days)"
          + " of the first."),
  RETENTION(
      "",
      "conditions ARRAY<BOOLEAN> -> ARRAY<BOOLEAN>; condition BOOLEAN... -> ARRAY<BOOLEAN>",
      "For each of up to 64 conditions, whether some row met it and some row met the first."),

  HLL_AGG("", "x T -> HLL", "The sketch whose `hll_cardinality` is `approx_count_distinct(x)`."),
  HLL_UNION("hll_raw_agg", "x HLL -> HLL", "The sketch of all that the sketches have seen."),
  HLL_UNION_AGG("", "x HLL -> BIGINT", "`hll_cardinality(hll_union(x))`."),
  BITMAP_AGG("", "x INTEGER -> BITMAP", "A bitmap of the values, which are 0 to 2^64 - 1."),
  BITMAP_UNION("", "x BITMAP -> BITMAP", "The values that are in any of the bitmaps."),
  BITMAP_UNION_COUNT("", "x BITMAP -> BIGINT", "`bitmap_count(bitmap_union(x))`."),
  BITMAP_UNION_INT("", "x INTEGER -> BIGINT", "`count(DISTINCT x)`."),
  BITMAP_INTERSECT("", "x BITMAP -> BITMAP", "The values that are in all of the bitmaps."),
  INTERSECT_COUNT(
      "",
      "x BITMAP, label T, wanted T... -> BIGINT",
      "Unites the bitmaps that have each wanted label, and counts the values in all those unions.");

  private static final Map<String, AggregateFunction> BY_NAME = new HashMap<>();

  static {
    for (AggregateFunction function : values()) {
      function.names().forEach(name -> BY_NAME.put(name, function));
    }
  }

  private final ImmutableList<String> names;

  @SuppressWarnings("ImmutableEnumChecker") // They are records of strings and fixed lists.
  private final ImmutableList<AggregateSignature> signatures;

  private final String doc;

  AggregateFunction(String aliases, String signatures, String doc) {
    this.names =
        ImmutableList.copyOf(Splitter.on(' ').omitEmptyStrings().split(sqlName() + " " + aliases));
    this.signatures =
        Splitter.on("; ")
            .splitToStream(signatures)
            .map(AggregateSignature::parse)
            .collect(ImmutableList.toImmutableList());
    this.doc = doc;
  }

  /// Finds a name or an alias, in any case.
  public static Optional<AggregateFunction> named(String name) {
    return Optional.ofNullable(BY_NAME.get(name.toLowerCase(Locale.ROOT)));
  }

  public String sqlName() {
    return name().toLowerCase(Locale.ROOT);
  }

  /// The name, and then any aliases.
  public List<String> names() {
    return names;
  }

  public List<AggregateSignature> signatures() {
    return signatures;
  }

  /// A line or two for the manual.
  public String doc() {
    return doc;
  }

  /// Checks a call as it is written. What comes back may be a call of another function.
  ///
  /// @param arguments none for `count(*)`
  /// @param separator what follows SEPARATOR, if anything does
  public BoundAggregate bind(
      List<Expression> arguments,
      boolean distinct,
      @Nullable Expression separator,
      StatementTime time) {
    return new AggregateBinder(this, new ConstantFolder(time)).bind(arguments, distinct, separator);
  }

  /// The type of the result, from those of the arguments that [#bind] returns.
  public DataType resultType(List<DataType> arguments) {
    return AggregateTypes.resultOf(this, arguments);
  }

  /// Whether a row that comes twice gives the same result as if it came once.
  public boolean ignoresDuplicates() {
    return switch (this) {
      case MIN, MAX, ANY_VALUE, MIN_BY, MAX_BY, BOOL_AND, BOOL_OR, BIT_AND, BIT_OR -> true;
      case APPROX_COUNT_DISTINCT, ARRAY_UNIQUE_AGG, MAP_AGG, RETENTION -> true;
      case HLL_AGG, HLL_UNION, HLL_UNION_AGG, BITMAP_AGG, BITMAP_UNION, BITMAP_UNION_COUNT -> true;
      case BITMAP_INTERSECT, INTERSECT_COUNT -> true;
      default -> false;
    };
  }

  /// Whether an ORDER BY in the call can change its result. Elsewhere it may be dropped.
  public boolean isOrderSensitive() {
    return switch (this) {
      case GROUP_CONCAT, STRING_AGG, ARRAY_AGG, ARRAY_AGG_DISTINCT, COLLECT_LIST, COLLECT_SET ->
          true;
      default -> false;
    };
  }

  /// The function that gives this one's result for a group from its results for the parts of the
  /// group, if there is one. It does not hold for DISTINCT, and of no parts a sum of counts is
  /// NULL.
  public Optional<AggregateFunction> combiner() {
    return switch (this) {
      case COUNT, COUNT_IF, REGR_COUNT, SUM -> Optional.of(SUM);
      case MIN, MAX, ANY_VALUE, BIT_AND, BIT_OR, BIT_XOR, HLL_UNION -> Optional.of(this);
      case HLL_AGG -> Optional.of(HLL_UNION);
      case BITMAP_AGG, BITMAP_UNION -> Optional.of(BITMAP_UNION);
      default -> Optional.empty();
    };
  }

  /// The result for a group that has no rows.
  public Value valueOfNoRows() {
    return switch (this) {
      case COUNT, COUNT_IF, REGR_COUNT, APPROX_COUNT_DISTINCT, WINDOW_FUNNEL -> Value.of(0);
      case HLL_UNION_AGG, BITMAP_UNION_COUNT, INTERSECT_COUNT -> Value.of(0);
      case HLL_AGG, HLL_UNION -> Hll.empty();
      case BITMAP_AGG, BITMAP_UNION, BITMAP_INTERSECT -> Bitmaps.empty();
      // An array or a map of no entries has no bytes.
      case COLLECT_LIST, ARRAY_UNIQUE_AGG, MAP_AGG -> Value.of(new byte[0]);
      default -> Value.NULL;
    };
  }
}
