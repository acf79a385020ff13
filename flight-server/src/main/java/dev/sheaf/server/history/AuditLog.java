package dev.sheaf.server.history;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.base.Ascii;
import com.google.common.io.MoreFiles;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.parse.Redaction;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// What has been asked of a node, by whom, as files of JSON Lines. It outlasts a kill, but is not
/// synced, and a torn line is passed over.
public final class AuditLog implements Closeable {
  private static final System.Logger LOG = System.getLogger(AuditLog.class.getName());
  private static final Pattern FILE_NAME = Pattern.compile("\\d{12}\\.jsonl");
  private static final long FILE_BYTES = 4 << 20;
  private static final int LONGEST_TEXT = 4096;
  private static final JsonFactory JSON = new JsonFactory();

  private final Path folder;
  private final int keptFiles;
  private final InstantSource clock;
  private @Nullable OutputStream current;
  private long currentBytes;
  private boolean isFailing;

  /// @param keptBytes past this, the oldest files go
  public AuditLog(Path folder, long keptBytes, InstantSource clock) {
    this.folder = folder;
    this.keptFiles = (int) Math.max(2, keptBytes / FILE_BYTES);
    this.clock = clock;
  }

  /// The start of some SQL, as it may be shown.
  public static String excerpt(String sql) {
    return Redaction.of(Ascii.truncate(sql, LONGEST_TEXT, "..."));
  }

  /// Notes that something begins, and returns what is to hear of its end.
  public Entry begin(String user, String host, String database, String statement) {
    long start = clock.millis();
    return failure ->
        append(
            new AuditEvent(
                start,
                clock.millis() - start,
                Ascii.truncate(user, Names.MAX_LENGTH, "..."),
                host,
                database,
                excerpt(statement),
                failure == null ? "OK" : SheafException.from(failure).code().name()));
  }

  public interface Entry {
    void end(@Nullable Throwable failure);

    /// Does the work, and records how it ended.
    default <T> T around(Supplier<T> work) {
      T result = unlessDone(work);
      end(null);
      return result;
    }

    /// For a step that is recorded only if it fails, since then no other follows.
    default <T> T unlessDone(Supplier<T> step) {
      try {
        return step.get();
      } catch (RuntimeException | Error e) {
        end(e);
        throw e;
      }
    }
  }

  /// In the order in which they ended. Only one file at a time is in memory.
  public Stream<AuditEvent> events() {
    try {
      return files().stream().flatMap(AuditLog::eventsOf);
    } catch (IOException e) {
      throw SheafException.from(e);
    }
  }

  @Override
  public synchronized void close() throws IOException {
    try (OutputStream _ = current) {
      current = null;
    }
  }

  /// A full disk must not stop reads, so a failure is only logged.
  private void append(AuditEvent event) {
    try {
      write(lineOf(event));
    } catch (IOException e) {
      warn(e);
    }
  }

  private synchronized void write(byte[] line) throws IOException {
    if (current == null || currentBytes >= FILE_BYTES) {
      close();
      Path file = nextFile();
      // A channel would be closed for good by an interrupt of any thread that writes to it.
      current = new FileOutputStream(file.toString(), true);
      currentBytes = Files.size(file);
    }
    current.write(line);
    currentBytes += line.length;
    isFailing = false;
  }

  private synchronized void warn(IOException cause) {
    if (!isFailing) {
      LOG.log(System.Logger.Level.WARNING, "The audit log cannot be written", cause);
    }
    isFailing = true;
  }

  /// The last, if that has room.
  private Path nextFile() throws IOException {
    Files.createDirectories(folder);
    List<Path> files = files();
    if (!files.isEmpty() && Files.size(files.getLast()) < FILE_BYTES) {
      return files.getLast();
    }
    for (Path old : files.subList(0, Math.max(0, files.size() + 1 - keptFiles))) {
      Files.delete(old);
    }
    long last =
        files.isEmpty() ? 0 : Long.parseLong(MoreFiles.getNameWithoutExtension(files.getLast()));
    return folder.resolve("%012d.jsonl".formatted(last + 1));
  }

  private List<Path> files() throws IOException {
    if (Files.notExists(folder)) {
      return List.of();
    }
    try (Stream<Path> all = Files.list(folder)) {
      return all.filter(file -> FILE_NAME.matcher(file.getFileName().toString()).matches())
          .sorted()
          .toList();
    }
  }

  /// Field by field, since a mapper would add a tenth of a second to a node's first statement.
  private static byte[] lineOf(AuditEvent event) throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream(256);
    // Before, so that it also ends a torn one.
    line.write('\n');
    try (JsonGenerator json = JSON.createGenerator(line)) {
      json.writeStartObject();
      json.writeNumberField("startMillis", event.startMillis());
      json.writeNumberField("millis", event.millis());
      json.writeStringField("user", event.user());
      json.writeStringField("host", event.host());
      json.writeStringField("database", event.database());
      json.writeStringField("statement", event.statement());
      json.writeStringField("state", event.state());
      json.writeEndObject();
    }
    return line.toByteArray();
  }

  private static Stream<AuditEvent> eventsOf(Path file) {
    try {
      return Json.soundLines(Files.readAllBytes(file), AuditEvent.class);
    } catch (NoSuchFileException _) {
      return Stream.empty();
    } catch (IOException e) {
      throw SheafException.from(e);
    }
  }
}
