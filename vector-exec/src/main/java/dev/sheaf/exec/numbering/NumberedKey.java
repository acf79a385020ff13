package dev.sheaf.exec.numbering;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.Dictionary;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.ViewTable;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/// Turns one key's vectors into their [KeyNumbers], for one thread.
public final class NumberedKey {
  /// A dictionary up to this size is numbered whole. A larger one is numbered as its codes appear.
  private static final int EAGER_ENTRIES = 256;

  /// One less stands for a code that has been seen, and is about to be numbered.
  private static final int NUMBERED = 2;

  /// Once one entry in this many has appeared, the rest are numbered in order, at half the cost.
  private static final int PROMISING_SHARE = 10;

  private final KeyNumbers shared;
  private final KeyNumbers.Writer writer;
  private final ViewTable known;
  private final VectorBuffer buffer;
  private final VectorBuffer newEntries;
  private final long integerView;
  private final Kernels kernels;
  private final Selection news;
  private @Nullable Dictionary dictionary;

  /// Each code's number plus [#NUMBERED], or zero if it has not been seen.
  private int[] numberOfCode = new int[0];

  private int[] newCodes = new int[0];
  private int[] newNumbers = new int[0];
  private int unseenCodes;
  private boolean codesAreNumbers;

  public NumberedKey(KeyNumbers shared, Workspace workspace) {
    this.shared = shared;
    this.writer = shared.new Writer();
    this.newEntries = workspace.newVectorBuffer();
    this.known = new ViewTable(workspace);
    this.buffer = workspace.newVectorBuffer();
    this.integerView = workspace.newBuffer().reserve(Views.BYTES);
    this.kernels = workspace.kernels();
    this.news = new Selection(kernels);
  }

