package dev.sheaf.exec.function;

import com.google.common.primitives.Ints;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.nested.Element;
import dev.sheaf.exec.nested.ElementList;
import dev.sheaf.exec.nested.NestedBuilder;
import dev.sheaf.exec.nested.NestedReader;
import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.text.TextBuilder;
import org.jspecify.annotations.Nullable;

/// Functions that make arrays, take them apart and rearrange them, whatever their elements are.
final class ArrayFunctions {
  private static final String SAME = "ARRAY<T> -> ARRAY<T>";
  private static final String WITH_ELEMENT = "ARRAY<T>, T -> ARRAY<T>";

  private ArrayFunctions() {}

  @Scalar(
      name = "array",
      type = "T... -> ARRAY<T>",
      strict = false,
      doc = "`[a, b, ...]`: an array of the arguments.")
  static NestedBuilder array(Invocation call) {
    return call.nestedArguments();
  }

  @Scalar(
      name = {"cardinality", "array_length", "array_size", "size", "map_size"},
      type = {"ARRAY<T> -> INT", "MAP<K, V> -> INT"},
      doc = "The number of elements or entries.")
  static long cardinality(NestedReader collection) {
    return collection.count();
  }

  @Scalar(
      name = "element_at",
      type = "ARRAY<T>, BIGINT -> T",
      doc = "`array[position]`, from 1, or from the end if negative. NULL if there is none.")
  static @Nullable Element elementAt(NestedReader array, long position) {
    return array.get(indexOf(position, array));
  }

  @Scalar(
      name = "array_slice",
      type = "ARRAY<T>, BIGINT -> ARRAY<T>",
      doc =
          "The elements from a position on, or so many of them. Positions are as in `element_at`.")
  static NestedReader tail(NestedReader array, long position) {
    return slice(array, position, Long.MAX_VALUE);
  }

  @Scalar(name = "array_slice", type = "ARRAY<T>, BIGINT, BIGINT -> ARRAY<T>")
  static NestedReader slice(NestedReader array, long position, long count) {
    long first = indexOf(position, array);
    return first < 0 ? array.keep(0) : array.skip(first).keep(Math.max(count, 0));
  }

  @Scalar(name = "array_popfront", type = SAME, doc = "All elements but the first.")
  static NestedReader popFront(NestedReader array) {
    return tail(array, 2);
  }

  @Scalar(name = "array_popback", type = SAME, doc = "All elements but the last.")
  static NestedReader popBack(NestedReader array) {
    return slice(array, 1, array.count() - 1L);
  }

  @Scalar(
      name = {"array_append", "array_pushback"},
      type = WITH_ELEMENT,
      doc = "With one more element at the end.")
  static NestedBuilder append(NestedReader array, Element element, Invocation call) {
    return call.nestedBuilder().addAll(array).add(element);
  }

  @Scalar(name = "array_pushfront", type = WITH_ELEMENT, doc = "With one more element in front.")
  static NestedBuilder prepend(NestedReader array, Element element, Invocation call) {
    return call.nestedBuilder().add(element).addAll(array);
  }

  @Scalar(
      name = "array_concat",
      type = "ARRAY<T>... -> ARRAY<T>",
      doc = "Joins the arrays, as `||` does.")
  static NestedBuilder concat(Invocation call) {
    NestedBuilder out = call.nestedBuilder();
    for (int i = 0; i < call.argumentCount(); i++) {
      out.addAll(call.nested(i));
    }
    return out;
  }

  @Scalar(
      name = "array_flatten",
      type = "ARRAY<ARRAY<T>> -> ARRAY<T>",
      doc = "Joins the arrays in an array, passing over NULLs.")
  static NestedBuilder flatten(NestedReader arrays, Invocation call) {
    NestedBuilder out = call.nestedBuilder();
    while (arrays.hasNext()) {
      out.addAll(arrays.next().contents());
    }
    return out;
  }

  @Scalar(name = "reverse", type = SAME, doc = "The elements from last to first.")
  static NestedBuilder reverse(NestedReader array, Invocation call) {
    ElementList elements = call.list(0).addAll(array);
    NestedBuilder out = call.nestedBuilder();
    for (int i = elements.size() - 1; i >= 0; i--) {
      out.add(elements.get(i));
    }
    return out;
  }

  @Scalar(name = "array_sort", type = SAME, compares = true, doc = "Ascending, with NULLs first.")
  static NestedBuilder sort(NestedReader array, Invocation call) {
    ElementList elements = call.list(0).addAll(array);
    return inOrder(elements, elements.order(), call);
  }

  @Scalar(
      name = "array_reverse_sort",
      type = SAME,
      compares = true,
      doc = "Descending, with NULLs last.")
  static NestedBuilder reverseSort(NestedReader array, Invocation call) {
    ElementList elements = call.list(0).addAll(array);
    int[] order = elements.order();
    Ints.reverse(order, 0, elements.size());
    return inOrder(elements, order, call);
  }

