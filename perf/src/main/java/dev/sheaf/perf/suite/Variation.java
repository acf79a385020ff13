package dev.sheaf.perf.suite;

import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Hashes;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarCharVector;

/// Makes a suite's data less obliging, and asks further queries of it, to show whether a gain is
/// general. The sets hold names of columns.
///
/// @param sparse keys that are scattered over their whole type. Rows that were made in the order of
///   one then arrive in no order
/// @param nullable these are NULL in a tenth of the rows
/// @param longer these have a long prefix in common, unless they are empty
record Variation(Set<String> sparse, Set<String> nullable, Set<String> longer) {
  static final Variation NONE = new Variation(Set.of(), Set.of(), Set.of());

  private static final String PREFIX = "as recorded by the system of origin/";

  /// Odd, so that no two keys become one.
  private static final long SCATTER = 0x9E3779B97F4A7C15L;

  private static final Pattern LAST_ORDER =
      Pattern.compile("(?is)(order\\s+by\\s)([^()]+?)(\\s+limit\\s[^()]*)?\\s*$");

  /// What becomes of a BIGINT.
  long key(String column, long value) {
    return sparse.contains(column) ? value * SCATTER : value;
  }

  /// What becomes of an INT.
  int key(String column, int value) {
    return (int) key(column, (long) value);
  }

  String text(String column, String value) {
    return longer.contains(column) ? PREFIX + value : value;
  }

  /// The suite on changed data, with the queries of its file in `varied` as well.
  Suite applyTo(Suite suite, QueryTemplate.Literals literals) {
    if (equals(NONE)) {
      return suite;
    }
    List<Query> queries = new ArrayList<>(suite.queries());
    queries.addAll(QueryFile.read("varied/" + suite.name() + ".sql", literals));
    return new Suite(
        suite.name() + "-varied",
        suite.size(),
        suite.tables().stream().map(this::applyTo).toList(),
        suite.setUp(),
        queries.stream().map(Variation::withNullsLast).toList());
  }

  private Table applyTo(Table table) {
    List<Field> fields = new ArrayList<>();
    String definition = table.definition();
    for (Field field : table.fields()) {
      boolean hasNulls = nullable.contains(field.name());
      fields.add(new Field(field.name(), field.type(), hasNulls));
      if (hasNulls) {
        definition = definition.replaceFirst("(\\b" + field.name() + " \\S+) NOT NULL", "$1");
      }
    }
    return new Table(table.name(), fields, definition, () -> changed(table.rows().get()), false);
  }

  private Table.Filler changed(Table.Filler original) {
    AtomicLong rows = new AtomicLong();
    return (root, count) -> {
      original.fill(root, count);
      long first = rows.getAndAdd(root.getRowCount());
      for (FieldVector column : root.getFieldVectors()) {
        if (sparse.contains(column.getName())) {
          scatter(column);
        }
        if (longer.contains(column.getName())) {
          lengthen((VarCharVector) column);
        }
        if (nullable.contains(column.getName())) {
          addNulls(column, first);
        }
      }
    };
  }

  private void scatter(FieldVector column) {
    for (int row = 0; row < column.getValueCount(); row++) {
      if (column instanceof IntVector ints) {
        ints.set(row, key(column.getName(), ints.get(row)));
      } else {
        BigIntVector longs = (BigIntVector) column;
        longs.set(row, key(column.getName(), longs.get(row)));
      }
    }
  }

  private void lengthen(VarCharVector column) {
    String[] values = new String[column.getValueCount()];
    Arrays.setAll(values, row -> new String(column.get(row), StandardCharsets.UTF_8));
    column.reset();
    for (int row = 0; row < values.length; row++) {
      String value = values[row].isEmpty() ? "" : text(column.getName(), values[row]);
      column.setSafe(row, value.getBytes(StandardCharsets.UTF_8));
    }
    column.setValueCount(values.length);
  }

  private static void addNulls(FieldVector column, long firstRow) {
    long seed = (long) column.getName().hashCode() << Integer.SIZE;
    for (int row = 0; row < column.getValueCount(); row++) {
      if (Hashes.ofLong(seed + firstRow + row) % 10 == 0) {
        column.setNull(row);
      }
    }
  }

  /// The engines differ in where they put NULLs unasked.
  private static Query withNullsLast(Query query) {
    Query changed = query;
    for (Dialect dialect : query.texts().keySet()) {
      changed = changed.respelled(dialect, Variation::withNullsLast);
    }
    return changed;
  }

  private static String withNullsLast(String sql) {
    return LAST_ORDER
        .matcher(sql)
        .replaceFirst(
            order ->
                "$1"
                    + Matcher.quoteReplacement(order.group(2).replace(",", " NULLS LAST,"))
                    + " NULLS LAST$3");
  }
}
