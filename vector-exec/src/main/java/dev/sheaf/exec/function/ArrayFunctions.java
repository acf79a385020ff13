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

/// Functions that sort, repeat and join the elements of one array at a time.
final class ArrayFunctions {
  private static final String SAME = "ARRAY<T> -> ARRAY<T>";

  private ArrayFunctions() {}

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
      throw unequalLengths("array_sortby", array.count(), keys.count());
    }
    return inOrder(elements, sortKeys.order(), call);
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

  static SheafException unequalLengths(String function, int left, int right) {
    return new SheafException(
        ErrorCode.INVALID_VALUE,
        "The arrays of %s must be equally long, but have %d and %d elements"
            .formatted(function, left, right));
  }

  private static NestedBuilder inOrder(ElementList elements, int[] order, Invocation call) {
    NestedBuilder out = call.nestedBuilder();
    for (int i = 0; i < elements.size(); i++) {
      out.add(elements.get(order[i]));
    }
    return out;
  }
}
