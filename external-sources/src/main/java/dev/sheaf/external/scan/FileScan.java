package dev.sheaf.external.scan;

import com.google.common.base.Ascii;
import dev.sheaf.exec.pipeline.Completion;
import dev.sheaf.exec.pipeline.Signal;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.external.file.Faults;
import dev.sheaf.external.file.FileRows;
import dev.sheaf.external.file.InputFile;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.apache.orc.Reader;
import org.jspecify.annotations.Nullable;

/// One reading of a [FileTable], by many threads.
final class FileScan implements Source {
  /// Of a bad row's text, this many characters are kept.
  private static final int LONGEST_TEXT = 1 << 20;

  private final FileRows.Reading reading;
  private final Supplier<Completer> completers;
  private final Supplier<RowFilter> filters;
  private final Tally tally;
  private final double maxFilterRatio;
  private final long totalBytes;

  private final Object claiming = new Object();
  private final SortedSet<Long> inWork = new TreeSet<>();
  private final Signal morselEnded = new Signal();
  private long claimed;
  private long endedBytes;
  private long endedRows;

  /// Adds the columns that come from a file's path.
  interface Completer {
    Batch complete(Batch batch, InputFile file);
  }

  FileScan(
      FileRows.Reading reading,
      Supplier<Completer> completers,
      Supplier<RowFilter> filters,
      Tally tally,
      double maxFilterRatio,
      long totalBytes) {
    this.reading = reading;
    this.completers = completers;
    this.filters = filters;
    this.tally = tally;
    this.maxFilterRatio = maxFilterRatio;
    this.totalBytes = totalBytes;
  }

  @Override
  public int parallelism() {
    return reading.parallelism();
  }

  @Override
  public Reader open() {
    return new MorselReader();
  }

  /// The total is worked out from the bytes that the rows so far have taken.
  @Override
  public synchronized Completion completion() {
    return endedBytes == 0
        ? Completion.UNKNOWN
        : new Completion(
            endedRows,
            Math.max(
                endedRows,
                Math.round((double) endedRows / (double) endedBytes * (double) totalBytes)));
  }

  private synchronized long begin() {
    inWork.add(claimed);
    return claimed++;
  }

  private synchronized void end(long morsel, long bytes, long rows) {
    inWork.remove(morsel);
    endedBytes += bytes;
    endedRows += rows;
    morselEnded.raise();
  }

  /// Whichever reader is the last to find no morsel sees every row counted.
  private synchronized void checkIfAllEnded() {
    if (inWork.isEmpty()) {
      tally.checkRatio(maxFilterRatio);
    }
  }

  /// An earlier morsel may have a bad row too, and the first ones are to be reported.
  private synchronized Pull failInTurn(long morsel, List<BadRow> rows) {
    if (inWork.first() < morsel) {
      return new Pull.Blocked(morselEnded.next());
    }
    rows.forEach(tally::reject);
    throw tally.refusal();
  }

  private final class MorselReader implements Reader {
    private final FileRows.Cursor cursor = reading.newCursor();
    private final Completer completer = completers.get();
    private final RowFilter filter = filters.get();
    private final Faults faults = new Faults();
    private FileRows.@Nullable Morsel morsel;
    private long index;
    private long rows;
    private List<BadRow> fatal = List.of();

    @Override
    public Pull next() {
      if (!fatal.isEmpty()) {
        return failInTurn(index, fatal);
      }
      FileRows.Morsel current = morsel;
      Batch batch = current == null ? null : cursor.next(faults.clear());
      if (current == null || batch == null) {
        return claim();
      }
      rows += batch.rows();
      int mostFaults = maxFilterRatio == 0 ? Tally.SHOWN + 1 : Integer.MAX_VALUE;
      Batch good =
          batch.rows() == 0
              ? batch
              : filter.apply(completer.complete(batch, current.file()), faults, mostFaults);
      List<BadRow> bad =
          faults.byRow().entrySet().stream()
              .limit(mostFaults)
              .map(fault -> badRow(current.file(), fault.getKey(), fault.getValue()))
              .toList();
      if (maxFilterRatio == 0 && !bad.isEmpty()) {
        tally.add(batch.rows(), 0, 0);
        fatal = bad;
        return failInTurn(index, fatal);
      }
      tally.add(batch.rows(), batch.rows() - good.rows() - bad.size(), faults.emptyRows());
      bad.forEach(tally::reject);
      return good.rows() == 0 ? new Pull.Progress(index) : new Pull.Rows(good, index);
    }

    @Override
    public void close() {
      cursor.close();
    }

    private Pull claim() {
      if (morsel != null) {
        end(index, morsel.bytes(), rows);
      }
      rows = 0;
      synchronized (claiming) {
        morsel = cursor.claim();
        if (morsel == null) {
          checkIfAllEnded();
          return Pull.FINISHED;
        }
        index = begin();
      }
      return new Pull.Progress(index);
    }

    private BadRow badRow(InputFile file, int row, Faults.Fault fault) {
      String text = cursor.text(row);
      return new BadRow(
          file.name(),
          cursor.line(row),
          fault.column(),
          fault.value(),
          fault.problem(),
          text == null ? null : Ascii.truncate(text, LONGEST_TEXT, "..."));
    }
  }
}
