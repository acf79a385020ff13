package dev.sheaf.external.csv;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.text.TextFile;

/// A CSV file, and where the table's columns are in its rows.
record CsvFile(InputFile input, Layout layout, int[] positions, EmptyRows emptyRows)
    implements TextFile {
  @Override
  public int preambleBytes() {
    return layout.preambleBytes();
  }

  @Override
  public long firstLine() {
    return layout.firstLine();
  }

  @Override
  public Cutter newCutter() {
    Marker marker = new Marker(layout.dialect());
    return (block, isLast) -> {
      int end = marker.mark(block, isLast);
      if (isLast && end < block.length()) {
        throw input.error(
            ErrorCode.INVALID_INPUT,
            block.lineAt(end),
            "a quote is opened and never closed, or the file is cut short");
      }
      return end;
    };
  }
}
