package dev.sheaf.perf.suite;

import static com.google.common.base.Preconditions.checkArgument;

import dev.sheaf.exec.arrow.ArrowTypes;
import dev.sheaf.exec.type.Field;
import dev.sheaf.planner.catalog.TableDefinition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;

/// Generated rows.
///
/// @param definition Sheaf's CREATE TABLE; the peers take the columns from `fields`
/// @param rows starts on them afresh, for each engine
/// @param inOrder whether they come in the order of the sort key
public record Table(
    String name, List<Field> fields, String definition, Supplier<Filler> rows, boolean inOrder) {
  public Table(String name, List<Field> fields, String definition, Supplier<Filler> rows) {
    this(name, fields, definition, rows, true);
  }

  private static final int SHUFFLED_ROWS = 1 << 14;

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

  /// The same rows, a batch here and a batch there.
  static Supplier<Filler> shuffled(long total, NumberedRows rows) {
    List<Long> starts = new ArrayList<>();
    for (long start = 0; start < total; start += SHUFFLED_ROWS) {
      starts.add(start);
    }
    Collections.shuffle(starts, new Random(1));
    return () -> {
      Iterator<Long> next = starts.iterator();
      return (root, most) -> {
        checkArgument(most >= SHUFFLED_ROWS);
        long start = next.hasNext() ? next.next() : total;
        rows.fill(root, start, (int) Math.min(SHUFFLED_ROWS, total - start));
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
