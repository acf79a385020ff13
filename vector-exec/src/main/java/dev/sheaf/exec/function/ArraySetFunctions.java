package dev.sheaf.exec.function;

import dev.sheaf.exec.nested.Element;
import dev.sheaf.exec.nested.ElementList;
import dev.sheaf.exec.nested.NestedBuilder;
import dev.sheaf.exec.nested.NestedReader;

/// Functions that compare the elements of arrays with one another. To them, NULL is an element like
/// any other.
final class ArraySetFunctions {
  private static final String SAME = "ARRAY<T> -> ARRAY<T>";
  private static final String SEVERAL = "ARRAY<T>... -> ARRAY<T>";
  private static final String TEST_OF_TWO = "ARRAY<T>, ARRAY<T> -> BOOLEAN";

  private ArraySetFunctions() {}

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
