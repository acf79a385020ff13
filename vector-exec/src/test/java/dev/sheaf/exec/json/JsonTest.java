package dev.sheaf.exec.json;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.text.TextBuilder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class JsonTest {
  private static final List<String> SCALARS =
      List.of("null", "true", "false", "0", "-1.50e+3", "\"\"", "\"ё𐐨\\n\\\"\\u001f\"");

  private final SplittableRandom random = new SplittableRandom(1);
  private final JsonReader reader = new JsonReader();

  /// A document as it may be written, and as it is printed.
  private record Document(String written, String printed) {}

  @Test
  void theStoredFormDoesNotChange() {
    TextBuilder stored =
        requireNonNull(read("{\"b\": [1.0, null], \"a\": \"x\"}")).appendStored(new TextBuilder());
    assertThat(HexFormat.of().formatHex(stored.bytes(), 0, stored.length()))
        .isEqualTo(
            "26" + "61" + "2478" + "62" + "25" + "23312e30" + "20" + "050602" + "0204050e04");
  }

  @Test
  void refusesAnotherVersion() {
    assertThatThrownBy(() -> new JsonValue().at(new byte[] {0x40}, 0, 1))
        .isInstanceOf(SheafException.class)
        .hasMessageContaining("version 2");
  }

  /// One reader takes them all, with broken ones between.
  @Test
  void printsWhatItRead() {
    for (int attempt = 0; attempt < 1000; attempt++) {
      Document document = document(3);
      assertThat(print(read(document.written() + " ".repeat(random.nextInt(3)))))
          .isEqualTo(document.printed());
      String broken =
          switch (random.nextInt(4)) {
            case 0 -> "[" + document.written();
            case 1 -> document.written() + " 1";
            case 2 -> document.written() + "]";
            default -> "\"" + "a".repeat(random.nextInt(20));
          };
      if (random.nextBoolean()) {
        assertThat(read(broken)).as(broken).isNull();
      }
    }
  }

  @Test
  void aPathLeadsToTheSameValueWhileReading() {
    int found = 0;
    for (int attempt = 0; attempt < 2000; attempt++) {
      byte[] text = document(3).written().getBytes(StandardCharsets.UTF_8);
      JsonPath path = JsonPath.compile("$" + step() + (random.nextBoolean() ? step() : ""));
      String expected =
          print(path.find(requireNonNull(reader.read(text, 0, text.length)), 0, new JsonBuilder()));
      JsonValue reached = reader.read(text, 0, text.length, path);
      assertThat(reader.wasWellFormed()).isTrue();
      assertThat(
              print(
                  reached == null
                      ? null
                      : path.find(reached, path.forwardSteps(), new JsonBuilder())))
          .isEqualTo(expected);
      found += expected.isEmpty() ? 0 : 1;
    }
    assertThat(found).isGreaterThan(50);
  }

  private String step() {
    return List.of(".k0", ".k1", "[0]", "[1]", "[-1]", "[*]", ".*").get(random.nextInt(7));
  }

  private Document document(int depth) {
    int kind = depth == 0 ? 0 : random.nextInt(3);
    if (kind == 0) {
      // Long strings make the offsets wide.
      String scalar =
          random.nextInt(200) == 0
              ? "\"" + "x".repeat(random.nextInt(2) * 70_000 + 300) + "\""
              : SCALARS.get(random.nextInt(SCALARS.size()));
      return new Document(scalar, scalar);
    }
    List<String> written = new ArrayList<>();
    Map<String, String> printed = new TreeMap<>();
    int size = random.nextInt(random.nextInt(20) == 0 ? 40 : 4);
    for (int i = 0; i < size; i++) {
      Document child = document(depth - 1);
      String key = kind == 1 ? "" : "\"k" + random.nextInt(size) + "\": ";
      written.add(key + child.written());
      printed.putIfAbsent(kind == 1 ? "" + (100 + i) : key, key + child.printed());
    }
    String brackets = kind == 1 ? "[%s]" : "{%s}";
    return new Document(
        brackets.replace("%s", String.join("\n,", written)),
        brackets.replace("%s", String.join(", ", printed.values())));
  }

  private @Nullable JsonValue read(String text) {
    byte[] bytes = ("!" + text + "!").getBytes(StandardCharsets.UTF_8);
    return reader.read(bytes, 1, bytes.length - 1);
  }

  private static String print(@Nullable JsonValue value) {
    return value == null ? "" : JsonPrinter.print(value, new TextBuilder()).toString();
  }
}