  @Scalar(
      name = "array_sortby",
      type = "ARRAY<U>, ARRAY<T> -> ARRAY<U>",
      compares = true,
      strict = false,
      doc = "The elements in the order of as many keys, or as they are if `keys` is NULL.")
  static @Nullable NestedBuilder sortBy(NestedReader array, NestedReader keys, Invocation call) {
    if (call.isNull(0) || call.isNull(1)) {
      return call.isNull(0) ? null : call.nestedBuilder().addAll(array);
    }
    ElementList elements = call.list(0).addAll(array);
    ElementList sortKeys = call.list(1).addAll(keys);
    if (elements.size() != sortKeys.size()) {
      throw unequalLengths("array_sortby", array, keys);
    }
    return inOrder(elements, sortKeys.order(), call);
  }

  @Scalar(
      name = "array_filter",
      type = "ARRAY<T>, ARRAY<BOOLEAN> -> ARRAY<T>",
      strict = false,
      doc = "The elements at whose positions `flags` is true.")
  static @Nullable NestedBuilder filter(NestedReader array, NestedReader flags, Invocation call) {
    if (call.isNull(0)) {
      return null;
    }
    NestedBuilder out = call.nestedBuilder();
    for (boolean any = !call.isNull(1); any && array.hasNext() && flags.hasNext(); ) {
      Element element = array.next();
      if (flags.next().getLong() != 0) {
        out.add(element);
      }
    }
    return out;
  }

  @Scalar(name = "array_repeat", type = "T, BIGINT -> ARRAY<T>", doc = "So many copies.")
  static NestedBuilder repeat(Element element, long count, Invocation call) {
    NestedBuilder out = call.nestedBuilder();
    for (long i = 0; i < count; i++) {
      out.add(element);
    }
    return out;
  }

  @Scalar(name = "array_with_constant", type = "BIGINT, T -> ARRAY<T>", doc = "So many copies.")
  static NestedBuilder withConstant(long count, Element element, Invocation call) {
    return repeat(element, count, call);
  }

  @Scalar(
      name = {"arrays_zip", "array_zip"},
      type = "ARRAY<ANY>... -> ARRAY<STRUCT>",
      doc = "A struct for each position of the longest array, with each array's element or NULL.")
  static NestedBuilder zip(Invocation call) {
    int arrays = call.argumentCount();
    NestedReader[] readers = call.state(NestedReader[].class, () -> new NestedReader[arrays]);
    boolean more = false;
    for (int i = 0; i < arrays; i++) {
      readers[i] = call.nested(i);
      more |= readers[i].hasNext();
    }
    NestedBuilder out = call.nestedBuilder();
    while (more) {
      more = false;
      NestedBuilder struct = out.child();
      for (NestedReader reader : readers) {
        if (reader.hasNext()) {
          struct.add(reader.next());
        } else {
          struct.addNull();
        }
        more |= reader.hasNext();
      }
      out.add(struct);
    }
    return out;
  }

  @Scalar(
      name = "array_join",
      type = "ARRAY<VARCHAR>, VARCHAR -> VARCHAR",
      doc = "The elements as one string. NULLs are left out, unless there is text for them.")
  static TextBuilder join(NestedReader array, Text separator, Invocation call) {
    return joinAll(array, separator, null, call);
  }

  @Scalar(name = "array_join", type = "ARRAY<VARCHAR>, VARCHAR, VARCHAR -> VARCHAR")
  static TextBuilder joinAll(
      NestedReader array, Text separator, @Nullable Text forNull, Invocation call) {
    TextBuilder out = call.builder();
    Text window = call.state(Text.class, Text::new);
    for (boolean first = true; array.hasNext(); ) {
      Element element = array.next();
      Text text = element.isNull() ? forNull : window.at(element);
      if (text != null) {
        (first ? out : out.append(separator)).append(text);
        first = false;
      }
    }
    return out;
  }

  static SheafException unequalLengths(String function, NestedReader left, NestedReader right) {
    return new SheafException(
        ErrorCode.INVALID_VALUE,
        "The arrays of %s must be equally long, but have %d and %d elements"
            .formatted(function, left.count(), right.count()));
  }

  /// From 0, or negative if the position is before the first.
  private static long indexOf(long position, NestedReader array) {
    return position < 0 ? array.count() + position : position - 1;
  }

  private static NestedBuilder inOrder(ElementList elements, int[] order, Invocation call) {
    NestedBuilder out = call.nestedBuilder();
    for (int i = 0; i < elements.size(); i++) {
      out.add(elements.get(order[i]));
    }
    return out;
  }
}
