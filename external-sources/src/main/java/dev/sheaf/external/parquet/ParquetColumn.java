package dev.sheaf.external.parquet;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.external.file.InputFile;
import java.util.List;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.Type;

/// A top-level column of one file, or a part of one.
sealed interface ParquetColumn {
  Field field();

  /// Single values, which have a chunk of their own in each row group.
  ///
  /// @param chunk its index there
  /// @param levels those at which there is a value
  /// @param fixedLength the bytes that each stored value takes, or 0 if they vary or are bits
  record Flat(
      Field field, int chunk, Levels levels, Type stored, int fixedLength, Conversion conversion)
      implements ParquetColumn {}

  /// A list, map or struct.
  ///
  /// @param defined the definition level from which it is not NULL
  /// @param entry the levels at which it has an entry; a struct always has one
  record Nested(Field field, int defined, Levels entry, List<ParquetColumn> parts)
      implements ParquetColumn {}

  /// A column that no Sheaf type holds. It is listed, so that `SELECT *` cannot silently drop it.
  record Unsupported(String name, String what) implements ParquetColumn {
    @Override
    public Field field() {
      return new Field(name, DataType.VARBINARY, true);
    }
  }

  /// A part of a struct that the file lacks, and that is NULL.
  record Absent(Field field) implements ParquetColumn {}

  /// How many of the fields on the way to one may be absent, and how many of them repeat.
  record Levels(int definition, int repetition) {
    Levels below(FieldRepetitionType field) {
      return new Levels(
          definition + (field == FieldRepetitionType.REQUIRED ? 0 : 1),
          repetition + (field == FieldRepetitionType.REPEATED ? 1 : 0));
    }
  }

  default List<Flat> leaves(InputFile file) {
    return switch (this) {
      case Flat flat -> List.of(flat);
      case Absent _ -> List.of();
      case Nested nested ->
          nested.parts.stream().flatMap(part -> part.leaves(file).stream()).toList();
      case Unsupported(String name, String what) ->
          throw file.error(
              ErrorCode.NOT_SUPPORTED,
              "column '%s' is %s, which Sheaf cannot read; select the other columns by name"
                  .formatted(name, what));
    };
  }
}
