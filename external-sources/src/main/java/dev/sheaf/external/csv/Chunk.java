package dev.sheaf.external.csv;

import dev.sheaf.external.file.Morsel;

/// Whole rows of a CSV file, from byte `start` to before byte `end`.
///
/// @param firstLine the number, in the file, of the line at `start`
record Chunk(CsvFile file, long start, long end, long firstLine, long rows) implements Morsel {
  @Override
  public long bytes() {
    return end - start;
  }
}
