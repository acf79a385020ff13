package dev.sheaf.exec.sort;

import dev.sheaf.exec.pipeline.Operator;
import dev.sheaf.exec.scan.RuntimeFilter;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Vector;
import java.util.NavigableSet;
import java.util.TreeSet;

/// Watches the rows on their way into a grouping, of whose groups a top N by one key is wanted.
/// Once N values of that key have gone by, the scan may drop all rows with later ones. Any N will
/// do, so a few rows of each batch are enough.
public record LeadingValues(SortKey key, int count, RuntimeFilter filter) implements Operator {
  public static final int MAX_COUNT = 10_000;

  @Override
  public Instance open() {
    NavigableSet<Value> leading = new TreeSet<>(key::compare);
    int sample = Math.clamp(4L * count, 64, 1024);
    return batch -> {
      Vector values = batch.column(key.column());
      boolean changed = false;
      for (int row = 0; row < batch.rows(); row += Math.ceilDiv(batch.rows(), sample)) {
        Value value = values.get(row);
        if ((leading.size() < count || key.compare(value, leading.last()) < 0)
            && leading.add(value)) {
          changed = true;
          if (leading.size() > count) {
            leading.removeLast();
          }
        }
      }
      if (changed && leading.size() == count) {
        filter.narrow(key.before(leading.last(), /* orTied= */ true));
      }
      return new Step.NeedsInput(batch);
    };
  }
}
