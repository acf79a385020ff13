package dev.sheaf.perf.engine;

import dev.sheaf.perf.suite.Table;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/// Finds the text columns that have few values, from a table's first rows.
final class RepetitiveColumns {
  /// Large, since rows that are near in the sort order tend to be alike.
  private static final int SAMPLE_ROWS = 1 << 20;

  /// Up to here ClickHouse's manual recommends LowCardinality.
  private static final int MOST_VALUES = 10_000;

  private static final int LEAST_ROWS_PER_VALUE = 10;

  private RepetitiveColumns() {}

  static Set<String> of(Table table) throws IOException {
    Map<String, Set<Integer>> hashesByColumn = new HashMap<>();
    table.fields().stream()
        .filter(field -> field.type().isText())
        .forEach(field -> hashesByColumn.put(field.name(), new HashSet<>()));
    int rows = 0;
    try (BufferAllocator allocator = new RootAllocator();
        TableReader batches = new TableReader(table, allocator)) {
      VectorSchemaRoot batch = batches.getVectorSchemaRoot();
      while (rows < SAMPLE_ROWS && !hashesByColumn.isEmpty() && batches.loadNextBatch()) {
        hashesByColumn.forEach(
            (name, hashes) -> add((VarCharVector) batch.getVector(name), hashes));
        hashesByColumn.values().removeIf(hashes -> hashes.size() > MOST_VALUES);
        rows += batch.getRowCount();
      }
    }
    int most = rows / LEAST_ROWS_PER_VALUE;
    hashesByColumn.values().removeIf(hashes -> hashes.size() > most);
    return hashesByColumn.keySet();
  }

  private static void add(VarCharVector column, Set<Integer> hashes) {
    for (int row = 0; row < column.getValueCount() && hashes.size() <= MOST_VALUES; row++) {
      hashes.add(Arrays.hashCode(column.get(row)));
    }
  }
}
