package dev.sheaf.planner.parse;

import com.google.common.base.Splitter;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.session.Settings;
import dev.sheaf.planner.session.Variables;
import dev.sheaf.planner.syntax.Location;
import dev.sheaf.planner.syntax.Name;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;

/// The peers' hints. Those that only tune a peer are accepted, and have no effect.
final class Hints {
  private static final List<String> OF_JOINS =
      List.of("broadcast", "bucket", "colocate", "shuffle", "unreorder");

  private static final List<String> IN_COMMENTS =
      List.of("broadcast", "distribute", "leading", "ordered", "set_var", "shuffle");

  private static final Pattern HINT = Pattern.compile("(\\w++)\\s*+(?:\\(([^)]*+)\\)?)?");

  private Hints() {}

  static void checkJoinHint(Name hint) {
    check(hint.text(), OF_JOINS, hint.location());
  }

  static void checkComment(Token comment) {
    Location location = Tokens.location(comment);
    Matcher hint = HINT.matcher(comment.getText());
    while (hint.find()) {
      check(hint.group(1), IN_COMMENTS, location);
      if (Names.same(hint.group(1), "set_var") && hint.group(2) != null) {
        for (String assignment : Splitter.on(',').split(hint.group(2))) {
          String variable = assignment.split("=", 2)[0].replaceAll("['\"`\\s]", "");
          if (!Variables.hasNoEffect(variable)) {
            var _ = location.blame(() -> Variables.get(Settings.DEFAULT, variable));
            throw location.error(
                ErrorCode.NOT_SUPPORTED, "A hint cannot change %s; use SET", variable);
          }
        }
      }
    }
  }

  private static void check(String hint, List<String> known, Location location) {
    if (!known.contains(Names.key(hint))) {
      throw location.error(
          ErrorCode.NOT_FOUND, "There is no hint %s%s", hint, Names.suggest(hint, known));
    }
  }
}
