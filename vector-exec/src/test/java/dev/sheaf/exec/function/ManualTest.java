package dev.sheaf.exec.function;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.expr.Calls;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/// Writes the tables of `docs/functions.md`.
class ManualTest {
  private static final Path MANUAL = Path.of(System.getProperty("sheaf.root"), "docs/functions.md");
  private static final String MARKER =
      "<!-- The rest is generated from the declarations: run the tests with -Dsheaf.rewrite=true. -->\n";

  @Test
  void isCurrent() throws IOException {
    String manual = Files.readString(MANUAL);
    String current = manual.substring(0, manual.indexOf(MARKER)) + MARKER + tables();
    if (Boolean.getBoolean("sheaf.rewrite")) {
      Files.writeString(MANUAL, current);
    }
    assertThat(MANUAL).content(StandardCharsets.UTF_8).isEqualTo(current);
  }

  private static String tables() {
    StringBuilder text = new StringBuilder();
    groups(Calls.declarations(), Declaration::topic)
        .forEach(
            (topic, declarations) -> {
              text.append("\n## ").append(topic).append("\n\n| Function | Result |\n|---|---|\n");
              groups(declarations, each -> each.names().getFirst())
                  .values()
                  .forEach(overloads -> text.append(row(overloads)));
            });
    return text.toString();
  }

  private static Map<String, List<Declaration>> groups(
      List<Declaration> all, Function<Declaration, String> key) {
    return all.stream()
        .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
  }

  private static String row(List<Declaration> overloads) {
    String description =
        overloads.stream()
            .map(Declaration::description)
            .distinct()
            .collect(Collectors.joining(" "));
    assertThat(description).as("the description of %s", overloads).isNotBlank();
    List<String> aliases =
        overloads.stream().flatMap(each -> each.names().stream()).distinct().skip(1).toList();
    return "| %s | %s%s |\n"
        .formatted(
            overloads.stream()
                .map(ManualTest::usage)
                .distinct()
                .collect(Collectors.joining("<br>")),
            description.replace("|", "\\|"),
            aliases.isEmpty() ? "" : " Also `" + String.join("`, `", aliases) + "`.");
  }

  private static String usage(Declaration overload) {
    return "`"
        + overload.usage()
        + "`"
        + (overload.result().isEmpty() ? "" : " → `" + overload.result() + "`");
  }
}
