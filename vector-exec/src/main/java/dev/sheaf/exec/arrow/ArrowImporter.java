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
import org.apache.arrow.vector.types.pojo.Schema;

/// Turns Arrow record batches into batches, in the types of [ArrowTypes].
///
/// Nothing about the input is trusted. Every size, offset, index and value is checked, and the
/// batches are copies that do not refer to it.
public final class ArrowImporter {
  private final List<Field> fields;
  private final List<FieldImporter> columns = new ArrayList<>();

  public ArrowImporter(Schema schema, Workspace workspace) {
    this(schema, new DictionaryProvider.MapDictionaryProvider(), workspace);
  }

  /// @param schema as a reader holds it, with a dictionary column in the type of its indexes
  public ArrowImporter(Schema schema, DictionaryProvider dictionaries, Workspace workspace) {
    this.fields = fields(schema, dictionaries);
    for (var field : schema.getFields()) {
      String name = fields.get(columns.size()).name();
      columns.add(FieldImporter.of(field, name, dictionaries, workspace));
    }
  }

  /// The columns that an importer of this schema gives.
  public static List<Field> fields(Schema schema, DictionaryProvider dictionaries) {
    List<Field> fields = new ArrayList<>();
    for (var field : schema.getFields()) {
      String name = Objects.requireNonNullElse(field.getName(), "");
      DataType type = ArrowTypes.fromArrow(field, dictionaries, name);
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
    return batches(root.getFieldVectors(), root.getRowCount());
  }

  /// Likewise, for some of a root's vectors.
  public Iterator<Batch> batches(List<FieldVector> sources, int rows) {
    return new Iterator<>() {
      private int from;

      @Override
      public boolean hasNext() {
        return from < rows;
      }

      @Override
      public Batch next() {
        int count = Math.min(Batch.MAX_ROWS, rows - from);
        Batch batch = slice(sources, from, count);
        from += count;
        return batch;
      }
    };
  }

  private Batch slice(List<FieldVector> sources, int from, int count) {
    List<Vector> vectors = new ArrayList<>(columns.size());
    for (int i = 0; i < columns.size(); i++) {
      FieldVector source = sources.get(i);
      if (from == 0) {
        columns.get(i).startBatch();
      }
      FlatVector values = columns.get(i).read(source, from, count);
      if (values.mayHaveNulls() && !fields.get(i).nullable()) {
        throw ArrowColumn.invalidValue(source.getName(), "is declared not null, but has a NULL");
      }
      vectors.add(values);
    }
    return Batch.of(count, vectors);
  }
}
