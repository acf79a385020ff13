package dev.sheaf.server.load;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.numbering.KeyNumbers;
import dev.sheaf.exec.numbering.NumberedKey;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.LazyBatch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.store.schema.StoredColumn;
import dev.sheaf.store.schema.TabletSchema;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Numbers the strings of a load's columns for as long as each has few. Their values are then moved
/// and held as a byte or two, and their segments' dictionaries are found without hashing.
final class RepeatedStrings {
  /// A load whose first batch is smaller is likely to be small.
  private static final int LEAST_ROWS = 1024;

  /// Numberings lie outside a load's share of memory, so each must be a trifle to the budget.
  private static final long BUDGET_BYTES_PER_COLUMN = 16 << 20;

  private final TabletSchema schema;
  private final Workspace workspace;

  /// By column. Those that have turned out to have many strings stay here, for their earlier rows.
  private final Map<Integer, KeyNumbers> numberings = new ConcurrentHashMap<>();

  private final Set<Integer> stillFew = ConcurrentHashMap.newKeySet();
  private volatile boolean chosen;

  RepeatedStrings(TabletSchema schema, Workspace workspace) {
    this.schema = schema;
    this.workspace = workspace;
  }

  /// The numbering that a column's vector holds numbers of, if it does.
  @Nullable KeyNumbers numberingOf(int column, Vector values) {
    return values instanceof IntegerVector ? numberings.get(column) : null;
  }

  /// The writer needs the values of keys, and of rows that it copies whole.
  private synchronized void choose(Batch first) {
    if (!chosen && first.rows() >= LEAST_ROWS && !schema.rowCopy()) {
      long most = workspace.memory().budget().limit() / BUDGET_BYTES_PER_COLUMN;
      for (int at = 0; at < schema.columns().size() && numberings.size() < most; at++) {
        StoredColumn column = schema.columns().get(at);
        if (column.type().isText()
            && Stream.of(schema.sortKey(), schema.key(), schema.sequence())
                .noneMatch(ids -> ids.contains(column.id()))) {
          numberings.put(at, KeyNumbers.ofFewStrings(workspace));
          stillFew.add(at);
        }
      }
    }
    chosen = true;
  }

  /// One thread's way in.
  final class Coder {
    private final Map<Integer, NumberedKey> coders = new HashMap<>();

    /// The batch with numbers in place of the strings that have them. Valid until the next call.
    Batch code(Batch batch) {
      if (!chosen) {
        choose(batch);
      }
      return stillFew.isEmpty()
          ? batch
          : new LazyBatch(batch.rows(), batch.columnCount(), at -> code(at, batch.column(at)));
    }

    private Vector code(int column, Vector values) {
      if (!stillFew.contains(column)) {
        return values;
      }
      IntegerVector numbers =
          coders
              .computeIfAbsent(
                  column, _ -> new NumberedKey(requireNonNull(numberings.get(column)), workspace))
              .numbers(values);
      if (numbers == null) {
        stillFew.remove(column);
        return values;
      }
      return values instanceof ConstantVector
          ? new ConstantVector(numbers, values.length())
          : numbers;
    }
  }
}
