package dev.sheaf.server.cli;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.parse.Redaction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.regex.Pattern;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.history.DefaultHistory;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStyle;
import org.jspecify.annotations.Nullable;

/// The interactive shell. Ctrl-C cancels a statement, or drops one that is being typed.
final class Shell {
  private static final Pattern EXIT = Pattern.compile("(?i)\\s*(exit|quit|\\\\q)\\s*;?\\s*");
  private static final String HISTORY_VARIABLE = "SHEAF_HISTORY";
  private static final String GREETING =
      "End a statement with a semicolon, or with \\G for a value on each line.\n"
          + "Tab completes, Ctrl-R searches, Ctrl-C cancels, and Ctrl-D or exit leaves.";

  private final Connection connection;
  private final OutputFormat format;
  private final Terminal terminal;

  private Shell(Connection connection, OutputFormat format, Terminal terminal) {
    this.connection = connection;
    this.format = format;
    this.terminal = terminal;
  }

  static void run(Connection connection, OutputFormat format) throws IOException {
    try (Terminal terminal = TerminalBuilder.builder().system(true).build()) {
      new Shell(connection, format, terminal).converse();
    }
  }

  private void converse() {
    LineReader reader =
        LineReaderBuilder.builder()
            .terminal(terminal)
            .parser(
                new StatementParser(
                    text -> EXIT.matcher(text).matches() || new Script(text).isComplete()))
            .highlighter(new SqlHighlighter())
            .history(new HistoryWithoutSecrets())
            .completer(new SqlCompleter(connection))
            .variable(LineReader.SECONDARY_PROMPT_PATTERN, "    -> ")
            .variable(LineReader.HISTORY_FILE, historyFile())
            // Otherwise JLine acts on the ! and \ of a statement.
            .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
            .option(LineReader.Option.INSERT_TAB, true)
            .option(LineReader.Option.CASE_INSENSITIVE, true)
            .option(LineReader.Option.COMPLETE_MATCHER_TYPO, false)
            .build();
    terminal.writer().println(GREETING);
    for (String text = read(reader); !EXIT.matcher(text).matches(); text = read(reader)) {
      try {
        new Script(text).forEach(this::execute);
      } catch (SheafException e) {
        terminal
            .writer()
            .println(
                new AttributedString(
                        Terminals.describe(e),
                        AttributedStyle.DEFAULT.foreground(AttributedStyle.RED))
                    .toAnsi(terminal));
      }
      terminal.flush();
    }
  }

  private void execute(Script.Statement statement) {
    Attendant attendant = new Attendant(connection, terminal);
    int width = terminal.getColumns() > 0 ? terminal.getColumns() : Integer.MAX_VALUE;
    format.summarize(
        attendant.run(statement.sql(), out -> format.printer(statement, out, width)),
        terminal.writer());
    if (attendant.wasInterrupted()) {
      throw new SheafException(
          ErrorCode.CANCELLED, "The statement had ended by then; none after it was run");
    }
  }

  /// Only its owner may read it, since statements hold data. Null if it cannot be made.
  private @Nullable Path historyFile() {
    String given = System.getenv(HISTORY_VARIABLE);
    Path file =
        given != null ? Path.of(given) : Path.of(System.getProperty("user.home"), ".sheaf_history");
    try {
      return Files.exists(file)
          ? file
          : Files.createFile(
              file,
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    } catch (IOException _) {
      terminal.writer().println("History is not kept, since " + file + " cannot be written.");
      return null;
    }
  }

  private static String read(LineReader reader) {
    try {
      return reader.readLine("sheaf> ");
    } catch (UserInterruptException _) {
      return "";
    } catch (EndOfFileException _) {
      return "exit";
    }
  }

  private static final class HistoryWithoutSecrets extends DefaultHistory {
    @Override
    public void add(Instant time, String line) {
      super.add(time, Redaction.of(line));
    }
  }
}
