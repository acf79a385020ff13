package dev.sheaf.external.export;

import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;

/// A [Datum] for each column of batch after batch.
final class RowWindows {
  private final Datum[] values;
  private final VectorBuffer[] buffers;
  private final FlatVector[] vectors;

  RowWindows(List<Field> fields, Workspace workspace) {
    this.values =
        fields.stream().map(field -> new Datum(field.type(), workspace)).toArray(Datum[]::new);
    this.buffers =
        fields.stream().map(_ -> workspace.newVectorBuffer()).toArray(VectorBuffer[]::new);
    this.vectors = new FlatVector[fields.size()];
  }

  void start(Batch batch) {
    for (int column = 0; column < vectors.length; column++) {
      vectors[column] = buffers[column].flatten(batch.column(column));
    }
  }

  int columns() {
    return values.length;
  }

  Datum at(int row, int column) {
    return values[column].at(vectors[column], row);
  }
}
