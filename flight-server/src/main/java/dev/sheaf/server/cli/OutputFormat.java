package dev.sheaf.server.cli;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.io.PrintWriter;

/// How results are printed.
enum OutputFormat {
  TABLE,
  CSV,
  JSON;

  /// Runs a statement, and prints what it gives. Only the table format says more than the rows.
  void run(String statement, Connection connection, PrintWriter out) {
    Connection.Outcome outcome =
        connection.execute(
            statement,
            switch (this) {
              case TABLE -> new TablePrinter(out);
              case CSV -> new CsvPrinter(out);
              case JSON -> new JsonPrinter(out);
            });
    if (this == TABLE) {
      String rows = Terminals.count(outcome.rows(), "row");
      String summary = outcome.isQuery() ? rows : outcome.rows() == 0 ? "OK" : "OK, " + rows;
      out.println(summary + " (" + Terminals.duration(outcome.elapsed()) + ")");
      flush(out);
    }
  }

  /// A [PrintWriter] keeps its failures to itself, such as a full disk or a closed pipe.
  static void flush(PrintWriter out) {
    if (out.checkError()) {
      throw new SheafException(ErrorCode.IO_ERROR, "The output cannot be written");
    }
  }
}
