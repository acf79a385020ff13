package dev.sheaf.perf.suite;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// A query to time. Its rows have one right order.
///
/// @param texts the SQL of each run, from 0, with literals that change from one to the next. An
///   engine whose dialect is absent cannot ask it
/// @param check how its answers are compared
public record Query(String name, Map<Dialect, IntFunction<String>> texts, Check check) {
  public sealed interface Check {
    record EveryRun() implements Check {}

    /// The timed query only sums its values up, so this one, which lists them, is compared too.
    record Also(Query detail) implements Check {}

    /// The engines rightly differ, as on random numbers and estimates.
    record Never() implements Check {}
  }

  /// A query that the peers spell alike.
  ///
  /// @param peerText null if no peer can ask it
  public Query(
      String name, IntFunction<String> text, @Nullable IntFunction<String> peerText, Check check) {
    this(
        name,
        peerText == null
            ? Map.of(Dialect.SHEAF, text)
            : Map.of(Dialect.SHEAF, text, Dialect.DUCKDB, peerText, Dialect.CLICKHOUSE, peerText),
        check);
  }

  /// A query that every engine understands.
  public Query(String name, IntFunction<String> text) {
    this(name, text, text, new Check.EveryRun());
  }

  public static Query fixed(String name, String sql, String peerSql) {
    return new Query(name, _ -> sql, _ -> peerSql, new Check.EveryRun());
  }

  /// The query with its text in one dialect changed.
  public Query respelled(Dialect dialect, UnaryOperator<String> change) {
    IntFunction<String> text = requireNonNull(texts.get(dialect));
    Map<Dialect, IntFunction<String>> changed = new EnumMap<>(texts);
    changed.put(dialect, run -> change.apply(text.apply(run)));
    return new Query(name, changed, check);
  }

  /// The query as one that an engine cannot ask, however it is spelled.
  public Query without(Dialect dialect) {
    return new Query(name, Maps.filterKeys(texts, each -> each != dialect), check);
  }

  /// Sheaf's text.
  public String sql(int run) {
    return sql(run, Dialect.SHEAF).orElseThrow();
  }

  public Optional<String> sql(int run, Dialect dialect) {
    return Optional.ofNullable(texts.get(dialect)).map(text -> text.apply(run));
  }
}
