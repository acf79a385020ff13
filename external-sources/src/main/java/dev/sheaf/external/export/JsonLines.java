package dev.sheaf.external.export;

import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;

/// Writes JSON Lines.
final class JsonLines extends Lines {
  private final List<TextBuilder> keys;

  JsonLines(List<Field> fields, Workspace workspace) {
    super(fields, workspace);
    this.keys =
        fields.stream().map(field -> TextForm.key(field.name(), new TextBuilder())).toList();
  }

  @Override
  void writeRow() {
    for (int column = 0; column < values.size(); column++) {
      TextBuilder key = keys.get(column);
      form.json(
          values.get(column),
          out.append(column == 0 ? '{' : ',').append(key.bytes(), 0, key.length()));
    }
    out.append('}');
  }
}
