package dev.sheaf.exec.function;

import dev.sheaf.exec.nested.Element;
import dev.sheaf.exec.nested.NestedBuilder;
import dev.sheaf.exec.nested.NestedReader;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Entries;
import dev.sheaf.exec.vector.LazyBatch;
import dev.sheaf.exec.vector.Vector;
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
      throw ArrayFunctions.unequalLengths("map_from_arrays", keys.count(), values.count());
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
  static Batch valueAt(Entries map, Vector key, BatchCall call) {
    EntryMarks marks = call.find(map, 0, key);
    int[] positions = call.positions(map.rows());
    for (int row = 0; row < map.rows(); row++) {
      int index = marks.first(row) - 1;
      positions[row] = (map.starts()[row] + index) | (index >> 31);
    }
    return call.pick(map, 1);
  }

  @Scalar(
      name = "map_contains_key",
      type = "MAP<K, V>, K -> BOOLEAN",
      doc = "Whether it has the key.")
  static Vector containsKey(Entries map, Vector key, BatchCall call) {
    return call.find(map, 0, key).any(call);
  }

  @Scalar(
      name = "map_contains_value",
      type = "MAP<K, T>, T -> BOOLEAN",
      compares = true,
      doc = "Whether any key has the value, which may be NULL.")
  static Vector containsValue(Entries map, Vector value, BatchCall call) {
    return call.find(map, 1, value).any(call);
  }

  @Scalar(name = "map_keys", type = "MAP<K, V> -> ARRAY<K>", doc = "The keys, ascending.")
  static Entries keys(Entries map, BatchCall call) {
    return map.withParts(LazyBatch.columnOf(map.parts(), 0));
  }

  @Scalar(name = "map_values", type = "MAP<K, V> -> ARRAY<V>", doc = "In the order of their keys.")
  static Entries values(Entries map, BatchCall call) {
    return map.withParts(LazyBatch.columnOf(map.parts(), 1));
  }

  @Scalar(
      name = "map_entries",
      type = "MAP<K, V> -> ARRAY<STRUCT<key K, value V>>",
      doc = "A struct for each entry.")
  static Entries entries(Entries map, BatchCall call) {
    return map.withParts(StructFunctions.Structs.of(map.parts(), call));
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
  static Entries filter(Entries map, Entries flags, BatchCall call) {
    return call.find(flags, Value.of(true)).keep(map, call);
  }
}
