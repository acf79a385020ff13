package dev.sheaf.planner.syntax;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.planner.catalog.ColumnMerge;
import dev.sheaf.planner.catalog.KeyModel;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What CREATE TABLE says of a table, as it was written. An absent list is empty.
public record TableClauses(
    List<Column> columns,
    List<Index> indexes,
    @Nullable KeyModel model,
    List<Name> key,
    List<Name> sortKey,
    @Nullable Partitioning partitioning,
    @Nullable Bucketing bucketing,
    List<Property> properties,
    String comment) {

  public static final TableClauses NONE =
      new TableClauses(List.of(), List.of(), null, List.of(), List.of(), null, null, List.of(), "");

  /// A column, which only in CREATE TABLE AS may lack a type.
  public record Column(
      Name name,
      @Nullable DataType type,
      @Nullable Boolean nullable,
      @Nullable Default value,
      String comment,
      boolean inKey,
      ColumnMerge merge,
      long autoIncrementFrom) {}

  public record Default(Term term, String sql) {}

  public record Index(Name name, List<Name> columns, boolean unique, String comment) {}

  public record Property(String key, String value, Location location) {}

  /// No columns means random buckets, and 0 buckets an automatic number.
  public record Bucketing(List<Name> columns, int buckets) {}

  /// PARTITION BY, whose `keys` are columns or a function of one.
  public record Partitioning(
      Method method, boolean automatic, List<Term> keys, List<Partition> partitions) {}

  public enum Method {
    RANGE,
    LIST,
    EXPRESSION
  }

  public sealed interface Partition {
    Location location();
  }

  /// A range, which with no `lower` starts where the one before it ends.
  public record Range(Name name, @Nullable List<Term> lower, List<Term> upper, Location location)
      implements Partition {}

  public record Listed(Name name, List<List<Term>> keys, Location location) implements Partition {}

  /// A run of ranges of one length.
  public record Stepped(
      List<Term> start, List<Term> end, long step, @Nullable String unit, Location location)
      implements Partition {}
}
