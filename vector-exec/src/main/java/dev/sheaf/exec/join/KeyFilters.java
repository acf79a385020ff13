package dev.sheaf.exec.join;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Multimap;
import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.domain.Range;
import dev.sheaf.exec.scan.KeySet;
import dev.sheaf.exec.scan.RuntimeFilter;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Rows;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Tells the scans on a join's left which keys the right has: as a list if they are few, and
/// otherwise as a range and a bitmap or bloom filter.
final class KeyFilters {
  /// As many as a scan will look up in its indexes.
  private static final int MOST_LISTED = 256;

  /// A scan tests so few ranges faster than any set.
  private static final int FEW_RANGES = 4;

  /// A larger bloom filter misses the cache as the table itself does, and saves nothing.
  private static final int LARGEST_BLOOM = 1 << 22;

  private final List<JoinKey> keys;
  private final Workspace workspace;
  private final Multimap<Integer, RuntimeFilter> filtersByKey = ArrayListMultimap.create(0, 1);

  KeyFilters(List<JoinKey> keys, Workspace statement) {
    this.keys = keys;
    this.workspace = statement;
  }

  void add(int key, RuntimeFilter filter) {
    filtersByKey.put(key, filter);
  }

  boolean wants(int key) {
    return filtersByKey.containsKey(key);
  }

  /// Where the sets live. It outlasts the table, since a scan may.
  Workspace workspace() {
    return workspace;
  }

  /// Adds the phases that settle a key's filters.
  ///
  /// @param bitmap of `values`, if they suit one
  void publish(int key, FlatVector values, @Nullable KeyBitmap bitmap, Phases phases) {
    if (!wants(key)) {
      return;
    }
    boolean withNull = keys.get(key).nullSafe() && values.mayHaveNulls();
    boolean listed = values.length() <= MOST_LISTED;
    Domain domain = (listed ? listOf(values) : rangeOf(values)).withNull(withNull);
    boolean exact = listed && domain.ranges().size() <= FEW_RANGES;
    KeySet set =
        bitmap != null || exact || values.length() > LARGEST_BLOOM
            ? bitmap
            : new KeyBloom(values, phases, workspace);
    phases.add(
        () -> {
          boolean redundant = exact || (bitmap != null && bitmap.isFull());
          filtersByKey.get(key).forEach(filter -> filter.settle(domain, redundant ? null : set));
        });
  }

  private static Domain listOf(FlatVector values) {
    return Domain.ofValues(IntStream.range(0, values.length()).mapToObj(values::get).toList());
  }

  private static Domain rangeOf(FlatVector values) {
    if (values instanceof IntegerVector integers) {
      return Domain.of(Range.closed(Value.of(integers.min()), Value.of(integers.max())));
    }
    int least = -1;
    int greatest = -1;
    for (int row = 0; row < values.length(); row++) {
      if (!values.isNull(row)) {
        least = least < 0 || Rows.compare(values, row, values, least) < 0 ? row : least;
        greatest = greatest < 0 || Rows.compare(values, row, values, greatest) > 0 ? row : greatest;
      }
    }
    return least < 0
        ? Domain.NONE
        : Domain.of(Range.closed(values.get(least), values.get(greatest)));
  }
}
