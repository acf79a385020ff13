package dev.sheaf.exec.function;

import dev.sheaf.exec.nested.Element;
import dev.sheaf.exec.nested.NestedBuilder;
import dev.sheaf.exec.nested.NestedReader;
import org.jspecify.annotations.Nullable;

/// Functions of maps, whose entries are always in the order of their keys.
final class MapFunctions {
  private MapFunctions() {}

  @Scalar(
      name = "map",
      type = "ANY... -> MAP",
      strict = false,
      doc = "`map{k: v, ...}`: a map of keys and values in turn. The last of equal keys wins.")
  static NestedBuilder map(Invocation call) {
    return call.nestedArguments();
  }

  @Scalar(
      name = "map_from_arrays",
      type = "ARRAY<K>, ARRAY<V> -> MAP<K, V>",
      doc = "A map of keys and as many values.")
  static NestedBuilder fromArrays(NestedReader keys, NestedReader values, Invocation call) {
    NestedBuilder out = call.nestedBuilder();
    while (keys.hasNext() && values.hasNext()) {
      out.add(keys.next()).add(values.next());
    }
    if (keys.hasNext() || values.hasNext()) {
      throw ArrayFunctions.unequalLengths("map_from_arrays", keys, values);
    }
    return out;
  }

  @Scalar(
      name = "map_from_entries",
      type = "ARRAY<STRUCT<key K, value V>> -> MAP<K, V>",
      doc = "A map of structs of two fields, whatever their names. NULL if any struct is.")
  static @Nullable NestedBuilder fromEntries(NestedReader entries, Invocation call) {
    NestedBuilder out = call.nestedBuilder();
    while (entries.hasNext()) {
      Element entry = entries.next();
      if (entry.isNull()) {
        return null;
      }
      out.addAll(entry.contents());
    }
    return out;
  }

  @Scalar(
      name = "element_at",
      type = "MAP<K, V>, K -> V",
      doc = "`map[key]`: the key's value, or NULL if there is none.")
  static @Nullable Element valueAt(NestedReader map, Element key) {
    return containsKey(map, key) ? map.next() : null;
  }

  @Scalar(
      name = "map_contains_key",
      type = "MAP<K, V>, K -> BOOLEAN",
      doc = "Whether it has the key.")
  static boolean containsKey(NestedReader map, Element key) {
    return map.find(key) >= 0;
  }

  @Scalar(
      name = "map_contains_value",
      type = "MAP<K, T>, T -> BOOLEAN",
      compares = true,
      doc = "Whether any key has the value, which may be NULL.")
  static boolean containsValue(NestedReader map, Element value) {
    while (map.hasNext()) {
      if (map.skip(1).next().sameAs(value)) {
        return true;
      }
    }
    return false;
  }

  @Scalar(name = "map_keys", type = "MAP<K, V> -> ARRAY<K>", doc = "The keys, ascending.")
  static NestedBuilder keys(NestedReader map, Invocation call) {
    return everyOther(map, call.nestedBuilder());
  }

  @Scalar(name = "map_values", type = "MAP<K, V> -> ARRAY<V>", doc = "In the order of their keys.")
  static NestedBuilder values(NestedReader map, Invocation call) {
    return everyOther(map.skip(1), call.nestedBuilder());
  }

  @Scalar(
      name = "map_entries",
      type = "MAP<K, V> -> ARRAY<STRUCT<key K, value V>>",
      doc = "A struct for each entry.")
  static NestedBuilder entries(NestedReader map, Invocation call) {
    NestedBuilder out = call.nestedBuilder();
    while (map.hasNext()) {
      out.add(out.child().add(map.next()).add(map.next()));
    }
    return out;
  }

  @Scalar(
      name = "map_concat",
      type = "MAP<K, V>... -> MAP<K, V>",
      strict = false,
      doc = "The entries of the maps that are not NULL. The last of equal keys wins.")
  static @Nullable NestedBuilder concat(Invocation call) {
    NestedBuilder out = call.nestedBuilder();
    boolean any = false;
    for (int i = 0; i < call.argumentCount(); i++) {
      if (!call.isNull(i)) {
        out.addAll(call.nested(i));
        any = true;
      }
    }
    return any ? out : null;
  }

  @Scalar(
      name = "map_filter",
      type = "MAP<K, V>, ARRAY<BOOLEAN> -> MAP<K, V>",
      doc = "The entries at whose positions `flags` is true.")
  static NestedBuilder filter(NestedReader map, NestedReader flags, Invocation call) {
    NestedBuilder out = call.nestedBuilder();
    while (map.hasNext() && flags.hasNext()) {
      if (flags.next().getLong() != 0) {
        out.add(map.next()).add(map.next());
      } else {
        map.skip(2);
      }
    }
    return out;
  }

  private static NestedBuilder everyOther(NestedReader map, NestedBuilder out) {
    for (; map.hasNext(); map.skip(1)) {
      out.add(map.next());
    }
    return out;
  }
}
