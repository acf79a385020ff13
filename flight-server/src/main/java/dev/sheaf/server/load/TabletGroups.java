package dev.sheaf.server.load;

import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.LazyColumns;
import dev.sheaf.exec.vector.SlicedBatch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.List;

/// A batch's rows, regrouped so that each tablet's are side by side in flat vectors, in their
/// original order. One object is reused from batch to batch.
final class TabletGroups {
  private final LazyColumns gathered;
  private final LazyColumns flattened;
  private Batch grouped = Batch.of(0, List.of());
  private int count;

  /// By group.
  private int[] tablets = new int[1];

  private int[] starts = new int[2];

  /// By tablet: zero between batches, so that a batch costs nothing for tablets that it misses.
  private int[] cursors = new int[0];

  private int[] positions = new int[0];

  TabletGroups(Workspace workspace) {
    this.gathered = new LazyColumns(workspace);
    this.flattened = new LazyColumns(workspace);
  }

  void setOne(Batch batch, int tablet) {
    count = 1;
    tablets[0] = tablet;
    starts[1] = batch.rows();
    moveColumns(batch);
  }

  /// @param tabletOfRow for each row, a number below `tabletCount`
  void set(Batch batch, int[] tabletOfRow, int tabletCount) {
    int rows = batch.rows();
    makeRoom(rows, tabletCount);
    count = 0;
    for (int row = 0; row < rows; row++) {
      if (cursors[tabletOfRow[row]]++ == 0) {
        tablets[count++] = tabletOfRow[row];
      }
    }
    for (int group = 0; group < count; group++) {
      starts[group + 1] = starts[group] + cursors[tablets[group]];
      cursors[tablets[group]] = starts[group];
    }
    for (int row = 0; row < rows; row++) {
      positions[cursors[tabletOfRow[row]]++] = row;
    }
    for (int group = 0; group < count; group++) {
      cursors[tablets[group]] = 0;
    }
    moveColumns(batch);
  }

  int count() {
    return count;
  }

  int tablet(int group) {
    return tablets[group];
  }

  Batch rows(int group) {
    return new SlicedBatch(grouped, starts[group], starts[group + 1] - starts[group]);
  }

  private void makeRoom(int rows, int tabletCount) {
    if (positions.length < rows) {
      positions = new int[rows];
      tablets = new int[rows];
      starts = new int[rows + 1];
    }
    if (cursors.length < tabletCount) {
      cursors = new int[2 * tabletCount];
    }
  }

  private void moveColumns(Batch batch) {
    List<Vector> columns = new ArrayList<>(batch.columnCount());
    for (int i = 0; i < batch.columnCount(); i++) {
      Vector column = batch.column(i);
      if (count > 1) {
        column = gathered.buffer(i).gather(column, positions, batch.rows());
      }
      columns.add(flattened.buffer(i).flatten(column));
    }
    grouped = Batch.of(batch.rows(), columns);
  }
}
