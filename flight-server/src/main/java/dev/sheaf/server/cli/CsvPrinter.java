package dev.sheaf.server.cli;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import dev.sheaf.exec.type.Field;
import java.io.PrintWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Prints a header and rows. NULL is an empty field, and the empty string a quoted one.
final class CsvPrinter implements ResultPrinter {
  private final PrintWriter out;
  private final CsvWriter csv;

  CsvPrinter(PrintWriter out) {
    this.out = out;
    this.csv =
        CsvWriter.builder()
            .lineDelimiter(LineDelimiter.LF)
            .quoteStrategy(QuoteStrategies.EMPTY)
            .bufferSize(0)
            .build(out);
  }

  @Override
  public void start(List<Field> fields) {
    csv.writeRecord(fields.stream().map(Field::name).toList());
  }

  @Override
  public void row(List<@Nullable String> cells) {
    csv.writeRecord(cells);
  }

  @Override
  public void flush() {
    OutputFormat.flush(out);
  }

  @Override
  public void finish() {
    flush();
  }
}
