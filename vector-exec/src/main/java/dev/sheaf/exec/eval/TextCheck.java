package dev.sheaf.exec.eval;

import com.google.common.base.Suppliers;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.Views;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Text on its way to a text type. Where every row fits and is UTF-8, as is usual, the vector
/// passes as it is, and otherwise the full cast finds the fault.
final class TextCheck implements Computation {
  private static final long HIGH_BITS = 0x8080808080808080L;

  private final int mostBytes;
  private final Supplier<Computation> cast;
  private final Text text = new Text();

  TextCheck(DataType to, Supplier<Computation> cast) {
    this.mostBytes = to.precision() == 0 ? Integer.MAX_VALUE : to.precision();
    this.cast = Suppliers.memoize(cast::get);
  }

  @Override
  public FlatVector apply(Vector[] arguments, int rows, @Nullable Interval bounds) {
    return arguments[0] instanceof BytesVector strings && fitsAsItIs(strings)
        ? strings
        : cast.get().apply(arguments, rows, bounds);
  }

  private boolean fitsAsItIs(BytesVector strings) {
    for (int row = 0; row < strings.length(); row++) {
      long view = strings.view(row);
      int length = Views.length(view);
      boolean shortAscii =
          length <= Views.MAX_INLINE
              && ((Memory.getLong(view) | Memory.getLong(view + Long.BYTES)) & HIGH_BITS) == 0;
      if (length > mostBytes || !(shortAscii || text.at(Views.data(view), length).isUtf8())) {
        return false;
      }
    }
    return true;
  }
}
