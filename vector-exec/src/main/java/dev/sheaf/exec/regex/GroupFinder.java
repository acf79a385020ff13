package dev.sheaf.exec.regex;

import dev.sheaf.exec.regex.Program.Instruction;
import dev.sheaf.exec.text.Text;
import java.util.Arrays;

/// Finds the groups of a match whose ends are known. It tries the preferred way first and backs up
/// when that fails, but never comes to one instruction at one position twice. Used by one thread.
final class GroupFinder {
  /// The most pairs of an instruction and a position, which bounds the memory.
  private static final int MOST_PAIRS = 1 << 19;

  private final Program program;

  /// A number for each instruction that several others lead to, and -1 for the rest.
  private final int[] junctions;

  private final int junctionCount;
  private long[] visited = new long[8];

  /// Pairs of an instruction and a position to go on at, or of the complement of a slot and the
  /// value to give back to it.
  private int[] stack = new int[64];

  private int height;

  GroupFinder(Program program) {
    this.program = program;
    int[] arrivals = new int[program.size()];
    arrivals[program.start()]++;
    for (int index = 0; index < program.size(); index++) {
      for (int next : program.get(index).successors()) {
        arrivals[next]++;
      }
    }
    this.junctions = new int[program.size()];
    int count = 0;
    for (int index = 0; index < program.size(); index++) {
      junctions[index] = arrivals[index] > 1 ? count++ : -1;
    }
    this.junctionCount = count;
  }

  boolean canHandle(int matchLength) {
    return (matchLength + 1L) * program.size() <= MOST_PAIRS;
  }

  /// Fills the slots from the third on with the start and end of each group, or with -1.
  void find(Text text, int start, int end, int[] slots) {
    int words = (end - start + 1) * junctionCount / Long.SIZE + 1;
    if (visited.length < words) {
      visited = new long[2 * words];
    }
    Arrays.fill(visited, 0, words, 0);
    Arrays.fill(slots, 2, slots.length, -1);
    height = 0;
    push(program.start(), start);
    while (true) {
      int position = stack[--height];
      int index = stack[--height];
      if (index < 0) {
        slots[~index] = position;
      } else if (follow(text, index, position, start, end, slots)) {
        return;
      }
    }
  }

  /// Takes the preferred way until it matches or fails.
  private boolean follow(Text text, int first, int position, int start, int end, int[] slots) {
    int at = position;
    for (int index = first; ; ) {
      if (junctions[index] >= 0) {
        int pair = (at - start) * junctionCount + junctions[index];
        if ((visited[pair >> 6] >>> pair & 1) != 0) {
          return false;
        }
        visited[pair >> 6] |= 1L << pair;
      }
      Instruction instruction = program.get(index);
      Program.Operation operation = instruction.operation();
      if (operation == Program.Operation.TAKE) {
        if (at == end) {
          return false;
        }
        int character = text.byteAt(at);
        int after = character >= 0 ? at + 1 : text.skip(at, 1);
        if (!instruction
            .characters()
            .contains(character >= 0 ? character : text.codePoint(at, after))) {
          return false;
        }
        at = after;
      } else if (operation == Program.Operation.FORK) {
        push(instruction.argument(), at);
      } else if (operation == Program.Operation.CAPTURE) {
        push(~instruction.argument(), slots[instruction.argument()]);
        slots[instruction.argument()] = at;
      } else if (operation == Program.Operation.ASSERT) {
        int facts = Program.between(Program.neighbour(text, at - 1), Program.neighbour(text, at));
        if ((instruction.argument() & ~facts) != 0) {
          return false;
        }
      } else if (operation != Program.Operation.SKIP) {
        return operation == Program.Operation.MATCH;
      }
      index = instruction.next();
    }
  }

  private void push(int index, int position) {
    if (height == stack.length) {
      stack = Arrays.copyOf(stack, 2 * height);
    }
    stack[height++] = index;
    stack[height++] = position;
  }
}
