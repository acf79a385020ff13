package dev.sheaf.exec.domain;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.ViewTable;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;

/// Tests strings against a domain that is a list of values, or all but a list. Used by one thread.
final class ListedStrings {
  private final boolean negated;
  private final ViewTable table;

  ListedStrings(Domain domain, Workspace workspace) {
    this.negated = !isList(domain);
    this.table = new ViewTable(workspace);
    VectorBuffer scratch = workspace.newVectorBuffer();
    for (Range point : (negated ? domain.complement() : domain).ranges()) {
      table.put(scratch.constant(point.low(), PhysicalType.BYTES, 1).value().address(), 0);
    }
    scratch.release();
  }

  static boolean suit(Domain domain) {
    return isList(domain) || isList(domain.complement());
  }

  /// Ignores validity. The mask must be clear.
  void match(BytesVector strings, long[] mask) {
    int rows = strings.length();
    if (table.size() == 1) {
      long wanted = table.strings().view(0);
      for (int row = 0; row < rows; row++) {
        mask[row >>> 6] |= (Views.equal(strings.view(row), wanted) ? 1L : 0L) << row;
      }
    } else {
      for (int row = 0; row < rows; row++) {
        mask[row >>> 6] |= (table.get(strings.view(row)) + 1L) << row;
      }
    }
    if (negated) {
      Bits.not(mask, rows);
    }
  }

  void release() {
    table.release();
  }

  private static boolean isList(Domain domain) {
    return domain.ranges().stream().allMatch(Range::isPoint);
  }
}
