package dev.sheaf.exec.function;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.nested.Element;
import dev.sheaf.exec.nested.ElementList;
import dev.sheaf.exec.nested.NestedBuilder;
import dev.sheaf.exec.nested.NestedReader;
import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.value.Int128;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Hashes;
import dev.sheaf.exec.vector.Rows;
import dev.sheaf.exec.vector.Workspace;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The part of an [Invocation] that reads the arguments of the current row, in each [Form].
public abstract sealed class Arguments permits Invocation {
  private final List<DataType> types;
  private final Workspace workspace;
  private final FlatVector[] arguments;
  private final long[] bases;
  private final long[] strides;
  private final long[] @Nullable [] validities;
  private final boolean[] narrow;
  private final Text[] texts;
  private final Int128[] numbers;
  private final Object[] constants;
  private final Compiled[] compiled;
  private final @Nullable NestedReader[] readers;
  private final @Nullable Element[] elements;
  private final @Nullable ElementList[] lists;
  int row;

  Arguments(List<DataType> types, Workspace workspace) {
    this.types = types;
    this.workspace = workspace;
    this.arguments = new FlatVector[types.size()];
    this.bases = new long[types.size()];
    this.validities = new long[types.size()][];
    this.strides = new long[types.size()];
    this.narrow = new boolean[types.size()];
    this.texts = new Text[types.size()];
    this.numbers = new Int128[types.size()];
    this.constants = new Object[types.size()];
    this.compiled = new Compiled[types.size()];
    this.readers = new NestedReader[types.size()];
    this.elements = new Element[types.size()];
    this.lists = new ElementList[types.size()];
    Arrays.setAll(texts, _ -> new Text());
    Arrays.setAll(numbers, _ -> new Int128());
  }

  /// Sets an argument, at 8 bytes a row unless it needs 16. A `constant` one has a single row.
  public void bind(int index, FlatVector values, boolean constant) {
    arguments[index] = values;
    bases[index] = values.address();
    validities[index] = values.validity();
    narrow[index] = values.width() == Long.BYTES;
    strides[index] = constant ? 0 : values.width();
  }

  /// Constant arguments are compiled again after this, since they may have been bound anew.
  void forgetConstants() {
    Arrays.fill(constants, null);
  }

  // What functions may ask for.

  int argumentCount() {
    return arguments.length;
  }

  DataType type(int index) {
    return types.get(index);
  }

  boolean isNull(int index) {
    long[] validity = validities[index];
    return validity != null && !Bits.get(validity, rowOf(index));
  }

  long integer(int index) {
    return readLong(index, address(index));
  }

  /// An integer of any width.
  Int128 wide(int index) {
    FlatVector values = arguments[index];
    return numbers[index].set(Rows.high(values, rowOf(index)), Rows.low(values, rowOf(index)));
  }

  double real(int index) {
    return readReal(index, address(index));
  }

  Text text(int index) {
    return readText(index, address(index));
  }

  /// A reader at the start of a nested argument.
  NestedReader nested(int index) {
    return readNested(index, address(index));
  }

  /// What the argument's text compiles to; see [Form#TEXT].
  <T> T compiled(int index, Class<T> type) {
    return type.cast(readCompiled(index, address(index), type));
  }

  long hash(int index) {
    return Hashes.ofRow(arguments[index], rowOf(index));
  }

  /// The order of two arguments of one type.
  int compare(int left, int right) {
    return Rows.compare(arguments[left], rowOf(left), arguments[right], rowOf(right));
  }

  /// The one list for the elements of an array argument, emptied.
  ElementList list(int index) {
    ElementList list = lists[index];
    if (list == null) {
      list = new ElementList(types.get(index).part(0), workspace);
      lists[index] = list;
    }
    return list.clear();
  }

  Workspace workspace() {
    return workspace;
  }

  NestedBuilder addAllTo(NestedBuilder builder) {
    for (int i = 0; i < arguments.length; i++) {
      builder.add(arguments[i], rowOf(i));
    }
    return builder;
  }

  // What the generated loops call.

  long base(int index) {
    return bases[index];
  }

  long stride(int index) {
    return strides[index];
  }

  long readLong(int index, long address) {
    return Memory.getLong(address);
  }

  double readReal(int index, long address) {
    return Memory.getDouble(address);
  }

  Int128 readWide(int index, long address) {
    long low = Memory.getLong(address);
    return numbers[index].set(narrow[index] ? low >> 63 : Memory.getLong(address + 8), low);
  }

  Text readText(int index, long address) {
    return texts[index].at(address);
  }

  NestedReader readNested(int index, long address) {
    NestedReader reader = readers[index];
    if (reader == null) {
      reader = new NestedReader(types.get(index), workspace);
      readers[index] = reader;
    }
    return reader.at(address);
  }

  /// Such an argument is bound as a struct of one field.
  Element readElement(int index, long address) {
    Element element = elements[index];
    if (element == null) {
      element = new Element(types.get(index).part(0), workspace);
      elements[index] = element;
    }
    return element.at(address);
  }

  Object readCompiled(int index, long address, Class<?> type) {
    Object constant = constants[index];
    return constant != null ? constant : compile(index, address, type);
  }

  private Object compile(int index, long address, Class<?> type) {
    if (compiled[index] == null) {
      compiled[index] = new Compiled(workspace);
    }
    Object result = compiled[index].of(address, type);
    if (strides[index] == 0) {
      constants[index] = result;
    }
    return result;
  }

  private int rowOf(int index) {
    return strides[index] == 0 ? 0 : row;
  }

  private long address(int index) {
    return base(index) + strides[index] * row;
  }
}
