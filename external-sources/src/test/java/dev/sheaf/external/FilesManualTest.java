package dev.sheaf.external;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FilesManualTest {
  private static final Pattern EXAMPLE =
      Pattern.compile("(?m)^\\| `(.+)` \\| ([A-Z][A-Z0-9(,)]+) \\|");

  @Test
  void theExamplesOfInferenceHaveTheirTypes(@TempDir Path folder) throws IOException {
    String manual = Files.readString(Path.of(System.getProperty("sheaf.root"), "docs", "files.md"));
    List<MatchResult> examples = EXAMPLE.matcher(manual).results().toList();

    assertThat(examples).hasSizeGreaterThan(10);
    for (MatchResult example : examples) {
      String text = "v\tw\n" + example.group(1).replace("` `", "\tx\n") + "\tx";
      assertThat(Tables.schema(Tables.open(Files.writeString(folder.resolve("a.csv"), text))))
          .as(example.group(1))
          .containsExactly("v " + example.group(2), "w VARCHAR");
    }
  }
}
