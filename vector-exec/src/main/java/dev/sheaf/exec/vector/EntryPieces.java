package dev.sheaf.exec.vector;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// Goes through the entries of some rows in order, in pieces that are no larger than a batch.
///
///     for (pieces.start(maps); pieces.next(); ) {
///       use(pieces.of(maps, 0));
///     }
public final class EntryPieces {
  private final Workspace workspace;
  private final List<GatheredBatch> gathered = new ArrayList<>();
  private int[] lengths = new int[0];
  private int[] starts = new int[1];
  private int[] owners = new int[0];
  private int rows;
  private int from;
  private int count;
  private int firstRow;
  private boolean ownersKnown;

  public EntryPieces(Workspace workspace) {
    this.workspace = workspace;
  }

  public void start(Entries entries) {
    start(entries.lengths(), entries.rows());
  }

  /// Takes so many entries of each row, with NULLs for those that it lacks.
  public void start(int[] wanted, int rowCount) {
    lengths = wanted;
    rows = rowCount;
    starts = starts.length > rows ? starts : new int[rows + 1];
    var _ = EntriesBuffer.layOut(lengths, rows, starts);
    from = 0;
    count = 0;
    firstRow = 0;
  }

  /// Moves to the next piece, if there is one.
  public boolean next() {
    from += count;
    count = Math.min(Batch.MAX_ROWS, total() - from);
    ownersKnown = false;
    return count > 0;
  }

  public boolean hasNext() {
    return from + count < total();
  }

  /// The entries of all pieces.
  public int total() {
    return starts[rows];
  }

  /// The entries of earlier pieces.
  public int from() {
    return from;
  }

  public int count() {
    return count;
  }

  /// How many entries of all pieces come before a row's.
  public int start(int row) {
    return starts[row];
  }

  /// The row of each entry of the piece. Not to be changed.
  public int[] owners() {
    if (!ownersKnown) {
      findOwners();
      ownersKnown = true;
    }
    return owners;
  }

  /// An entry's position in its row, from 0, once [#owners] has been called.
  public int position(int entry) {
    return from + entry - starts[owners[entry]];
  }

  /// The piece's parts, which are valid until the next call with this `slot`.
  public Batch of(Entries entries, int slot) {
    int[] own = entries.lengths();
    if (entries.dense() && isAsLong(own)) {
      return new SlicedBatch(entries.parts(), from, count);
    }
    while (gathered.size() <= slot) {
      gathered.add(new GatheredBatch(workspace));
    }
    int[] positions = gathered.get(slot).reserve(count);
    int[] rowOf = owners();
    for (int entry = 0; entry < count; entry++) {
      int position = position(entry);
      positions[entry] =
          GatheredBatch.absentUnless(
              position < own[rowOf[entry]], entries.starts()[rowOf[entry]] + position);
    }
    return gathered.get(slot).gatherOrNull(entries.parts(), count);
  }

  @SuppressWarnings("ReferenceEquality") // It spares comparing them for every piece.
  private boolean isAsLong(int[] others) {
    return others == lengths || Arrays.equals(others, 0, rows, lengths, 0, rows);
  }

  /// Marks where each row starts and carries the marks on, since a loop over each row's few entries
  /// would mispredict its end.
  private void findOwners() {
    owners = owners.length < count ? new int[count] : owners;
    while (count > 0 && starts[firstRow + 1] <= from) {
      firstRow++;
    }
    Arrays.fill(owners, 0, count, firstRow);
    for (int row = firstRow + 1; row < rows && starts[row] < from + count; row++) {
      owners[starts[row] - from] = row;
    }
    for (int entry = 1, owner = firstRow; entry < count; entry++) {
      owner = Math.max(owner, owners[entry]);
      owners[entry] = owner;
    }
  }
}
