package dev.sheaf.external.scan;

import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.file.FileRows;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.file.ReadRequest;
import dev.sheaf.planner.catalog.ExternalTable;
import dev.sheaf.planner.plan.LoadMapping;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// Files of one format, seen as a table. It holds nothing open, and may be read many times. The
/// rows come in the order of the files.
public final class FileTable implements ExternalTable {
  private final String format;
  private final List<InputFile> files;
  private final FileRows content;
  private final PathColumns folders;
  private final List<Field> fields;
  private final double maxFilterRatio;
  private final Function<Workspace, Tally> tallies;

  /// @param tallies gives each reading its tally
  public FileTable(
      String format, FileRows content, ReadRequest request, Function<Workspace, Tally> tallies) {
    this.format = format;
    this.files = request.files();
    this.content = content;
    this.tallies = tallies;
    this.maxFilterRatio = request.options().maxFilterRatio();
    Function<String, Optional<Field>> bound = request.destination().finder();
    List<Field> own =
        content.fields().stream()
            .map(
                field ->
                    new Field(
                        bound.apply(field.name()).map(Field::name).orElse(field.name()),
                        field.type(),
                        field.nullable()))
            .toList();
    this.folders = new PathColumns(request, own);
    this.fields = Stream.concat(own.stream(), folders.fields().stream()).toList();
  }

  @Override
  public List<Field> fields() {
    return fields;
  }

  @Override
  public String description() {
    return files.size() + " " + format + (files.size() == 1 ? " file" : " files");
  }

  @Override
  public long rows() {
    return content.rows();
  }

  public List<String> remarks() {
    return content.remarks();
  }

  @Override
  public Source open(List<Integer> columns, Workspace workspace) {
    return scan(columns, RowFilter.Plain::new, workspace);
  }

  /// The rows as a load's table takes them. One that it cannot take is a bad row like any other.
  public ExternalTable through(LoadMapping mapping) {
    return new ExternalTable() {
      @Override
      public List<Field> fields() {
        return mapping.fields();
      }

      @Override
      public String description() {
        return FileTable.this.description();
      }

      @Override
      public long rows() {
        return content.rows();
      }

      @Override
      public Source open(List<Integer> columns, Workspace workspace) {
        return scan(mapping.inputs(), own -> new MappedRows(mapping, columns, own), workspace);
      }
    };
  }

  private Source scan(
      List<Integer> columns, Function<Workspace, RowFilter> filters, Workspace workspace) {
    Tally tally = tallies.apply(workspace);
    return files.stream().anyMatch(file -> file.place() instanceof InputFile.Elsewhere)
        ? new Detached(own -> scan(columns, filters, tally, own), workspace)
        : scan(columns, filters, tally, workspace);
  }

  private Source scan(
      List<Integer> columns,
      Function<Workspace, RowFilter> filters,
      Tally tally,
      Workspace workspace) {
    int own = fields.size() - folders.fields().size();
    FileRows.Reading reading =
        content.read(columns.stream().filter(column -> column < own).toList(), workspace);
    Supplier<FileScan.Completer> completers =
        () -> {
          List<VectorBuffer> buffers =
              folders.fields().stream().map(_ -> workspace.newVectorBuffer()).toList();
          return (batch, file) -> {
            List<Vector> vectors = new ArrayList<>(columns.size());
            int read = 0;
            for (int column : columns) {
              vectors.add(
                  column < own
                      ? batch.column(read++)
                      : buffers
                          .get(column - own)
                          .constant(
                              folders.valueOf(file, column - own),
                              fields.get(column).type().physical(),
                              batch.rows()));
            }
            return Batch.of(batch.rows(), vectors);
          };
        };
    long bytes = files.stream().mapToLong(InputFile::size).sum();
    return new FileScan(
        reading, completers, () -> filters.apply(workspace), tally, maxFilterRatio, bytes);
  }
}
