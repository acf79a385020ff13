package dev.sheaf.exec.window;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.RealVector;
import dev.sheaf.exec.vector.Rows;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;
import java.util.Arrays;
import java.util.List;

/// Compares two vectors of keys row by row, into masks. Used by one thread.
final class KeyComparer {
  private final Kernels kernels;
  private final VectorBuffer leftResized;
  private final VectorBuffer rightResized;

  KeyComparer(Workspace workspace) {
    this.kernels = workspace.kernels();
    this.leftResized = workspace.newVectorBuffer();
    this.rightResized = workspace.newVectorBuffer();
  }

  /// Sets the bit of each row that differs in any of these flat columns from the row before.
  void markChanges(Batch rows, List<Integer> columns, long[] changes) {
    int pairs = rows.rows() - 1;
    long[] differs = new long[columns.isEmpty() ? 0 : Bits.words(rows.rows())];
    for (int index : columns) {
      FlatVector column = (FlatVector) rows.column(index);
      Arrays.fill(differs, 0);
      tied(column.slice(0, pairs), column.slice(1, pairs), differs);
      Bits.not(differs, pairs);
      Bits.trim(differs, pairs);
      long carry = 0;
      for (int word = 0; word < differs.length; word++) {
        changes[word] |= differs[word] << 1 | carry;
        carry = differs[word] >>> 63;
      }
    }
  }

  /// Writes whether the two values are equal, or both NULL.
  void tied(FlatVector left, FlatVector right, long[] mask) {
    compare(left, right, true, mask);
    if (left.mayHaveNulls() || right.mayHaveNulls()) {
      for (int word = 0; word < Bits.words(left.length()); word++) {
        long leftValid = validity(left, word);
        long rightValid = validity(right, word);
        mask[word] = (mask[word] & leftValid & rightValid) | ~(leftValid | rightValid);
      }
    }
  }

  /// Writes whether the left value sorts before the right.
  void before(SortKey key, FlatVector left, FlatVector right, long[] mask) {
    compare(key.descending() ? right : left, key.descending() ? left : right, false, mask);
    for (int word = 0; word < Bits.words(left.length()); word++) {
      long leftValid = validity(left, word);
      long rightValid = validity(right, word);
      long byNulls = key.nullsFirst() ? ~leftValid & rightValid : leftValid & ~rightValid;
      mask[word] = (mask[word] & leftValid & rightValid) | byNulls;
    }
  }

  static void keepPresent(long[] mask, FlatVector values) {
    long[] validity = values.validity();
    if (validity != null) {
      Bits.and(mask, validity, values.length());
    }
  }

  private static long validity(FlatVector vector, int word) {
    long[] validity = vector.validity();
    return validity == null ? -1 : validity[word];
  }

  /// Writes `=` or `<`, without regard to NULLs.
  private void compare(FlatVector left, FlatVector right, boolean equality, long[] mask) {
    int rows = left.length();
    if (left instanceof IntegerVector first && right instanceof IntegerVector second) {
      int width = Math.max(first.width(), second.width());
      long firstValues = leftResized.resize(first, width).address();
      long secondValues = rightResized.resize(second, width).address();
      if (equality) {
        kernels.compare().equal(firstValues, secondValues, width, rows, mask);
      } else {
        kernels.compare().less(firstValues, secondValues, width, rows, mask);
      }
    } else if (left instanceof RealVector && equality) {
      kernels.compare().equalReals(left.address(), right.address(), rows, mask);
    } else if (left instanceof RealVector) {
      kernels.compare().lessReals(left.address(), right.address(), rows, mask);
    } else if (equality && left instanceof BytesVector first) {
      BytesVector second = (BytesVector) right;
      Bits.fill(mask, rows, false);
      for (int row = 0; row < rows; row++) {
        mask[row >>> 6] |= (Views.equal(first.view(row), second.view(row)) ? 1L : 0L) << row;
      }
    } else {
      Bits.fill(mask, rows, false);
      for (int row = 0; row < rows; row++) {
        int order = Rows.compare(left, row, right, row);
        mask[row >>> 6] |= ((equality ? order == 0 : order < 0) ? 1L : 0L) << row;
      }
    }
  }
}
