package dev.sheaf.planner.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// A query as it was written.
public record Query(Body body, List<SortItem> order, @Nullable Term offset, @Nullable Term limit) {
  public sealed interface Body {}

  public record Select(
      boolean distinct,
      List<SelectItem> items,
      @Nullable Relation from,
      @Nullable Term where,
      List<Term> groupBy,
      @Nullable Term having)
      implements Body {}

  public record Values(List<List<Term>> rows) implements Body {}

  public sealed interface SelectItem {}

  /// `*`, or with a qualifier `t.*`.
  public record AllColumns(List<Name> qualifier, Location location) implements SelectItem {}

  /// One column of the result, which without an alias is named after its `text`.
  public record SingleColumn(Term term, @Nullable String alias, String text)
      implements SelectItem {}

  public record SortItem(Term term, boolean descending, boolean nullsFirst) {}

  /// Something that may follow FROM.
  public sealed interface Relation {}

  public record TableName(List<Name> name) implements Relation {}

  public record TableFunction(Name name, List<Term> arguments) implements Relation {}

  public record Subquery(Query query) implements Relation, Body {}

  public record Aliased(Relation relation, Name alias, List<Name> columns) implements Relation {}
}
