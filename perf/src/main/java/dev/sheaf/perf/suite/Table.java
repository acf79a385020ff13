package dev.sheaf.perf.suite;

import dev.sheaf.exec.arrow.ArrowTypes;
import dev.sheaf.exec.type.Field;
import dev.sheaf.planner.catalog.TableDefinition;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;

/// Generated rows, which come in the order of the table's sort key.
///
/// @param definition Sheaf's CREATE TABLE; the peers take the columns from `fields`
/// @param rows starts on them afresh, for each engine
public record Table(String name, List<Field> fields, String definition, Supplier<Filler> rows) {
  public interface Filler {
    /// Replaces the contents of `root` with the next rows, at most `count`, or none at the end.
    void fill(VectorSchemaRoot root, int count);
  }

  /// Rows that can be made from their numbers.
  interface NumberedRows {
    void fill(VectorSchemaRoot root, long first, int count);
  }

  static Supplier<Filler> numbered(long total, NumberedRows rows) {
    return () -> {
      AtomicLong next = new AtomicLong();
      return (root, most) -> {
        int count = (int) Math.min(most, total - next.get());
        rows.fill(root, next.getAndAdd(count), count);
      };
    };
  }

  /// A CREATE TABLE for these columns, followed by `clauses`.
  static String define(String name, List<Field> fields, String clauses) {
    return "CREATE TABLE %s (%s) %s".formatted(name, columns(fields), clauses);
  }

  /// The columns as any engine's CREATE TABLE lists them.
  public static String columns(List<Field> fields) {
    return fields.stream()
        .map(field -> field.name() + " " + field.type() + (field.nullable() ? "" : " NOT NULL"))
        .collect(Collectors.joining(", "));
  }

  /// The definition as Sheaf understands it, from which the peers take the order and partitions.
  public TableDefinition layout() {
    return EmptyCatalog.definitionOf(definition);
  }

  /// The columns of the sort key, with commas between them; empty if there is none.
  public String sortKey() {
    TableDefinition layout = layout();
    return layout.namesOf(layout.sortColumnIds());
  }

  public Schema schema() {
    return ArrowTypes.toArrow(fields);
  }
}
