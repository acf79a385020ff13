package dev.sheaf.external.csv;

import dev.sheaf.external.file.InputFile;

/// A CSV file, and where the table's columns are in its rows.
record CsvFile(InputFile input, Header header, int[] positions) {}
