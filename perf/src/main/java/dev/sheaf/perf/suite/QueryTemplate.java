package dev.sheaf.perf.suite;

import java.util.function.IntFunction;
import java.util.regex.Pattern;

/// SQL in which `:name` stands for a literal that depends on the run.
record QueryTemplate(String sql, Literals literals) implements IntFunction<String> {
  private static final Pattern PLACEHOLDER = Pattern.compile(":([a-z_]+)");

  interface Literals {
    String literal(String name, int run);
  }

  @Override
  public String apply(int run) {
    return PLACEHOLDER.matcher(sql).replaceAll(match -> literals.literal(match.group(1), run));
  }
}
