package dev.sheaf.external.scan;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.format.ValueText;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Value;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.file.ReadRequest;
import dev.sheaf.external.value.Evidence;
import dev.sheaf.external.value.Examiner;
import dev.sheaf.planner.catalog.Names;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// The columns that folders named `key=value` give to the files below them.
final class PathColumns {
  private static final Pattern STEP = Pattern.compile("([^/=]+)=([^/]*)/");
  private static final Pattern ESCAPE = Pattern.compile("(%\\p{XDigit}{2})+");
  private static final String HIVE_NULL = "__HIVE_DEFAULT_PARTITION__";

  private final List<Field> fields = new ArrayList<>();
  private final Map<InputFile, List<Value>> values = new HashMap<>();

  /// @param taken the files' own columns, which count where a folder has the same name
  PathColumns(ReadRequest request, List<Field> taken) {
    List<InputFile> files = request.files();
    List<Map<String, String>> steps = files.stream().map(PathColumns::stepsOf).toList();
    files.forEach(file -> values.put(file, new ArrayList<>()));
    List<String> listed = request.options().pathColumns();
    Function<String, Optional<Field>> bound = request.destination().finder();
    for (String key : listed != null ? listed : keysOf(files)) {
      Field given = bound.apply(key).orElse(null);
      boolean isUnwanted =
          listed == null && given == null && !request.destination().columns().isEmpty();
      if (!isUnwanted
          && taken.stream()
              .noneMatch(field -> Names.same(field.name(), given == null ? key : given.name()))) {
        add(key, given, request, steps);
      }
    }
  }

  List<Field> fields() {
    return fields;
  }

  Value valueOf(InputFile file, int column) {
    return requireNonNull(values.get(file)).get(column);
  }

  private void add(
      String key, @Nullable Field given, ReadRequest request, List<Map<String, String>> steps) {
    List<InputFile> files = request.files();
    Examiner examiner = new Examiner(request.options());
    Evidence evidence = new Evidence();
    List<@Nullable String> texts = new ArrayList<>();
    for (int i = 0; i < files.size(); i++) {
      String text = steps.get(i).get(key);
      if (text == null) {
        throw files
            .get(i)
            .error(
                ErrorCode.INVALID_INPUT,
                "no folder above it is named %s=...; to do without that column, set columns_from_path"
                    .formatted(key));
      }
      texts.add(text.equals(HIVE_NULL) ? null : text);
      examiner.add(text.equals(HIVE_NULL) ? "" : text, evidence);
    }
    DataType inferred = evidence.type();
    boolean fits =
        texts.stream()
            .allMatch(
                text ->
                    text == null || ValueText.tryParse(text, inferred, ZoneOffset.UTC).isPresent());
    // The cast to a given column says which file it fails for.
    DataType type = given == null && fits ? inferred : DataType.VARCHAR;
    fields.add(new Field(given == null ? key : given.name(), type, true));
    for (int i = 0; i < files.size(); i++) {
      String text = texts.get(i);
      requireNonNull(values.get(files.get(i)))
          .add(text == null ? Value.NULL : ValueText.parse(text, type));
    }
  }

  private static List<String> keysOf(List<InputFile> files) {
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    return files.stream()
        .flatMap(file -> STEP.matcher(file.name()).results())
        .map(step -> decoded(step.group(1)))
        .filter(seen::add)
        .toList();
  }

  private static Map<String, String> stepsOf(InputFile file) {
    Map<String, String> steps = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    STEP.matcher(file.name())
        .results()
        .forEach(step -> steps.put(decoded(step.group(1)), decoded(step.group(2))));
    return steps;
  }

  private static String decoded(String text) {
    return ESCAPE
        .matcher(text)
        .replaceAll(
            escape ->
                Matcher.quoteReplacement(
                    URLDecoder.decode(escape.group(), StandardCharsets.UTF_8)));
  }
}
