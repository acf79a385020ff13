package dev.sheaf.external.file;

import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.catalog.ExternalTable;
import java.util.List;

/// One or more files of one format, seen as a table whose columns are in the order of the first. It
/// holds nothing open, and may be read many times, by many threads.
public interface FileTable extends ExternalTable {
  /// The rows come in the order of the files.
  @Override
  FileScan open(List<Integer> columns, Workspace workspace);

  /// Says what the files are, for [#description].
  static String describe(String format, List<InputFile> files) {
    return files.size() + " " + format + (files.size() == 1 ? " file" : " files");
  }
}
