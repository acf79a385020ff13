package dev.sheaf.external.json;

import dev.sheaf.exec.json.JsonBuilder;
import dev.sheaf.exec.json.JsonKind;
import dev.sheaf.exec.json.JsonPath;
import dev.sheaf.exec.json.JsonPrinter;
import dev.sheaf.exec.json.JsonReader;
import dev.sheaf.exec.json.JsonValue;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.text.Cursor;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.external.text.Block;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/// A cursor over the text of the objects that are a block's rows. With a root, those are the
/// elements of an array inside each document, which are written out after the block's own text.
final class Records {
  private final Block block;
  private final boolean hasLines;
  private final @Nullable JsonPath root;
  private final JsonReader reader;
  private final JsonBuilder found = new JsonBuilder();
  private final TextBuilder printed = new TextBuilder();
  private final Deque<int[]> elements = new ArrayDeque<>();
  private int position;
  private int documentStart;
  private int documentEnd;
  private int start;
  private int end;

  Records(Block block, boolean hasLines, @Nullable JsonPath root, JsonReader reader) {
    this.block = block;
    this.hasLines = hasLines;
    this.root = root;
    this.reader = reader;
  }

  /// Moves to the next. It is empty if its document has no root, or is not JSON.
  boolean next() {
    while (elements.isEmpty()) {
      if (!nextDocument()) {
        return false;
      }
      if (root == null) {
        start = documentStart;
        end = documentEnd;
        return true;
      }
      listElements(root);
    }
    int[] element = elements.remove();
    start = element[0];
    end = element[1];
    return true;
  }

  int start() {
    return start;
  }

  int end() {
    return end;
  }

  int documentStart() {
    return documentStart;
  }

  int documentEnd() {
    return documentEnd;
  }

  private boolean nextDocument() {
    byte[] bytes = block.bytes();
    while (position < block.length() && isBetween(bytes[position])) {
      position++;
    }
    if (position >= block.length()) {
      return false;
    }
    documentStart = position;
    position =
        Math.min(block.length(), Bits.next(block.rowEnds(), true, position, block.length()) + 1);
    documentEnd = position;
    while (documentEnd > documentStart
        && (Cursor.isSpace(bytes[documentEnd - 1]) || bytes[documentEnd - 1] == ',')) {
      documentEnd--;
    }
    return true;
  }

  private boolean isBetween(byte next) {
    return Cursor.isSpace(next) || next == ',' || (!hasLines && (next == '[' || next == ']'));
  }

  private void listElements(JsonPath path) {
    JsonValue document = reader.read(block.bytes(), documentStart, documentEnd);
    JsonValue rows = document == null ? null : path.find(document, 0, found);
    if (rows == null) {
      elements.add(new int[2]);
    } else if (rows.kind() != JsonKind.ARRAY) {
      list(rows);
    } else {
      for (int i = 0; i < rows.size(); i++) {
        list(rows.child(i));
      }
    }
  }

  private void list(JsonValue element) {
    int from = block.add(JsonPrinter.print(element, printed.clear()));
    elements.add(new int[] {from, from + printed.length()});
  }
}
