package dev.sheaf.external.csv;

import com.google.common.base.CharMatcher;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.external.file.ColumnNames;
import dev.sheaf.external.file.InputFile;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/// The line that names a CSV file's columns. One that shows the file to be of another dialect is
/// refused, since the file would be read as something that it is not.
///
/// @param spaced whether each comma has a space after it
record Header(ColumnNames columns, boolean spaced) {
  static final String NOT_UTF_8 = "is not UTF-8; save the file as CSV in UTF-8";
  static final String SPACE_BEFORE_QUOTE =
      "has a space before its opening quote; remove the spaces after the commas";

  private static final CharMatcher OTHER_SEPARATORS = CharMatcher.anyOf(";|\t");

  static Header read(InputFile file) {
    try (Records records = new Records(file, 0, file.size(), 1)) {
      if (!records.nextNotBlank()) {
        throw file.error(ErrorCode.INVALID_INPUT, "the file is empty, without even a header");
      }
      List<String> names = new ArrayList<>();
      for (int field = 0; field < records.fieldCount(); field++) {
        names.add(name(records, field));
      }
      boolean spaced =
          names.size() > 1 && IntStream.range(1, names.size()).allMatch(records::startsWithSpace);
      return new Header(new ColumnNames(file, names), spaced);
    }
  }

  private static String name(Records records, int field) {
    String name = CharMatcher.whitespace().trimFrom(records.text(field));
    if (!records.isUtf8(field) || name.indexOf('\0') >= 0) {
      throw records.error(ErrorCode.INVALID_INPUT, "the header " + NOT_UTF_8);
    }
    if (records.isQuotedAfterSpaces(field)) {
      throw records.error(ErrorCode.INVALID_INPUT, "the header " + SPACE_BEFORE_QUOTE);
    }
    int separator = OTHER_SEPARATORS.indexIn(name);
    if (separator >= 0 && !records.isQuoted(field)) {
      throw records.error(
          ErrorCode.INVALID_INPUT,
          "the fields seem to be separated by %s; separate them with commas"
              .formatted(
                  name.charAt(separator) == '\t' ? "tabs" : "'" + name.charAt(separator) + "'"));
    }
    if (!name.isEmpty()) {
      return name;
    }
    // pandas and R write their row labels under no name.
    if (field == 0 && records.fieldCount() > 1) {
      return "column1";
    }
    throw records.error(
        ErrorCode.INVALID_INPUT,
        "column %d has no name; the header must be the first line, and not end in a comma"
            .formatted(field + 1));
  }
}
