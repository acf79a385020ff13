package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Dictionary;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import org.jspecify.annotations.Nullable;

/// Numbers the values of one string key, for all threads, so that a key with few values can be
/// packed like an integer whatever dictionaries it arrives in.
final class StringNumbers {
  private static final int MAX_STRINGS = 1 << 16;

  private final StringTable table;
  private final Workspace workspace;
  private @Nullable Dictionary snapshot;

  StringNumbers(Workspace workspace) {
    this.table = new StringTable(workspace);
    this.workspace = workspace;
  }

  /// [StringTable#ABSENT] if the string is new and there are too many already.
  synchronized int numberOf(long view) {
    int number = table.get(view);
    if (number == StringTable.ABSENT && table.size() < MAX_STRINGS) {
      number = table.size();
      table.put(view, number);
    }
    return number;
  }

  /// Turns numbers back into strings.
  Vector decode(IntegerVector numbers, VectorBuffer scratch) {
    Dictionary strings = dictionary();
    return strings == null
        ? scratch.constant(Value.NULL, PhysicalType.BYTES, numbers.length())
        : new DictionaryVector(strings, numbers);
  }

  /// A copy, since other threads may go on adding.
  private synchronized @Nullable Dictionary dictionary() {
    if (table.size() > (snapshot == null ? 0 : snapshot.size())) {
      snapshot = new Dictionary(workspace.newVectorBuffer().copy(table.strings()), false);
    }
    return snapshot;
  }
}
