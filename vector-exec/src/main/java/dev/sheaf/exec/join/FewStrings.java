package dev.sheaf.exec.join;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.numbering.KeyNumbers;
import dev.sheaf.exec.numbering.NumberedKey;
import dev.sheaf.exec.spill.Spill;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.Workspace;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/// Turns a long column of strings into dictionary codes, if it has few values. Work on them is then
/// done once, and they are much less to gather.
final class FewStrings {
  private final BytesVector strings;
  private final Workspace workspace;
  private final KeyNumbers numbers;
  private final Queue<NumberedKey> idleCoders = new ConcurrentLinkedQueue<>();
  private final long codes;
  private volatile boolean tooMany;

  FewStrings(BytesVector strings, Workspace table) {
    this.strings = strings;
    this.workspace = Spill.childOf(table);
    this.numbers = KeyNumbers.ofFewStrings(workspace);
    this.codes = workspace.newBuffer().reserve((long) Short.BYTES * strings.length());
  }

  /// @param replacement is given the codes, unless the values turn out to be many
  void addPhases(Phases phases, Consumer<Vector> replacement) {
    phases.addForRows(strings.length(), this::number);
    phases.add(
        () -> {
          if (tooMany) {
            workspace.memory().close();
          } else {
            IntegerVector all =
                new IntegerVector(
                    codes,
                    Short.BYTES,
                    strings.length(),
                    strings.validity(),
                    0,
                    Math.max(0, numbers.size() - 1));
            replacement.accept(numbers.asCodes(all, workspace.newVectorBuffer()));
          }
        });
  }

  private void number(int first, int end) {
    NumberedKey idle = idleCoders.poll();
    NumberedKey coder = idle != null ? idle : new NumberedKey(numbers, workspace);
    for (int from = first; from < end && !tooMany; from += Batch.MAX_ROWS) {
      int count = Math.min(Batch.MAX_ROWS, end - from);
      IntegerVector next = coder.numbers(strings.slice(from, count));
      if (next == null || next.max() > Short.MAX_VALUE) {
        tooMany = true;
      } else {
        // A kernel might overrun into the rows of another thread.
        for (int row = 0; row < count; row++) {
          Memory.putShort(codes + (long) Short.BYTES * (from + row), (short) next.getLong(row));
        }
      }
    }
    idleCoders.add(coder);
  }
}
