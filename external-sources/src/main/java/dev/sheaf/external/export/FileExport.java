package dev.sheaf.external.export;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.pipeline.Crew;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.file.FileFormat;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.planner.catalog.Names;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;

/// One file that rows are being written to. If its workspace closes before [#commit], it leaves
/// nothing.
public final class FileExport {
  private static final int BUFFER_BYTES = 256 << 10;

  private final String name;
  private final DraftFile file;
  private final OutputStream stream;
  private final Output output;
  private final Runnable delivery;
  private long rows;

  /// Where files go.
  public interface Target {
    /// The absolute path at which one is written.
    Path place(String name);

    /// Takes it on from there, once it is whole.
    default void deliver(String name, boolean overwrites) {}
  }

  private FileExport(
      String name, DraftFile file, OutputStream stream, Output output, Runnable delivery) {
    this.delivery = delivery;
    this.name = name;
    this.file = file;
    this.stream = stream;
    this.output = output;
  }

  /// Starts a file.
  ///
  /// @param path a file's, or a folder's that ends with `/`, in which a new name is made up

  public static FileExport start(
      String path,
      Target target,
      Map<String, String> given,
      List<Field> fields,
      Crew crew,
      Workspace workspace) {
    WriteOptions options = WriteOptions.of(given);
    String extension =
        Names.key(options.format() != null ? options.format() : FileFormat.extensionOf(path));
    FileFormat format =
        FileFormat.withExtension(extension)
            .filter(known -> known != FileFormat.ORC)
            .orElseThrow(
                () ->
                    new SheafException(
                        ErrorCode.NOT_SUPPORTED,
                        "An export is csv, tsv, json, parquet or arrow; say which by the file's extension, or in the option format"));
    FileCodec codec = codecOf(path, format, options);
    checkNames(fields);
    boolean isText = format == FileFormat.CSV || format == FileFormat.JSON;
    String suffix =
        !isText || codec == FileCodec.NONE ? "" : codec == FileCodec.GZIP ? ".gz" : ".zst";
    String name =
        path.endsWith("/") ? path + "data-" + UUID.randomUUID() + "." + extension + suffix : path;
    try {
      DraftFile file = new DraftFile(name, target.place(name), options.overwrites());
      workspace.memory().onClose(() -> discard(name, file));
      OutputStream stream = new BufferedOutputStream(file.stream(), BUFFER_BYTES);
      byte[] separator =
          Objects.requireNonNullElse(
              options.separator(),
              new byte[] {
                (byte) (extension.matches("tsv|tab") ? '\t' : extension.equals("psv") ? '|' : ',')
              });
      Output output =
          switch (format) {
            case CSV ->
                new TextOutput(
                    () -> new CsvLines(fields, separator, options, workspace),
                    codec,
                    stream,
                    crew,
                    workspace);
            case JSON ->
                new TextOutput(
                    () -> new JsonLines(fields, workspace), codec, stream, crew, workspace);
            case ARROW ->
                new ArrowOutput(
                    fields, extension.equals("arrows"), codec == FileCodec.ZSTD, stream, workspace);
            case PARQUET, ORC -> new ParquetOutput(fields, codec, stream, crew, workspace);
          };
      return new FileExport(
          name, file, stream, output, () -> target.deliver(name, options.overwrites()));
    } catch (IOException e) {
      throw failure(name, e);
    }
  }

  public String name() {
    return name;
  }

  public void write(Batch batch) {
    try {
      output.write(batch);
      rows += batch.rows();
    } catch (IOException | UncheckedIOException e) {
      throw failure(name, e);
    }
  }

  /// Makes the file appear, and returns the number of its rows.
  public long commit() {
    try {
      output.finish();
      stream.close();
      file.publish();
      delivery.run();
      return rows;
    } catch (IOException | UncheckedIOException e) {
      throw failure(name, e);
    }
  }

  /// Leaves nothing, unless it has been committed. Any thread may call it.
  public void discard() {
    discard(name, file);
  }

  private static void discard(String name, DraftFile file) {
    try {
      file.close();
    } catch (IOException e) {
      throw failure(name, e);
    }
  }

  private static FileCodec codecOf(String path, FileFormat format, WriteOptions options) {
    FileCodec usual =
        Names.key(path).endsWith(".gz")
            ? FileCodec.GZIP
            : Names.key(path).endsWith(".zst")
                ? FileCodec.ZSTD
                : format == FileFormat.PARQUET ? FileCodec.SNAPPY : FileCodec.NONE;
    FileCodec codec = Objects.requireNonNullElse(options.compression(), usual);
    if ((codec == FileCodec.SNAPPY && format != FileFormat.PARQUET)
        || (codec == FileCodec.GZIP && format == FileFormat.ARROW)) {
      throw new SheafException(
          ErrorCode.NOT_SUPPORTED,
          "%s cannot be compressed with %s; zstd suits every format"
              .formatted(format, Names.key(codec.name())));
    }
    return codec;
  }

  private static void checkNames(List<Field> fields) {
    Set<String> seen = new HashSet<>();
    for (Field field : fields) {
      if (!seen.add(Names.key(field.name()))) {
        throw new SheafException(
            ErrorCode.INVALID_STATEMENT,
            "Two columns are named %s; give one an alias".formatted(field.name()));
      }
    }
  }

  private static SheafException failure(String name, Exception cause) {
    return InputFile.unreadable(
        name,
        cause instanceof UncheckedIOException unchecked
            ? requireNonNull(unchecked.getCause())
            : (IOException) cause);
  }
}
