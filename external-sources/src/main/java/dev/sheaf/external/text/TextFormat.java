package dev.sheaf.external.text;

import dev.sheaf.external.value.Verdicts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What is particular to CSV or to JSON.
public interface TextFormat<F extends TextFile> {
  List<F> files();

  /// The columns, or null if only the rows tell.
  @Nullable List<String> columns();

  Verdicts.Habits habits();

  /// Makes one for a survey, which takes in every column that it meets.
  Splitter<F> newDiscoverer();

  /// Makes one for a reading.
  ///
  /// @param isGuess whether the rows may turn out to have other columns
  Splitter<F> newSplitter(List<String> columns, boolean isGuess);

  /// Refuses columns that show the layout to have been misunderstood.
  default void check(List<Verdicts.Column> columns) {}
}
