package dev.sheaf.external.json;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.text.Cursor;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.text.Block;
import dev.sheaf.external.text.TextFile;
import java.util.Arrays;

/// Finds where objects end in JSON that is laid out freely: one after another, or in an array.
final class ObjectCutter implements TextFile.Cutter {
  private final InputFile file;

  /// Where the last block ended.
  private boolean wasInArray;

  ObjectCutter(InputFile file) {
    this.file = file;
  }

  @Override
  public int cut(Block block, boolean isLast) {
    byte[] bytes = block.bytes();
    int length = block.length();
    block.markLines(isLast);
    Arrays.fill(block.rowEnds(), 0, Bits.words(length), 0);
    boolean inArray = wasInArray;
    int end = 0;
    for (int at = 0; at < length; at++) {
      byte next = bytes[at];
      if (next == '{') {
        at = closerOf(bytes, at, length);
        if (at < length) {
          Bits.set(block.rowEnds(), at);
          end = at + 1;
          wasInArray = inArray;
        } else if (isLast) {
          throw cutShort(block, end);
        }
      } else if (next == (inArray ? ']' : '[')) {
        inArray = !inArray;
      } else if (next != ',' && !Cursor.isSpace(next)) {
        throw file.error(
            ErrorCode.INVALID_INPUT,
            block.lineAt(at),
            "this is not the start of a JSON object, as each row must be");
      }
    }
    if (isLast && inArray) {
      throw cutShort(block, end);
    }
    return end;
  }

  private SheafException cutShort(Block block, int end) {
    return file.error(
        ErrorCode.INVALID_INPUT,
        block.lineAt(end),
        "a bracket or a quote is opened and never closed, or the file is cut short");
  }

  /// At least `length` if there is none.
  static int closerOf(byte[] bytes, int opener, int length) {
    int at = opener;
    for (int depth = 0; at < length; at++) {
      byte next = bytes[at];
      if (next == '"') {
        for (at++; at < length && bytes[at] != '"'; at++) {
          at += bytes[at] == '\\' ? 1 : 0;
        }
      } else if (next == '{') {
        depth++;
      } else if (next == '}' && --depth == 0) {
        break;
      }
    }
    return at;
  }
}
