package dev.sheaf.exec.join;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.Workspace;

/// The rows of each group side by side. Filled by one thread, they are in the order of the table.
final class GroupLists {
  private final long groupOfRow;
  private final int rows;

  /// An int for each group, with a zero before the first: at first its size, then its start, and
  /// once its rows are in, its end.
  private final long ends;

  private final long members;

  /// Adds the phases that fill it.
  GroupLists(long groupOfRow, int rows, Phases phases, Workspace workspace) {
    this.groupOfRow = groupOfRow;
    this.rows = rows;
    this.ends = workspace.newBuffer().reserveZeroed(4L * (rows + 1)) + 4;
    this.members = workspace.newBuffer().reserve(4L * rows);
    phases.addForRows(rows, (from, to) -> claim(from, to, false));
    phases.add(this::sizesToStarts);
    phases.addForRows(rows, (from, to) -> claim(from, to, true));
  }

  int start(int group) {
    return end(group - 1);
  }

  int end(int group) {
    return Memory.getInt(ends + 4L * group);
  }

  int row(int position) {
    return Memory.getInt(members + 4L * position);
  }

  /// Takes a place for each row in its group, with one atomic step for each run of a group's rows.
  private void claim(int from, int to, boolean write) {
    for (int row = from; row < to; ) {
      int group = Memory.getInt(groupOfRow + 4L * row);
      int end = row + 1;
      while (end < to && Memory.getInt(groupOfRow + 4L * end) == group) {
        end++;
      }
      long place = members + 4L * Memory.getAndAddInt(ends + 4L * group, end - row);
      for (int i = 0; write && i < end - row; i++) {
        Memory.putInt(place + 4L * i, row + i);
      }
      row = end;
    }
  }

  private void sizesToStarts() {
    for (int group = 0, start = 0; group < rows; group++) {
      int size = end(group);
      Memory.putInt(ends + 4L * group, start);
      start += size;
    }
  }
}
