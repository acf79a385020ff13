package dev.sheaf.server.statement;

import com.google.common.collect.Lists;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ColumnsBuilder;
import dev.sheaf.exec.vector.SlicedBatch;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;
import java.util.function.Consumer;

/// An upload that has arrived whole, and so can be written again if its first write meets a
/// conflict.
record HeldUpload(List<Field> fields, Batch all) implements Upload {
  /// The rows last as long as the workspace.
  static HeldUpload of(Upload upload, Workspace workspace) {
    ColumnsBuilder rows =
        new ColumnsBuilder(Lists.transform(upload.fields(), Field::type), workspace);
    upload.writeTo(rows::append, workspace);
    return new HeldUpload(upload.fields(), rows.build());
  }

  @Override
  public void writeTo(Consumer<Batch> rows, Workspace workspace) {
    for (int from = 0; from < all.rows(); from += Batch.MAX_ROWS) {
      rows.accept(new SlicedBatch(all, from, Math.min(Batch.MAX_ROWS, all.rows() - from)));
    }
  }
}
