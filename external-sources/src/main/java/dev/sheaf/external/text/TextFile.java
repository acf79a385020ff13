package dev.sheaf.external.text;

import dev.sheaf.external.file.InputFile;

/// A file of rows in text, whose layout is known.
public interface TextFile {
  InputFile input();

  /// The bytes of text, such as a header, that come before the first row.
  int preambleBytes();

  long firstLine();

  /// Starts a reading.
  Cutter newCutter();

  interface Cutter {
    /// Fills the masks of a block that starts with a row, and returns where its last whole row
    /// ends. After 0, it is given the same block again with more text.
    ///
    /// @param isLast whether the file ends with it
    int cut(Block block, boolean isLast);
  }
}
