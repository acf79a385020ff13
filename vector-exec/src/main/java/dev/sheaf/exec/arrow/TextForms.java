package dev.sheaf.exec.arrow;

import dev.sheaf.exec.json.JsonPrinter;
import dev.sheaf.exec.json.JsonValue;
import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.text.ValueFormatter;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Rows;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;
import java.time.ZoneOffset;

/// Turns the values that Arrow carries as text into that text: JSON, and LARGEINT, which has more
/// digits than a Decimal128.
final class TextForms {
  private final DataType type;
  private final VectorBuffer output;
  private final ValueFormatter formatter = new ValueFormatter(ZoneOffset.UTC);
  private final JsonValue json = new JsonValue();
  private final Text window = new Text();
  private final TextBuilder text = new TextBuilder();

  TextForms(DataType type, Workspace workspace) {
    this.type = type;
    this.output = workspace.newVectorBuffer();
  }

  static boolean applyTo(DataType type) {
    return type.kind() == TypeKind.JSON || type.kind() == TypeKind.LARGEINT;
  }

  BytesVector of(FlatVector values) {
    int rows = values.length();
    BytesVector texts = new BytesVector(output.reserve(rows, Views.BYTES), rows, values.validity());
    for (int row = 0; row < rows; row++) {
      text.clear();
      if (!values.isNull(row)) {
        write(values, row);
      }
      Views.write(texts.view(row), text.bytes(), 0, text.length(), output.strings());
    }
    return texts;
  }

  private void write(FlatVector values, int row) {
    if (values instanceof BytesVector documents) {
      JsonPrinter.print(json.at(window.at(documents.view(row))), text);
    } else {
      formatter.integer(Rows.high(values, row), Rows.low(values, row), type, text);
    }
  }
}
