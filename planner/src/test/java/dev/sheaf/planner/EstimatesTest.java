package dev.sheaf.planner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// The estimate of a query's last operator, beside the rows that evenly spread values would give.
class EstimatesTest {
  private static final String LABEL = "estimated rows: ";

  private final TestCatalog catalog = new TestCatalog();

  @BeforeEach
  void createTables() {
    MadeUpStatistics.create(
        catalog,
        "line",
        1_000_000,
        "part INT 10000 1 10000; maker INT 500 1 500; day DATE 1000 2024-01-01 2026-09-26; mode VARCHAR 8");
    MadeUpStatistics.create(
        catalog, "offer", 40_000, "part INT 10000 1 10000; maker INT 500 1 500");
    MadeUpStatistics.create(catalog, "part", 10_000, "id INT 10000 1 10000; size INT 50 1 50");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      125000  | SELECT * FROM line WHERE mode = 'air'
      750000  | SELECT * FROM line WHERE mode NOT IN ('air', 'sea')
      31000   | SELECT * FROM line WHERE day BETWEEN '2025-01-01' AND '2025-01-31'
      365000  | SELECT * FROM line WHERE year(day) = 2025
      1       | SELECT * FROM line WHERE maker > 600
      212500  | SELECT * FROM line WHERE mode = 'air' OR maker <= 50
      4000    | SELECT DISTINCT maker, mode FROM line
      10000   | SELECT DISTINCT id, size FROM part
      200     | SELECT DISTINCT id FROM part WHERE size = 7
      20000   | SELECT * FROM line JOIN part ON part = id WHERE size = 7
      2500    | SELECT * FROM line JOIN part ON part = id WHERE size = 7 AND mode = 'air'
      100000  | SELECT * FROM line JOIN part ON part = id WHERE id <= 1000
      1000000 | SELECT * FROM line JOIN offer USING (part, maker)
      4000000 | SELECT * FROM line JOIN offer USING (part)
      1000000 | SELECT * FROM line LEFT JOIN part ON part = id AND size = 7
      980000  | SELECT * FROM line LEFT JOIN part ON part = id AND size = 7 WHERE id IS NULL
      10000   | SELECT * FROM part WHERE id IN (SELECT part FROM line)
      20000   | SELECT * FROM line WHERE part IN (SELECT id FROM part WHERE size = 7)
      500000  | SELECT * FROM line WHERE NOT EXISTS (SELECT 1 FROM part WHERE id = part AND size > 25)
      """)
  void isNearTheTruth(long rows, String query) {
    String estimate =
        catalog.explain(query).stream()
            .filter(line -> line.startsWith(LABEL))
            .findFirst()
            .orElseThrow();
    assertThat(Long.parseLong(estimate.substring(LABEL.length())))
        .isCloseTo(rows, withinPercentage(5));
  }
}
