package dev.sheaf.server.catalog;

import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/// How far the stored rows of a materialized view have followed its tables.
///
/// @param driverId as in [Materialization.Storage]
/// @param slices by id, but for those that have never been written
/// @param refreshedAt the epoch if it has never been refreshed
/// @param error why its last refresh failed, or empty
public record Coverage(long driverId, PMap<Long, Slice> slices, Instant refreshedAt, String error) {
  /// One slice. Its counts change only by sums, so that writes and a refresh may commit in any
  /// order; one that a write has passed by stays behind its partition until it is renewed.
  ///
  /// @param version the [PartitionState#version] that its rows amount to
  /// @param context the stamp of the view's other tables
  /// @param generation how often it has been renewed
  /// @param retractions how many writes have added such rows since
  /// @param settledRows how many rows it was renewed with
  public record Slice(
      long version, long context, long generation, long retractions, long settledRows) {
    static final Slice EMPTY = new Slice(1, 0, 0, 0, 0);
  }

  /// What to add to a slice's counts.
  ///
  /// @param renewal null if its rows are only added to
  public record Step(long versions, long retractions, @Nullable Renewal renewal) {}

  /// Says that other rows take the place of those that were seen in a `generation`.
  public record Renewal(long generation, long context, long rows) {}

  static Coverage none(long driverId) {
    return new Coverage(driverId, HashTreePMap.empty(), Instant.EPOCH, "");
  }

  public Slice slice(long id) {
    return slices.getOrDefault(id, Slice.EMPTY);
  }

  public boolean wasRefreshed() {
    return !refreshedAt.equals(Instant.EPOCH);
  }

  Coverage after(Map<Long, Step> steps) throws Refusal {
    PMap<Long, Slice> next = slices;
    for (Map.Entry<Long, Step> each : steps.entrySet()) {
      Slice old = slice(each.getKey());
      Step step = each.getValue();
      Renewal renewal = step.renewal;
      if (renewal != null && renewal.generation != old.generation) {
        throw Refusal.conflict("The view was refreshed meanwhile");
      }
      long version = old.version + step.versions;
      long retractions = old.retractions + step.retractions;
      next =
          next.plus(
              each.getKey(),
              renewal == null
                  ? new Slice(version, old.context, old.generation, retractions, old.settledRows)
                  : new Slice(
                      version, renewal.context, old.generation + 1, retractions, renewal.rows));
    }
    return new Coverage(driverId, next, refreshedAt, error);
  }

  Coverage without(Collection<Long> ids) {
    return new Coverage(driverId, slices.minusAll(ids), refreshedAt, error);
  }

  Coverage with(Instant time, String lastError) {
    return new Coverage(driverId, slices, time, lastError);
  }
}
