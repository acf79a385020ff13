package dev.sheaf.perf.suite;

import java.util.function.IntFunction;

/// A query that every engine understands, whose rows have one right order.
///
/// @param text the SQL of each run, from 0, with literals that change from one to the next
public record Query(String name, IntFunction<String> text) {
  public String sql(int run) {
    return text.apply(run);
  }
}
