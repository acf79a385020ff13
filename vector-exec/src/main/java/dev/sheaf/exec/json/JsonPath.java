package dev.sheaf.exec.json;

import com.google.common.base.Ascii;
import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.text.TextBuilder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A way into a JSON value, such as `$.orders[0]."unit price"`. The `$.` may be left out.
public final class JsonPath {
  public static final JsonPath ROOT = new JsonPath(List.of());

  private static final Pattern STEP =
      Pattern.compile(
          """
          \\s*(?:\\.(?P<all>\\*)\
          |\\.?\\[\\s*(?:(?P<each>\\*)|(?P<from>\\d{1,9})\\s*:\\s*(?P<to>\\d{1,9})\
          |(?P<index>-?\\d{1,9})|(?P<last>last)(?:\\s*-\\s*(?P<back>\\d{1,9}))?)\\s*]\
          |\\.(?P<quoted>"(?:[^"\\\\]|\\\\.)*")\
          |\\.(?P<bare>[^.\\["*]+))""");

  sealed interface Step {}

  @SuppressWarnings("ArrayRecordComponent") // Steps are never compared.
  record Member(byte[] utf8) implements Step {
    Member(String key) {
      this(key.getBytes(StandardCharsets.UTF_8));
    }
  }

  /// A negative index counts from the end.
  record Element(int index) implements Step {}

  /// The children of a container from `from` up to `to`.
  record Several(JsonKind container, int from, int to) implements Step {}

  private final Step[] steps;
  private final int forwardSteps;
  private final boolean single;

  private JsonPath(List<Step> steps) {
    this.steps = steps.toArray(Step[]::new);
    this.forwardSteps = (int) steps.stream().takeWhile(JsonPath::isForward).count();
    this.single = steps.stream().noneMatch(Several.class::isInstance);
  }

  public static JsonPath compile(String source) {
    String text = source.strip();
    text = text.startsWith("$") ? text.substring(1) : text.startsWith("[") ? text : "." + text;
    List<Step> steps = new ArrayList<>();
    Matcher match = STEP.matcher(text);
    for (int at = 0; at < text.length(); at = match.end()) {
      if (!match.find(at) || match.start() != at) {
        throw invalid(source);
      }
      if (steps.size() == JsonValue.MAX_DEPTH) {
        throw JsonValue.tooDeep();
      }
      steps.add(toStep(match, source));
    }
    return new JsonPath(steps);
  }

  /// The number of steps at the start that can be taken while text is read.
  public int forwardSteps() {
    return forwardSteps;
  }

  /// Whether it leads to one value at most.
  public boolean isSingle() {
    return single;
  }

  /// Where the steps from `first` on lead, or null. If the path is not single, that is an array of
  /// all such values, which is made in `scratch`.
  public @Nullable JsonValue find(JsonValue root, int first, JsonBuilder scratch) {
    if (!single) {
      collect(root, first, scratch.clear().open(JsonKind.ARRAY));
      JsonValue all = scratch.close().result();
      return all.size() == 0 ? null : all;
    }
    JsonValue value = root;
    for (int depth = first; depth < steps.length; depth++) {
      int index = indexIn(value, depth);
      if (index < 0) {
        return null;
      }
      value = value.child(index);
    }
    return value;
  }

  int length() {
    return steps.length;
  }

  Step step(int depth) {
    return steps[depth];
  }

  /// The child that a step to a single value names, or -1.
  int indexIn(JsonValue value, int depth) {
    if (steps[depth] instanceof Member member) {
      return value.indexOf(member.utf8(), member.utf8().length);
    }
    int index = ((Element) steps[depth]).index();
    int size = value.kind() == JsonKind.ARRAY ? value.size() : 0;
    return index >= size ? -1 : index >= 0 ? index : Math.max(size + index, -1);
  }

  private void collect(JsonValue value, int depth, JsonBuilder into) {
    if (depth == steps.length) {
      into.value(value);
    } else if (steps[depth] instanceof Several(JsonKind container, int from, int to)) {
      for (int i = from; value.kind() == container && i < Math.min(to, value.size()); i++) {
        collect(value.child(i), depth + 1, into);
      }
    } else {
      int index = indexIn(value, depth);
      if (index >= 0) {
        collect(value.child(index), depth + 1, into);
      }
    }
  }

  private static boolean isForward(Step step) {
    return step instanceof Member || (step instanceof Element(int index) && index >= 0);
  }

  private static Step toStep(Matcher match, String source) {
    if (match.group("bare") != null) {
      return new Member(match.group("bare").stripTrailing());
    }
    if (match.group("quoted") != null) {
      byte[] quoted = match.group("quoted").getBytes(StandardCharsets.UTF_8);
      JsonValue key = new JsonReader().read(quoted, 0, quoted.length);
      if (key == null) {
        throw invalid(source);
      }
      return new Member(key.appendContent(new TextBuilder()).toString());
    }
    if (match.group("index") != null) {
      return new Element(number(match, "index", 0));
    }
    if (match.group("last") != null) {
      return new Element(-1 - number(match, "back", 0));
    }
    return new Several(
        match.group("all") != null ? JsonKind.OBJECT : JsonKind.ARRAY,
        number(match, "from", 0),
        number(match, "to", Integer.MAX_VALUE));
  }

  private static int number(Matcher match, String group, int otherwise) {
    String digits = match.group(group);
    return digits == null ? otherwise : Integer.parseInt(digits);
  }

  private static SheafException invalid(String source) {
    return new SheafException(
        ErrorCode.INVALID_VALUE,
        "'%s' is not a JSON path, such as '$.orders[0].price'"
            .formatted(Ascii.truncate(source, 80, "...")));
  }
}
