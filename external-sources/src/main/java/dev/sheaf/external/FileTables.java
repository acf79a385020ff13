package dev.sheaf.external;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.arrow.ArrowRows;
import dev.sheaf.external.csv.CsvFormat;
import dev.sheaf.external.file.FileFormat;
import dev.sheaf.external.file.FileRows;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.file.ReadRequest;
import dev.sheaf.external.json.JsonFormat;
import dev.sheaf.external.orc.OrcRows;
import dev.sheaf.external.parquet.ParquetRows;
import dev.sheaf.external.scan.FileTable;
import dev.sheaf.external.scan.Tally;
import dev.sheaf.planner.catalog.Names;
import java.util.List;
import java.util.function.Function;

/// Opens files as a table: the one way in, for `FILES(...)`, the command line and Stream Load.
public final class FileTables {
  private FileTables() {}

  /// Opens the files. For text, that may read them through.
  ///
  /// @param tallies gives each reading of the table its tally
  public static FileTable open(ReadRequest request, Function<Workspace, Tally> tallies) {
    String named = request.options().format();
    FileFormat format = named == null ? sharedFormat(request.files()) : FileFormat.named(named);
    FileTable table = new FileTable(format.toString(), rowsOf(format, request), request, tallies);
    for (String name : request.options().textColumns()) {
      if (table.fields().stream()
          .noneMatch(field -> Names.same(field.name(), name) && field.type().isText())) {
        throw new SheafException(
            ErrorCode.NOT_FOUND,
            "text_columns names '%s', which is not a column that can be read as text"
                .formatted(name));
      }
    }
    return table;
  }

  private static FileFormat sharedFormat(List<InputFile> files) {
    FileFormat format = FileFormat.of(files.getFirst());
    for (InputFile file : files.subList(1, files.size())) {
      FileFormat other = FileFormat.of(file);
      if (other != format) {
        throw file.error(
            ErrorCode.INVALID_INPUT,
            "the file is %s, but %s is %s; read one format at a time"
                .formatted(other, files.getFirst().name(), format));
      }
    }
    return format;
  }

  private static FileRows rowsOf(FileFormat format, ReadRequest request) {
    if (format != FileFormat.CSV && format != FileFormat.JSON) {
      request.files().forEach(format::requireUnpacked);
    }
    return switch (format) {
      case CSV -> CsvFormat.open(request);
      case JSON -> JsonFormat.open(request);
      case PARQUET -> new ParquetRows(request.files());
      case ORC -> new OrcRows(request.files(), request.crew().threads());
      case ARROW -> new ArrowRows(request);
    };
  }
}
