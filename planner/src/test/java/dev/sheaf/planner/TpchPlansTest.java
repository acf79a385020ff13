package dev.sheaf.planner;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import java.io.IOException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// The plans of TPC-H's queries, given the statistics of scale factor 1. See [Shapes].
class TpchPlansTest {
  private static final Pattern TABLES =
      Pattern.compile("(?<=FROM)(\\s+\\w+( (AS )?\\w+)?,)+\\s+\\w+( (AS )?\\w+)?(?=\\s+WHERE)");

  private static final Pattern VIEW = Pattern.compile("(?s)VIEW (\\w+) AS(.*?);");

  private final TestCatalog catalog = new TestCatalog();

  @BeforeEach
  void createTables() {
    create("region", 5, "r_regionkey BIGINT 5 0 4; r_name VARCHAR 5");
    create("nation", 25, "n_nationkey BIGINT 25 0 24; n_name VARCHAR 25; n_regionkey BIGINT 5 0 4");
    create(
        "supplier",
        10_000,
        """
        s_suppkey BIGINT 10000 1 10000; s_name VARCHAR 10000; s_address VARCHAR 10000;
        s_nationkey BIGINT 25 0 24; s_phone VARCHAR 10000; s_acctbal DECIMAL(15,2) 9955 -999 9999;
        s_comment VARCHAR 10000
        """);
    create(
        "customer",
        150_000,
        """
        c_custkey BIGINT 150000 1 150000; c_name VARCHAR 150000; c_address VARCHAR 150000;
        c_nationkey BIGINT 25 0 24; c_phone VARCHAR 150000; c_mktsegment VARCHAR 5;
        c_acctbal DECIMAL(15,2) 140000 -999 9999; c_comment VARCHAR 150000
        """);
    create(
        "part",
        200_000,
        """
        p_partkey BIGINT 200000 1 200000; p_name VARCHAR 200000; p_mfgr VARCHAR 5;
        p_brand VARCHAR 25; p_type VARCHAR 150; p_size INT 50 1 50; p_container VARCHAR 40
        """);
    create(
        "partsupp",
        800_000,
        """
        ps_partkey BIGINT 200000 1 200000; ps_suppkey BIGINT 10000 1 10000;
        ps_availqty INT 9999 1 9999; ps_supplycost DECIMAL(15,2) 99865 1 1000
        """);
    create(
        "orders",
        1_500_000,
        """
        o_orderkey BIGINT 1500000 1 6000000; o_custkey BIGINT 100000 1 149999;
        o_orderstatus VARCHAR 3; o_totalprice DECIMAL(15,2) 1460000 857 555285;
        o_orderdate DATE 2406 1992-01-01 1998-08-02; o_orderpriority VARCHAR 5;
        o_shippriority INT 1 0 0; o_comment VARCHAR 1480000
        """);
    create(
        "lineitem",
        6_001_215,
        """
        l_orderkey BIGINT 1500000 1 6000000; l_partkey BIGINT 200000 1 200000;
        l_suppkey BIGINT 10000 1 10000; l_quantity DECIMAL(15,2) 50 1 50;
        l_extendedprice DECIMAL(15,2) 933900 901 104949; l_discount DECIMAL(15,2) 11 0 0.1;
        l_tax DECIMAL(15,2) 9 0 0.08; l_returnflag VARCHAR 3; l_linestatus VARCHAR 2;
        l_shipdate DATE 2526 1992-01-02 1998-12-01; l_commitdate DATE 2466 1992-01-31 1998-10-31;
        l_receiptdate DATE 2554 1992-01-04 1998-12-31; l_shipinstruct VARCHAR 4;
        l_shipmode VARCHAR 7
        """);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
  1 | group(lineitem)
  2 | top100((supplier** INNER (partsupp** INNER (group(partsupp** INNER (supplier* INNER (nation* INNER region))) INNER part))) INNER (nation* INNER region))
  3 | top10(group(lineitem* INNER (orders* INNER customer)))
  4 | group(lineitem* RIGHT_SEMI orders)
  5 | group((lineitem* INNER (orders* INNER (customer* INNER (nation* INNER region)))) INNER supplier)
  6 | group(lineitem)
  7 | group((lineitem** INNER (supplier* INNER nation)) INNER (orders* INNER (customer* INNER nation)))
  8 | group((supplier* INNER ((customer** INNER (orders* INNER (lineitem* INNER part))) INNER (nation* INNER region))) INNER nation)
  9 | group((orders* INNER (lineitem** INNER (partsupp* INNER part))) INNER (supplier INNER nation))
  10 | top20(group((customer* INNER (group(lineitem*) INNER orders)) INNER nation))
  11 | (group(partsupp* INNER (supplier* INNER nation)) LOOP group(group(partsupp*) INNER (supplier* INNER nation)))
  12 | group(orders* INNER lineitem)
  13 | group(group(customer LEFT group(orders)))
  14 | group(part* INNER lineitem)
  15 | with(group(lineitem), (supplier* INNER (shared INNER group(shared))))
  16 | group((partsupp* INNER part) IN_MARK supplier)
  17 | group(lineitem* INNER (group(lineitem*) INNER part))
  18 | top100(group(customer* INNER (group(lineitem*) INNER (orders* LEFT_SEMI group(lineitem)))))
  19 | group(lineitem* INNER part)
  20 | ((group(lineitem***) INNER (partsupp** LEFT_SEMI part)) RIGHT_SEMI (supplier* INNER nation))
  21 | top100(group(lineitem* RIGHT_SEMI (lineitem* RIGHT_ANTI (orders* INNER (lineitem* INNER (supplier* INNER nation))))))
  22 | group(orders* RIGHT_ANTI (customer LOOP group(customer)))
  """)
  void thePlanIsTheSameForAnyOrderOfTables(int number, String shape) throws IOException {
    String query = query(number);
    assertThat(Shapes.of(catalog, query)).isEqualTo(shape);
    Random random = new Random(number);
    for (int round = 0; round < 10; round++) {
      String shuffled =
          TABLES
              .matcher(query)
              .replaceAll(
                  from -> {
                    List<String> tables =
                        new ArrayList<>(Splitter.on(',').splitToList(from.group()));
                    Collections.shuffle(tables, random);
                    return String.join(",", tables);
                  });
      assertThat(Shapes.of(catalog, shuffled)).as(shuffled).isEqualTo(shape);
    }
  }

  private void create(String table, long rows, String columns) {
    MadeUpStatistics.create(catalog, table, rows, columns);
  }

  /// Query 15 comes with a view, which is written out here wherever it is read.
  private static String query(int number) throws IOException {
    URL file = Resources.getResource("io/trino/tpch/queries/q" + number + ".sql");
    String text = Resources.toString(file, StandardCharsets.UTF_8);
    Matcher view = VIEW.matcher(text);
    return view.find()
        ? text.substring(view.end())
            .replaceAll("\\b" + view.group(1) + "\\b", "(" + view.group(2) + ") $0")
        : text;
  }
}
