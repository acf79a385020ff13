package dev.sheaf.exec.arrow;

import dev.sheaf.exec.json.JsonReader;
import dev.sheaf.exec.json.JsonValue;
import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;
import org.apache.arrow.vector.FieldVector;

/// Parses a column of Arrow's JSON extension type.
final class JsonImporter implements FieldImporter {
  private final String name;
  private final FieldImporter strings;
  private final VectorBuffer output;
  private final JsonReader reader = new JsonReader();
  private final Text window = new Text();
  private final TextBuilder text = new TextBuilder();
  private final TextBuilder stored = new TextBuilder();

  JsonImporter(String name, FieldImporter strings, Workspace workspace) {
    this.name = name;
    this.strings = strings;
    this.output = workspace.newVectorBuffer();
  }

  @Override
  public FlatVector read(FieldVector vector, int from, int rows) {
    BytesVector source = (BytesVector) strings.read(vector, from, rows);
    BytesVector parsed = source.at(output.reserve(rows, Views.BYTES), rows, source.validity());
    for (int row = 0; row < rows; row++) {
      stored.clear();
      if (!source.isNull(row)) {
        text.clear().append(window.at(source.view(row)));
        JsonValue value = reader.read(text.bytes(), 0, text.length());
        if (value == null) {
          throw ArrowColumn.invalidValue(name, "has text that is not JSON");
        }
        value.appendStored(stored);
      }
      Views.write(parsed.view(row), stored.bytes(), 0, stored.length(), output.strings());
    }
    return parsed;
  }
}
