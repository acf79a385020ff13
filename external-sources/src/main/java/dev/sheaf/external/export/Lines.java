package dev.sheaf.external.export;

import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Workspace;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;

/// Makes a line of text of each row. Used by one thread.
abstract class Lines {
  private static final int FLUSH_BYTES = 64 << 10;

  final TextBuilder out = new TextBuilder();
  final TextForm form = new TextForm();
  final List<Datum> values;
  private final ByteArrayOutputStream lines = new ByteArrayOutputStream();

  Lines(List<Field> fields, Workspace workspace) {
    TextForm.check(fields);
    this.values = fields.stream().map(field -> new Datum(field.type(), workspace)).toList();
  }

  /// What comes before the rows.
  byte[] header() {
    return new byte[0];
  }

  /// Appends the row that [#values] are at to [#out].
  abstract void writeRow();

  /// @param rows has flat vectors
  final byte[] of(Batch rows) {
    FlatVector[] columns = new FlatVector[values.size()];
    Arrays.setAll(columns, column -> (FlatVector) rows.column(column));
    lines.reset();
    out.clear();
    for (int row = 0; row < rows.rows(); row++) {
      for (int column = 0; column < columns.length; column++) {
        var _ = values.get(column).at(columns[column], row);
      }
      writeRow();
      if (out.append('\n').length() > FLUSH_BYTES || row == rows.rows() - 1) {
        lines.write(out.bytes(), 0, out.length());
        out.clear();
      }
    }
    return lines.toByteArray();
  }
}
