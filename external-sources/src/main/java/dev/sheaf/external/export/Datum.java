package dev.sheaf.external.export;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.nested.Element;
import dev.sheaf.exec.nested.NestedReader;
import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.value.Int128;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.RealVector;
import dev.sheaf.exec.vector.WideVector;
import dev.sheaf.exec.vector.Workspace;
import org.jspecify.annotations.Nullable;

/// A movable window on one value: of a row, or inside a nested one.
final class Datum {
  final DataType type;
  final Int128 integer = new Int128();
  final Text bytes = new Text();
  boolean isNull;
  double real;

  private final @Nullable NestedReader reader;
  private final Datum[] parts;
  private int part;

  Datum(DataType type, Workspace workspace) {
    this.type = type;
    this.reader = type.isNested() ? new NestedReader(type, workspace) : null;
    this.parts =
        type.fields().stream()
            .map(field -> new Datum(field.type(), workspace))
            .toArray(Datum[]::new);
  }

  Datum at(FlatVector vector, int row) {
    isNull = vector.isNull(row);
    if (vector instanceof IntegerVector integers) {
      integer.set(integers.getLong(row));
    } else if (vector instanceof BytesVector strings) {
      startBytes(isNull ? bytes : bytes.at(strings.view(row)));
    } else if (vector instanceof RealVector reals) {
      real = reals.getDouble(row);
    } else {
      integer.set(((WideVector) vector).high(row), ((WideVector) vector).low(row));
    }
    return this;
  }

  /// For a nested value, whose parts come as a [NestedReader] has them.
  boolean hasNext() {
    return requireNonNull(reader).hasNext();
  }

  Datum next() {
    Datum next = parts[part];
    part = (part + 1) % parts.length;
    Element element = requireNonNull(reader).next();
    next.isNull = element.isNull();
    switch (next.type.physical()) {
      case INTEGER -> element.getWide(next.integer);
      case REAL -> next.real = element.getDouble();
      case BYTES -> next.startBytes(next.isNull ? next.bytes : next.bytes.at(element));
    }
    return next;
  }

  private void startBytes(Text value) {
    if (reader != null && !isNull) {
      reader.at(value.address(), value.length());
      part = 0;
    }
  }
}
