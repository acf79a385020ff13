package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.Dictionary;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Turns one string key's vectors into their [StringNumbers], for one thread.
final class StringKey {
  /// A dictionary up to this size is numbered whole. A larger one is numbered as its codes appear.
  private static final int EAGER_ENTRIES = 256;

  private final StringNumbers shared;
  private final StringTable known;
  private final VectorBuffer buffer;
  private final Kernels kernels;
  private @Nullable Dictionary dictionary;
  private int[] numberOfCode = new int[0];
  private boolean codesAreNumbers;

  StringKey(StringNumbers shared, Workspace workspace) {
    this.shared = shared;
    this.known = new StringTable(workspace);
    this.buffer = workspace.newVectorBuffer();
    this.kernels = workspace.kernels();
  }

  /// Null if the key has too many values to number.
  @Nullable IntegerVector numbers(BytesVector strings) {
    int rows = strings.length();
    long address = buffer.reserve(rows, Integer.BYTES);
    for (int row = 0; row < rows; row++) {
      int number = strings.isNull(row) ? 0 : numberOf(strings.view(row));
      if (number == StringTable.ABSENT) {
        return null;
      }
      Memory.putInt(address + 4L * row, number);
    }
    return IntegerVector.measured(address, Integer.BYTES, rows, strings.validity(), kernels);
  }

  /// Null if the key has too many values to number.
  @Nullable IntegerVector numbers(DictionaryVector strings) {
    use(strings.dictionary());
    IntegerVector codes = strings.codes();
    if (codesAreNumbers) {
      return codes;
    }
    BytesVector entries = (BytesVector) strings.dictionary().entries();
    int rows = codes.length();
    long address = buffer.reserve(rows, Integer.BYTES);
    kernels.move().convert(codes.address(), codes.width(), rows, 0, address, Integer.BYTES);
    int[] numbers = numberOfCode;
    for (int row = 0; row < rows; row++) {
      int code = Memory.getInt(address + 4L * row);
      if (numbers[code] == StringTable.ABSENT) {
        numbers[code] = numberOf(entries.view(code));
        if (numbers[code] == StringTable.ABSENT) {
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
    Arrays.fill(numberOfCode, 0, next.size(), StringTable.ABSENT);
    codesAreNumbers = next.size() <= EAGER_ENTRIES;
    if (codesAreNumbers) {
      BytesVector entries = (BytesVector) next.entries();
      for (int code = 0; code < next.size(); code++) {
        numberOfCode[code] = numberOf(entries.view(code));
        codesAreNumbers &= numberOfCode[code] == code;
      }
    }
  }

  private int numberOf(long view) {
    int number = known.get(view);
    if (number == StringTable.ABSENT) {
      number = shared.numberOf(view);
      if (number != StringTable.ABSENT) {
        known.put(view, number);
      }
    }
    return number;
  }
}
