package dev.sheaf.external.export;

import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Workspace;
import java.io.OutputStream;
import java.util.List;

/// Writes JSON Lines.
final class JsonOutput extends TextOutput {
  private final List<TextBuilder> keys;

  JsonOutput(List<Field> fields, OutputStream stream, Workspace workspace) {
    super(fields, stream, workspace);
    this.keys =
        fields.stream().map(field -> TextForm.key(field.name(), new TextBuilder())).toList();
  }

  @Override
  void writeRow(int row) {
    for (int column = 0; column < rows.columns(); column++) {
      TextBuilder key = keys.get(column);
      form.json(
          rows.at(row, column),
          out.append(column == 0 ? '{' : ',').append(key.bytes(), 0, key.length()));
    }
    out.append('}');
  }
}
