package dev.sheaf.external.export;

import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Workspace;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/// Writes a line for each row.
abstract class TextOutput implements Output {
  private static final int FLUSH_BYTES = 64 << 10;

  final TextBuilder out = new TextBuilder();
  final TextForm form = new TextForm();
  final RowWindows rows;
  private final OutputStream stream;

  TextOutput(List<Field> fields, OutputStream stream, Workspace workspace) {
    TextForm.check(fields);
    this.rows = new RowWindows(fields, workspace);
    this.stream = stream;
  }

  abstract void writeRow(int row);

  @Override
  public final void write(Batch batch) throws IOException {
    rows.start(batch);
    for (int row = 0; row < batch.rows(); row++) {
      writeRow(row);
      if (out.append('\n').length() > FLUSH_BYTES) {
        finish();
      }
    }
  }

  @Override
  public final void finish() throws IOException {
    stream.write(out.bytes(), 0, out.length());
    out.clear();
  }
}
