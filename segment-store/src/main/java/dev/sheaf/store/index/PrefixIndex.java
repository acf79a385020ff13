package dev.sheaf.store.index;

import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.store.io.Input;
import dev.sheaf.store.io.Output;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One leading sort column's value at every [#STRIDE]th row. Long strings are cut short.
public record PrefixIndex(List<Value> entries) {
  public static final int STRIDE = 1024;

  /// How many of the sort key's columns have one.
  public static final int COLUMNS = 3;

  private static final int LONGEST_STRING = 36;

  public static PrefixIndex of(FlatVector column) {
    List<Value> entries = new ArrayList<>();
    for (int row = 0; row < column.length(); row += STRIDE) {
      Value value = column.get(row);
      entries.add(isLong(value) ? Value.of(Arrays.copyOf(value.asBytes(), LONGEST_STRING)) : value);
    }
    return new PrefixIndex(entries);
  }

  public static PrefixIndex read(Input in) {
    return new PrefixIndex(in.getList(Input::getValue));
  }

  public void write(Output out) {
    out.putList(entries, (value, _) -> out.putValue(value));
  }

  /// The value at row `entry * STRIDE`, unless it may have been cut short.
  public @Nullable Value whole(int entry) {
    Value value = entries.get(entry);
    return isLong(value) ? null : value;
  }

  private static boolean isLong(Value value) {
    return value instanceof Value.Bytes(byte[] bytes) && bytes.length >= LONGEST_STRING;
  }
}
