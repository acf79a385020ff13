package dev.sheaf.perf.suite;

import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// A query to time. Its rows have one right order.
///
/// @param text the SQL of each run, from 0, with literals that change from one to the next
/// @param peerText the same in the peer's dialect, or null if the peer cannot ask it
/// @param check how its answers are compared
public record Query(
    String name, IntFunction<String> text, @Nullable IntFunction<String> peerText, Check check) {
  public sealed interface Check {
    record EveryRun() implements Check {}

    /// The timed query only sums its values up, so this one, which lists them, is compared too.
    record Also(Query detail) implements Check {}

    /// The engines rightly differ, as on random numbers and estimates.
    record Never() implements Check {}
  }

  /// A query that every engine understands.
  public Query(String name, IntFunction<String> text) {
    this(name, text, text, new Check.EveryRun());
  }

  public static Query fixed(String name, String sql, String peerSql) {
    return new Query(name, _ -> sql, _ -> peerSql, new Check.EveryRun());
  }

  public String sql(int run) {
    return text.apply(run);
  }

  public Optional<String> sql(int run, boolean forPeer) {
    return Optional.ofNullable(forPeer ? peerText : text).map(each -> each.apply(run));
  }
}
