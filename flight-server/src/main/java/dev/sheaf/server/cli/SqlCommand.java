package dev.sheaf.server.cli;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "sql",
    description =
        "Run SQL from -c, a file or standard input, or in a shell. A script stops at its first error.")
final class SqlCommand implements Callable<Integer> {
  @Mixin private ConnectionOptions target = new ConnectionOptions();

  @ArgGroup private Origin script = new Origin();

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "table, csv or json (default: table).")
  private OutputFormat format = OutputFormat.TABLE;

  static final class Origin {
    @Option(
        names = {"-c", "--command"},
        paramLabel = "SQL",
        description = "The statements to run.")
    private @Nullable String text;

    @Option(
        names = {"-f", "--file"},
        paramLabel = "FILE",
        description = "A file of statements to run.")
    private @Nullable Path file;
  }

  @Override
  public Integer call() throws IOException {
    if (script.text == null && script.file == null && Terminals.isInteractive()) {
      try (Connection connection = target.connect(true)) {
        Shell.run(connection, format);
      }
      return CommandLine.ExitCode.OK;
    }
    Script statements = new Script(readScript());
    try (Connection connection = target.connect(false)) {
      statements.forEach(statement -> format.run(statement, connection, Terminals.OUT));
    }
    return CommandLine.ExitCode.OK;
  }

  private String readScript() throws IOException {
    if (script.text != null) {
      return script.text;
    }
    try {
      byte[] bytes =
          script.file == null ? System.in.readAllBytes() : Files.readAllBytes(script.file);
      return StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (NoSuchFileException e) {
      throw new SheafException(ErrorCode.NOT_FOUND, "There is no file " + script.file, e);
    } catch (CharacterCodingException e) {
      throw new SheafException(ErrorCode.INVALID_INPUT, "The script is not UTF-8", e);
    }
  }
}
