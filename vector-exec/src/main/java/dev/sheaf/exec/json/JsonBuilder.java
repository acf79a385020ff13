package dev.sheaf.exec.json;

import dev.sheaf.exec.text.TextBuilder;
import java.util.Arrays;
import java.util.stream.IntStream;

/// Writes one [JsonValue] after another, each from its parts in document order. Of the members that
/// share a key, the first is kept.
public final class JsonBuilder {
  private static final int FEW_MEMBERS = 24;

  private final TextBuilder out = new TextBuilder();
  private final TextBuilder spare = new TextBuilder();
  private final JsonValue built = new JsonValue();

  /// Where each part of the open containers starts.
  private int[] starts = new int[32];

  private int parts;

  /// For each open container, the index in `starts` of its first part.
  private final int[] firstParts = new int[JsonValue.MAX_DEPTH];

  private int depth;
  private int[] order = new int[16];
  private int[] ends = new int[32];

  public JsonBuilder clear() {
    out.clear();
    parts = 0;
    depth = 0;
    return this;
  }

  /// Starts a value. The caller appends a string's characters or a number's text to the result.
  public TextBuilder scalar(JsonKind kind) {
    return key().append(JsonValue.tag(kind, 1));
  }

  /// Starts a member. The caller appends its key to the result, and then adds its value.
  public TextBuilder key() {
    markPart();
    parts++;
    return out;
  }

  public JsonBuilder value(JsonValue value) {
    if (value.isDeeperThan(JsonValue.MAX_DEPTH - depth)) {
      throw JsonValue.tooDeep();
    }
    value.appendStored(key());
    return this;
  }

  public JsonBuilder open(JsonKind container) {
    if (depth == JsonValue.MAX_DEPTH) {
      throw JsonValue.tooDeep();
    }
    scalar(container);
    firstParts[depth++] = parts;
    return this;
  }

  public JsonBuilder close() {
    int first = firstParts[--depth];
    int origin = starts[first - 1];
    boolean isObject = (out.bytes()[origin] & 7) == JsonKind.OBJECT.ordinal();
    markPart();
    int count = parts - first;
    if (ends.length <= count) {
      ends = new int[2 * count];
    }
    if (isObject && !isInOrder(first)) {
      count = reorder(first);
    } else {
      System.arraycopy(starts, first + 1, ends, 0, count);
    }
    writeTable(origin, count, isObject ? JsonKind.OBJECT : JsonKind.ARRAY);
    parts = first;
    return this;
  }

  /// The stored form of what was built, until the next [#clear].
  public TextBuilder stored() {
    return out;
  }

  public JsonValue result() {
    return built.at(out.bytes(), 0, out.length());
  }

  private void markPart() {
    if (parts == starts.length) {
      starts = Arrays.copyOf(starts, 2 * parts);
    }
    starts[parts] = out.length();
  }

  private void writeTable(int origin, int count, JsonKind kind) {
    int largest = Math.max(out.length() - origin, count);
    int width = largest < 1 << 8 ? 1 : largest < 1 << 16 ? 2 : 4;
    int at = out.extend((count + 1L) * width);
    byte[] bytes = out.bytes();
    bytes[origin] = (byte) JsonValue.tag(kind, width);
    for (int i = 0; i <= count; i++) {
      int number = i < count ? ends[i] - origin : count;
      bytes[at++] = (byte) number;
      for (int shift = 8; shift < 8 * width; shift += 8) {
        bytes[at++] = (byte) (number >> shift);
      }
    }
  }

  private boolean isInOrder(int first) {
    for (int key = first + 2; key < parts; key += 2) {
      if (compareKeys(key - 2, key) >= 0) {
        return false;
      }
    }
    return true;
  }

  /// Rewrites an object's members in the order of their keys, and returns the parts that remain.
  private int reorder(int first) {
    int members = sortMembers(first);
    int base = starts[first];
    int count = 0;
    spare.clear();
    for (int i = 0; i < members; i++) {
      int key = order[i];
      if (i == 0 || compareKeys(order[i - 1], key) != 0) {
        ends[count++] = base + spare.length() + starts[key + 1] - starts[key];
        ends[count++] = base + spare.append(out.bytes(), starts[key], starts[key + 2]).length();
      }
    }
    out.truncate(base).append(spare.bytes(), 0, spare.length());
    return count;
  }

  /// Puts the keys' parts into `order`. Equal keys stay in the order that they came in.
  private int sortMembers(int first) {
    int members = (parts - first) / 2;
    if (members > FEW_MEMBERS) {
      order =
          IntStream.range(0, members)
              .mapToObj(member -> first + 2 * member)
              .sorted(this::compareKeys)
              .mapToInt(Integer::intValue)
              .toArray();
      return members;
    }
    if (order.length < members) {
      order = new int[FEW_MEMBERS];
    }
    for (int member = 0; member < members; member++) {
      int key = first + 2 * member;
      int at = member;
      for (; at > 0 && compareKeys(order[at - 1], key) > 0; at--) {
        order[at] = order[at - 1];
      }
      order[at] = key;
    }
    return members;
  }

  private int compareKeys(int left, int right) {
    byte[] bytes = out.bytes();
    // Most keys differ in their first byte, which costs less to compare than a call does.
    if (starts[left] < starts[left + 1]
        && starts[right] < starts[right + 1]
        && bytes[starts[left]] != bytes[starts[right]]) {
      return Byte.compareUnsigned(bytes[starts[left]], bytes[starts[right]]);
    }
    return Arrays.compareUnsigned(
        bytes, starts[left], starts[left + 1], bytes, starts[right], starts[right + 1]);
  }
}
