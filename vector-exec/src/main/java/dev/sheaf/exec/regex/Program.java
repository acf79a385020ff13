package dev.sheaf.exec.regex;

import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.text.TextBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/// A regular expression as a graph of instructions. Where it forks, the first way is preferred.
final class Program {
  // What an assertion may ask of a position. The numbers are RE2's.
  static final int LINE_START = 1;
  static final int LINE_END = 2;
  static final int TEXT_START = 4;
  static final int TEXT_END = 8;
  static final int WORD_BOUNDARY = 16;
  static final int NO_WORD_BOUNDARY = 32;

  /// Stands for the character before the first or after the last.
  static final int EDGE = -1;

  enum Operation {
    /// Goes on at `next`, or else at `argument`.
    FORK,
    /// Notes the position in the slot `argument`.
    CAPTURE,
    /// Goes on if the position is all that `argument` asks for.
    ASSERT,
    /// Takes one of its characters.
    TAKE,
    SKIP,
    MATCH,
    FAIL
  }

  /// A set of characters.
  static final class Characters {
    static final Characters NONE = new Characters(new int[0]);
    static final Characters ALL = new Characters(new int[] {0, Character.MAX_CODE_POINT});

    /// The first and last of each range, in order.
    private final int[] bounds;

    private final long[] ascii = new long[2];

    Characters(int[] bounds) {
      this.bounds = bounds;
      for (int i = 0; i < bounds.length; i += 2) {
        for (int each = bounds[i]; each <= Math.min(bounds[i + 1], 127); each++) {
          ascii[each >> 6] |= 1L << each;
        }
      }
    }

    boolean contains(int codePoint) {
      if (codePoint < 128) {
        return (ascii[codePoint >> 6] >>> codePoint & 1) != 0;
      }
      int found = Arrays.binarySearch(bounds, codePoint);
      return found >= 0 || ~found % 2 == 1;
    }

    boolean isSingle() {
      return bounds.length == 2 && bounds[0] == bounds[1];
    }
  }

  record Instruction(Operation operation, int next, int argument, Characters characters) {
    Instruction(Operation operation, int next, int argument) {
      this(operation, next, argument, Characters.NONE);
    }

    int[] successors() {
      return switch (operation) {
        case FORK -> new int[] {next, argument};
        case CAPTURE, ASSERT, TAKE, SKIP -> new int[] {next};
        case MATCH, FAIL -> new int[0];
      };
    }
  }

  private final Instruction[] instructions;
  private final int start;

  Program(List<Instruction> instructions, int start) {
    this.instructions = instructions.toArray(Instruction[]::new);
    this.start = start;
  }

  int size() {
    return instructions.length;
  }

  int start() {
    return start;
  }

  Instruction get(int index) {
    return instructions[index];
  }

  /// What is true of the position between two characters.
  static int between(int before, int after) {
    int facts = isWord(before) != isWord(after) ? WORD_BOUNDARY : NO_WORD_BOUNDARY;
    facts |= before == EDGE ? TEXT_START | LINE_START : before == '\n' ? LINE_START : 0;
    return facts | (after == EDGE ? TEXT_END | LINE_END : after == '\n' ? LINE_END : 0);
  }

  static boolean isWord(int character) {
    return character == '_' || (character < 128 && Character.isLetterOrDigit(character));
  }

  /// The byte at an offset, which is all that an assertion needs of its character, or [#EDGE].
  static int neighbour(Text text, int offset) {
    return offset < 0 || offset >= text.length() ? EDGE : text.byteAt(offset) & 0xFF;
  }

  boolean has(Operation operation) {
    return Arrays.stream(instructions).anyMatch(each -> each.operation() == operation);
  }

  /// Whether every match starts where the text does.
  boolean isAnchored() {
    Instruction first = effective(start);
    return first.operation() == Operation.ASSERT && (first.argument() & TEXT_START) != 0;
  }

  /// What every match starts with.
  byte[] prefix() {
    TextBuilder prefix = new TextBuilder();
    Instruction at = effective(start);
    for (; at.characters().isSingle(); at = effective(at.next())) {
      prefix.appendCodePoint(at.characters().bounds[0]);
    }
    return Arrays.copyOf(prefix.bytes(), prefix.length());
  }

  /// Whether the prefix is all that there is to match.
  boolean isLiteral() {
    Instruction at = effective(start);
    while (at.characters().isSingle()) {
      at = effective(at.next());
    }
    return at.operation() == Operation.MATCH;
  }

  /// The program that first skips as few characters as it must.
  Program unanchored() {
    List<Instruction> all = new ArrayList<>(Arrays.asList(instructions));
    all.add(new Instruction(Operation.FORK, start, size() + 1));
    all.add(new Instruction(Operation.TAKE, size(), 0, Characters.ALL));
    return new Program(all, size());
  }

  /// The program that matches the same texts from their ends, with no preferences.
  Program reversed() {
    // Instruction i stands for having come back to i, and forks to each way of arriving there.
    Instruction fail = new Instruction(Operation.FAIL, 0, 0);
    List<Instruction> all = new ArrayList<>(Collections.nCopies(size() + 1, fail));
    int end = size();
    addWay(all, start, new Instruction(Operation.MATCH, 0, 0));
    for (int from = 0; from < size(); from++) {
      Instruction forward = instructions[from];
      Instruction back =
          switch (forward.operation()) {
            case ASSERT, TAKE ->
                new Instruction(
                    forward.operation(), from, forward.argument(), forward.characters());
            default -> new Instruction(Operation.SKIP, from, 0);
          };
      for (int to :
          forward.operation() == Operation.MATCH ? new int[] {end} : forward.successors()) {
        addWay(all, to, back);
      }
    }
    return new Program(all, end);
  }

  private static void addWay(List<Instruction> all, int at, Instruction way) {
    if (all.get(at).operation() == Operation.FAIL) {
      all.set(at, way);
    } else {
      all.add(all.get(at));
      all.add(way);
      all.set(at, new Instruction(Operation.FORK, all.size() - 2, all.size() - 1));
    }
  }

  private Instruction effective(int index) {
    Instruction at = instructions[index];
    while (at.operation() == Operation.SKIP || at.operation() == Operation.CAPTURE) {
      at = instructions[at.next()];
    }
    return at;
  }
}
