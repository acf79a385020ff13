package dev.sheaf.exec.function;

import dev.sheaf.exec.nested.Element;
import dev.sheaf.exec.nested.ElementList;
import dev.sheaf.exec.nested.NestedBuilder;
import dev.sheaf.exec.nested.NestedReader;
import org.jspecify.annotations.Nullable;

/// Functions that look for elements in arrays. To them, NULL is an element like any other.
final class ArraySearchFunctions {
  private static final String SAME = "ARRAY<T> -> ARRAY<T>";
  private static final String SEVERAL = "ARRAY<T>... -> ARRAY<T>";
  private static final String TEST_OF_TWO = "ARRAY<T>, ARRAY<T> -> BOOLEAN";
  private static final String OF_FLAGS = "ARRAY<BOOLEAN> -> BIGINT";

  private ArraySearchFunctions() {}

  @Scalar(
      name = "array_position",
      type = "ARRAY<T>, T -> INT",
      compares = true,
      doc = "The position of the first equal element, or 0.")
  static long position(NestedReader array, Element element) {
    return array.find(element) + 1L;
  }

  @Scalar(
      name = "array_contains",
      type = "ARRAY<T>, T -> BOOLEAN",
      compares = true,
      doc = "Whether any element is equal. In these functions NULL equals NULL.")
  static boolean contains(NestedReader array, Element element) {
    return array.find(element) >= 0;
  }

  @Scalar(
      name = "countequal",
      type = "ARRAY<T>, T -> BIGINT",
      compares = true,
      doc = "The number of equal elements.")
  static long countEqual(NestedReader array, Element element) {
    long count = 0;
    while (array.hasNext()) {
      count += array.next().sameAs(element) ? 1 : 0;
    }
    return count;
  }

  @Scalar(
      name = "array_contains_all",
      type = TEST_OF_TWO,
      compares = true,
      doc = "Whether every element of `part` is in the array.")
  static boolean containsAll(NestedReader array, NestedReader part, Invocation call) {
    return !anyIs(false, part, call.list(0).addAll(array));
  }

  @Scalar(
      name = "arrays_overlap",
      type = TEST_OF_TWO,
      compares = true,
      doc = "Whether the arrays share an element.")
  static boolean overlap(NestedReader left, NestedReader right, Invocation call) {
    return anyIs(true, left, call.list(1).addAll(right));
  }

  @Scalar(
      name = "array_contains_seq",
      type = TEST_OF_TWO,
      compares = true,
      doc = "Whether the elements of `part` are in the array, side by side and in order.")
  static boolean containsSequence(NestedReader array, NestedReader part) {
    while (!array.continuesWith(part)) {
      if (!array.hasNext()) {
        return false;
      }
      array.next();
    }
    return true;
  }

  @Scalar(
      name = "array_remove",
      type = "ARRAY<T>, T -> ARRAY<T>",
      compares = true,
      doc = "Without the elements that are equal.")
  static NestedBuilder remove(NestedReader array, Element element, Invocation call) {
    NestedBuilder out = call.nestedBuilder();
    while (array.hasNext()) {
      Element next = array.next();
      if (!next.sameAs(element)) {
        out.add(next);
      }
    }
    return out;
  }

  @Scalar(
      name = "array_distinct",
      type = SAME,
      compares = true,
      doc = "The first of each set of equal elements.")
  static NestedBuilder distinct(NestedReader array, Invocation call) {
    return addUnseen(array, call.list(0), call.nestedBuilder());
  }

  @Scalar(
      name = "array_compact",
      type = SAME,
      compares = true,
      doc = "The first of each run of equal elements.")
  static NestedBuilder compact(NestedReader array, Invocation call) {
    ElementList kept = call.list(0);
    NestedBuilder out = call.nestedBuilder();
    while (array.hasNext()) {
      Element next = array.next();
      if (kept.size() == 0 || !kept.get(0).sameAs(next)) {
        kept.clear().add(next);
        out.add(next);
      }
    }
    return out;
  }

  @Scalar(
      name = "array_union",
      type = SEVERAL,
      compares = true,
      doc = "The distinct elements of all the arrays.")
  static NestedBuilder union(Invocation call) {
    ElementList seen = call.list(0);
    NestedBuilder out = call.nestedBuilder();
    for (int i = 0; i < call.argumentCount(); i++) {
      addUnseen(call.nested(i), seen, out);
    }
    return out;
  }

