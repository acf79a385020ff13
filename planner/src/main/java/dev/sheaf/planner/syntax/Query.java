package dev.sheaf.planner.syntax;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.join.JoinKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A query as it was written. Chains of joins and of set operations are lists, so that nothing
/// recurses along them.
public record Query(
    With with, Body body, List<SortItem> order, @Nullable Term offset, @Nullable Term limit) {
  /// Each query adds several operators to a plan, so fewer may nest than expressions.
  public static final int MAX_NESTING = 32;

  public static void checkNesting(int depth, Location location) {
    if (depth > MAX_NESTING) {
      throw location.error(
          ErrorCode.LIMIT_EXCEEDED, "Queries nest more than %d levels deep", MAX_NESTING);
    }
  }

  public boolean sortsOrLimits() {
    return !order.isEmpty() || offset != null || limit != null;
  }

  public record With(boolean recursive, List<NamedQuery> queries) {
    public static final With NONE = new With(false, List.of());
  }

  public record NamedQuery(Name name, List<Name> columns, Query query) {}

  public sealed interface Body {}

  public record Select(
      boolean distinct,
      List<SelectItem> items,
      @Nullable Relation from,
      @Nullable Term where,
      @Nullable GroupBy groupBy,
      @Nullable Term having,
      List<NamedWindow> windows,
      @Nullable Term qualify)
      implements Body {
    /// `SELECT *`, from rows that the binder has at hand.
    public static Select all(@Nullable Term where) {
      List<SelectItem> star = List.of(new AllColumns(List.of(), List.of(), Location.START));
      return new Select(false, star, null, where, null, null, List.of(), null);
    }
  }

  public record Values(List<List<Term>> rows) implements Body {}

  /// Each step combines the rows so far with its operands.
  public record SetOperations(Body first, List<SetStep> steps) implements Body {}

  /// A run of one operator.
  public record SetStep(
      SetOperator operator, boolean all, List<Body> operands, Location location) {}

  public enum SetOperator {
    UNION,
    INTERSECT,
    EXCEPT
  }

  public sealed interface SelectItem {}

  /// `*`, or with a qualifier `t.*`.
  public record AllColumns(List<Name> qualifier, List<Name> except, Location location)
      implements SelectItem {}

  /// One column of the result, which without an alias is named after its `text`.
  public record SingleColumn(Term term, @Nullable String alias, String text)
      implements SelectItem {}

  public record SortItem(Term term, boolean descending, boolean nullsFirst) {}

  /// A plain GROUP BY has one set, and `GROUP BY ALL` has none.
  public record GroupBy(List<List<Term>> sets, Location location) {}

  public record NamedWindow(Name name, Window window) {}

  /// Something that may follow FROM.
  public sealed interface Relation {}

  /// No `partitions` means all, and no `asOf` the present. That is a time, unless it `isVersion`.
  public record TableName(
      List<Name> name, List<Name> partitions, @Nullable Term asOf, boolean isVersion)
      implements Relation {}

  public record TableFunction(Name name, List<Term> arguments, boolean withOrdinality)
      implements Relation {}

  public record Subquery(Query query, Location location) implements Relation, Body {}

  public record Aliased(Relation relation, Name alias, List<Name> columns) implements Relation {}

  /// A relation that may read the columns of those before it.
  public record Lateral(Relation relation) implements Relation {}

  public record Joins(Relation first, List<Join> steps) implements Relation {}

  /// Joins the rows so far with `right`. A comma is an inner join, and LATERAL VIEW a join with a
  /// table function.
  public record Join(JoinKind kind, boolean asOf, Relation right, Match match, Location location) {}

  /// How a join pairs rows.
  public sealed interface Match {}

  public record EveryPair() implements Match {}

  public record On(Term condition) implements Match {}

  public record Using(List<Name> columns) implements Match {}

  public record Natural(Location location) implements Match {}
}
