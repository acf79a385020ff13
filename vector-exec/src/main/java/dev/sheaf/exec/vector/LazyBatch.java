package dev.sheaf.exec.vector;

import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// A batch that asks for a column whenever it is asked for it.
public record LazyBatch(
    int rows, int columnCount, IntFunction<? extends Vector> columns, Apart apart)
    implements Batch {

  /// Answers [Batch#entries].
  public interface Apart {
    @Nullable Entries entries(int index);
  }

  public LazyBatch(int rows, int columnCount, IntFunction<? extends Vector> columns) {
    this(rows, columnCount, columns, _ -> null);
  }

  /// One column of another batch.
  public static Batch columnOf(Batch batch, int index) {
    return new LazyBatch(batch.rows(), 1, _ -> batch.column(index), _ -> batch.entries(index));
  }

  @Override
  public Vector column(int index) {
    return columns.apply(index);
  }

  @Override
  public @Nullable Entries entries(int index) {
    return apart.entries(index);
  }
}
