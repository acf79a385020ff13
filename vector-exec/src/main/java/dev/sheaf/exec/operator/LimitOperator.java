package dev.sheaf.exec.operator;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.pipeline.Operator;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.RowWindow;
import dev.sheaf.exec.vector.SelectedBatch;
import dev.sheaf.exec.vector.Workspace;

/// Skips the first rows that a thread sees, passes on the next ones, and then stops the thread.
///
/// It is exact on one thread. On many, with no offset, it drops only rows that an exact limit
/// further on would drop, since each thread sees its rows in order.
public final class LimitOperator implements Operator {
  private final RowWindow window;
  private final Workspace workspace;

  public LimitOperator(RowWindow window, Workspace workspace) {
    this.window = window;
    this.workspace = workspace;
  }

  @Override
  public Instance open() {
    return new Counter();
  }

  private final class Counter implements Instance {
    private final SelectedBatch selected = new SelectedBatch(workspace);
    private long seen;

    @Override
    public Step process(Batch input) {
      int from = Math.clamp(window.offset() - seen, 0, input.rows());
      int to = Math.clamp(window.end() - seen, 0, input.rows());
      seen += input.rows();
      Batch output = input;
      if (to - from < input.rows()) {
        long[] mask = new long[Bits.words(input.rows())];
        Bits.setRange(mask, from, to);
        output = selected.select(input, mask);
      }
      return seen >= window.end() ? new Step.Finished(output) : new Step.NeedsInput(output);
    }
  }
}
