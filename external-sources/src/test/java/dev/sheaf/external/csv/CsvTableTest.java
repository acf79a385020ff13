package dev.sheaf.external.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Value;
import dev.sheaf.external.DuckDb;
import dev.sheaf.external.FileTables;
import dev.sheaf.external.Tables;
import dev.sheaf.external.file.FileTable;
import dev.sheaf.external.file.InputFile;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTableTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          1;-20;;0                     => BIGINT        => 1;-20;NULL;0
          true;FALSE                   => BOOLEAN       => true;false
          true;1                       => VARCHAR       => true;1
          2.55;3;-0.001;.5             => DECIMAL(18,3) => 2.550;3.000;-0.001;0.500
          12345678901234.56            => DECIMAL(38,2) => 12345678901234.56
          -9223372036854775808         => BIGINT        => -9223372036854775808
          1;9223372036854775808        => DECIMAL(38,0) => 1;9223372036854775808
          1;123456789012345678901234567890123456789 => VARCHAR => 1;123456789012345678901234567890123456789
          1.5;2.5e-1                   => DOUBLE        => 1.5;0.25
          1.5;NaN                      => DOUBLE        => 1.5;NaN
          Nan;Inf                      => VARCHAR       => Nan;Inf
          1.5;1e999                    => VARCHAR       => 1.5;1e999
          12345678901234567891;1E5     => VARCHAR       => 12345678901234567891;1E5
          536365;C536379               => VARCHAR       => 536365;C536379
          12;007                       => VARCHAR       => 12;007
          +442071234567                => VARCHAR       => +442071234567
          1;NA;-;.                     => VARCHAR       => 1;NA;-;.
          20260901                     => BIGINT        => 20260901
          2026-09-01;2026/9/2          => DATE          => 2026-09-01;2026-09-02
          2026-09-01;2026-02-30        => VARCHAR       => 2026-09-01;2026-02-30
          03/04/2026;soon              => VARCHAR       => 03/04/2026;soon
          1.2.3;10.0.0.1               => VARCHAR       => 1.2.3;10.0.0.1
          1; ;2                        => BIGINT        => 1;NULL;2
          2026-09-01;2026-09-01T08:26  => DATETIME      => 2026-09-01 00:00:00;2026-09-01 08:26:00
          2026-09-01 08:00:00.1234567  => VARCHAR       => 2026-09-01 08:00:00.1234567
          2026-09-01 08:00:00-02:00;2026-09-01T08:00:00Z => TIMESTAMPTZ => 2026-09-01 10:00:00+00:00;2026-09-01 08:00:00+00:00
          2026-09-01 08:00:00Z;2026-09-01 08:00:00 => VARCHAR => 2026-09-01 08:00:00Z;2026-09-01 08:00:00
          08:26:00;23:59:59            => TIME          => 08:26:00;23:59:59
          2:10;3:15                    => VARCHAR       => 2:10;3:15
          ;                            => VARCHAR       => NULL;NULL
          """)
  void infersATypeThatLosesNothing(String written, String type, String read) throws IOException {
    FileTable table = open("v\n" + written.replace(';', '\n') + "\n");

    assertThat(Tables.schema(table)).containsExactly("v " + type);
    assertThat(String.join(";", Tables.lines(table))).isEqualTo(read);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,name\n1,Zoë\n2,\n",
        "id,name\n1,Zoë\n2,",
        "\uFEFFid,name\r\n1,Zoë\r\n2,\r\n",
        "id,name\r1,Zoë\r2,\r",
        "\nid,name\n\n1,Zoë\n\n  \n2,\n\n",
        "\uFEFF\"id\", name \n\"1\",\"Zoë\"\n 2 ,\n"
      })
  void readsTheSameTableHoweverItWasSaved(String text) throws IOException {
    FileTable table = open(text);

    assertThat(Tables.schema(table)).containsExactly("id BIGINT", "name VARCHAR");
    assertThat(Tables.lines(table)).containsExactly("1|Zoë", "2|NULL");
  }

  @Test
  void keepsLeadingSpacesUnlessTheyMayBelongToTheSeparator() throws IOException {
    assertThat(Tables.lines(open("n,s\n1, x\n"))).containsExactly("1| x");
    assertThat(Tables.lines(open("s, n\nx, 1\n"))).containsExactly("x|1");
    assertThatThrownBy(() -> Tables.lines(open("n, s\n1, x\n")))
        .hasMessageContaining("line 2, column 's': ' x' starts with a space");
  }

  @Test
  void keepsAQuotedEmptyStringApartFromNull() throws IOException {
    assertThat(Tables.lines(open("n,s\n1,\"\"\n\"\",\n"))).containsExactly("1|", "NULL|NULL");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          ``                  => : the file is empty
          a;b~1,5;2~          => , line 1: the fields seem to be separated by ';'
          a\tb~1\t2~          => , line 1: the fields seem to be separated by tabs
          Sales~a,b~1,2~      => , line 2: the row has 2 fields, but the header has 1
          Sales,~a,b~1,2~     => , line 1: column 2 has no name
          a,b~"x~y",2~3~      => , line 4: the row has 1 field, but the header has 2
          a,b~1,2~3,"x~4,5~   => , line 3: a quote is opened and never closed
          a,b~1,"x"y~         => , line 2: text follows a closing quote
          a,b~1, "x"~         => , line 2, column 'b': ' "x"' has a space before its opening quote
          a,A~1,2~            => : two columns are named 'A'
          7,ann~8,bob~        => : the first line holds values such as '7'
          """)
  void refusesWhatItWouldMisread(String text, String message) {
    assertThatThrownBy(() -> open(text.replace('~', '\n')))
        .hasFieldOrPropertyWithValue("code", ErrorCode.INVALID_INPUT)
        .hasMessageContaining("a.csv" + message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1,234.50",
        "1.234,50",
        "2,55",
        "(2.50)",
        "2-",
        "\u22122",
        "\uFF12.5",
        "03/04/2026",
        "3/4/26 8:26 PM",
        "31.12.2026",
        "1-Dec-2026",
        "Dec 1, 2026",
        "1 December 2026 08:26:00"
      })
  void refusesNumbersAndDatesThatWouldPassAsText(String value) throws IOException {
    String text = "v\n\"" + value + "\"\n";

    assertThatThrownBy(() -> open(text))
        .hasMessageContaining("a.csv: column 'v' has values such as '" + value + "'");
    assertThat(Tables.lines(open(text, new Field("v", DataType.VARCHAR, true))))
        .containsExactly(value);
  }

  @Test
  void acceptsYearsAndARowLabelInTheHeader() throws IOException {
    assertThat(Tables.schema(open(",2025,2026\nPeru,1,2\n")))
        .containsExactly("column1 VARCHAR", "2025 BIGINT", "2026 BIGINT");
  }

  @ParameterizedTest
  @CsvSource({"ISO-8859-1, 'line 3, column ''name'''", "UTF-16, line 1", "UTF-16LE, line 1"})
  void refusesOtherEncodings(Charset charset, String where) throws IOException {
    Path file = Files.write(folder.resolve("a.csv"), "id,name\n1,Ann\n2,Zoë\n".getBytes(charset));
    assertThatThrownBy(() -> Tables.open(file)).hasMessageContainingAll(where, "is not UTF-8");
  }

  @Test
  void refusesInputPastItsLimits() {
    assertThatThrownBy(() -> open("a\n\"" + "x".repeat(Records.MAX_ROW_BYTES + 100_000) + "\"\n"))
        .hasMessageContaining("line 2: the row is over 16 MiB");
    assertThatThrownBy(() -> open("a\n" + ",".repeat(20_000)))
        .hasMessageContaining("line 2: the row has more than 10000 fields");
  }

  @Test
  void matchesFilesByColumnNameAndInfersFromAll() throws IOException {
    Path first = write("a.csv", "no,price\n1,2\n");
    FileTable table =
        Tables.open(first, write("b.csv", "no,price\n"), write("c.csv", "Price,No\n0.25,C2\n"));

    assertThat(Tables.schema(table)).containsExactly("no VARCHAR", "price DECIMAL(18,2)");
    assertThat(Tables.lines(table)).containsExactly("1|2.00", "C2|0.25");
    assertThat(Tables.rows(table, List.of(1)))
        .containsExactly(List.of(Value.of(200)), List.of(Value.of(25)));
    assertThat(Tables.rows(table, List.of())).hasSize(2);
    assertThatThrownBy(() -> Tables.open(first, write("d.csv", "no,cost\n1,2\n")))
        .hasMessageContaining("d.csv: there is no column 'price'");
    assertThatThrownBy(() -> Tables.open(first, write("d.csv", "no,price,tax\n1,2,3\n")))
        .hasMessageContaining("a.csv: there is no column 'tax'");
  }

  @Test
  void parsesAsTheWantedTypes() throws IOException {
    FileTable table =
        open(
            "price,n,other,short\n1.50,007,3,äöü\n",
            new Field("PRICE", DataType.VARCHAR, true),
            new Field("n", DataType.TINYINT, false),
            new Field("short", DataType.varchar(3), false));

    assertThat(Tables.schema(table))
        .containsExactly("price VARCHAR", "n TINYINT", "other BIGINT", "short VARCHAR(3)");
    assertThat(Tables.lines(table)).containsExactly("1.50|7|3|äöü");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          300,a  => column 'n': '300' is not a value of type TINYINT
          1.5,a  => column 'n': '1.5' is not a value of type TINYINT
          ,a     => column 'n': '' is NULL, and the column is NOT NULL
          1,abcd => column 's': 'abcd' is too long for VARCHAR(3)
          """)
  void saysWhereAValueDoesNotFit(String row, String message) throws IOException {
    FileTable table =
        open(
            "n,s\n1,a\n" + row,
            new Field("n", DataType.TINYINT, false),
            new Field("s", DataType.varchar(3), true));
    assertThatThrownBy(() -> Tables.lines(table)).hasMessageEndingWith("a.csv, line 3, " + message);
  }

  @Test
  void refusesAFileThatChangedAfterItWasOpened() throws IOException {
    FileTable table = open("n\n1.5\n");
    write("a.csv", "n\n1.25\n");
    assertThatThrownBy(() -> Tables.lines(table)).hasMessageContaining("a.csv: the file changed");
  }

  /// Quoted fields hold what looks like rows, so that a wrong cut would parse.
  @Test
  void splitsAFileOnlyBetweenRows() throws IOException {
    List<String> parts = List.of("\n", "\r\n", "\"", ",", "7,x\n", "é", "8,\"y\"\n");
    for (int seed = 0; seed < 150; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      String lineEnd = random.nextBoolean() ? "\n" : "\r\n";
      StringBuilder text = new StringBuilder(lineEnd + "id,note" + lineEnd);
      List<String> expected = new ArrayList<>();
      for (int row = 0; row < 30; row++) {
        String note =
            random
                .ints(random.nextInt(5), 0, parts.size())
                .mapToObj(parts::get)
                .collect(Collectors.joining());
        // A quote inside an unquoted field is an ordinary character.
        boolean bare = random.nextInt(4) == 0;
        text.append(row).append(bare ? ",5\" nail" : ",\"" + note.replace("\"", "\"\"") + '"');
        text.append(lineEnd.repeat(random.nextInt(1, 3)));
        expected.add(row + "|" + (bare ? "5\" nail" : note));
      }
      int chunkBytes = random.nextInt(1, 60);
      List<Field> wanted = List.of(new Field("id", DataType.INT, true));
      String lastLine = "line " + (text.toString().lines().count() + 1);

      assertThat(Tables.lines(open(text.toString(), wanted, chunkBytes)))
          .as("seed %d", seed)
          .isEqualTo(expected);
      assertThatThrownBy(() -> open(text + "1,2,3", wanted, chunkBytes))
          .hasMessageContaining(lastLine + ": the row has 3 fields");
      assertThatThrownBy(() -> Tables.lines(open(text + "x,2", wanted, chunkBytes)))
          .hasMessageContaining(lastLine + ", column 'id'");
    }
  }

  @Test
  void infersFromTheLastRowOfALargeFile() throws IOException {
    String text = "no\n" + "536365\n".repeat(20_000) + "C536379\n";
    FileTable table = open(text, List.of(), 100_000);

    assertThat(Tables.schema(table)).containsExactly("no VARCHAR");
    assertThat(Tables.lines(table)).hasSize(20_001).endsWith("536365", "C536379");
  }

  @Test
  void readsTheQuotingCasesOfCsvSpectrum() throws Exception {
    try (DuckDb duckDb = new DuckDb()) {
      for (InputFile file : Tables.shared("csv-spectrum/csvs/*.csv")) {
        List<Field> fields =
            Header.read(file).columns().names().stream()
                .map(name -> new Field(name, DataType.VARCHAR, true))
                .toList();
        FileTable table = FileTables.open(List.of(file), fields);
        String name = file.name().replace("csvs/", "json/").replace(".csv", ".json");
        Path json = Tables.shared(name).getFirst().path();
        // This case's expected telephone number is not the one in its input.
        int from = name.contains("location_coordinates") ? 1 : 0;

        assertThat(Tables.rows(table, Tables.allColumns(table).subList(from, fields.size())))
            .as(file.name())
            .isEqualTo(
                duckDb.rows(
                    "read_json(" + DuckDb.literal(json) + ")",
                    fields.subList(from, fields.size())));
      }
    }
  }

  @Test
  void readsAYearOfRetailInvoices() {
    FileTable table = FileTables.open(Tables.shared("online-retail/*.csv"));
    List<List<Value>> amounts = Tables.rows(table, List.of(3, 5));

    assertThat(String.join(", ", Tables.schema(table)))
        .isEqualTo(
            "InvoiceNo VARCHAR, StockCode VARCHAR, Description VARCHAR, Quantity BIGINT, InvoiceDate"
                + " DATETIME, UnitPrice DECIMAL(18,3), CustomerID DECIMAL(18,1), Country VARCHAR");
    assertThat(amounts.size()).isEqualTo(541_909);
    assertThat(amounts.stream().mapToLong(row -> row.get(0).asLong() * row.get(1).asLong()).sum())
        .isEqualTo(9_747_747_934L);
  }

  private FileTable open(String text, Field... wanted) throws IOException {
    return FileTables.open(List.of(InputFile.of(write("a.csv", text))), List.of(wanted));
  }

  private FileTable open(String text, List<Field> wanted, int chunkBytes) throws IOException {
    return CsvTable.of(List.of(InputFile.of(write("a.csv", text))), wanted, chunkBytes);
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }
}
