package dev.sheaf.store.segment;

import dev.sheaf.store.io.Input;
import dev.sheaf.store.io.Output;
import java.util.List;

/// A segment's table of contents.
///
/// @param sortKey the ids of the columns that order the rows
record Footer(List<Integer> sortKey, List<ColumnFooter> columns) {
  static Footer read(Input in) {
    return new Footer(in.getList(Input::getInt), in.getList(ColumnFooter::read));
  }

  void write(Output out) {
    out.putList(sortKey, (id, _) -> out.putInt(id));
    out.putList(columns, ColumnFooter::write);
  }
}
