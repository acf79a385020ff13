package dev.sheaf.perf.weblog;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import java.util.function.BiConsumer;
import java.util.function.ToLongFunction;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;

/// A column, and how its values get from page views into an Arrow vector.
sealed interface Column {
  Field field();

  /// Gives `vector` new buffers, since an engine may still be reading the last batch's.
  void fill(FieldVector vector, PageView[] views, Text scratch);

  /// Integers, dates or times.
  record Numbers(String name, DataType type, ToLongFunction<PageView> value) implements Column {
    @Override
    public Field field() {
      return new Field(name, type, false);
    }

    @Override
    public void fill(FieldVector vector, PageView[] views, Text scratch) {
      BaseFixedWidthVector numbers = (BaseFixedWidthVector) vector;
      numbers.allocateNew(views.length);
      long data = numbers.getDataBufferAddress();
      int width = numbers.getTypeWidth();
      for (int row = 0; row < views.length; row++) {
        Memory.putInteger(data, width, row, value.applyAsLong(views[row]));
      }
    }
  }

  record Strings(String name, BiConsumer<PageView, Text> writer) implements Column {
    @Override
    public Field field() {
      return new Field(name, DataType.VARCHAR, false);
    }

    @Override
    public void fill(FieldVector vector, PageView[] views, Text scratch) {
      VarCharVector strings = (VarCharVector) vector;
      strings.allocateNew(1, views.length);
      long offsets = strings.getOffsetBufferAddress();
      for (int row = 0; row < views.length; row++) {
        writer.accept(views[row], scratch);
        Memory.putInt(offsets + 4L * row + 4, scratch.length());
      }
      if (scratch.length() > strings.getByteCapacity()) {
        strings.reallocDataBuffer(scratch.length());
      }
      scratch.moveTo(strings.getDataBufferAddress());
      strings.setLastSet(views.length - 1);
    }
  }
}
