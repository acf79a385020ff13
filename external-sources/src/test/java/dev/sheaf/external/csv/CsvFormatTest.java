package dev.sheaf.external.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import com.google.common.primitives.Bytes;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Value;
import dev.sheaf.external.DuckDb;
import dev.sheaf.external.Tables;
import dev.sheaf.external.file.Destination;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.scan.FileTable;
import dev.sheaf.external.text.Block;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvFormatTest {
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
          1;NA;-;\\N;#N/A;null          => BIGINT        => 1;NULL;NULL;NULL;NULL;NULL
          NA;x;\\N                      => VARCHAR       => NA;x;NULL
          Yes;no;NA                    => BOOLEAN       => true;false;NULL
          Y;N                          => BOOLEAN       => true;false
          F;F                          => VARCHAR       => F;F
          NO                           => VARCHAR       => NO
          1,234.50;7;12,34,567.1       => DECIMAL(18,2) => 1234.50;7.00;1234567.10
          1.234,50;1.234;2,5           => DECIMAL(18,2) => 1234.50;1234.00;2.50
          1,234;1,234,567              => BIGINT        => 1234;1234567
          1.234;2.500                  => DECIMAL(18,3) => 1.234;2.500
          1\u202F234,5;1 000;1'000      => DECIMAL(18,1) => 1234.5;1000.0;1000.0
          (2.50);2-;\u22122;\uFF12.5     => DECIMAL(18,2) => -2.50;-2.00;-2.00;2.50
          1,5e3;2,5                    => DOUBLE        => 1500;2.5
          1,2,3;4                      => VARCHAR       => 1,2,3;4
          192.168.100.200              => VARCHAR       => 192.168.100.200
          $5;12%                       => VARCHAR       => $5;12%
          03/04/2026;25/12/2026        => DATE          => 2026-04-03;2026-12-25
          3/4/26 8:26 PM;12/25/99 0:05 => DATETIME      => 2026-03-04 20:26:00;1999-12-25 00:05:00
          03.04.2026;2026.4.5          => DATE          => 2026-04-03;2026-04-05
          1-Dec-26;Sept 2nd, 2026;Fri, 4 December 2026 => DATE => 2026-12-01;2026-09-02;2026-12-04
          1 Dec 2026 12:10 AM          => DATETIME      => 2026-12-01 00:10:00
          Tue, 01 Dec 2026 08:00:00 GMT => TIMESTAMPTZ  => 2026-12-01 08:00:00+00:00
          1.2.10;1-2-10;1 2 2026       => VARCHAR       => 1.2.10;1-2-10;1 2 2026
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
    FileTable table = open("v\tw\n" + written.replace(";", "\tx\n") + "\tx\n");

    assertThat(Tables.schema(table)).containsExactly("v " + type, "w VARCHAR");
    assertThat(String.join(";", Tables.lines(table)).replace("|x", "")).isEqualTo(read);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,name\n1,Zoë\n2,\n",
        "id,name\n1,Zoë\n2,",
        "\uFEFFid,name\r\n1,Zoë\r\n2,\r\n",
        "id;name\n1;Zoë\n;\n2;\n;\n",
        "id\tname\n1\tZoë\n2\t\\N\n",
        "id|name|\n1|Zoë|\n2||\n",
        "id,name\n1,Zoë,\n2,,,\n",
        "id, name\n1, \"Zoë\"\n2, \n",
        "sep=;\nid;name\n1;Zoë\n2;\n",
        "People, by number\n\nid;name\n1;Zoë\n2;\n",
        "People,\n,\nid,name\n1,Zoë\n2,\n",
        "People\nid,name\n1,Zoë\n2,\n",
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
    assertThat(Tables.lines(open("n, s\n1, x\n"))).containsExactly("1|x");
  }

  @Test
  void takesTheConventionThatOtherColumnsOrAnOptionShow() throws IOException {
    assertThat(Tables.lines(open("a;b\n1.234;2,5\n"))).containsExactly("1234|2.5");
    assertThat(Tables.lines(open("a,b\n\"1,234\",2.5\n"))).containsExactly("1234|2.5");
    assertThat(Tables.lines(open("a,b\n03/04/2026,04/13/2026\n")))
        .containsExactly("2026-03-04|2026-04-13");
    assertThat(Tables.lines(open("amount\n1,5\n2,5\n"))).containsExactly("1.5", "2.5");
    Path file = write("a.csv", "a;b;c\n1.234;03/04/55;1,234\n");
    assertThat(
            Tables.lines(
                Tables.open(
                    file,
                    List.of(),
                    "decimal_separator",
                    ",",
                    "date_order",
                    "dmy",
                    "first_year",
                    "1930")))
        .containsExactly("1234|1955-04-03|1.234");
    assertThat(
            Tables.lines(
                Tables.open(
                    file,
                    List.of(),
                    "decimal_separator",
                    ".",
                    "date_order",
                    "mdy",
                    "first_year",
                    "2000")))
        .containsExactly("1.234|2055-03-04|1234");
  }

  @Test
  void keepsEmptyRowsAndQuotedNumbersWhereAProgramMeantThem() throws IOException {
    FileTable table = open("\"n\",\"code\"\n1,\"2\"\n,\n");
    assertThat(Tables.schema(table)).containsExactly("n BIGINT", "code VARCHAR");
    assertThat(Tables.lines(table)).containsExactly("1|2", "NULL|NULL");
    assertThat(Tables.schema(open("\"n\",\"code\"\n\"1\",\"2\"\n")))
        .containsExactly("n BIGINT", "code BIGINT");
  }

  @Test
  void asksWhetherALoneColumnsEmptyLineIsANull() throws IOException {
    Path file = write("a.csv", "n\n1\n\n2\n");
    assertThatThrownBy(() -> Tables.lines(Tables.open(file)))
        .hasMessageContainingAll("a.csv", "line 3", "keep_empty_rows");
    assertThat(Tables.lines(Tables.open(file, List.of(), "keep_empty_rows", "true")))
        .containsExactly("1", "NULL", "2");
    assertThat(Tables.lines(Tables.open(file, List.of(), "keep_empty_rows", "false")))
        .containsExactly("1", "2");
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
          a,b~1,2~3,4,5~      => , line 3: the row has 3 fields, but should have 2
          name~Doe, Jo~Li, Al~ => , line 2: this may be the header, below a title
          Sales~a,b~1,2~3,4~The end~ => , line 5: the row has 1 field
          n,x~1,2~Total,2~    => : column 'n' has a row of totals
          a,b~"x~y",2~3~      => , line 4: the row has 1 field, but should have 2
          a,b~1,2~3,"x~4,5~   => , line 3: a quote is opened and never closed
          a,b~1,"x"y~         => , line 2: text follows a closing quote
          a,A~1,2~            => : two columns are named 'A'
          7,ann~8,bob~        => : the header holds values such as '7'
          """)
  void refusesWhatItWouldMisread(String text, String message) {
    assertThatThrownBy(() -> Tables.lines(open(text.replace('~', '\n'))))
        .isInstanceOf(SheafException.class)
        .hasMessageContaining("a.csv" + message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          v~03/04/2026~04/04/2026            => date_order
          v~25/12/24                         => date_order
          v~25/12/2026~12/25/2026~03/04/2026 => date_order
          v~12/25/55                         => first_year
          v,w~"1,234",7                      => decimal_separator
          v;w~1.234;7                        => decimal_separator
          v,w~1.234,"1,2"                    => decimal_separator
          """)
  void namesTheOptionThatSettlesWhatIsAmbiguous(String lines, String option) throws IOException {
    String text = lines.replace('~', '\n');
    DataType type = option.equals("decimal_separator") ? DataType.DOUBLE : DataType.DATE;
    assertThatThrownBy(() -> open(text)).hasMessageContainingAll("a.csv: column 'v' has", option);
    assertThatThrownBy(() -> open(text, new Field("v", type, true))).hasMessageContaining(option);
    assertThat(Tables.lines(open(text, new Field("v", DataType.VARCHAR, true)))).isNotEmpty();
  }

  @Test
  void acceptsYearsAndARowLabelInTheHeader() throws IOException {
    assertThat(Tables.schema(open(",2025,2026\nPeru,1,2\n")))
        .containsExactly("column1 VARCHAR", "2025 BIGINT", "2026 BIGINT");
  }

  @ParameterizedTest
  @CsvSource({
    "windows-1252, Zoë paid £5 in Zürich",
    "windows-1252, René",
    "UTF-16, Zoë 👩",
    "x-UTF-16LE-BOM, Zoë",
    "windows-1251, Москва и Нижний Новгород",
    "Shift_JIS, 東京の天気はとてもいいです"
  })
  void readsOtherEncodings(Charset charset, String name) throws IOException {
    for (int rowsBefore : List.of(0, 100_000)) {
      String text = "id,name\r\n" + "1,Ann\r\n".repeat(rowsBefore) + "2," + name + "\r\n";
      assertThat(
              Tables.lines(
                      Tables.open(Files.write(folder.resolve("a.csv"), text.getBytes(charset))))
                  .getLast())
          .isEqualTo("2|" + name);
    }
  }

  @Test
  void refusesTextThatItCannotDecode() throws IOException {
    Path file =
        Files.write(
            folder.resolve("a.csv"), "id,name\n1,Ann\n".getBytes(StandardCharsets.UTF_16LE));
    assertThatThrownBy(() -> Tables.open(file)).hasMessageContaining("the option encoding");
    assertThat(Tables.lines(Tables.open(file, List.of(), "encoding", "UTF-16LE")))
        .containsExactly("1|Ann");
    Files.write(
        file,
        Bytes.concat(
            "id,name\n1,Zoë\n".getBytes(StandardCharsets.UTF_8),
            "2,Zoë\n".getBytes(StandardCharsets.ISO_8859_1)));
    assertThatThrownBy(() -> Tables.lines(Tables.open(file)))
        .hasMessageContaining("line 3: the row is not UTF-8");
  }

  @Test
  void readsCompressedFilesWholeOrNotAtAll() throws IOException {
    ByteArrayOutputStream gzip = new ByteArrayOutputStream();
    ByteArrayOutputStream zstd = new ByteArrayOutputStream();
    for (String part : List.of("n\n1\n", "2\n")) {
      try (OutputStream member = new GZIPOutputStream(gzip)) {
        member.write(part.getBytes(StandardCharsets.UTF_8));
      }
      zstd.write(Zstd.compress(part.getBytes(StandardCharsets.UTF_8)));
    }
    for (byte[] bytes : List.of(gzip.toByteArray(), zstd.toByteArray())) {
      assertThat(Tables.lines(Tables.open(Files.write(folder.resolve("a"), bytes))))
          .containsExactly("1", "2");
      // The second member is two bytes shorter than the first.
      for (int cut = 1; cut < bytes.length / 2 - 1; cut++) {
        Path file = Files.write(folder.resolve("a"), Arrays.copyOf(bytes, bytes.length - cut));
        assertThatThrownBy(() -> Tables.lines(Tables.open(file)))
            .as("%d of %d", cut, bytes.length)
            .hasMessageContaining("cut short");
      }
    }
  }

  @Test
  void refusesInputPastItsLimits() {
    assertThatThrownBy(() -> open("a\n\"" + "x".repeat(Block.MAX_ROW_BYTES + 100_000) + "\"\n"))
        .hasMessageContaining("line 2: the row is over 16 MiB");
    assertThatThrownBy(() -> open("a,".repeat(20_000)))
        .hasMessageContaining("more than 10000 columns");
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
        .containsExactly("PRICE VARCHAR", "n TINYINT", "other BIGINT", "short VARCHAR(3)");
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
      assertThatThrownBy(() -> Tables.lines(open(text + "1,2,3", wanted, chunkBytes)))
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
            Tables.open(file.path()).fields().stream()
                .map(field -> new Field(field.name(), DataType.VARCHAR, true))
                .toList();
        FileTable table = Tables.open(file.path(), fields);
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
    FileTable table = Tables.open(Tables.shared("online-retail/*.csv"));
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
    return Tables.open(write("a.csv", text), List.of(wanted));
  }

  private FileTable open(String text, List<Field> wanted, int chunkBytes) throws IOException {
    return Tables.open(
        write("a.csv", text),
        new Destination(wanted, List.of(), false, false),
        Map.of(),
        request -> CsvFormat.open(request, chunkBytes));
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }
}
