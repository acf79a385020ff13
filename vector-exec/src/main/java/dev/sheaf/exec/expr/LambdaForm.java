package dev.sheaf.exec.expr;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.sheaf.exec.function.Declaration;
import dev.sheaf.exec.type.TypeKind;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/// The functions that take a lambda. Each is a [Expression.Mapping], or a plain function of one.
enum LambdaForm {
  ARRAY_MAP(
      "(x, ...) -> y, array, ...",
      "The lambda of each element. Several arrays must be equally long.",
      "transform"),
  ARRAY_FILTER("(x, ...) -> condition, array, ...", "The elements that pass.", "filter"),
  ARRAY_SORTBY("(x, ...) -> key, array, ...", "The elements in the order of their keys."),
  ARRAY_EXISTS("(x, ...) -> condition, array, ...", "For each element, whether it passes."),
  ANY_MATCH("(x, ...) -> condition, array, ...", "Whether any element passes.", "array_match_any"),
  ALL_MATCH("(x, ...) -> condition, array, ...", "Whether all elements pass.", "array_match_all"),
  ARRAY_COUNT("(x, ...) -> condition, array, ...", "How many elements pass."),
  ARRAY_FIRST("(x, ...) -> condition, array, ...", "The first element that passes, or NULL."),
  ARRAY_LAST("(x, ...) -> condition, array, ...", "The last element that passes, or NULL."),
  ARRAY_FIRST_INDEX(
      "(x, ...) -> condition, array, ...", "The position of the first that passes, or 0."),
  ARRAY_LAST_INDEX(
      "(x, ...) -> condition, array, ...", "The position of the last that passes, or 0."),
  MAP_FILTER("(k, v) -> condition, map", "The entries that pass."),
  MAP_APPLY("(k, v) -> (key, value), map", "A map of the lambda of each entry."),
  TRANSFORM_KEYS("(k, v) -> key, map", "The same values under new keys."),
  TRANSFORM_VALUES("(k, v) -> value, map", "The same keys with new values.");

  private static final Map<String, LambdaForm> BY_NAME = new HashMap<>();

  static {
    for (LambdaForm form : values()) {
      form.names.forEach(name -> BY_NAME.put(name, form));
    }
  }

  private final String parameters;
  private final String description;
  private final ImmutableList<String> names;

  LambdaForm(String parameters, String description, String... aliases) {
    this.parameters = parameters;
    this.description = description;
    this.names = ImmutableList.copyOf(Lists.asList(name().toLowerCase(Locale.ROOT), aliases));
  }

  static Optional<LambdaForm> named(String lowerCaseName) {
    return Optional.ofNullable(BY_NAME.get(lowerCaseName));
  }

  String functionName() {
    return names.getFirst();
  }

  /// What it goes over: arrays, or one map.
  TypeKind source() {
    return parameters.endsWith("map") ? TypeKind.MAP : TypeKind.ARRAY;
  }

  Declaration declaration() {
    return new Declaration(
        "Lambdas", names, functionName() + "(" + parameters + ")", "", description);
  }
}
