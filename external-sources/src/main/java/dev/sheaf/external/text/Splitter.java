package dev.sheaf.external.text;

import dev.sheaf.external.file.Faults;
import dev.sheaf.external.value.Cells;
import java.util.List;

/// Finds the values in the rows of block after block. Used by one thread.
public interface Splitter<F extends TextFile> {
  void start(Block block, F file);

  /// Resets `cells`, and gives it the block's next rows. False if there were no more.
  boolean next(Cells cells, Faults faults);

  /// The columns so far. Where the rows name their own, there may be more after each [#next].
  List<String> columns();
}
