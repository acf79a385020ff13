package dev.sheaf.perf.suite;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import java.math.BigDecimal;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/// The 22 queries of TPC-H, from the generator's jar. Run 0 has them unedited, and each later run
/// has another of the values that the specification allows for one parameter.
public final class TpchSuite {
  private static final String REGIONS = "EUROPE|ASIA|AMERICA|AFRICA|MIDDLE EAST";
  private static final String NATIONS = "GERMANY|CANADA|SAUDI ARABIA|PERU|INDIA|KENYA|JAPAN";
  private static final String YEARS = "1994-01-01|1995-01-01|1996-01-01|1993-01-01|1997-01-01";
  private static final String QUARTERS = "1993-07-01|1993-10-01|1994-01-01|1994-04-01|1994-07-01";
  private static final String COLOURS = "green|forest|azure|coral|ivory|linen|khaki";
  private static final String BRANDS = "Brand#45|Brand#23|Brand#12|Brand#51|Brand#32|Brand#14";

  /// Query 15 reads a view, so there is one for each of its quarters.
  private static final Parameter VIEW_QUARTER =
      new Parameter("1996-01-01", "1996-01-01|" + QUARTERS);

  private static final List<Parameter> PARAMETERS =
      List.of(
          new Parameter("'90'", "'90'|'75'|'110'|'60'|'120'|'100'|'83'"),
          new Parameter("EUROPE", REGIONS),
          new Parameter("1995-03-15", "1995-03-15|1995-03-02|1995-03-27|1995-03-09|1995-03-21"),
          new Parameter("1993-07-01", QUARTERS),
          new Parameter("ASIA", REGIONS),
          new Parameter("1994-01-01", YEARS),
          new Parameter("GERMANY", NATIONS),
          new Parameter("ANODIZED", "ANODIZED|BURNISHED|PLATED|POLISHED|BRUSHED"),
          new Parameter("green", COLOURS),
          new Parameter("1993-10-01", QUARTERS),
          new Parameter("GERMANY", NATIONS),
          new Parameter("1994-01-01", YEARS),
          new Parameter("special", "special|pending|unusual|express"),
          new Parameter("1995-09-01", "1995-09-01|" + QUARTERS),
          new Parameter("revenue", "revenue|revenue1|revenue2|revenue3|revenue4|revenue5"),
          new Parameter("Brand#45", BRANDS),
          new Parameter("Brand#23", BRANDS),
          new Parameter("300", "300|312|313|314|315"),
          new Parameter("Brand#12", BRANDS),
          new Parameter("forest", COLOURS),
          new Parameter("SAUDI ARABIA", NATIONS),
          new Parameter("'13'", "'13'|'10'|'12'|'20'|'25'|'33'"));

  private static final int VIEW_QUERY = 15;

  /// By the query's number. ClickHouse has no decimal literals, cuts a quotient of decimals to the
  /// dividend's places, and gives 0 as the sum of no rows.
  private static final Map<Integer, UnaryOperator<String>> CLICKHOUSE_SPELLINGS =
      Map.of(
          6, sql -> sql.replaceAll("decimal ('[^']*')", "toDecimal64($1, 2)"),
          8, sql -> sql.replace("/ sum(volume)", "/ toFloat64(sum(volume))"),
          17, sql -> sql.replace("sum(", "sumOrNull("),
          19, sql -> sql.replace("sum(", "sumOrNull("));

  private static final Variation VARIED =
      new Variation(
          Set.of(
              "o_orderkey",
              "l_orderkey",
              "c_custkey",
              "o_custkey",
              "p_partkey",
              "ps_partkey",
              "l_partkey",
              "s_suppkey",
              "ps_suppkey",
              "l_suppkey"),
          Set.of("o_custkey", "l_partkey", "l_tax", "l_shipmode", "o_orderpriority", "c_acctbal"),
          Set.of("c_name", "c_address", "s_name", "s_address", "o_clerk", "o_comment"));

  private record Parameter(String written, List<String> values) {
    Parameter(String written, String values) {
      this(written, Splitter.on('|').splitToList(values));
    }

    String substitute(String sql, int run) {
      String value = values.get((values.indexOf(written) + run) % values.size());
      return sql.replaceAll("(?<!\\w)" + Pattern.quote(written) + "(?!\\w)", value);
    }
  }

  private TpchSuite() {}

  /// See [Variation].
  public static Suite varied(double scale) {
    return VARIED.applyTo(of(scale), TpchSuite::literal);
  }

  public static Suite of(double scale) {
    checkArgument(scale > 0, "The scale factor must be above zero");
    List<Query> queries = new ArrayList<>();
    for (int number = 1; number <= PARAMETERS.size(); number++) {
      String sql = statements(number).getLast();
      Parameter parameter = PARAMETERS.get(number - 1);
      queries.add(
          new Query("q%02d".formatted(number), run -> parameter.substitute(sql, run))
              .respelled(
                  Dialect.CLICKHOUSE,
                  CLICKHOUSE_SPELLINGS.getOrDefault(number, UnaryOperator.identity())));
    }
    List<Query> views = new ArrayList<>();
    for (int run = 0; run < VIEW_QUARTER.values.size(); run++) {
      String named =
          PARAMETERS.get(VIEW_QUERY - 1).substitute(statements(VIEW_QUERY).getFirst(), run);
      String sql = VIEW_QUARTER.substitute(named, run);
      views.add(Query.fixed("view", sql, sql));
    }
    String size = "scale factor " + BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString();
    return new Suite("tpch", size, TpchTables.at(scale), views, queries);
  }

  private static List<String> statements(int number) {
    URL file = Resources.getResource("io/trino/tpch/queries/q" + number + ".sql");
    return QueryFile.statements(file);
  }

  private static String literal(String name, int run) {
    return switch (name) {
      case "year" -> "DATE '%s-01-01'".formatted(1992 + run % 6);
      case "next_year" -> "DATE '%s-01-01'".formatted(1993 + run % 6);
      // The generator uses the first eight order keys of every 32, and two customers in three.
      case "order" -> Long.toString(VARIED.key("o_orderkey", 32L * run + 1));
      case "customer" -> Long.toString(VARIED.key("o_custkey", 3L * run + 1));
      case "small" -> Integer.toString(1 + run);
      case "limit" -> Integer.toString(10 + run);
      default -> throw new IllegalArgumentException("There is no literal named " + name);
    };
  }
}
