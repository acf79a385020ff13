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

  public @Nullable Vector get(int column) {
    return vectors[column];
  }

  public Vector put(int column, Vector vector) {
    vectors[column] = vector;
    return vector;
  }

  public VectorBuffer buffer(int column) {
    while (buffers.size() <= column) {
      buffers.add(workspace.newVectorBuffer());
    }
    return buffers.get(column);
  }
}
