package dev.sheaf.server.ingest;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.scan.Tally;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.server.history.LoadHistory;
import dev.sheaf.server.history.LoadRecord;
import dev.sheaf.server.history.RejectedRows;
import dev.sheaf.server.statement.Cancellation;
import dev.sheaf.server.statement.FileLoad;
import dev.sheaf.server.statement.LoadRequest;
import dev.sheaf.server.statement.Session;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// One load, from the first byte of its files to its commit. Whatever fails ends it, and leaves
/// nothing; but once it is prepared, only a commit or an abort does.
public final class LoadJob {
  private static final System.Logger LOG = System.getLogger(LoadJob.class.getName());

  private final LoadHistory history;
  private final Spool spool;
  private final Consumer<LoadJob> whenEnded;
  private final List<InputFile> files = new ArrayList<>();
  private final ReentrantLock lock = new ReentrantLock();
  private volatile LoadRequest request;
  private volatile LoadRecord record;
  private List<Long> checksums = List.of();

  LoadJob(
      LoadRequest request,
      LoadRecord record,
      LoadHistory history,
      Spool spool,
      Consumer<LoadJob> whenEnded) {
    this.request = request;
    this.record = record;
    this.history = history;
    this.spool = spool;
    this.whenEnded = whenEnded;
  }

  /// One that was prepared before the node last stopped.
  LoadJob(Prepared prepared, LoadHistory history, Spool spool, Consumer<LoadJob> whenEnded) {
    this(prepared.request(), prepared.record(), history, spool, whenEnded);
    this.checksums = prepared.checksums();
  }

  /// Takes the pieces of a file, each of which is valid only during the call.
  public interface Sender {
    void sendTo(Receiver receiver) throws IOException;
  }

  public interface Receiver {
    void accept(ByteBuffer piece);
  }

  public LoadRecord record() {
    return record;
  }

  public LoadRequest request() {
    return request;
  }

  /// For a load that was begun before its options were known. All its files must have the same.
  public void settle(Supplier<LoadRequest> options) {
    step(
        () -> {
          requireLoading();
          LoadRequest given = options.get();
          if (!spool.names().isEmpty() && !request.equals(given)) {
            throw new SheafException(
                ErrorCode.INVALID_STATEMENT,
                "The loads of one transaction must all have the same table and options");
          }
          request = given;
          return this;
        });
  }

  /// Adds a file, which messages call `name`.
  public void receive(String name, Sender sender) {
    step(
        () -> {
          requireLoading();
          spool.start(name);
          try {
            sender.sendTo(this::append);
          } catch (IOException e) {
            throw new SheafException(ErrorCode.CANCELLED, "The upload was broken off", e);
          }
          files.add(spool.file(spool.names().size() - 1));
          return this;
        });
  }

  /// Adds a file that the node can read where it is.
  public void add(Supplier<InputFile> file) {
    step(() -> files.add(file.get()));
  }

  /// Checks every row, and keeps the files on disk until a commit or an abort.
  public void prepare(Session session, Cancellation cancellation) {
    step(
        () -> {
          if (record.state() != LoadRecord.State.PREPARED) {
            requireLoading();
            var _ = read(session.load(request), false, cancellation);
            LoadRecord prepared =
                record.with(LoadRecord.State.PREPARED, record.counts(), record.bytes());
            checksums = spool.checksums();
            spool.keep(new Prepared(Prepared.VERSION, prepared, request, spool.names(), checksums));
            update(prepared);
          }
          return this;
        });
  }

  public FileLoad.Outcome commit(Session session, Cancellation cancellation) {
    return step(
        () -> {
          FileLoad load = session.load(request);
          boolean isPrepared = record.state() == LoadRecord.State.PREPARED;
          // A crash may have come between its commit and the removal of its files.
          if (record.state() == LoadRecord.State.FINISHED
              || (isPrepared && session.hasCommitted(request.database(), request.label()))) {
            end(null);
            return new FileLoad.Outcome(record.counts().accepted(), List.of(), List.of());
          }
          if (!isPrepared) {
            requireLoading();
          } else if (!spool.checksums().equals(checksums)) {
            throw new SheafException(
                ErrorCode.CORRUPT_DATA,
                "The prepared load's files have been damaged; abort it, and send them again");
          }
          FileLoad.Outcome outcome = read(load, true, cancellation);
          // An INSERT may have taken the label meanwhile.
          if (outcome.written() == 0 && record.counts().accepted() > 0) {
            throw new LabelInUse(request.label(), LoadRecord.State.FINISHED, 0);
          }
          end(null);
          return outcome;
        });
  }

  /// False if it has committed.
  public boolean abort(Session session, String reason) {
    return step(
        () -> {
          end(
              record.state() == LoadRecord.State.PREPARED
                      && session.hasCommitted(request.database(), request.label())
                  ? null
                  : reason);
          return record.state() == LoadRecord.State.CANCELLED;
        });
  }

  /// Ends it, unless it is in use.
  void expire(String reason) {
    if (lock.tryLock()) {
      try {
        end(reason);
      } finally {
        lock.unlock();
      }
    }
  }

  private void append(ByteBuffer piece) {
    try {
      spool.append(piece);
    } catch (IOException e) {
      throw unkept(e);
    }
  }

  private FileLoad.Outcome read(FileLoad load, boolean commits, Cancellation cancellation) {
    List<InputFile> all =
        files.isEmpty()
            ? IntStream.range(0, spool.names().size()).mapToObj(spool::file).toList()
            : files;
    if (all.isEmpty()) {
      return new FileLoad.Outcome(0, List.of(), List.of());
    }
    AtomicReference<Tally> latest = new AtomicReference<>(new Tally(_ -> {}));
    try (RejectedRows rejected = history.newRejectedRows(record)) {
      Supplier<Tally> tallies =
          () -> {
            rejected.restart();
            return latest.updateAndGet(_ -> new Tally(rejected));
          };
      return load.run(all, commits, tallies, cancellation);
    } finally {
      update(
          record.with(
              record.state(),
              requireNonNull(latest.get()).counts(),
              all.stream().mapToLong(InputFile::size).sum()));
    }
  }

  private void requireLoading() {
    if (record.state() != LoadRecord.State.LOADING) {
      throw new SheafException(
          ErrorCode.INVALID_STATEMENT,
          "Transaction [%d] is already %s"
              .formatted(record.id(), Names.key(record.state().name())));
    }
  }

  private interface Step<T> {
    T run() throws IOException;
  }

  @CanIgnoreReturnValue
  private <T> T step(Step<T> step) {
    lock.lock();
    try {
      try {
        return step.run();
      } catch (IOException e) {
        throw unkept(e);
      }
    } catch (RuntimeException | Error e) {
      if (record.state() == LoadRecord.State.LOADING) {
        end(String.valueOf(e.getMessage()));
      }
      throw e;
    } finally {
      lock.unlock();
    }
  }

  private void update(LoadRecord next) {
    record = next;
    history.update(next);
  }

  private void end(@Nullable String error) {
    if (record.hasEnded()) {
      return;
    }
    try {
      spool.remove();
    } catch (IOException e) {
      if (error != null && record.state() == LoadRecord.State.PREPARED) {
        throw unkept(e);
      }
      LOG.log(System.Logger.Level.WARNING, "A load's files cannot be removed", e);
    }
    record = history.end(record, error);
    whenEnded.accept(this);
  }

  private static SheafException unkept(IOException cause) {
    return new SheafException(
        ErrorCode.IO_ERROR,
        "The upload cannot be kept on the server's disk: " + cause.getMessage(),
        cause);
  }
}
