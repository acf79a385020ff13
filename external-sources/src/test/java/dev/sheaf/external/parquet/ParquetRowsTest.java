package dev.sheaf.external.parquet;

import static dev.sheaf.external.DuckDb.literal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Value;
import dev.sheaf.external.DuckDb;
import dev.sheaf.external.Tables;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.scan.FileTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ParquetRowsTest {
  /// A column of each flat type, with NULLs scattered, in long runs, and absent.
  private static final String EVERY_TYPE =
      """
      SELECT i::INT AS id,
        CASE WHEN hash(i) %% 7 > 0 THEN hash(i, 1) %% 2 = 0 END AS flag,
        (i %% 256 - 128)::TINYINT AS tiny, (i %% 256)::UTINYINT AS utiny,
        (hash(i) %% 65536)::USMALLINT AS usmall, (hash(i) %% 4294967296)::UINTEGER AS uint,
        CASE WHEN i // 9000 <> 1 THEN (hash(i)::HUGEINT - 9223372036854775808)::BIGINT END AS big,
        hash(i, 2) AS ubig, (i / 7)::FLOAT AS single,
        CASE i %% 5 WHEN 0 THEN 'NaN'::DOUBLE WHEN 1 THEN NULL ELSE -i / 3 END AS twice,
        (i - 500)::DECIMAL(9,2) AS d9, (i * -1000003)::DECIMAL(18,3) AS d18,
        CASE WHEN i %% 3 > 0 THEN ((i %% 2 * 2 - 1) * hash(i)::HUGEINT * 1000003)::DECIMAL(38,4) END AS d38,
        CASE WHEN i %% 11 > 0 THEN 'région ' || (i %% 300) END AS repeated,
        CASE WHEN i %% 13 > 0 THEN left(md5(i::VARCHAR), i %% 33) END AS distinct_text,
        unhex(md5(i::VARCHAR)) AS bytes, md5(i::VARCHAR)::UUID AS uuid, NULL::INT AS nothing,
        DATE '1960-01-01' + i::INT AS day, TIME '00:00:00' + to_microseconds(i * 999983) AS time,
        make_timestamp(i * 86400000017 - 999999999999) AS micros,
        make_timestamp(i * 1000)::TIMESTAMP_MS AS millis, make_timestamp(i)::TIMESTAMP_NS AS nanos,
        make_timestamptz(i * 1000003) AS instant
      FROM range(%d) AS t(i)
      """;

  private static final String SPLIT_STREAMS = "parquet/byte_stream_split_extended.gzip.parquet";
  private static final String YEAR_290000 = "parquet/int96_from_spark.parquet";

  private static DuckDb duckDb;

  @TempDir Path folder;

  @BeforeAll
  static void connect() throws SQLException {
    duckDb = new DuckDb();
  }

  @AfterAll
  static void disconnect() throws SQLException {
    duckDb.close();
  }

  @Test
  void mapsEveryFlatType() throws SQLException {
    assertThat(
            String.join(", ", Tables.schema(Tables.open(write("a", EVERY_TYPE.formatted(1), "")))))
        .isEqualTo(
            """
            id INT, flag BOOLEAN, tiny TINYINT, utiny SMALLINT, usmall INT, uint BIGINT, \
            big BIGINT, ubig DECIMAL(20,0), single FLOAT, twice DOUBLE, d9 DECIMAL(9,2), \
            d18 DECIMAL(18,3), d38 DECIMAL(38,4), repeated VARCHAR, distinct_text VARCHAR, \
            bytes VARBINARY, uuid VARCHAR, nothing INT, day DATE, time TIME, micros DATETIME, \
            millis DATETIME, nanos DATETIME, instant TIMESTAMPTZ\
            """);
  }

  @ParameterizedTest
  @CsvSource({
    "20001, snappy, V1",
    "20001, zstd, V2",
    "0, snappy, V1",
    "65, gzip, V2",
    "700, brotli, V1",
    "700, lz4_raw, V2",
    "1, uncompressed, V2"
  })
  void readsWhatDuckDbWrites(int rows, String codec, String version) throws SQLException {
    String options =
        ", COMPRESSION %s, PARQUET_VERSION %s, ROW_GROUP_SIZE 18432".formatted(codec, version);
    assertReadsAsDuckDb(write("a", EVERY_TYPE.formatted(rows), options));
  }

  @ParameterizedTest
  @MethodSource
  void readsOtherWritersFilesAsDuckDbDoes(Path file) throws SQLException {
    assertReadsAsDuckDb(file);
  }

  static Stream<Path> readsOtherWritersFilesAsDuckDbDoes() throws IOException {
    return Tables.shared("parquet/*.parquet").stream()
        .filter(
            file ->
                !List.of(SPLIT_STREAMS, YEAR_290000, "parquet/nested_structs.rust.parquet")
                    .contains(file.name()))
        .map(InputFile::path);
  }

  /// DuckDB cannot read this file, but it holds each column twice, in two encodings.
  @Test
  void joinsSplitStreamsOfEveryType() {
    FileTable table = Tables.open(Tables.shared(SPLIT_STREAMS));
    List<Integer> plain = IntStream.range(0, 7).mapToObj(pair -> 2 * pair).toList();
    List<Integer> split = plain.stream().map(column -> column + 1).toList();

    assertThat(Tables.rows(table, split)).hasSize(200).isEqualTo(Tables.rows(table, plain));
  }

  @Test
  void refusesSparksTimestampsPastTheYear9999() {
    FileTable table = Tables.open(Tables.shared(YEAR_290000));
    assertThatThrownBy(() -> Tables.lines(table))
        .hasMessageContaining("outside the range of DATETIME");
  }

  @Test
  void matchesFilesByColumnNameAndWidensTheirTypes() throws SQLException {
    Path first = write("a", "SELECT 1::TINYINT AS n, 1.5::DECIMAL(30,1) AS d, 0.5::FLOAT AS r", "");
    Path second = write("b", "SELECT 0.1::DOUBLE AS r, 2.5 AS D, 9000000000 AS N", "");
    FileTable table = Tables.open(first, second);

    assertThat(Tables.schema(table)).containsExactly("n BIGINT", "d DECIMAL(30,1)", "r DOUBLE");
    assertThat(Tables.lines(table)).containsExactly("1|1.5|0.5", "9000000000|2.5|0.1");
    Path other = write("c", "SELECT 1 AS n, 2.55 AS d, 0.5::FLOAT AS r", "");
    assertThatThrownBy(() -> Tables.open(first, other))
        .hasMessageContaining("c.parquet: column 'd' is DECIMAL(3,2), but DECIMAL(30,1)");
  }

  @Test
  void refusesAColumnOnlyWhenItIsRead() throws SQLException {
    FileTable table =
        Tables.open(write("a", "SELECT {'x': [INTERVAL 1 DAY], 'y': 2} AS nested, 7 AS flat", ""));

    assertThat(Tables.rows(table, List.of(1))).containsExactly(List.of(Value.of(7)));
    assertThatThrownBy(() -> Tables.lines(table))
        .hasFieldOrPropertyWithValue("code", ErrorCode.NOT_SUPPORTED)
        .hasMessageContaining("a.parquet: column 'nested' is an interval");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "TIMESTAMP_NS '2026-01-01 00:00:00.000000001' | has a time with nanoseconds",
        "DATE 'infinity' | has a value outside the range of DATE",
        "TIMESTAMP '12026-01-01' | has a value outside the range of DATETIME",
        "INTERVAL 1 DAY | is an interval"
      })
  void refusesAValueThatItsTypeCannotHold(String value, String problem) throws SQLException {
    FileTable table = Tables.open(write("a", "SELECT " + value + " AS v", ""));
    assertThatThrownBy(() -> Tables.lines(table))
        .hasMessageContaining("a.parquet: column 'v' " + problem);
  }

  @Test
  void namesAFileThatWasCutShort() throws Exception {
    Path file = write("a", EVERY_TYPE.formatted(100), "");
    byte[] whole = Files.readAllBytes(file);
    for (int length : List.of(0, 4, whole.length / 2, whole.length - 1)) {
      Files.write(file, Arrays.copyOf(whole, length));
      assertThatThrownBy(() -> Tables.open(file))
          .hasMessageContaining("a.parquet: there is no Parquet footer");
    }
  }

  /// These files have no checksums, so some damage is just another value.
  @ParameterizedTest
  @CsvSource({"uncompressed, V1", "uncompressed, V2", "snappy, V1"})
  void namesTheFileWhateverByteIsDamaged(String codec, String version) throws Exception {
    String options = ", COMPRESSION %s, PARQUET_VERSION %s".formatted(codec, version);
    Path file = write("a", EVERY_TYPE.formatted(12), options);
    byte[] sound = Files.readAllBytes(file);
    SplittableRandom random = new SplittableRandom(1);
    int refused = 0;
    for (int round = 0; round < 500; round++) {
      byte[] damaged = sound.clone();
      damaged[random.nextInt(damaged.length)] ^= (byte) random.nextInt(1, 256);
      Files.write(file, damaged);
      try {
        Tables.lines(Tables.open(file));
      } catch (SheafException e) {
        assertThat(e).hasMessageStartingWith(file + ": ");
        refused++;
      }
    }
    assertThat(refused).isPositive();
  }

  @Test
  void verifiesPageChecksums() throws IOException {
    Path sound =
        Tables.shared("parquet/datapage_v1-uncompressed-checksum.parquet").getFirst().path();
    byte[] bytes = Files.readAllBytes(sound);
    bytes[1000] ^= 1;
    FileTable table = Tables.open(Files.write(folder.resolve("a.parquet"), bytes));
    assertThatThrownBy(() -> Tables.lines(table))
        .hasMessageEndingWith("a.parquet: column 'a' is damaged: a page fails its checksum");
  }

  private static void assertReadsAsDuckDb(Path file) throws SQLException {
    FileTable table = Tables.open(file);
    List<ParquetColumn> columns = Footer.read(InputFile.of(file)).columns();
    List<Integer> flat =
        Tables.allColumns(table).stream()
            .filter(column -> columns.get(column) instanceof ParquetColumn.Flat)
            .toList();
    if (flat.isEmpty()) {
      // The tests in Python compare nested values, with pyarrow's.
      assertThat(Tables.lines(table).size()).isEqualTo(table.rows());
      return;
    }
    List<Field> fields = flat.stream().map(table.fields()::get).toList();
    List<List<Value>> actual = Tables.rows(table, flat);
    List<List<Value>> expected = duckDb.rows("read_parquet(" + literal(file) + ")", fields);
    assertThat(actual.size()).isEqualTo(expected.size());
    for (int row = 0; row < actual.size(); row++) {
      assertThat(actual.get(row)).as("%s, row %d", file, row).isEqualTo(expected.get(row));
    }
  }

  private Path write(String name, String query, String options) throws SQLException {
    Path file = folder.resolve(name + ".parquet");
    duckDb.execute("COPY (%s) TO %s (FORMAT parquet%s)".formatted(query, literal(file), options));
    return file;
  }
}
