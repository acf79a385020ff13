package dev.sheaf.server.history;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.external.scan.BadRow;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The file that keeps a load's bad rows, as JSON Lines. It is made at the first of them.
public final class RejectedRows implements Consumer<BadRow>, AutoCloseable {
  static final List<Field> FIELDS =
      Stream.of("file", "line", "column", "value", "problem", "text")
          .map(
              name ->
                  new Field(name, name.equals("line") ? DataType.BIGINT : DataType.VARCHAR, true))
          .toList();

  private final Supplier<Path> place;
  private @Nullable Writer out;

  RejectedRows(Supplier<Path> place) {
    this.place = place;
  }

  @Override
  public synchronized void accept(BadRow row) {
    try {
      if (out == null) {
        // Unlike that of `Files`, this writer takes a surrogate pair that was cut in two.
        out =
            new BufferedWriter(
                new OutputStreamWriter(Files.newOutputStream(place.get()), StandardCharsets.UTF_8));
      }
      // A load is not to commit, and only then find that these cannot be kept.
      out.append(Json.write(row)).append('\n').flush();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /// Forgets the rows so far, for a load that reads its files again.
  public synchronized void restart() {
    close();
    try {
      Files.deleteIfExists(place.get());
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public synchronized void close() {
    try (Writer _ = out) {
      out = null;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private static SheafException failure(IOException cause) {
    return new SheafException(
        ErrorCode.IO_ERROR, "The bad rows cannot be kept: " + cause.getMessage(), cause);
  }
}
