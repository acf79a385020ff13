package dev.sheaf.external.scan;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// What has become of the rows of one reading. Safe for many threads.
public final class Tally {
  /// How many bad rows an error lists.
  static final int SHOWN = 5;

  private final Consumer<BadRow> keeper;
  private final List<BadRow> shown = new ArrayList<>();
  private long rows;
  private long rejected;
  private long unselected;
  private long empty;
  private @Nullable String failure;

  /// The rows so far.
  ///
  /// @param rows all that were read, whatever became of them
  /// @param unselected those that a condition left out
  /// @param empty lines of only separators, which are no rows
  public record Counts(long rows, long rejected, long unselected, long empty) {
    public static final Counts NONE = new Counts(0, 0, 0, 0);

    public long accepted() {
      return rows - rejected - unselected;
    }
  }

  /// @param keeper gets every bad row, on one thread at a time
  public Tally(Consumer<BadRow> keeper) {
    this.keeper = keeper;
  }

  public synchronized Counts counts() {
    return new Counts(rows, rejected, unselected, empty);
  }

  /// Null unless the bad rows were too many.
  public synchronized @Nullable String failure() {
    return failure;
  }

  synchronized void add(int read, int leftOut, int emptyLines) {
    rows += read;
    unselected += leftOut;
    empty += emptyLines;
  }

  synchronized void reject(BadRow row) {
    rejected++;
    keeper.accept(row);
    if (shown.size() < SHOWN) {
      shown.add(row);
    }
  }

  /// The failure of a reading that takes no bad row.
  synchronized SheafException refusal() {
    String advice =
        rejected > SHOWN ? "\n... and more. To skip bad rows, set max_filter_ratio" : "";
    return failed(listed() + advice);
  }

  synchronized void checkRatio(double most) {
    long considered = rows - unselected;
    if (rejected > 0 && (double) rejected / (double) considered > most) {
      throw failed(
          "%d of %d rows are bad, which is more than the max_filter_ratio of %s. Among them:\n%s"
              .formatted(rejected, considered, most, listed()));
    }
  }

  private SheafException failed(String message) {
    failure = message;
    return new SheafException(ErrorCode.INVALID_VALUE, message);
  }

  private String listed() {
    return shown.stream().map(BadRow::toString).collect(Collectors.joining("\n"));
  }
}
