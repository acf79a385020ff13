package dev.sheaf.external.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.external.Tables;
import dev.sheaf.external.file.Destination;
import dev.sheaf.external.scan.FileTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonFormatTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'id':1,'name':'Zoë'}\n{'id':2,'name':null}\n",
        "\uFEFF{'id':1,'name':'Zo\\u00eb'}\r\n\r\n {'ID' : 2}",
        "{'id':1,'name':'Zoë'},\r{'name':null,'id':2},\r",
        "[{'id':1,'name':'Zoë'},{'id':2}]",
        "[\n  {\n    'id': 1,\n    'name': 'Zoë'\n  },\n  {\n    'id': 2\n  }\n]\n",
        "{\n 'id': 1, 'name': 'Zoë'\n}\n{\n 'id': 2\n}",
        "{'id':1,'name':'Zoë'}{'id':2}",
        "[{'id':1,'name':'Zoë'}]\n[]\n[{'id':2}]\n"
      })
  void readsTheSameTableHoweverItWasSaved(String text) throws IOException {
    FileTable table = open(text);
    assertThat(Tables.schema(table)).containsExactly("id BIGINT", "name VARCHAR");
    assertThat(Tables.lines(table)).containsExactly("1|Zoë", "2|NULL");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
      1;2.50;null                  => DECIMAL(18,2) => 1.00;2.50;NULL
      12345678901234567890         => DECIMAL(38,0) => 12345678901234567890
      1.5;NaN;-Infinity;1e2        => DOUBLE        => 1.5;NaN;-Infinity;100
      true;false                   => BOOLEAN       => true;false
      '1';'007';'true';''          => VARCHAR       => 1;007;true;
      1;'x'                        => VARCHAR       => 1;x
      '2026-09-01';'13/09/2026';'' => DATE          => 2026-09-01;2026-09-13;NULL
      [1,{'b':2}];'x';3            => JSON          => [1, {"b": 2}];"x";3
      """)
  void infersATypeThatLosesNothing(String written, String type, String read) throws IOException {
    FileTable table = open("{'v':" + written.replace(";", "}\n{'v':") + "}");
    assertThat(Tables.schema(table)).containsExactly("v " + type);
    assertThat(String.join(";", Tables.lines(table))).isEqualTo(read);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
      {'a':1}~{'a':2~{'a':3}~   => line 2: the row is not JSON: it ends too soon
      {'a':1}~{'a':x}~          => line 2: the row is not JSON in UTF-8, from 'x}'
      {'a':1}~{'a':1,'A':2}~    => line 2: the row has two members named 'a'
      {'a':1}~[1,2]~            => line 2: the row is not a JSON object
      {'a':1}~[{'a':2}]~        => line 2: the row is not a JSON object
      {'a':1}~{'a':2} x~        => line 2: the row is not JSON
      [{'a':1},~{'a':2}         => line 2: a bracket or a quote is opened and never closed
      [{'a':1},~{'a':'}]        => a bracket or a quote is opened and never closed
      [{'a':1},~2]              => line 2: this is not the start of a JSON object
      """)
  void saysWhereARowIsMalformed(String text, String message) {
    assertThatThrownBy(() -> Tables.lines(open(text.replace('~', '\n'))))
        .hasMessageContainingAll("a.json", message);
  }

  @Test
  void skipsOnlyTheBadLines() throws IOException {
    assertThat(Tables.lines(open("{'a':1}\n{'a':'\n{'a':3}\n", "max_filter_ratio", "0.5")))
        .containsExactly("1", "3");
  }

  @Test
  void followsARootAndPaths() throws IOException {
    String text =
        "{'data':[{'id':1,'user':{'name':'a\\'b'},'tags':[7,8]},{'id':2}]}\n{'data':{'id':3}}";
    assertThat(Tables.lines(open(text, "json_root", "$.data")))
        .containsExactly("1|[7, 8]|{\"name\": \"a\\\"b\"}", "2|NULL|NULL", "3|NULL|NULL");
    FileTable table =
        open(text, "json_root", "$.data", "jsonpaths", "[\"$.user.name\", \"$.tags[1]\"]");
    assertThat(Tables.schema(table)).containsExactly("name VARCHAR", "tags[1] BIGINT");
    assertThat(Tables.lines(table)).containsExactly("a\"b|8", "NULL|NULL", "NULL|NULL");
    assertThatThrownBy(
            () -> Tables.lines(open(text, "json_root", "$.rows", "jsonpaths", "[\"$.id\"]")))
        .hasMessageContaining("has nothing at json_root");
  }

  @Test
  void refusesInputPastItsLimits() {
    assertThatThrownBy(
            () -> Tables.lines(open("{'a':1}\n{'a':" + "[".repeat(5000) + "]".repeat(5000) + "}")))
        .hasMessageContainingAll("line 2", "100");
    assertThatThrownBy(() -> open("[{'a':'" + "x".repeat(17 << 20) + "'}]"))
        .hasMessageContaining("line 1: the row is over 16 MiB");
    assertThatThrownBy(
            () ->
                open(
                    IntStream.range(0, 20_000)
                        .mapToObj(i -> "'k" + i + "':1")
                        .collect(Collectors.joining(",", "{", "}"))))
        .hasMessageContaining("more than 10000 columns");
  }

  /// Strings hold what looks like the end of a row, and members come late and in any order.
  @Test
  void splitsAFileOnlyBetweenRows() throws IOException {
    List<String> notes = List.of("}", "\\\"}\\n{", "é", "]", "\\\\", "");
    for (int seed = 0; seed < 100; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      List<String> rows = new ArrayList<>();
      List<String> expected = new ArrayList<>();
      for (int row = 0; row < 30; row++) {
        String note = notes.get(random.nextInt(notes.size()));
        rows.add(
            row < 20
                ? "{\"id\":%d,\"note\":\"%s\"}".formatted(row, note)
                : "{\"late\":true,\"note\":\"%s\",\"id\":%d}".formatted(note, row));
        expected.add(row + "|" + note.translateEscapes() + (row < 20 ? "|NULL" : "|true"));
      }
      Path file =
          Files.writeString(
              folder.resolve("a.json"),
              random.nextBoolean() ? String.join("\n", rows) : rows.toString());
      int blockBytes = random.nextInt(1, 200);
      assertThat(
              Tables.lines(
                  Tables.open(
                      file,
                      Destination.NONE,
                      Map.of(),
                      request -> JsonFormat.open(request, blockBytes))))
          .as("seed %d", seed)
          .isEqualTo(expected);
    }
  }

  private FileTable open(String text, String... options) throws IOException {
    return Tables.open(
        Files.writeString(folder.resolve("a.json"), text.replace('\'', '"')), List.of(), options);
  }
}
