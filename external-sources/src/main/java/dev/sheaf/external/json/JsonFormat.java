package dev.sheaf.external.json;

import com.google.common.base.CharMatcher;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.json.JsonKind;
import dev.sheaf.exec.json.JsonPath;
import dev.sheaf.exec.json.JsonPrinter;
import dev.sheaf.exec.json.JsonReader;
import dev.sheaf.exec.json.JsonValue;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.type.Field;
import dev.sheaf.external.file.ColumnNames;
import dev.sheaf.external.file.Destination;
import dev.sheaf.external.file.FileRows;
import dev.sheaf.external.file.Misjudged;
import dev.sheaf.external.file.ReadOptions;
import dev.sheaf.external.file.ReadRequest;
import dev.sheaf.external.text.Splitter;
import dev.sheaf.external.text.TextFormat;
import dev.sheaf.external.text.TextRows;
import dev.sheaf.external.value.Verdicts;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// JSON and JSON Lines files, whose rows are objects. A member that a row lacks is NULL.
public final class JsonFormat implements TextFormat<JsonFile> {
  private final List<JsonFile> files;
  private final Destination destination;
  private final Function<String, Optional<Field>> bound;
  private final @Nullable JsonPath root;
  private final List<JsonPath> paths;
  private final @Nullable List<String> columns;

  private JsonFormat(ReadRequest request) {
    ReadOptions options = request.options();
    this.files =
        request.files().stream().map(file -> JsonFile.of(file, options.encoding())).toList();
    this.destination = request.destination();
    this.bound = destination.finder();
    this.root = options.jsonRoot() == null ? null : JsonPath.compile(options.jsonRoot());
    List<String> written = options.jsonPaths() == null ? List.of() : pathsOf(options.jsonPaths());
    this.paths = written.stream().map(JsonPath::compile).toList();
    this.columns =
        !written.isEmpty()
            ? namesOf(written)
            : destination.overridesNames() ? destination.names() : null;
  }

  public static FileRows open(ReadRequest request) {
    return open(request, TextRows.BLOCK_BYTES);
  }

  static FileRows open(ReadRequest request, int blockBytes) {
    return TextRows.of(new JsonFormat(request), request, blockBytes);
  }

  @Override
  public List<JsonFile> files() {
    return files;
  }

  @Override
  public @Nullable List<String> columns() {
    return columns;
  }

  @Override
  public Verdicts.Habits habits() {
    return Verdicts.Habits.NONE;
  }

  @Override
  public Splitter<JsonFile> newDiscoverer() {
    return new JsonSplitter(
        new Keys(columns == null ? List.of() : columns, this::columnOf, () -> {}), paths, root);
  }

  @Override
  public Splitter<JsonFile> newSplitter(List<String> names, boolean isGuess) {
    Runnable surprise =
        () -> {
          throw isGuess ? new Misjudged() : files.getFirst().input().changed();
        };
    return new JsonSplitter(new Keys(names, this::columnOf, surprise), paths, root);
  }

  private @Nullable String columnOf(String key) {
    String name = CharMatcher.whitespace().trimFrom(key);
    boolean takesOthers = columns == null && !destination.ignoresOthers();
    return bound
        .apply(name)
        .map(Field::name)
        .orElse(takesOthers ? (name.isEmpty() ? "column" : name) : null);
  }

  /// The destination's, or else each path's last step.
  private List<String> namesOf(List<String> written) {
    if (destination.names().isEmpty()) {
      List<String> names =
          written.stream()
              .map(path -> CharMatcher.is('"').trimFrom(path.substring(path.lastIndexOf('.') + 1)))
              .toList();
      return new ColumnNames(files.getFirst().input(), names).names();
    }
    if (destination.names().size() != written.size()) {
      throw new SheafException(
          ErrorCode.INVALID_STATEMENT,
          "jsonpaths has %d paths, for %d columns; list as many in columns"
              .formatted(written.size(), destination.names().size()));
    }
    return destination.names();
  }

  private static List<String> pathsOf(String option) {
    byte[] bytes = option.getBytes(StandardCharsets.UTF_8);
    JsonValue list = new JsonReader().read(bytes, 0, bytes.length);
    if (list == null || list.kind() != JsonKind.ARRAY) {
      throw new SheafException(
          ErrorCode.INVALID_VALUE,
          "The option jsonpaths takes a JSON array, such as [\"$.id\", \"$.user.name\"]");
    }
    return IntStream.range(0, list.size())
        .mapToObj(i -> JsonPrinter.printUnquoted(list.child(i), new TextBuilder()).toString())
        .toList();
  }
}
