package dev.sheaf.exec.function;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/// Every declared scalar function.
public final class FunctionLibrary {
  private static final Map<String, List<ScalarFunction>> BY_TOPIC = new LinkedHashMap<>();
  private static final Map<String, List<ScalarFunction>> BY_NAME = new HashMap<>();

  static {
    FunctionFamilies.BY_TOPIC.forEach(FunctionLibrary::declare);
  }

  private FunctionLibrary() {}

  /// None if there is no such name or alias.
  public static List<ScalarFunction> overloads(String lowerCaseName) {
    return Collections.unmodifiableList(BY_NAME.getOrDefault(lowerCaseName, List.of()));
  }

  public static Set<String> names() {
    return Collections.unmodifiableSet(BY_NAME.keySet());
  }

  public static Map<String, List<ScalarFunction>> byTopic() {
    return Collections.unmodifiableMap(BY_TOPIC);
  }

  /// An overload has the aliases of all its namesakes, and a description of its own or else theirs.
  public static List<Declaration> declarations() {
    List<Declaration> all = new ArrayList<>();
    BY_TOPIC.forEach(
        (topic, functions) -> functions.forEach(each -> all.add(declaration(topic, each))));
    return all;
  }

  private static Declaration declaration(String topic, ScalarFunction function) {
    List<Scalar> namesakes =
        Stream.concat(Stream.of(function), overloads(function.name()).stream())
            .map(ScalarFunction::declaration)
            .toList();
    return new Declaration(
        topic,
        namesakes.stream().flatMap(each -> Arrays.stream(each.name())).distinct().toList(),
        function.usage(),
        Signature.spell(function.signature().result()),
        namesakes.stream().map(Scalar::doc).filter(doc -> !doc.isEmpty()).findFirst().orElse(""));
  }

  private static void declare(String topic, List<Class<?>> owners) {
    List<ScalarFunction> functions = new ArrayList<>();
    for (Class<?> owner : owners) {
      for (Method method : owner.getDeclaredMethods()) {
        Scalar declaration = method.getAnnotation(Scalar.class);
        if (declaration != null) {
          FunctionBody body = FunctionBody.of(method);
          for (String type : declaration.type()) {
            functions.add(new ScalarFunction(declaration, Signature.parse(type), body));
          }
        }
      }
    }
    // Reflection has no order, and the order settles ties between overloads.
    functions.sort(
        Comparator.comparing(ScalarFunction::name)
            .thenComparingInt(function -> function.signature().parameters().size())
            .thenComparing(ScalarFunction::usage)
            .thenComparing(
                function ->
                    function.body() instanceof RowFunction body ? body.result() : Form.TEXT));
    for (ScalarFunction function : functions) {
      List<ScalarFunction> overloads =
          BY_NAME.computeIfAbsent(function.name(), _ -> new ArrayList<>());
      overloads.add(function);
      for (String alias : function.declaration().name()) {
        BY_NAME.put(alias, overloads);
      }
    }
    BY_TOPIC.put(topic, List.copyOf(functions));
  }
}