  @Scalar(
      name = "array_except",
      type = "ARRAY<T>, ARRAY<T> -> ARRAY<T>",
      compares = true,
      doc = "The distinct elements that are not in `others`.")
  static NestedBuilder except(NestedReader array, NestedReader others, Invocation call) {
    return addUnseen(array, call.list(1).addAll(others), call.nestedBuilder());
  }

  @Scalar(
      name = "array_intersect",
      type = SEVERAL,
      compares = true,
      doc = "The distinct elements that are in every array, in the order of the first.")
  static NestedBuilder intersect(Invocation call) {
    int last = call.argumentCount() - 1;
    if (last == 0) {
      return distinct(call.nested(0), call);
    }
    ElementList shared = call.list(last).addAll(call.nested(last));
    for (int i = last - 1; i >= 0; i--) {
      ElementList narrowed = call.list(i);
      for (NestedReader array = call.nested(i); array.hasNext(); ) {
        Element next = array.next();
        if (shared.contains(next)) {
          narrowed.addIfAbsent(next);
        }
      }
      shared = narrowed;
    }
    NestedBuilder out = call.nestedBuilder();
    for (int i = 0; i < shared.size(); i++) {
      out.add(shared.get(i));
    }
    return out;
  }

  @Scalar(
      name = "array_min",
      type = "ARRAY<T> -> T",
      compares = true,
      doc = "The least element that is not NULL.")
  static @Nullable Element min(NestedReader array) {
    return array.extreme(false);
  }

  @Scalar(
      name = "array_max",
      type = "ARRAY<T> -> T",
      compares = true,
      doc = "The greatest element that is not NULL.")
  static @Nullable Element max(NestedReader array) {
    return array.extreme(true);
  }

  @Scalar(
      name = {"any_match", "array_match_any"},
      type = "ARRAY<BOOLEAN> -> BOOLEAN",
      doc = "The OR of the elements.")
  static long anyMatch(NestedReader flags, Invocation call) {
    return junction(flags, 1, call);
  }

  @Scalar(
      name = {"all_match", "array_match_all"},
      type = "ARRAY<BOOLEAN> -> BOOLEAN",
      doc = "The AND of the elements.")
  static long allMatch(NestedReader flags, Invocation call) {
    return junction(flags, 0, call);
  }

  @Scalar(name = "array_count", type = OF_FLAGS, doc = "The number of true elements.")
  static long count(NestedReader flags) {
    long count = 0;
    while (flags.hasNext()) {
      count += flags.next().getLong();
    }
    return count;
  }

  @Scalar(name = "array_first_index", type = OF_FLAGS, doc = "The first true one's position, or 0.")
  static long firstIndex(NestedReader flags) {
    for (long position = 1; flags.hasNext(); position++) {
      if (flags.next().getLong() != 0) {
        return position;
      }
    }
    return 0;
  }

  @Scalar(name = "array_last_index", type = OF_FLAGS, doc = "The last true one's position, or 0.")
  static long lastIndex(NestedReader flags) {
    long last = 0;
    for (long position = 1; flags.hasNext(); position++) {
      last = flags.next().getLong() != 0 ? position : last;
    }
    return last;
  }

  /// `decisive` if any flag is, or else NULL if any is, or else its opposite.
  private static long junction(NestedReader flags, long decisive, Invocation call) {
    boolean unknown = false;
    while (flags.hasNext()) {
      Element flag = flags.next();
      if (flag.isNull()) {
        unknown = true;
      } else if (flag.getLong() == decisive) {
        return decisive;
      }
    }
    return unknown ? call.nullResult() : 1 - decisive;
  }

  private static boolean anyIs(boolean contained, NestedReader array, ElementList others) {
    while (array.hasNext()) {
      if (others.contains(array.next()) == contained) {
        return true;
      }
    }
    return false;
  }

  private static NestedBuilder addUnseen(NestedReader array, ElementList seen, NestedBuilder out) {
    while (array.hasNext()) {
      Element next = array.next();
      if (seen.addIfAbsent(next)) {
        out.add(next);
      }
    }
    return out;
  }
}
