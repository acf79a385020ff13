package dev.sheaf.server.cli;

import com.google.common.base.Stopwatch;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.pipeline.Completion;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Value;
import io.grpc.Context;
import java.io.PrintWriter;
import java.io.Writer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jline.terminal.Terminal;
import org.jline.utils.InfoCmp;
import org.jspecify.annotations.Nullable;

/// Runs one statement for a person: shows how far it has got, and stops it at Ctrl-C.
///
/// The first Ctrl-C asks the server, so that a write which commits all the same is reported as
/// done. A second gives up on the call.
final class Attendant {
  private static final Duration PATIENCE = Duration.ofSeconds(1);
  private static final long TICK_MILLIS = 100;

  private final Connection connection;
  private final Terminal terminal;
  private final Stopwatch clock = Stopwatch.createStarted();
  private volatile boolean interrupted;
  private boolean showing;
  private boolean silenced;

  Attendant(Connection connection, Terminal terminal) {
    this.connection = connection;
    this.terminal = terminal;
  }

  /// @param printers makes the printer, which is to write to what it is given
  Connection.Outcome run(String sql, Function<PrintWriter, ResultPrinter> printers) {
    ResultPrinter printer = interruptible(printers.apply(new PrintWriter(new AfterStatus())));
    // Closing the timer waits for its tick, whose cancellation must not meet the next statement.
    try (Context.CancellableContext calls = Context.current().withCancellation();
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor()) {
      terminal.handle(Terminal.Signal.INT, _ -> interrupt(calls));
      var _ =
          timer.scheduleWithFixedDelay(
              calls.wrap(this::tick), TICK_MILLIS, TICK_MILLIS, TimeUnit.MILLISECONDS);
      Context before = calls.attach();
      try {
        return connection.execute(sql, printer);
      } finally {
        calls.detach(before);
        silence();
      }
    }
  }

  boolean wasInterrupted() {
    return interrupted;
  }

  private void interrupt(Context.CancellableContext calls) {
    if (interrupted) {
      calls.cancel(null);
    }
    interrupted = true;
  }

  private void tick() {
    if (interrupted) {
      connection.cancelStatements();
    } else if (clock.elapsed().compareTo(PATIENCE) > 0 && !isSilenced()) {
      show(connection.completion());
    }
  }

  private synchronized boolean isSilenced() {
    return silenced;
  }

  private synchronized void show(Completion completion) {
    if (silenced || terminal.getStringCapability(InfoCmp.Capability.clr_eol) == null) {
      return;
    }
    String time = Terminals.duration(clock.elapsed());
    terminal
        .writer()
        .print(
            "\r"
                + (completion.total() == 0
                    ? time
                    : ProgressBar.of(completion.rows(), completion.total()) + "  " + time));
    terminal.puts(InfoCmp.Capability.clr_eol);
    terminal.flush();
    showing = true;
  }

  private synchronized void silence() {
    if (showing) {
      terminal.writer().print('\r');
      terminal.puts(InfoCmp.Capability.clr_eol);
    }
    showing = false;
    silenced = true;
  }

  /// Rows that are on their way when the server stops need not all be printed.
  private ResultPrinter interruptible(ResultPrinter printer) {
    return new ResultPrinter() {
      @Override
      public void start(List<Field> fields) {
        printer.start(fields);
      }

      @Override
      public String cell(Value value, DataType type) {
        return printer.cell(value, type);
      }

      @Override
      public void row(List<@Nullable String> cells) {
        if (interrupted) {
          throw new SheafException(ErrorCode.CANCELLED, "The statement was cancelled");
        }
        printer.row(cells);
      }

      @Override
      public void flush() {
        printer.flush();
      }

      @Override
      public void finish() {
        printer.finish();
      }
    };
  }

  /// The terminal's output, from which the status line goes once rows come.
  private final class AfterStatus extends Writer {
    @Override
    public void write(char[] text, int from, int length) {
      silence();
      terminal.writer().write(text, from, length);
    }

    @Override
    public void flush() {
      terminal.flush();
    }

    @Override
    public void close() {}
  }
}
