package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.Dictionary;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Turns one key's vectors into their [KeyNumbers], for one thread.
final class NumberedKey {
  /// A dictionary up to this size is numbered whole. A larger one is numbered as its codes appear.
  private static final int EAGER_ENTRIES = 256;

  private final KeyNumbers shared;
  private final ViewTable known;
  private final VectorBuffer buffer;
  private final long integerView;
  private final Kernels kernels;
  private @Nullable Dictionary dictionary;
  private int[] numberOfCode = new int[0];
  private boolean codesAreNumbers;

  NumberedKey(KeyNumbers shared, Workspace workspace) {
    this.shared = shared;
    this.known = new ViewTable(workspace);
    this.buffer = workspace.newVectorBuffer();
    this.integerView = workspace.newBuffer().reserve(Views.BYTES);
    this.kernels = workspace.kernels();
  }

  /// Null if the key has too many values to number. A constant gives a single row.
  @Nullable IntegerVector numbers(Vector values) {
    return switch (values) {
      case ConstantVector constant -> numbers(constant.value());
      case DictionaryVector coded -> ofCodes(coded);
      case IntegerVector integers when !integers.mayHaveNulls() -> ofRuns(integers);
      case FlatVector flat -> ofRows(flat);
    };
  }

  private @Nullable IntegerVector ofRows(FlatVector values) {
    int rows = values.length();
    long address = buffer.reserve(rows, Integer.BYTES);
    for (int row = 0; row < rows; row++) {
      int number = values.isNull(row) ? 0 : numberOf(values, row);
      if (number == ViewTable.ABSENT) {
        return null;
      }
      Memory.putInt(address + 4L * row, number);
    }
    return IntegerVector.measured(address, Integer.BYTES, rows, values.validity(), kernels);
  }

  private @Nullable IntegerVector ofRuns(IntegerVector values) {
    int rows = values.length();
    long address = buffer.reserve(rows, Integer.BYTES);
    for (int row = 0, end; row < rows; row = end) {
      int number = numberOf(values, row);
      if (number == ViewTable.ABSENT) {
        return null;
      }
      end = endOfRun(values, row);
      kernels.move().fill(number, end - row, address + 4L * row, Integer.BYTES);
    }
    return IntegerVector.measured(address, Integer.BYTES, rows, null, kernels);
  }

  private static int endOfRun(IntegerVector values, int start) {
    long value = values.getLong(start);
    for (int row = start + 1; row < values.length(); row++) {
      if (values.getLong(row) != value) {
        return row;
      }
    }
    return values.length();
  }

  private @Nullable IntegerVector ofCodes(DictionaryVector values) {
    use(values.dictionary());
    IntegerVector codes = values.codes();
    if (codesAreNumbers) {
      return codes;
    }
    int rows = codes.length();
    long address = buffer.reserve(rows, Integer.BYTES);
    kernels.move().convert(codes.address(), codes.width(), rows, 0, address, Integer.BYTES);
    int[] numbers = numberOfCode;
    for (int row = 0; row < rows; row++) {
      int code = Memory.getInt(address + 4L * row);
      if (numbers[code] == ViewTable.ABSENT) {
        numbers[code] = numberOf(values.dictionary().entries(), code);
        if (numbers[code] == ViewTable.ABSENT) {
          return null;
        }
      }
      Memory.putInt(address + 4L * row, numbers[code]);
    }
    return IntegerVector.measured(address, Integer.BYTES, rows, codes.validity(), kernels);
  }

  @SuppressWarnings("ReferenceEquality") // A dictionary's identity stands for its entries.
  private void use(Dictionary next) {
    if (next == dictionary) {
      return;
    }
    dictionary = next;
    if (numberOfCode.length < next.size()) {
      numberOfCode = new int[next.size()];
    }
    Arrays.fill(numberOfCode, 0, next.size(), ViewTable.ABSENT);
    codesAreNumbers = next.size() <= EAGER_ENTRIES;
    if (codesAreNumbers) {
      for (int code = 0; code < next.size(); code++) {
        numberOfCode[code] = numberOf(next.entries(), code);
        codesAreNumbers &= numberOfCode[code] == code;
      }
    }
  }

  private int numberOf(FlatVector values, int row) {
    long view = integerView;
    if (values instanceof BytesVector strings) {
      view = strings.view(row);
    } else {
      Memory.putLong(view + 4, ((IntegerVector) values).getLong(row));
      Views.write(view, view + 4, Long.BYTES);
    }
    int number = known.get(view);
    if (number == ViewTable.ABSENT) {
      number = shared.numberOf(view);
      if (number != ViewTable.ABSENT) {
        known.put(view, number);
      }
    }
    return number;
  }
}
