package dev.sheaf.exec.join;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.eval.Evaluator;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.value.StatementTime;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.GatheredBatch;
import dev.sheaf.exec.vector.SelectedBatch;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Joins batch after batch of left rows with one table, on one thread. Its output is lazy: a left
/// column is read only for the rows that found their key, and a right one only when asked for.
final class Prober {
  static final Batch NOTHING = Batch.of(0, List.of());

  private final JoinSpec spec;
  private final JoinTable table;
  private final RightSummary summary;
  private final KeyIndex.Lookup lookup;
  private final @Nullable Pairs pairs;
  private final @Nullable NearestSearch nearest;
  private final @Nullable Evaluator condition;
  private final SelectedBatch hitBatch;
  private final GatheredBatch leftOfPairs;
  private final GatheredBatch rightOfPairs;
  private final SelectedBatch passed;
  private final LoneRows loneRows;
  private final long[] found = new long[Bits.words(Batch.MAX_ROWS)];
  private final long[] matched = new long[Bits.words(Batch.MAX_ROWS)];
  private int[] groups = new int[0];
  private int[] passedRows = new int[0];

  private Batch input = NOTHING;
  private Batch hits = NOTHING;
  private boolean pairsPending;
  private boolean loneRowsPending;

  Prober(
      JoinSpec spec,
      JoinTable table,
      RightSummary summary,
      StatementTime time,
      Workspace workspace) {
    GroupLists lists = table.lists();
    Nearest asOf = spec.nearest();
    this.spec = spec;
    this.table = table;
    this.summary = summary;
    this.lookup = table.index().newLookup(workspace);
    this.pairs =
        lists == null || asOf != null ? null : new Pairs(lists, !spec.kind().outputsRight());
    this.nearest = asOf == null ? null : new NearestSearch(asOf, table, workspace);
    this.condition =
        spec.hasCondition() ? new Evaluator(List.of(spec.condition()), time, workspace) : null;
    this.hitBatch = new SelectedBatch(workspace);
    this.leftOfPairs = new GatheredBatch(workspace);
    this.rightOfPairs = new GatheredBatch(workspace);
    this.passed = new SelectedBatch(workspace);
    this.loneRows = new LoneRows(spec, workspace);
  }

  /// A bit for each row of the present batch that has matched. Where the right input takes several
  /// tables, the caller carries these from one to the next.
  long[] matched() {
    return matched;
  }

  void start(Batch batch) {
    Bits.fill(matched, batch.rows(), false);
    resume(batch, true);
  }

  /// Starts on a batch whose earlier matches are in [#matched].
  ///
  /// @param lastTable whether a row that has not matched after this never will
  void resume(Batch batch, boolean lastTable) {
    int rows = batch.rows();
    JoinKind kind = spec.kind();
    input = batch;
    loneRowsPending = lastTable && (kind.keepsUnmatchedLeft() || kind == JoinKind.LEFT_SEMI);
    pairsPending = false;
    lookup.find(spec.leftKeys(batch), rows, found);
    if (nearest != null || !kind.outputsRight()) {
      Bits.andNot(found, matched, rows);
    }
    if (spec.needsRows()) {
      findGroups();
    }
    if (!checksEachPair()) {
      Bits.or(matched, found, rows);
    }
  }

  boolean hasNext() {
    return pairsPending || loneRowsPending;
  }

  /// The next part of the output, which may have no rows.
  Batch next() {
    if (pairsPending) {
      return nextPairs();
    }
    loneRowsPending = false;
    return loneRows.ofLeft(input, matched, summary);
  }

  private boolean checksEachPair() {
    return condition != null || spec.kind() == JoinKind.SINGLE;
  }

  private void findGroups() {
    hits = hitBatch.select(input, found);
    int count = hits.rows();
    if (count == 0) {
      return;
    }
    if (groups.length < count) {
      groups = new int[Math.min(2 * count, Batch.MAX_ROWS)];
    }
    int[] positions = hitBatch.selection().positions();
    lookup.groups(positions, count, groups);
    if (nearest != null) {
      nearest.pick(input, positions, count, groups, found);
      hits = hitBatch.select(input, found);
    }
    if (spec.tracksRight() && condition == null) {
      table.mark(groups, count);
    }
    pairsPending = spec.needsPairs() && hits.rows() > 0;
    if (pairs != null) {
      pairs.start(groups, count);
    }
  }

  private Batch nextPairs() {
    int count = pairs == null ? hits.rows() : pairs.next(matched, hitBatch.selection().positions());
    pairsPending = pairs != null && pairs.hasNext();
    if (count == 0) {
      return NOTHING;
    }
    int[] rightRows = pairs == null ? groups : pairs.right;
    Batch joined =
        new SideBySide(
            pairs == null ? hits : leftOfPairs.gather(hits, pairs.left, 0, count),
            rightOfPairs.gather(table.output(), rightRows, 0, count));
    if (!checksEachPair()) {
      return joined;
    }
    Batch output = joined;
    if (condition == null) {
      passed.selection().selectAll(count);
    } else {
      var _ = condition.evaluate(joined);
      output = passed.select(joined, condition.trueRows(0));
    }
    noteMatches(passed.selection(), rightRows);
    return spec.outputsPairs() ? output : NOTHING;
  }

  private void noteMatches(Selection passing, int[] rightRows) {
    JoinKind kind = spec.kind();
    if (kind == JoinKind.INNER) {
      return;
    }
    int[] positions = hitBatch.selection().positions();
    int[] chosen = passing.positions();
    if (passedRows.length < passing.count()) {
      passedRows = new int[Math.min(2 * passing.count(), Batch.MAX_ROWS)];
    }
    for (int i = 0; i < passing.count(); i++) {
      int position = positions[pairs == null ? chosen[i] : pairs.left[chosen[i]]];
      if (kind == JoinKind.SINGLE && Bits.get(matched, position)) {
        throw new SheafException(
            ErrorCode.INVALID_VALUE,
            "A subquery that stands for one value gave more than one row; aggregate it or add LIMIT 1");
      }
      Bits.set(matched, position);
      passedRows[i] = rightRows[chosen[i]];
    }
    if (spec.tracksRight()) {
      table.mark(passedRows, passing.count());
    }
  }
}
