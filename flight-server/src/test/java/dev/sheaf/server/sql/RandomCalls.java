package dev.sheaf.server.sql;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Calls of functions, from the forms in a resource. Its first lines say how they are written.
final class RandomCalls {
  private static final Pattern PLACE = Pattern.compile("\\$([a-z]+)\\d?");
  private static final String INEXACT = "inexact";

  static final RandomCalls SCALARS = new RandomCalls(read("functions.txt"));
  static final RandomCalls AGGREGATES = new RandomCalls(read("aggregates.txt"));
  static final RandomCalls WINDOW_AGGREGATES =
      new RandomCalls(AGGREGATES.forms.stream().filter(Form::overWindows).toList());

  private final List<Form> forms;

  /// What an argument or a result is, and a type that is one.
  private enum Kind {
    INT(DataType.BIGINT),
    LONG(DataType.BIGINT),
    NUMBER(DataType.DOUBLE),
    DOUBLE(DataType.DOUBLE),
    DECIMAL(DataType.decimal(9, 2)),
    BOOL(DataType.BOOLEAN),
    TEXT(DataType.VARCHAR),
    DATE(DataType.DATE),
    DATETIME(DataType.DATETIME),
    INTS(DataType.array(DataType.BIGINT)),
    TEXTS(DataType.array(DataType.VARCHAR)),
    MAP(RandomColumn.MAP),
    STRUCT(RandomColumn.STRUCT),
    ARRAY(DataType.array(DataType.BIGINT)),
    ORDERED(DataType.BIGINT),
    ANY(DataType.BIGINT);

    @SuppressWarnings("ImmutableEnumChecker") // A type never changes.
    private final DataType type;

    Kind(DataType type) {
      this.type = type;
    }

    static Kind named(String name) {
      return valueOf(name.toUpperCase(Locale.ROOT));
    }

    boolean admits(RandomColumn column) {
      DataType actual = column.type();
      return switch (this) {
        case ANY -> true;
        case ORDERED -> column.isOrderable();
        case ARRAY -> actual.kind() == TypeKind.ARRAY;
        case NUMBER -> column.tame() && actual.isNumeric() && actual.kind() != TypeKind.LARGEINT;
        case DECIMAL -> column.tame() && actual.isDecimal();
        case INT, DOUBLE, DATE, DATETIME -> column.tame() && RandomColumn.areAlike(type, actual);
        case LONG, BOOL, TEXT, INTS, TEXTS, MAP, STRUCT -> RandomColumn.areAlike(type, actual);
      };
    }
  }

  /// @param subject the kind of the first argument
  private record Form(String result, Kind subject, String text, boolean overWindows) {}

  private RandomCalls(List<Form> forms) {
    this.forms = forms;
  }

  /// A call whose first argument is `subject`. `clauses` are an aggregate's FILTER and OVER.
  RandomColumn call(RandomColumn subject, RandomExpressions arguments, String clauses) {
    List<Form> fitting =
        forms.stream()
            .filter(form -> !form.result().equals(INEXACT) && form.subject().admits(subject))
            .toList();
    Form form = arguments.chance().pick(fitting);
    String sql = fill(form, subject, arguments, clauses);
    DataType type = subject.type();
    return switch (form.result()) {
      case "same" -> subject.as(sql);
      case "wild" -> subject.as(sql).wild();
      case "element" -> subject.element(sql);
      case "array" -> new RandomColumn(sql, DataType.array(type), List.of(), false);
      case "int" -> RandomColumn.counter(sql);
      case "sum" -> {
        DataType exact = type.isDecimal() ? DataType.decimal(30, type.scale()) : DataType.BIGINT;
        yield new RandomColumn(
            sql, type.isFloatingPoint() ? DataType.DOUBLE : exact, subject.values(), false);
      }
      default -> new RandomColumn(sql, Kind.named(form.result()).type, List.of(), false);
    };
  }

  /// A call whose result the engines may round differently.
  String inexact(RandomExpressions arguments, String clauses) {
    Form form =
        arguments
            .chance()
            .pick(forms.stream().filter(each -> each.result().equals(INEXACT)).toList());
    Kind kind = form.subject();
    return fill(form, arguments.argument(kind::admits, kind.type), arguments, clauses);
  }

  private static String fill(
      Form form, RandomColumn subject, RandomExpressions arguments, String clauses) {
    Map<String, String> filled = new HashMap<>();
    return PLACE
        .matcher(form.text())
        .replaceAll(
            place -> {
              if (!filled.containsKey(place.group())) {
                filled.put(
                    place.group(),
                    argument(place.group(1), filled.isEmpty() ? subject : null, arguments));
              }
              return Matcher.quoteReplacement(filled.get(place.group()));
            })
        .replace("§", clauses);
  }

  private static String argument(
      String name, @Nullable RandomColumn given, RandomExpressions arguments) {
    if (name.equals("small")) {
      return String.valueOf(1 + arguments.chance().below(4));
    }
    Kind kind = Kind.named(name);
    RandomColumn column = given != null ? given : arguments.argument(kind::admits, kind.type);
    return kind == Kind.INT || kind == Kind.LONG ? column.widened() : column.sql();
  }

  private static List<Form> read(String resource) {
    List<Form> forms = new ArrayList<>();
    try {
      for (String line :
          Resources.readLines(
              Resources.getResource(RandomCalls.class, resource), StandardCharsets.UTF_8)) {
        if (!line.isBlank() && !line.startsWith("#")) {
          List<String> parts =
              Splitter.on(' ').omitEmptyStrings().limit(2).trimResults().splitToList(line);
          String text = parts.getLast();
          Kind subject =
              Kind.named(PLACE.matcher(text).results().findFirst().orElseThrow().group(1));
          String result = parts.getFirst();
          forms.add(new Form(result.replace("*", ""), subject, text, result.endsWith("*")));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return forms;
  }
}
