package dev.sheaf.store.compaction;

import dev.sheaf.store.rowset.Part;
import java.util.List;
import java.util.function.ToLongFunction;

/// Chooses which of a tablet's rowsets to merge: always the latest few, and so with luck all.
///
/// A rowset joins the merge only if it is not much larger than the later ones together. So a row is
/// rewritten a number of times that grows with the logarithm of the tablet's size, and the rowsets
/// that are left grow likewise. A tablet that nobody is writing to is tidied more eagerly.
public final class CompactionPolicy {
  /// Smaller rowsets cost about as much to rewrite as this.
  private static final long LEAST_BYTES = 256 << 10;

  /// A rowset has many small segments if it has more than this for each million rows.
  private static final int SEGMENTS_PER_MILLION = 4;

  public static final CompactionPolicy BUSY = new CompactionPolicy(5, 1, 4);
  public static final CompactionPolicy QUIET = new CompactionPolicy(2, 12, 16);

  private final int leastRowsets;
  private final int growth;
  private final int rowsPerDeleted;

  /// What the policy knows of a rowset.
  ///
  /// @param merged whether compaction made it
  public record Candidate(List<Part> parts, boolean merged) {
    long bytes() {
      return Math.max(LEAST_BYTES, sum(Part::bytes));
    }

    private long sum(ToLongFunction<Part> measure) {
      return parts.stream().mapToLong(measure).sum();
    }
  }

  private CompactionPolicy(int leastRowsets, int growth, int rowsPerDeleted) {
    this.leastRowsets = leastRowsets;
    this.growth = growth;
    this.rowsPerDeleted = rowsPerDeleted;
  }

  /// The position from which the rowsets, oldest first, should be merged; their number for none.
  public int firstToMerge(List<Candidate> rowsets) {
    int first = rowsets.size();
    long later = 0;
    for (int at = rowsets.size() - 1; at >= 0; at--) {
      Candidate rowset = rowsets.get(at);
      boolean fits = rowsets.size() - at >= leastRowsets && rowset.bytes() <= growth * later;
      if (fits || isWasteful(rowset)) {
        first = at;
      }
      later += rowset.bytes();
    }
    return first;
  }

  /// The position from which a cumulative compaction merges: all but a base that is larger.
  public static int firstAfterBase(List<Candidate> rowsets) {
    long total = rowsets.stream().mapToLong(Candidate::bytes).sum();
    return !rowsets.isEmpty() && 2 * rowsets.getFirst().bytes() > total ? 1 : 0;
  }

  private boolean isWasteful(Candidate rowset) {
    long rows = rowset.sum(Part::rows);
    return rowsPerDeleted * rowset.sum(part -> part.marks().count()) > rows
        || (!rowset.merged && rowset.parts.size() > SEGMENTS_PER_MILLION * (1 + rows / 1_000_000));
  }
}
