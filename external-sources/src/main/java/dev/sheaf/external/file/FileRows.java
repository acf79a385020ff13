package dev.sheaf.external.file;

import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Files of one format, whose columns are known. It holds nothing open, and may be read many times.
public interface FileRows {
  List<Field> fields();

  /// An estimate, where only reading them would tell.
  long rows();

  /// Starts one reading, of the columns at these positions.
  Reading read(List<Integer> columns, Workspace workspace);

  /// What a user should know of how the files were understood.
  default List<String> remarks() {
    return List.of();
  }

  interface Reading {
    /// How many cursors could be kept busy.
    int parallelism();

    Cursor newCursor();
  }

  /// Takes morsels in turn with the other cursors of its reading.
  interface Cursor extends AutoCloseable {
    /// Moves to the next morsel, or returns null. No two cursors do this at once.
    @Nullable Morsel claim();

    /// The morsel's next rows, or null after its last. There may be none.
    @Nullable Batch next(Faults faults);

    /// Where a row of the last batch is in its file, from 1: a line of text, or else a row.
    long line(int row);

    /// A row of the last batch as it is written, if the format is text.
    default @Nullable String text(int row) {
      return null;
    }

    @Override
    void close();
  }

  /// A part of a file that can be read by itself.
  ///
  /// @param bytes about how many it has on disk
  record Morsel(InputFile file, long bytes) {}
}
