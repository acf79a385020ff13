package dev.sheaf.exec.json;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;

/// A change to the value at the end of a path. Nothing changes if that value's parent is missing.
public enum JsonEdit {
  SET,
  /// Only where there is no value yet.
  INSERT,
  /// Only where there is a value.
  REPLACE,
  REMOVE;

  /// Adds the changed document to `out`. [#REMOVE] ignores `value`.
  public void apply(JsonValue document, JsonPath path, JsonValue value, JsonBuilder out) {
    if (!path.isSingle() || (this == REMOVE && path.length() == 0)) {
      throw new SheafException(
          ErrorCode.INVALID_VALUE,
          "A JSON path that changes a value may have no * and no range, and `$` cannot be removed");
    }
    rewrite(document, path, 0, value, out);
  }

  private void rewrite(JsonValue old, JsonPath path, int depth, JsonValue value, JsonBuilder out) {
    if (depth == path.length()) {
      out.value(this == INSERT ? old : value);
      return;
    }
    int target = path.indexIn(old, depth);
    boolean isLast = depth == path.length() - 1;
    if (target >= 0) {
      out.open(old.kind());
      copyChildren(old, 0, target, out);
      if (this != REMOVE || !isLast) {
        copyKey(old, target, out);
        rewrite(old.child(target), path, depth + 1, value, out);
      }
      copyChildren(old, target + 1, old.size(), out);
      out.close();
    } else if (isLast && (this == SET || this == INSERT)) {
      add(old, path.step(depth), value, out);
    } else {
      out.value(old);
    }
  }

  /// As in MySQL, an index past the end appends, and makes an array of what is none.
  private void add(JsonValue parent, JsonPath.Step step, JsonValue value, JsonBuilder out) {
    if (step instanceof JsonPath.Member member && parent.kind() == JsonKind.OBJECT) {
      copyChildren(parent, 0, parent.size(), out.open(JsonKind.OBJECT));
      out.key().append(member.utf8(), 0, member.utf8().length);
      out.value(value).close();
    } else if (!(step instanceof JsonPath.Element(int index)) || index < 0) {
      out.value(parent);
    } else if (parent.kind() == JsonKind.ARRAY) {
      copyChildren(parent, 0, parent.size(), out.open(JsonKind.ARRAY));
      out.value(value).close();
    } else if (index > 0) {
      out.open(JsonKind.ARRAY).value(parent).value(value).close();
    } else {
      out.value(this == SET ? value : parent);
    }
  }

  private static void copyChildren(JsonValue container, int from, int to, JsonBuilder out) {
    for (int i = from; i < to; i++) {
      copyKey(container, i, out);
      out.value(container.child(i));
    }
  }

  private static void copyKey(JsonValue container, int index, JsonBuilder out) {
    if (container.kind() == JsonKind.OBJECT) {
      container.appendKey(index, out.key());
    }
  }
}
