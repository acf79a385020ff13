package dev.sheaf.external.export;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.csv.FormulaGuard;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/// Writes CSV. Names and text are always in quotes, by which a load tells `"007"` from 7, and the
/// empty string from NULL.
final class CsvLines extends Lines {
  private final List<String> names;
  private final byte[] separator;
  private final boolean guardsFormulas;

  /// Whether a number or a time could hold the separator.
  private final boolean quotesAll;

  private final TextBuilder text = new TextBuilder();

  CsvLines(List<Field> fields, byte[] separator, WriteOptions options, Workspace workspace) {
    super(fields, workspace);
    this.names = options.hasHeader() ? Lists.transform(fields, Field::name) : List.of();
    this.separator = separator;
    this.guardsFormulas = options.guardsFormulas();
    String written = new String(separator, StandardCharsets.UTF_8);
    if (CharMatcher.anyOf("\"\r\n").matchesAnyOf(written)) {
      throw new SheafException(
          ErrorCode.INVALID_VALUE, "The column_separator cannot hold a quote or a line break");
    }
    this.quotesAll = written.matches("[-+.: \\w].*");
  }

  @Override
  byte[] header() {
    out.clear();
    for (int column = 0; column < names.size(); column++) {
      addQuoted(text.clear().append(names.get(column)), guardsFormulas);
      if (column == names.size() - 1) {
        out.append('\n');
      } else {
        out.append(separator, 0, separator.length);
      }
    }
    return Arrays.copyOf(out.bytes(), out.length());
  }

  @Override
  void writeRow() {
    for (int column = 0; column < values.size(); column++) {
      if (column > 0) {
        out.append(separator, 0, separator.length);
      }
      Datum value = values.get(column);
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
