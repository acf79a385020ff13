package dev.sheaf.server.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.exec.error.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FilesTest {
  /// A statement, and the value that a comment after it says that it gives.
  private static final Pattern EXAMPLE =
      Pattern.compile("(?m)^([A-Z].* FILES\\(.*);\\n(?:-- (.*))?");

  @TempDir Path temporary;

  @Test
  void theManualsExamplesGiveWhatItSays() throws IOException {
    String manual = Files.readString(Path.of(System.getProperty("sheaf.root"), "docs", "files.md"));
    int start = manual.indexOf("```csv\n") + "```csv\n".length();
    Path files = temporary.resolve("files");
    Files.writeString(
        Files.createDirectories(files.resolve("sales")).resolve("monday.csv"),
        manual.substring(start, manual.indexOf("```", start)));
    List<MatchResult> examples = EXAMPLE.matcher(manual).results().toList();
    assertThat(examples).hasSize(5);

    try (Node node = Node.start(Sql.config(temporary.resolve("data")).withFilesFolder(files))) {
      Sql sql = new Sql(node);
      for (MatchResult example : examples) {
        if (example.group(2) == null) {
          assertThat(sql.update(example.group(1))).isEqualTo(2);
        } else {
          assertThat(sql.rows("SELECT CAST(v AS VARCHAR) FROM (" + example.group(1) + ") AS t(v)"))
              .containsExactly(example.group(2));
        }
      }
      assertThatThrownBy(() -> sql.rows("SELECT * FROM FILES('../data/node')"))
          .hasFieldOrPropertyWithValue("code", ErrorCode.PERMISSION_DENIED);
    }
  }
}
