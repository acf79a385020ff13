package dev.sheaf.server.cli;

import com.google.common.base.CharMatcher;
import com.google.common.base.Suppliers;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.parse.Lexicon;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;
import org.jspecify.annotations.Nullable;

/// Offers what can stand at the cursor: tables where a table is due, and otherwise the columns of
/// the statement's tables, keywords and functions. It asks the server each time, so it is never
/// stale.
final class SqlCompleter implements Completer {
  private static final Set<String> BEFORE_TABLE =
      Set.of(
          "from", "join", "into", "update", "table", "view", "describe", "truncate", "overwrite");
  private static final Set<String> BEFORE_DATABASE = Set.of("use", "database", "schema");

  private final Connection connection;
  private final Supplier<List<String>> functions;

  SqlCompleter(Connection connection) {
    this.connection = connection;
    this.functions = Suppliers.memoize(() -> firstColumn("SHOW BUILTIN FUNCTIONS"));
  }

  @Override
  public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
    try {
      offer(line.line(), line.cursor() - line.wordCursor(), line.word(), candidates);
    } catch (SheafException _) {
      // There is no such database or table yet, or no server; running the statement will say so.
    }
  }

  private void offer(String text, int start, String typed, List<Candidate> candidates) {
    List<String> before = names(text.substring(0, start));
    String last = before.isEmpty() ? "" : before.getLast();
    if (last.equals(".") && before.size() > 1) {
      String owner = before.get(before.size() - 2);
      boolean isDatabase =
          firstColumn("SHOW DATABASES").stream().anyMatch(name -> Names.same(name, owner));
      addNames(
          isDatabase ? firstColumn("SHOW TABLES FROM " + Names.quote(owner)) : columns(text, owner),
          candidates);
    } else if (BEFORE_DATABASE.contains(last)) {
      addNames(firstColumn("SHOW DATABASES"), candidates);
    } else if (BEFORE_TABLE.contains(last) || before.equals(List.of("desc"))) {
      addNames(firstColumn("SHOW TABLES"), candidates);
      for (String database : firstColumn("SHOW DATABASES")) {
        candidates.add(partial(spelled(database) + "."));
      }
    } else {
      addNames(columns(text, null), candidates);
      if (!typed.isEmpty()) {
        boolean small = typed.equals(Names.key(typed));
        Lexicon.keywords()
            .forEach(word -> candidates.add(new Candidate(small ? Names.key(word) : word)));
        if (!before.isEmpty()) {
          functions.get().forEach(name -> candidates.add(partial(name + "(")));
        }
      }
    }
  }

  /// Those of the tables that the text names, or of all the database's while it names none.
  ///
  /// @param owner the name or alias of the only table that counts, or null
  private List<String> columns(String text, @Nullable String owner) {
    List<String> words = names(text);
    List<String> columns = new ArrayList<>();
    boolean namesTable = false;
    for (int i = 1; i < words.size(); i++) {
      if (BEFORE_TABLE.contains(words.get(i - 1))) {
        boolean qualified = i + 2 < words.size() && words.get(i + 1).equals(".");
        int at = qualified ? i + 2 : i;
        TableName table = new TableName(qualified ? words.get(i) : null, words.get(at));
        int alias = at + 1 < words.size() && words.get(at + 1).equals("as") ? at + 2 : at + 1;
        namesTable = true;
        if (owner == null
            || owner.equals(table.name())
            || (alias < words.size() && owner.equals(words.get(alias)))) {
          connection.describe(table).orElse(List.of()).forEach(field -> columns.add(field.name()));
        }
      }
    }
    return namesTable || owner != null || words.size() < 2
        ? columns
        : firstColumn(
            "SELECT DISTINCT column_name FROM information_schema.columns WHERE table_schema = database()");
  }

  private List<String> firstColumn(String query) {
    return connection.query(query).stream().map(List::getFirst).toList();
  }

  /// The text's words, in small letters and without their quotes.
  private static List<String> names(String text) {
    return Lexicon.words(text).stream()
        .filter(word -> word.kind() != Lexicon.Kind.COMMENT)
        .map(
            word ->
                CharMatcher.anyOf("`\"")
                    .trimFrom(Names.key(text.substring(word.start(), word.end()))))
        .toList();
  }

  private static void addNames(List<String> names, List<Candidate> candidates) {
    names.stream()
        .distinct()
        .filter(name -> name.equals(Terminals.printable(name)))
        .forEach(name -> candidates.add(new Candidate(spelled(name))));
  }

  private static String spelled(String name) {
    boolean plain =
        CharMatcher.anyOf("`\"").matchesNoneOf(name)
            && Lexicon.words(name)
                .equals(List.of(new Lexicon.Word(Lexicon.Kind.NAME, 0, name.length())));
    return plain ? name : Names.quote(name);
  }

  /// One that no space follows.
  private static Candidate partial(String text) {
    return new Candidate(text, text, null, null, null, null, false);
  }
}
