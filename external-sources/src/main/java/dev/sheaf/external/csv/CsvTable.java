package dev.sheaf.external.csv;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.file.ColumnNames;
import dev.sheaf.external.file.FileScan;
import dev.sheaf.external.file.FileTable;
import dev.sheaf.external.file.InputFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/// CSV files as a table: UTF-8, with commas, double quotes and a header.
public final class CsvTable implements FileTable {
  private static final long CHUNK_BYTES = 4 << 20;

  private final String description;
  private final List<Field> fields;
  private final List<Chunk> chunks;

  private CsvTable(String description, List<Field> fields, List<Chunk> chunks) {
    this.description = description;
    this.fields = List.copyOf(fields);
    this.chunks = chunks;
  }

  /// Reads the files through once. Columns that are not among `wanted` get inferred types.
  public static CsvTable of(List<InputFile> files, List<Field> wanted) {
    return of(files, wanted, CHUNK_BYTES);
  }

  static CsvTable of(List<InputFile> inputs, List<Field> wanted, long chunkBytes) {
    ColumnNames first = Header.read(inputs.getFirst()).columns();
    List<CsvFile> files = new ArrayList<>();
    for (InputFile input : inputs) {
      Header header = Header.read(input);
      files.add(new CsvFile(input, header, header.columns().positionsOf(first)));
    }
    Map<String, Field> given = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    wanted.forEach(field -> given.put(field.name(), field));
    List<String> names = first.names();
    boolean[] inferred = new boolean[names.size()];
    for (int column = 0; column < inferred.length; column++) {
      inferred[column] = !given.containsKey(names.get(column));
    }

    Survey survey = new Survey(files, inferred, chunkBytes);
    List<Field> fields = new ArrayList<>();
    for (String name : names) {
      survey.requirePlainSpelling(fields.size(), name);
      Field field = given.get(name);
      fields.add(
          field == null
              ? new Field(name, survey.evidence(fields.size()).type(), true)
              : new Field(name, field.type(), field.nullable()));
    }
    requireHeader(inputs.getFirst(), fields, survey);
    return new CsvTable(FileTable.describe("CSV", inputs), fields, survey.chunks());
  }

  @Override
  public List<Field> fields() {
    return fields;
  }

  @Override
  public String description() {
    return description;
  }

  @Override
  public long rows() {
    return chunks.stream().mapToLong(Chunk::rows).sum();
  }

  @Override
  public FileScan open(List<Integer> columns, Workspace workspace) {
    return new FileScan(
        chunks,
        columns.isEmpty() ? null : () -> new ChunkParser(chunks, fields, columns, workspace));
  }

  /// Without a header, the first row would be lost to the names. It shows where every column that
  /// is not text has a name like its values. Years are let through, since tables are laid out so.
  private static void requireHeader(InputFile file, List<Field> fields, Survey survey) {
    String example = null;
    for (int column = 0; column < fields.size(); column++) {
      String name = fields.get(column).name();
      TypeEvidence values = survey.evidence(column);
      if (!values.type().isText() && !name.matches("(19|20)\\d\\d")) {
        if (!values.resembles(name)) {
          return;
        }
        example = name;
      }
    }
    if (example != null) {
      throw file.error(
          ErrorCode.INVALID_INPUT,
          "the first line holds values such as '%s'; add a header that names the columns"
              .formatted(example));
    }
  }
}
