package dev.sheaf.perf.suite;

import dev.sheaf.exec.arrow.ArrowTypes;
import dev.sheaf.exec.type.Field;
import java.util.List;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;

/// Generated rows, which come in the order of the table's sort key.
///
/// @param definition Sheaf's CREATE TABLE; the peers take the columns from `fields`
public record Table(String name, List<Field> fields, String definition, long rows, Filler filler) {
  /// Replaces the contents of `root` with `count` rows from row `first`.
  public interface Filler {
    void fill(VectorSchemaRoot root, long first, int count);
  }

  public Schema schema() {
    return ArrowTypes.toArrow(fields);
  }
}
