package dev.sheaf.server.sql;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Statements that run in order on an empty node, with the answers that they must give.
///
/// A line `-- case: title` starts a case. A statement ends with a semicolon at the end of a line,
/// and may be followed, there or on the next line, by `-- =>` and one of:
///
/// - rows, with `;` between them and `|` between values, which must be in order only if the query
///   ends in an ORDER BY;
/// - `empty`;
/// - `error`, `error CODE`, or `error CODE: part of the message`.
///
/// A statement with no answer must succeed.
record SqlCase(String title, List<Step> steps) {
  private static final Pattern ERROR = Pattern.compile("error(?: ([A-Z_]+)(?:: (.*))?)?");
  private static final Pattern QUERY =
      Pattern.compile("(?is)(?!.*\\b(INSERT|UPDATE|DELETE)\\s)(SELECT|WITH|\\()");
  private static final String CASE = "-- case:";
  private static final String ANSWER = "-- =>";

  /// `place` is the file and line, and `answer` is null if there is none.
  record Step(String place, String sql, String answer) {}

  static List<SqlCase> parse(String file, List<String> lines) {
    List<SqlCase> cases = new ArrayList<>(List.of(new SqlCase(file, new ArrayList<>())));
    StringBuilder pending = new StringBuilder();
    for (int number = 1; number <= lines.size(); number++) {
      String line = lines.get(number - 1).strip();
      if (line.startsWith(CASE)) {
        cases.add(new SqlCase(line.substring(CASE.length()).strip(), new ArrayList<>()));
      }
      List<Step> steps = cases.getLast().steps();
      int answer = line.indexOf(ANSWER);
      boolean isComment = line.startsWith("--");
      String sql = isComment ? "" : answer < 0 ? line : line.substring(0, answer).strip();
      pending.append(sql).append('\n');
      if (sql.matches(".*;(\\s+--[^']*)?")) {
        steps.add(new Step(file + ":" + number, pending.toString().strip(), null));
        pending.setLength(0);
      }
      if (answer == 0 || (answer > 0 && !isComment)) {
        assertThat(pending.toString()).as("%s:%d lacks a semicolon", file, number).isBlank();
        Step last = steps.removeLast();
        steps.add(
            new Step(last.place(), last.sql(), line.substring(answer + ANSWER.length()).strip()));
      }
    }
    assertThat(pending.toString()).as("The end of %s lacks a semicolon", file).isBlank();
    cases.removeIf(each -> each.steps().isEmpty());
    return cases;
  }

  /// Reports every step that went wrong. `afterUpdate` runs after each statement without rows.
  void check(SqlClient client, Runnable afterUpdate) {
    report(steps.stream().flatMap(step -> failureOf(step, client, afterUpdate).stream()));
  }

  /// Runs each query with a join once after each of these SET statements, and all else after the
  /// first.
  void checkJoinsInEachWay(List<String> settings, SqlClient client, Runnable afterUpdate) {
    List<String> failures = new ArrayList<>();
    for (Step step : steps) {
      client.run(settings.getFirst());
      for (String setting : joins(step, client) ? settings : settings.subList(0, 1)) {
        client.run(setting);
        failureOf(step, client, afterUpdate)
            .ifPresent(wrong -> failures.add(setting + ": " + wrong));
      }
    }
    report(failures.stream());
  }

  private static boolean joins(Step step, SqlClient client) {
    try {
      return QUERY.matcher(step.sql).lookingAt()
          && client.run("EXPLAIN " + step.sql).lines().stream()
              .anyMatch(line -> line.contains("JOIN"));
    } catch (SheafException _) {
      return false;
    }
  }

  private static void report(Stream<String> failures) {
    List<String> all = failures.toList();
    if (!all.isEmpty()) {
      throw new AssertionError(String.join("\n", all));
    }
  }

  private static Optional<String> failureOf(Step step, SqlClient client, Runnable afterUpdate) {
    Matcher error = ERROR.matcher(step.answer() == null ? "" : step.answer());
    String wrong = null;
    try {
      SqlClient.Result result = client.run(step.sql());
      if (result.fields().isEmpty()) {
        afterUpdate.run();
      }
      String rows = result.rows().isEmpty() ? "empty" : String.join(";", result.lines());
      if (step.answer() != null && (error.matches() || !sameRows(step, rows))) {
        wrong = rows;
      }
    } catch (SheafException e) {
      if (!error.matches() || !isExpected(e, error.group(1), error.group(2))) {
        boolean isBug = e.code() == ErrorCode.INTERNAL;
        wrong =
            "error "
                + e.code()
                + ": "
                + (isBug ? Throwables.getStackTraceAsString(e) : e.getMessage());
      }
    }
    return Optional.ofNullable(wrong)
        .map(
            got ->
                "%s: %s%n  expected: %s%n   but got: %s"
                    .formatted(
                        step.place(), step.sql(), Objects.toString(step.answer(), "success"), got));
  }

  private static boolean isExpected(SheafException failure, String code, String text) {
    return code == null
        ? failure.code() != ErrorCode.INTERNAL
        : failure.code().name().equals(code)
            && (text == null || failure.getMessage().contains(text));
  }

  private static boolean sameRows(Step step, String rows) {
    return isOrdered(step.sql())
        ? step.answer().equals(rows)
        : sorted(step.answer()).equals(sorted(rows));
  }

  private static List<String> sorted(String rows) {
    return Splitter.on(';').splitToStream(rows).sorted().toList();
  }

  private static boolean isOrdered(String sql) {
    int order = sql.toUpperCase(Locale.ROOT).lastIndexOf("ORDER BY");
    return order >= 0
        && sql.substring(order).chars().map(each -> each == '(' ? 1 : each == ')' ? -1 : 0).sum()
            == 0;
  }
}
