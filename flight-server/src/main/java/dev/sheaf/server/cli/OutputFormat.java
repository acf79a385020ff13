package dev.sheaf.server.cli;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.io.PrintWriter;

/// How results are printed.
enum OutputFormat {
  TABLE,
  CSV,
  JSON;

  /// Runs a statement, and prints what it gives.
  void run(Script.Statement statement, Connection connection, PrintWriter out) {
    summarize(connection.execute(statement.sql(), printer(statement, out, Integer.MAX_VALUE)), out);
  }

  /// @param width the columns that a table may take
  ResultPrinter printer(Script.Statement statement, PrintWriter out, int width) {
    return switch (this) {
      case TABLE -> statement.isVertical() ? new RecordPrinter(out) : new TablePrinter(out, width);
      case CSV -> new CsvPrinter(out);
      case JSON -> new JsonPrinter(out);
    };
  }

  /// Only the table format says more than the rows.
  void summarize(Connection.Outcome outcome, PrintWriter out) {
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
