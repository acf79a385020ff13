package dev.sheaf.exec.regex;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.regex.Program.Instruction;
import dev.sheaf.exec.text.Text;
import java.util.Arrays;

/// Finds the groups of a match whose ends are known. It tries the preferred way first and backs up
/// when that fails, but never comes to one instruction at one position twice. Used by one thread.
final class GroupFinder {
  /// The most pairs of an instruction and a position, which bounds the memory.
  private static final int MOST_PAIRS = 1 << 19;

  private final Program program;

  /// A number for each loop and each instruction that several others lead to, and -1 for the rest.
  private final int[] junctions;

  private final int junctionCount;

  /// For each fork that repeats one character greedily, the bytes that it takes alone.
  private final boolean[][] loops;

  private long[] visited = new long[8];

  /// Triples of an instruction and the first and last position to go on at, or of the complement of
  /// a slot and, twice, the value to give back to it.
  private int[] stack = new int[3 * 32];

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
    for (int index = 0; index < program.size(); index++) {
      arrivals[index] += isLoop(index) ? 1 : 0;
    }
    this.junctions = new int[program.size()];
    int count = 0;
    for (int index = 0; index < program.size(); index++) {
      junctions[index] = arrivals[index] > 1 ? count++ : -1;
    }
    this.junctionCount = count;
    this.loops = new boolean[program.size()][0];
    for (int index = 0; index < program.size(); index++) {
      Instruction fork = program.get(index);
      if (isLoop(index)) {
        loops[index] = new boolean[256];
        for (int character = 0; character < 128; character++) {
          loops[index][character] = program.get(fork.next()).characters().contains(character);
        }
      }
    }
  }

  private boolean isLoop(int index) {
    Instruction fork = program.get(index);
    return fork.operation() == Program.Operation.FORK
        && program.get(fork.next()).operation() == Program.Operation.TAKE
        && program.get(fork.next()).next() == index;
  }

  boolean canHandle(int matchLength) {
    return (matchLength + 1L) * program.size() <= MOST_PAIRS;
  }

  /// Looks for the preferred match from `start` that ends by `end`. Fills the slots from the second
  /// on with its end, and with the start and end of each group or -1.
  boolean find(Text text, int start, int end, int[] slots) {
    int words = (end - start + 1) * junctionCount / Long.SIZE + 1;
    if (visited.length < words) {
      visited = new long[2 * words];
    }
    Arrays.fill(visited, 0, words, 0);
    Arrays.fill(slots, 1, slots.length, -1);
    height = 0;
    push(program.start(), start, start);
    while (height > 0) {
      int index = stack[height - 3];
      int position = stack[height - 1]--;
      height -= position == stack[height - 2] ? 3 : 0;
      if (index < 0) {
        slots[~index] = position;
      } else if (follow(text, index, position, start, end, slots)) {
        return true;
      }
    }
    return false;
  }

  /// Takes the preferred way until it matches or fails.
  private boolean follow(Text text, int first, int position, int start, int end, int[] slots) {
    int at = position;
    for (int index = first; ; ) {
      int pair = junctions[index] * (end - start + 1) + at - start;
      if (junctions[index] >= 0) {
        if (Bits.get(visited, pair)) {
          return false;
        }
        Bits.set(visited, pair);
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
        int run = 0;
        if (loops[index].length > 0) {
          // It goes round as far as it can without coming where it has been.
          int most = Bits.next(visited, true, pair + 1, pair + 1 + end - at) - pair - 1;
          run = runLength(loops[index], text.address() + at, most);
          Bits.setRange(visited, pair + 1, pair + 1 + run);
        }
        push(instruction.argument(), at, at + run);
        at += run;
      } else if (operation == Program.Operation.CAPTURE) {
        int before = slots[instruction.argument()];
        push(~instruction.argument(), before, before);
        slots[instruction.argument()] = at;
      } else if (operation == Program.Operation.ASSERT) {
        int facts = Program.between(Program.neighbour(text, at - 1), Program.neighbour(text, at));
        if ((instruction.argument() & ~facts) != 0) {
          return false;
        }
      } else if (operation != Program.Operation.SKIP) {
        slots[1] = operation == Program.Operation.MATCH ? at : -1;
        return slots[1] >= 0;
      }
      index = instruction.next();
    }
  }

  private static int runLength(boolean[] taken, long address, int most) {
    for (int run = 0; run < most; run++) {
      if (!taken[Memory.getByte(address + run) & 0xFF]) {
        return run;
      }
    }
    return most;
  }

  private void push(int index, int first, int last) {
    if (height == stack.length) {
      stack = Arrays.copyOf(stack, 2 * height);
    }
    stack[height++] = index;
    stack[height++] = first;
    stack[height++] = last;
  }
}
