package dev.sheaf.external.export;

import com.google.common.base.CharMatcher;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.csv.FormulaGuard;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;

/// Writes CSV. Names and text are always in quotes, by which a load tells `"007"` from 7, and the
/// empty string from NULL.
final class CsvOutput extends TextOutput {
  private final byte[] separator;
  private final boolean guardsFormulas;

  /// Whether a number or a time could hold the separator.
  private final boolean quotesAll;

  private final TextBuilder text = new TextBuilder();

  CsvOutput(
      List<Field> fields,
      byte[] separator,
      WriteOptions options,
      OutputStream stream,
      Workspace workspace) {
    super(fields, stream, workspace);
    this.separator = separator;
    this.guardsFormulas = options.guardsFormulas();
    String written = new String(separator, StandardCharsets.UTF_8);
    if (CharMatcher.anyOf("\"\r\n").matchesAnyOf(written)) {
      throw new SheafException(
          ErrorCode.INVALID_VALUE, "The column_separator cannot hold a quote or a line break");
    }
    this.quotesAll = written.matches("[-+.: \\w].*");
    for (int column = 0; options.hasHeader() && column < fields.size(); column++) {
      addQuoted(text.clear().append(fields.get(column).name()), guardsFormulas);
      if (column == fields.size() - 1) {
        out.append('\n');
      } else {
        out.append(separator, 0, separator.length);
      }
    }
  }

  @Override
  void writeRow(int row) {
    for (int column = 0; column < rows.columns(); column++) {
      if (column > 0) {
        out.append(separator, 0, separator.length);
      }
      Datum value = rows.at(row, column);
      if (value.isNull) {
        continue;
      }
      boolean isBytes = value.type.physical() == PhysicalType.BYTES;
      if (isBytes || quotesAll) {
        addQuoted(form.plain(value, text.clear()), guardsFormulas && value.type.isText());
      } else {
        form.plain(value, out);
      }
    }
  }

  private void addQuoted(TextBuilder value, boolean guards) {
    byte[] bytes = value.bytes();
    out.append('"');
    if (guards && FormulaGuard.isNeeded(bytes, 0, value.length())) {
      out.append(FormulaGuard.MARK);
    }
    int from = 0;
    for (int at = 0; at < value.length(); at++) {
      if (bytes[at] == '"') {
        // The quote is written again, with what follows it.
        out.append(bytes, from, at + 1);
        from = at;
      }
    }
    out.append(bytes, from, value.length()).append('"');
  }
}
