package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.Dictionary;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;
import org.jspecify.annotations.Nullable;

/// Numbers the values of one key, for all threads, so that a key with few values packs into few
/// bits: a string whatever dictionaries it arrives in, or a large integer such as the start of a
/// day. An integer is numbered as a string of its eight bytes.
final class KeyNumbers {
  private static final int MAX_VALUES = 1 << 16;

  /// These strings are never spilled.
  private static final int MAX_BYTES = 4 << 20;

  private final PhysicalType type;
  private final ViewTable table;
  private final Workspace workspace;
  private @Nullable Dictionary snapshot;
  private long bytes;

  KeyNumbers(PhysicalType type, Workspace workspace) {
    this.type = type;
    this.table = new ViewTable(workspace);
    this.workspace = workspace;
  }

  /// Whether a key is worth numbering, by the first of it that is seen. Small integers pack well as
  /// they are, and numbering is quick only for those that come in long runs.
  static boolean suit(Vector first, DataType type) {
    if (type.physical() != PhysicalType.INTEGER || type.isWide()) {
      return type.physical() == PhysicalType.BYTES;
    }
    Vector values = first instanceof ConstantVector constant ? constant.value() : first;
    if (!(values instanceof IntegerVector integers)
        || IntegerVector.widthFor(integers.min(), integers.max()) < Long.BYTES) {
      return false;
    }
    int changes = 0;
    for (int row = 1; row < integers.length(); row++) {
      changes += integers.getLong(row) != integers.getLong(row - 1) ? 1 : 0;
    }
    return changes <= first.length() / 16;
  }

  /// [ViewTable#ABSENT] if the value is new and there are too many already.
  synchronized int numberOf(long view) {
    int number = table.get(view);
    if (number == ViewTable.ABSENT
        && table.size() < MAX_VALUES
        && bytes + Views.length(view) <= MAX_BYTES) {
      bytes += Views.length(view);
      number = table.size();
      table.put(view, number);
    }
    return number;
  }

  /// Turns numbers back into values.
  Vector decode(IntegerVector numbers, VectorBuffer scratch) {
    Dictionary values = dictionary();
    return values == null
        ? scratch.constant(Value.NULL, type, numbers.length())
        : new DictionaryVector(values, numbers);
  }

  /// A copy, since other threads may go on adding.
  private synchronized @Nullable Dictionary dictionary() {
    if (table.size() > (snapshot == null ? 0 : snapshot.size())) {
      VectorBuffer buffer = workspace.newVectorBuffer();
      BytesVector views = table.strings();
      snapshot =
          new Dictionary(
              type == PhysicalType.BYTES ? buffer.copy(views) : integers(views, buffer), false);
    }
    return snapshot;
  }

  private IntegerVector integers(BytesVector views, VectorBuffer into) {
    long address = into.reserve(views.length(), Long.BYTES);
    for (int i = 0; i < views.length(); i++) {
      Memory.putLong(address + 8L * i, Memory.getLong(Views.data(views.view(i))));
    }
    return IntegerVector.measured(address, Long.BYTES, views.length(), null, workspace.kernels());
  }
}
