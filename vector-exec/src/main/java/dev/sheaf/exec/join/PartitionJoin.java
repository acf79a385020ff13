package dev.sheaf.exec.join;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.spill.BatchFile;
import dev.sheaf.exec.spill.Spill;
import dev.sheaf.exec.value.StatementTime;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Joins two files on one thread, with as many tables as the right one needs to stay in memory.
final class PartitionJoin {
  private static final int MASK_BYTES = Batch.MAX_ROWS / Byte.SIZE;

  private final JoinSpec spec;
  private final BatchFile left;
  private final BatchFile right;
  private final RightSummary summary;
  private final long tableBytes;
  private final StatementTime time;
  private final Workspace workspace;
  private final Buffer block;

  /// For each left batch, the rows that have matched in the tables so far.
  private final Buffer matches;

  private int rightBatchesRead;
  private Piece piece;

  /// @param tableBytes a table is closed at this size, once it has a batch's worth of rows
  PartitionJoin(
      JoinSpec spec,
      BatchFile left,
      BatchFile right,
      RightSummary summary,
      long tableBytes,
      StatementTime time,
      Workspace parent) {
    this.spec = spec;
    this.left = left;
    this.right = right;
    this.summary = summary;
    this.tableBytes = tableBytes;
    this.time = time;
    this.workspace = Spill.childOf(parent);
    this.block = workspace.newBuffer();
    this.matches = workspace.newBuffer();
    this.piece = new Piece();
  }

  /// Does a little work, and returns its output, which may have no rows. Null at the end.
  @Nullable Batch next() {
    Batch output = piece.next();
    if (output != null) {
      return output;
    }
    piece.memory.memory().close();
    if (isRightRead()) {
      workspace.memory().close();
      return null;
    }
    piece = new Piece();
    return Prober.NOTHING;
  }

  private boolean isRightRead() {
    return rightBatchesRead == right.batches();
  }

  /// One table: it is read, indexed, probed by the whole left file, and then gives its lone rows.
  private final class Piece {
    private final Workspace memory = Spill.childOf(workspace);
    private final RightRows rows = new RightRows(spec.rightTypes(), memory);
    private final Phases phases = new Phases();
    private final LoneRows loneRows = new LoneRows(spec, memory);
    private final boolean first = rightBatchesRead == 0;
    private @Nullable JoinTable table;
    private @Nullable Prober prober;
    private int leftBatchesRead;
    private int rightRowsGiven;

    @Nullable Batch next() {
      if (table == null) {
        read();
      } else if (prober == null) {
        if (phases.step() instanceof Source.Pull.Finished) {
          prober = new Prober(spec, table, summary, time, memory);
        }
      } else if (prober.hasNext()) {
        return prober.next();
      } else if (leftBatchesRead <= left.batches()) {
        probeNextBatch(prober);
      } else if (spec.tracksRight() && rightRowsGiven < table.rows()) {
        rightRowsGiven += Batch.MAX_ROWS;
        return loneRows.ofRight(table, rightRowsGiven - Batch.MAX_ROWS);
      } else {
        return null;
      }
      return Prober.NOTHING;
    }

    private void read() {
      long bytes = memory.memory().heldBytes() + (long) rows.rows() * RightRows.INDEX_BYTES_PER_ROW;
      boolean full =
          rows.rows() >= RightRows.MAX_ROWS
              || (rows.rows() >= Batch.MAX_ROWS && bytes > tableBytes);
      if (full || isRightRead()) {
        table =
            new JoinTable(spec, List.of(rows), new KeyFilters(spec.keys(), memory), phases, memory);
      } else {
        rows.append(right.read(rightBatchesRead++, block));
      }
    }

    private void probeNextBatch(Prober probing) {
      int index = leftBatchesRead++;
      if (index > 0 && !isRightRead()) {
        Bits.store(probing.matched(), Batch.MAX_ROWS, maskOf(index - 1));
      }
      if (index < left.batches()) {
        if (first) {
          Bits.fill(probing.matched(), Batch.MAX_ROWS, false);
        } else {
          Bits.load(maskOf(index), 0, Batch.MAX_ROWS, probing.matched());
        }
        probing.resume(left.read(index, block), isRightRead());
      }
    }

    private long maskOf(int batch) {
      return matches.reserve((long) MASK_BYTES * left.batches()) + (long) MASK_BYTES * batch;
    }
  }
}
