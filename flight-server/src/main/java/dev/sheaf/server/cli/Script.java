package dev.sheaf.server.cli;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.parse.Lexicon;
import dev.sheaf.planner.parse.Lexicon.Word;
import dev.sheaf.server.statement.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Statements as a person wrote them. Each ends with a semicolon, with `\G`, or with the text.
final class Script {
  private static final String VERTICAL = "\\G";
  private static final Pattern PLACE =
      Pattern.compile("(?<=\\(|at )line (\\d{1,9}), column (\\d{1,9})(?=\\)$|:)");

  /// Of a long line, this much is shown on each side of an error.
  private static final int CONTEXT = 36;

  private final String text;
  private final List<Word> words;

  /// @param start where it is in the script
  /// @param isVertical whether it ended with `\G`, and so wants each value on a line of its own
  record Statement(String sql, int start, boolean isVertical) {}

  Script(String text) {
    this.text = text;
    this.words = Lexicon.words(text);
  }

  /// Whether its last statement has been ended, and nothing after that is left open.
  boolean isComplete() {
    // More text would then start a statement of its own.
    return new Script(text + "\nx").statements().size() > statements().size();
  }

  /// Stops at the first that fails, whose error then points into the script.
  void forEach(Consumer<Statement> action) {
    for (Statement statement : statements()) {
      try {
        action.accept(statement);
      } catch (SheafException e) {
        throw pointed(e, statement);
      }
    }
  }

  private List<Statement> statements() {
    List<Statement> statements = new ArrayList<>();
    int from = 0;
    for (int i = 0; i + 1 < words.size(); i++) {
      if (text.startsWith(VERTICAL, words.get(i).start())
          && words.get(i + 1).end() == words.get(i).end() + 1) {
        addStatements(from, words.get(i).start(), true, statements);
        from = words.get(i + 1).end();
      }
    }
    addStatements(from, text.length(), false, statements);
    return statements;
  }

  private void addStatements(int from, int to, boolean lastIsVertical, List<Statement> statements) {
    List<String> found = Session.split(text.substring(from, to));
    int at = from;
    for (int i = 0; i < found.size(); i++) {
      int start = text.indexOf(found.get(i), at);
      statements.add(new Statement(found.get(i), start, lastIsVertical && i == found.size() - 1));
      at = start + found.get(i).length();
    }
  }

  /// The error, with its place counted from the start of the script, and marked in its line.
  private SheafException pointed(SheafException error, Statement statement) {
    Matcher place = PLACE.matcher(error.getMessage());
    int at =
        place.find()
            ? offsetOf(
                statement, Integer.parseInt(place.group(1)), Integer.parseInt(place.group(2)))
            : -1;
    if (at < 0) {
      return error;
    }
    int lineStart = text.lastIndexOf('\n', at - 1) + 1;
    int lineEnd = CharMatcher.anyOf("\r\n").indexIn(text + "\n", at);
    int wordEnd =
        words.stream()
            .filter(word -> word.start() == at)
            .mapToInt(Word::end)
            .findFirst()
            .orElse(at);
    int from = Math.max(lineStart, at - CONTEXT);
    int markEnd = Math.min(Math.min(wordEnd, lineEnd), at + CONTEXT);
    int to = Math.min(lineEnd, markEnd + CONTEXT);
    String before = (from > lineStart ? "…" : "") + shown(from, at);
    String message =
        "%s\n  %s%s%s\n  %s%s"
            .formatted(
                place.replaceFirst(
                    "line %d, column %d"
                        .formatted(
                            1 + CharMatcher.is('\n').countIn(text.substring(0, at)),
                            1 + text.codePointCount(lineStart, at))),
                before,
                shown(at, to),
                to < lineEnd ? "…" : "",
                " ".repeat(Terminals.width(before)),
                "^".repeat(Math.max(1, Terminals.width(shown(at, markEnd)))));
    return new SheafException(error.code(), message, error);
  }

  /// Negative if the statement has no such place, as when the error is about a view's text.
  private int offsetOf(Statement statement, int line, int column) {
    List<String> lines = Splitter.on('\n').splitToList(statement.sql);
    if (line < 1 || line > lines.size()) {
      return -1;
    }
    String wanted = lines.get(line - 1);
    if (column < 1 || column > wanted.codePointCount(0, wanted.length()) + 1) {
      return -1;
    }
    int before = lines.subList(0, line - 1).stream().mapToInt(each -> each.length() + 1).sum();
    return statement.start + before + wanted.offsetByCodePoints(0, column - 1);
  }

  private String shown(int from, int to) {
    return Terminals.printable(text.substring(from, to).replace('\t', ' '));
  }
}
