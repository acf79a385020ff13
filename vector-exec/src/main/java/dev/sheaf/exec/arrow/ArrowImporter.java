package dev.sheaf.exec.arrow;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// Turns Arrow record batches into batches, in the types of [ArrowTypes].
///
/// Nothing about the input is trusted. Every size, offset, index and value is checked, and the
/// batches are copies that do not refer to it.
public final class ArrowImporter {
  private final List<Field> fields;
  private final List<Column> columns = new ArrayList<>();
  private final DictionaryProvider dictionaries;

  /// @param entries reads the dictionary, if `values` reads indexes into one
  private record Column(ColumnImporter values, @Nullable DictionaryImporter entries) {}

  public ArrowImporter(Schema schema, Workspace workspace) {
    this(schema, new DictionaryProvider.MapDictionaryProvider(), workspace);
  }

  /// @param schema as a reader holds it, with a dictionary column in the type of its indexes
  public ArrowImporter(Schema schema, DictionaryProvider dictionaries, Workspace workspace) {
    this.dictionaries = dictionaries;
    this.fields = fields(schema, dictionaries);
    for (int i = 0; i < fields.size(); i++) {
      var field = schema.getFields().get(i);
      String name = fields.get(i).name();
      DictionaryImporter entries = null;
      if (field.getDictionary() != null) {
        var reader = new ColumnImporter(name, valueType(field, dictionaries), workspace);
        entries = new DictionaryImporter(name, reader, workspace);
      }
      columns.add(new Column(new ColumnImporter(name, field.getType(), workspace), entries));
    }
  }

  /// The columns that an importer of this schema gives.
  public static List<Field> fields(Schema schema, DictionaryProvider dictionaries) {
    List<Field> fields = new ArrayList<>();
    for (var field : schema.getFields()) {
      String name = Objects.requireNonNullElse(field.getName(), "");
      DataType type = ArrowTypes.fromArrow(valueType(field, dictionaries), name);
      boolean nullable =
          field.isNullable() || field.getDictionary() != null || type.kind() == TypeKind.NULL;
      fields.add(new Field(name, type, nullable));
    }
    return List.copyOf(fields);
  }

  public List<Field> fields() {
    return fields;
  }

  /// Passes on all the rows of `root`, at most [Batch#MAX_ROWS] at a time.
  public void read(VectorSchemaRoot root, Consumer<Batch> consumer) {
    for (Iterator<Batch> batches = batches(root); batches.hasNext(); ) {
      consumer.accept(batches.next());
    }
  }

  /// The rows of `root`, which must not change meanwhile. Each batch is valid until the next.
  public Iterator<Batch> batches(VectorSchemaRoot root) {
    int rows = root.getRowCount();
    return new Iterator<>() {
      private int from;

      @Override
      public boolean hasNext() {
        return from < rows;
      }

      @Override
      public Batch next() {
        int count = Math.min(Batch.MAX_ROWS, rows - from);
        Batch batch = slice(root, from, count);
        from += count;
        return batch;
      }
    };
  }

  private Batch slice(VectorSchemaRoot root, int from, int count) {
    List<Vector> vectors = new ArrayList<>(columns.size());
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      FieldVector source = root.getVector(i);
      FlatVector values = column.values().read(source, from, count);
      long[] valid = values.validity();
      if (valid != null && !fields.get(i).nullable()) {
        throw ArrowColumn.invalidValue(source.getName(), "is declared not null, but has a NULL");
      }
      DictionaryImporter entries = column.entries();
      if (entries != null && from == 0) {
        // A stream may replace a dictionary before any record batch.
        entries.load(dictionary(source.getField().getDictionary(), dictionaries));
      }
      vectors.add(entries == null ? values : entries.decode(values));
    }
    return Batch.of(count, vectors);
  }

  private static ArrowType valueType(
      org.apache.arrow.vector.types.pojo.Field field, DictionaryProvider dictionaries) {
    DictionaryEncoding encoding = field.getDictionary();
    return (encoding == null ? field : dictionary(encoding, dictionaries).getField()).getType();
  }

  private static FieldVector dictionary(DictionaryEncoding encoding, DictionaryProvider provider) {
    return provider.lookup(encoding.getId()).getVector();
  }
}