  /// Null if the key has too many values to number. A constant gives a single row.
  public @Nullable IntegerVector numbers(Vector values) {
    return switch (values) {
      case ConstantVector constant -> numbers(constant.value());
      case DictionaryVector coded -> ofCodes(coded);
      case IntegerVector integers when !integers.mayHaveNulls() -> ofRuns(integers);
      case BytesVector strings when shared.size() > KeyNumbers.SMALL -> ofMany(strings);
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

  private @Nullable IntegerVector ofMany(BytesVector strings) {
    int rows = strings.length();
    makeRoom(rows);
    if (!writer.numberAll(strings, newNumbers)) {
      return null;
    }
    long address = buffer.reserve(rows, Integer.BYTES);
    for (int row = 0; row < rows; row++) {
      Memory.putInt(address + 4L * row, newNumbers[row]);
    }
    return IntegerVector.measured(address, Integer.BYTES, rows, strings.validity(), kernels);
  }

  private void makeRoom(int rows) {
    if (newCodes.length < rows) {
      newCodes = new int[rows];
      newNumbers = new int[rows];
    }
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
    IntegerVector codes = values.codes();
    use(values.dictionary());
    if (codesAreNumbers) {
      return codes;
    }
    int rows = codes.length();
    long address = buffer.reserve(rows, Integer.BYTES);
    kernels.move().convert(codes.address(), codes.width(), rows, 0, address, Integer.BYTES);
    if (unseenCodes > 0 && !numberNewCodes(values.dictionary(), listNewCodes(address, rows))) {
      return null;
    }
    int size = values.dictionary().size();
    if (unseenCodes > 0
        && size - unseenCodes > size / PROMISING_SHARE
        && !numberTheRest(values.dictionary())) {
      return null;
    }
    int[] numbers = numberOfCode;
    for (int row = 0; row < rows; row++) {
      Memory.putInt(address + 4L * row, numbers[Memory.getInt(address + 4L * row)] - NUMBERED);
    }
    return IntegerVector.measured(address, Integer.BYTES, rows, codes.validity(), kernels);
  }

  @SuppressWarnings("ReferenceEquality") // A dictionary's identity stands for its entries.
  private void use(Dictionary next) {
    if (next == dictionary) {
      return;
    }
    dictionary = next;
    codesAreNumbers = shared.isSnapshot(next);
    if (codesAreNumbers) {
      return;
    }
    int size = next.size();
    if (numberOfCode.length < size) {
      numberOfCode = new int[size];
    }
    Arrays.fill(numberOfCode, 0, size, 0);
    unseenCodes = size > EAGER_ENTRIES ? size : 0;
    codesAreNumbers = unseenCodes == 0;
    for (int code = 0; unseenCodes == 0 && code < size; code++) {
      int number = numberOf(next.entries(), code);
      if (number == ViewTable.ABSENT) {
        unseenCodes = size - code;
      } else {
        numberOfCode[code] = number + NUMBERED;
      }
      codesAreNumbers &= number == code;
    }
  }

  /// False if there are too many values.
  private boolean numberTheRest(Dictionary source) {
    makeRoom(Math.min(Batch.MAX_ROWS, source.size()));
    // A thread that is on the same dictionary is likely to start elsewhere, and do its share.
    int parts = Math.ceilDiv(source.size(), Batch.MAX_ROWS);
    int first = ThreadLocalRandom.current().nextInt(parts);
    for (int part = first; part < first + parts; part++) {
      int from = part % parts * Batch.MAX_ROWS;
      int count = 0;
      for (int code = from; code < Math.min(source.size(), from + Batch.MAX_ROWS); code++) {
        if (numberOfCode[code] == 0) {
          newCodes[count++] = code;
        }
      }
      if (!numberNewCodes(source, count)) {
        return false;
      }
    }
    return true;
  }

  private int listNewCodes(long codes, int rows) {
    makeRoom(rows);
    long[] mask = news.mask();
    for (int start = 0; start < rows; start += Long.SIZE) {
      long word = 0;
      for (int row = start, end = Math.min(rows, start + Long.SIZE); row < end; row++) {
        int code = Memory.getInt(codes + 4L * row);
        int isNew = (numberOfCode[code] - 1) >>> 31;
        numberOfCode[code] |= isNew;
        word |= (long) isNew << row;
      }
      mask[start >>> 6] = word;
    }
    news.update(rows);
    int[] positions = news.positions();
    for (int i = 0; i < news.count(); i++) {
      newCodes[i] = Memory.getInt(codes + 4L * positions[i]);
    }
    return news.count();
  }

  /// False if there are too many values.
  private boolean numberNewCodes(Dictionary source, int listed) {
    int[] common = shared.commonNumbers(source);
    int count = common == null ? listed : dropNumbered(common, listed);
    FlatVector entries = newEntries.gather(source.entries(), newCodes, count);
    if (entries instanceof BytesVector strings) {
      if (!writer.numberAll(strings, newNumbers)) {
        return false;
      }
    } else {
      for (int i = 0; i < count; i++) {
        newNumbers[i] = numberOf(entries, i);
        if (newNumbers[i] == ViewTable.ABSENT) {
          return false;
        }
      }
    }
    for (int i = 0; i < count; i++) {
      numberOfCode[newCodes[i]] = newNumbers[i] + NUMBERED;
    }
    unseenCodes -= count;
    if (common != null) {
      synchronized (common) {
        for (int i = 0; i < count; i++) {
          common[newCodes[i]] = newNumbers[i] + NUMBERED;
        }
      }
    }
    return true;
  }

  /// Takes over the numbers that other threads have found, and returns how many codes are left.
  private int dropNumbered(int[] common, int listed) {
    int left = 0;
    synchronized (common) {
      for (int i = 0; i < listed; i++) {
        int code = newCodes[i];
        if (common[code] == 0) {
          newCodes[left++] = code;
        } else {
          numberOfCode[code] = common[code];
        }
      }
    }
    unseenCodes -= listed - left;
    return left;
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
      number = writer.numberOf(view);
      if (number != ViewTable.ABSENT && known.size() < KeyNumbers.FEW) {
        known.put(view, number);
      }
    }
    return number;
  }
}
