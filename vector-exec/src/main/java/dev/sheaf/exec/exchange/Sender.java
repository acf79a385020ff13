package dev.sheaf.exec.exchange;

import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.exec.spill.BatchEncoder;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ColumnsBuilder;
import dev.sheaf.exec.vector.GatheredBatch;
import dev.sheaf.exec.vector.Hashes;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.RowHashes;
import dev.sheaf.exec.vector.Rows;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/// Ends a pipeline in the [Mailbox]es of other pipelines, which may be on other nodes. Small
/// batches are put together first.
public final class Sender implements Sink {
  /// The profile's counter.
  public static final String BYTES_SENT = "bytes sent";

  /// A message of this size is worth its overhead, however few its rows.
  private static final long FULL_BYTES = 256 << 10;

  private final List<DataType> types;
  private final List<Mailbox> mailboxes;
  private final @Nullable Dealing dealing;
  private final Workspace workspace;
  private final Profile profile;

  /// Sends each row to the mailbox of its bucket.
  ///
  /// @param columns those whose hash picks the bucket
  /// @param mailboxes the position of each bucket's
  public record Dealing(List<Integer> columns, int[] mailboxes) {}

  /// @param dealing null to send each row to all
  public Sender(
      List<DataType> types,
      List<Mailbox> mailboxes,
      @Nullable Dealing dealing,
      Workspace workspace,
      Profile profile) {
    this.types = types;
    this.mailboxes = mailboxes;
    this.dealing = dealing;
    this.workspace = workspace;
    this.profile = profile;
  }

  @Override
  public Writer open() {
    return new Clerk();
  }

  @Override
  public void finish() {
    mailboxes.forEach(Mailbox::end);
  }

  private final class Clerk implements Writer {
    private final BatchEncoder encoder = new BatchEncoder(workspace);
    private final RowHashes hasher = new RowHashes(workspace.kernels());
    private final GatheredBatch gathered = new GatheredBatch(workspace);
    private final List<Route> routes =
        dealing == null
            ? List.of(new Route(mailboxes))
            : mailboxes.stream().map(each -> new Route(List.of(each))).toList();
    private final int[] ends = new int[routes.size()];
    private final List<CompletableFuture<?>> waits = new ArrayList<>();
    private int[] targets = new int[0];
    private int[] order = new int[0];
    private long bytesSent;
    private double latestKey;
    private double latestSpan = -1;

    @Override
    public boolean wantsInput() {
      for (Mailbox mailbox : mailboxes) {
        if (!mailbox.declined().isDone()) {
          return true;
        }
      }
      return false;
    }

    @Override
    public Push push(Batch batch) {
      waits.clear();
      if (dealing == null || routes.size() == 1) {
        routes.getFirst().add(batch);
      } else {
        deal(batch, dealing);
      }
      return waits.isEmpty()
          ? Push.NEEDS_INPUT
          : new Push.Blocked(CompletableFuture.allOf(waits.toArray(CompletableFuture[]::new)));
    }

    @Override
    public void finish() {
      routes.forEach(Route::flush);
      profile.count(BYTES_SENT, bytesSent);
    }

    /// A counting sort by mailbox.
    private void deal(Batch batch, Dealing by) {
      int rows = batch.rows();
      if (order.length < rows) {
        targets = new int[rows];
        order = new int[rows];
      }
      if (by.columns.size() == 1
          && batch.column(by.columns.getFirst()) instanceof IntegerVector keys
          && leapsTo(keys)) {
        routes.forEach(Route::flush);
      }
      long[] hashes = hasher.of(batch, by.columns);
      Arrays.fill(ends, 0);
      for (int row = 0; row < rows; row++) {
        targets[row] = by.mailboxes[Hashes.bucketOf(hashes[row], by.mailboxes.length)];
        ends[targets[row]]++;
      }
      for (int route = 0, start = 0; route < ends.length; route++) {
        int count = ends[route];
        ends[route] = start;
        start += count;
      }
      for (int row = 0; row < rows; row++) {
        order[ends[targets[row]]++] = row;
      }
      for (int route = 0, start = 0; route < ends.length; start = ends[route++]) {
        if (ends[route] > start) {
          routes.get(route).add(gathered.gather(batch, order, start, ends[route] - start));
        }
      }
    }

    /// Whether ascending keys skip a range, which another node probably has. A grouping needs no
    /// table for such keys, as long as no batch spans the gap.
    private boolean leapsTo(IntegerVector keys) {
      double first = (double) keys.getLong(0);
      double last = (double) keys.getLong(keys.length() - 1);
      boolean leaps =
          latestSpan >= 0
              && last >= first
              && first - latestKey > 2 * Math.max(latestSpan, last - first);
      latestKey = last;
      latestSpan = last - first;
      return leaps;
    }

    /// The rows that wait for some mailboxes, all of which get the same messages.
    private final class Route {
      private final List<Mailbox> readers;
      private final ColumnsBuilder waiting = new ColumnsBuilder(types, workspace);
      private long stringBytes;

      Route(List<Mailbox> readers) {
        this.readers = readers;
      }

      void add(Batch batch) {
        // What is sent at once must not overtake what waits.
        if (batch.rows() >= Batch.MAX_ROWS / 4) {
          flush();
          send(batch);
          return;
        }
        waiting.append(batch);
        for (int column = 0; column < types.size(); column++) {
          if (types.get(column).physical() == PhysicalType.BYTES) {
            stringBytes += Rows.stringBytes(batch.column(column), Views.MAX_INLINE);
          }
        }
        if (waiting.rows() > Batch.MAX_ROWS / 2 || stringBytes > FULL_BYTES) {
          flush();
        }
      }

      void flush() {
        if (waiting.rows() > 0) {
          send(waiting.build());
          waiting.reset();
          stringBytes = 0;
        }
      }

      private void send(Batch batch) {
        Messages.encode(
            batch,
            encoder,
            message -> {
              for (Mailbox reader : readers) {
                bytesSent += message.remaining();
                CompletableFuture<?> wait = reader.put(message.duplicate());
                if (wait != null) {
                  waits.add(wait);
                }
              }
            });
      }
    }
  }
}
