package dev.sheaf.server.cli;

import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.statement.Session;
import io.grpc.Context;
import java.io.IOException;
import java.util.regex.Pattern;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;

/// The interactive shell. Ctrl-C cancels a statement, or drops one that is being typed.
final class Shell {
  private static final Pattern EXIT = Pattern.compile("(?i)\\s*(exit|quit|\\\\q)\\s*;?\\s*");

  private Shell() {}

  static void run(Connection connection, OutputFormat format) throws IOException {
    try (Terminal terminal = TerminalBuilder.builder().system(true).build()) {
      LineReader reader =
          LineReaderBuilder.builder()
              .terminal(terminal)
              .parser(new UntilSemicolon())
              .variable(LineReader.SECONDARY_PROMPT_PATTERN, "    -> ")
              // Otherwise JLine acts on the ! and \ of a statement.
              .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
              .option(LineReader.Option.INSERT_TAB, true)
              .build();
      terminal
          .writer()
          .println("End a statement with a semicolon. Ctrl-C cancels, and Ctrl-D or exit leaves.");
      for (String text = read(reader); !EXIT.matcher(text).matches(); text = read(reader)) {
        execute(text, connection, format, terminal);
        terminal.flush();
      }
    }
  }

  /// Whether the text ends with a semicolon that is outside any string, name or comment.
  static boolean isComplete(String text) {
    if (text.isBlank() || EXIT.matcher(text).matches()) {
      return true;
    }
    try {
      // More text would then start a statement of its own.
      return Session.split(text + "\nx").size() > Session.split(text).size();
    } catch (SheafException _) {
      return false;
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

  private static void execute(
      String text, Connection connection, OutputFormat format, Terminal terminal) {
    try (Context.CancellableContext calls = Context.current().withCancellation()) {
      terminal.handle(Terminal.Signal.INT, _ -> calls.cancel(null));
      calls.run(
          () -> Session.split(text).forEach(sql -> format.run(sql, connection, terminal.writer())));
    } catch (SheafException e) {
      terminal.writer().println(Terminals.describe(e));
    }
  }

  private static final class UntilSemicolon implements Parser {
    private final Parser words = new DefaultParser();

    @Override
    public ParsedLine parse(String line, int cursor, ParseContext context) {
      if (context == ParseContext.ACCEPT_LINE && !isComplete(line)) {
        throw new EOFError(-1, -1, "The statement has no semicolon yet");
      }
      return words.parse(line, cursor, ParseContext.COMPLETE);
    }
  }
}
