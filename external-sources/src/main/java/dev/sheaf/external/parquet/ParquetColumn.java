package dev.sheaf.external.parquet;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.external.file.InputFile;
import org.apache.parquet.format.Type;

/// A top-level column of one file.
sealed interface ParquetColumn {
  Field field();

  /// A column of single values.
  ///
  /// @param chunk the index of its chunk in each row group
  /// @param fixedLength the bytes that each stored value takes, or 0 if they vary or are bits
  record Flat(
      Field field, int chunk, boolean optional, Type stored, int fixedLength, Conversion conversion)
      implements ParquetColumn {}

  /// A column that no Sheaf type holds. It is listed, so that `SELECT *` cannot silently drop it.
  record Unsupported(String name, String what) implements ParquetColumn {
    @Override
    public Field field() {
      return new Field(name, DataType.VARBINARY, true);
    }
  }

  default Flat requireFlat(InputFile file) {
    return switch (this) {
      case Flat flat -> flat;
      case Unsupported(String name, String what) ->
          throw file.error(
              ErrorCode.NOT_SUPPORTED,
              "column '%s' is %s, which Sheaf cannot read; select the other columns by name"
                  .formatted(name, what));
    };
  }
}
