package dev.sheaf.planner.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// One WHEN of a MERGE. An UPDATE or a DELETE is one too.
///
/// @param columns those that get `values`; for an insert none means all, in order
/// @param values null for `*`: the source's columns that have the target's names
public record RowChange(
    Applies applies,
    @Nullable Term condition,
    Action action,
    List<Name> columns,
    @Nullable List<Term> values,
    Location location) {
  public enum Applies {
    MATCHED,
    ONLY_IN_SOURCE,
    ONLY_IN_TARGET
  }

  public enum Action {
    INSERT,
    UPDATE,
    DELETE
  }
}
