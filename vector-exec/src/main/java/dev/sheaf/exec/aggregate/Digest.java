package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.RealVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.util.Arrays;

/// An approximate percentile from a t-digest: values in clusters, which are the smaller the nearer
/// they are to either end. An entry is a cluster's mean and weight, and a row is a cluster of one.
///
/// Libraries keep a digest in objects of some size, which neither spill nor suit a million groups.
final class Digest extends Log {
  private static final int ENTRY_BYTES = 2 * Double.BYTES;

  private final double fraction;
  private final double compression;
  private final VectorBuffer flat;
  private double[] means = new double[0];
  private double[] weights = new double[0];
  private double total;

  Digest(double fraction, double compression, Workspace workspace) {
    super((long) (2 * compression * ENTRY_BYTES));
    this.fraction = fraction;
    this.compression = compression;
    this.flat = workspace.newVectorBuffer();
  }

  @Override
  public void add(States states, Groups groups, Batch values) {
    RealVector reals = (RealVector) flat.flatten(values.column(0));
    for (int row = 0; row < groups.count(); row++) {
      double value = reals.getDouble(row);
      if (!Double.isNaN(value)) {
        put(append(states, groups.get(row), ENTRY_BYTES), value + 0.0, 1);
      }
    }
  }

  @Override
  void compact(Blobs blobs, long word) {
    int count = sort(word);
    long entry = Blobs.data(word);
    double before = 0;
    for (int first = 0, next; first < count; first = next, entry += ENTRY_BYTES) {
      double share = before / total;
      double most = 2 * Math.PI * total / compression * Math.sqrt(share * (1 - share));
      double mean = means[first];
      double weight = weights[first];
      // The last stays apart, as the first does, so that both extremes are exact.
      for (next = first + 1; next < count - 1 && weight + weights[next] <= most; next++) {
        if (Double.isInfinite(mean) != Double.isInfinite(means[next])) {
          break;
        }
        weight += weights[next];
        mean = Percentiles.interpolate(mean, means[next], weights[next] / weight);
      }
      put(entry, mean, weight);
      before += weight;
    }
    blobs.resize(word, entry - Blobs.data(word));
  }

  @Override
  public Vector results(States states, Groups groups, VectorBuffer into) {
    Results results = new Results(into, groups.count());
    for (int i = 0; i < groups.count(); i++) {
      int count = sort(states.at(groups.get(i), 0));
      if (count == 0) {
        results.setNull(i);
      } else {
        results.set(i, percentile(count));
      }
    }
    return results.asReals();
  }

  /// A cluster's mean stands at the middle of its ranks.
  private double percentile(int count) {
    double wanted = (total - 1) * fraction;
    double rank = (weights[0] - 1) / 2;
    for (int i = 0; i < count - 1; i++) {
      double step = (weights[i] + weights[i + 1]) / 2;
      if (wanted < rank + step) {
        return Percentiles.interpolate(means[i], means[i + 1], Math.max(0, wanted - rank) / step);
      }
      rank += step;
    }
    return means[count - 1];
  }

  /// Loads a state's clusters in order, and returns how many there are.
  private int sort(long word) {
    int count = Blobs.length(word) / ENTRY_BYTES;
    if (means.length < count) {
      means = new double[count + count / 4];
      weights = new double[means.length];
    }
    long entries = Blobs.data(word);
    for (int i = 0; i < count; i++) {
      means[i] = Memory.getDouble(entries + (long) ENTRY_BYTES * i);
    }
    Arrays.sort(means, 0, count);
    Arrays.fill(weights, 0, count, 1);
    total = count;
    for (long entry = entries; entry < entries + (long) ENTRY_BYTES * count; entry += ENTRY_BYTES) {
      double more = Memory.getDouble(entry + Double.BYTES) - 1;
      if (more > 0) {
        spread(Memory.getDouble(entry), more, count);
        total += more;
      }
    }
    return count;
  }

  /// Of clusters with one mean, each finds a place of its own, so that none grows unduly.
  private void spread(double mean, double more, int count) {
    int low = 0;
    for (int high = count - 1; low < high; ) {
      int middle = (low + high) >>> 1;
      if (means[middle] < mean || (means[middle] == mean && weights[middle] > 1)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    weights[low] += more;
  }

  private static void put(long entry, double mean, double weight) {
    Memory.putDouble(entry, mean);
    Memory.putDouble(entry + Double.BYTES, weight);
  }
}
