package dev.sheaf.exec.vector;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Remembers the vectors that a lazy batch has produced, and keeps a buffer for each column.
public final class LazyColumns {
  private final Workspace workspace;
  private @Nullable Vector[] vectors = new Vector[0];
  private final List<VectorBuffer> buffers = new ArrayList<>();

  /// Makes a column's vector, in that column's buffer if it needs one.
  public interface Producer {
    Vector produce(int column, VectorBuffer into);
  }

  public LazyColumns(Workspace workspace) {
    this.workspace = workspace;
  }

  /// Forgets the last batch's vectors.
  public void reset(int columnCount) {
    if (vectors.length == columnCount) {
      Arrays.fill(vectors, null);
    } else {
      vectors = new Vector[columnCount];
    }
  }

  /// A column's vector, which is produced if this batch has yet to.
  public Vector get(int column, Producer producer) {
    Vector vector = vectors[column];
    if (vector == null) {
      vector = producer.produce(column, buffer(column));
      vectors[column] = vector;
    }
    return vector;
  }

  /// A column's vector if it was produced.
  public @Nullable Vector get(int column) {
    return vectors[column];
  }

  public VectorBuffer buffer(int column) {
    while (buffers.size() <= column) {
      buffers.add(workspace.newVectorBuffer());
    }
    return buffers.get(column);
  }
}
