package dev.sheaf.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class OptionsManualTest {
  @Test
  void theReferenceHasEachCommandsHelp() throws IOException {
    Path page = Path.of(System.getProperty("sheaf.root"), "docs", "options.md");
    String text = Files.readString(page);
    StringBuilder expected = new StringBuilder(text.substring(0, text.indexOf("\n## sheaf ")));
    Sheaf.parser()
        .setUsageHelpWidth(110)
        .getSubcommands()
        .forEach(
            (name, command) ->
                expected.append(
                    "\n## sheaf %s\n\n```text\n%s```\n"
                        .formatted(name, command.getUsageMessage(CommandLine.Help.Ansi.OFF))));
    if (Boolean.getBoolean("sheaf.rewrite")) {
      Files.writeString(page, expected);
    }

    assertThat(page).as("-Dsheaf.rewrite=true writes it").hasContent(expected.toString());
  }
}
