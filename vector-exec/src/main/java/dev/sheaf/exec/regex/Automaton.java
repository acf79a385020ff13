package dev.sheaf.exec.regex;

import com.google.common.primitives.ImmutableIntArray;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.regex.Program.Instruction;
import dev.sheaf.exec.regex.Program.Operation;
import dev.sheaf.exec.text.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Runs a [Program] with one table lookup for each character. A state is the instructions that are
/// still in the running, and is worked out when it is first reached. Used by one thread.
final class Automaton {
  static final int NO_MATCH = -1;

  // A state is the offset of its row in the table, with a column for each ASCII character and one
  // for the end of the text. A move is 0 if unknown, the next state, or the complement of that
  // state
  // with flags in its low bits.
  private static final int END_COLUMN = 128;
  private static final int ROW = 132;
  private static final int MATCHED_BEFORE = 1;
  private static final int HOPELESS = 2;

  // Beyond these, all states are forgotten.
  private static final int MOST_STATES = 1024;
  private static final int MOST_THREADS = 1 << 18;

  private static final int WIDE_MOVES = 1024;

  /// @param threads the next instructions, the most preferred first
  /// @param behind a character that assertions take for the one that was last read
  private record State(ImmutableIntArray threads, int behind) {}

  private final Program program;
  private final boolean forwards;
  private final boolean hasAssertions;
  private final List<State> states = new ArrayList<>();
  private final Map<State, Integer> rows = new HashMap<>();
  private final int[] firstStates = new int[4];
  private final int[] pending;
  private final BitSet visited = new BitSet();
  private final BitSet taken = new BitSet();
  private int[] table = new int[8 * ROW];
  private int threadCount;

  // Recent moves on characters beyond ASCII, by a hash of the state and the character.
  private long[] wideKeys = new long[0];
  private int[] wideMoves = new int[0];

  private long bytesRead;

  /// Forwards, it finds the end of the preferred match. Backwards, the start of the longest.
  Automaton(Program program, boolean forwards) {
    this.program = program;
    this.forwards = forwards;
    this.hasAssertions = program.has(Operation.ASSERT);
    this.pending = new int[program.size() + 1];
  }

  /// The bytes that [#findEnd] has read so far.
  long bytesRead() {
    return bytesRead;
  }

  /// Where the match from `from` ends or, if `anyEnd` is set, where the first to end does.
  int findEnd(Text text, int from, boolean anyEnd) {
    long address = text.address();
    int length = text.length();
    int state = firstState(Program.neighbour(text, from - 1));
    int end = NO_MATCH;
    for (int at = from; ; ) {
      int[] moves = table;
      int move = 0;
      for (; at < length; at++) {
        int next = Memory.getByte(address + at);
        move = next < 0 ? 0 : moves[state + next];
        if (move <= 0) {
          break;
        }
        state = move;
      }
      int after = at + 1;
      if (at == length) {
        move = move(state, Program.EDGE);
      } else if (move == 0) {
        after = text.skip(at, 1);
        move = move(state, text.codePoint(at, after));
      }
      if (move < 0) {
        end = (~move & MATCHED_BEFORE) != 0 ? at : end;
        if (anyEnd || (~move & HOPELESS) != 0) {
          bytesRead += at - from;
          return end;
        }
      }
      state = target(move);
      at = after;
    }
  }

  /// Where the match that ends at `end` starts, which is no earlier than `earliest`.
  int findStart(Text text, int earliest, int end) {
    int state = firstState(Program.neighbour(text, end));
    int start = NO_MATCH;
    for (int at = end; ; ) {
      int before = at - 1;
      int character = Program.neighbour(text, before);
      if (character >= 128) {
        before = text.skipBack(at, 1);
        character = text.codePoint(before, at);
      }
      int move = move(state, character);
      int flags = move < 0 ? ~move : 0;
      start = (flags & MATCHED_BEFORE) != 0 ? at : start;
      if (at == earliest || (flags & HOPELESS) != 0) {
        return start;
      }
      state = target(move);
      at = before;
    }
  }

  private static int target(int move) {
    return move < 0 ? ~move & ~(MATCHED_BEFORE | HOPELESS) : move;
  }

  private int firstState(int behind) {
    int kind = kindOf(behind);
    if (firstStates[kind] == 0) {
      firstStates[kind] = rowOf(new State(ImmutableIntArray.of(program.start()), sample(kind)));
    }
    return firstStates[kind];
  }

  private int move(int state, int character) {
    int known;
    if (character < 128) {
      known = table[state + column(character)];
    } else {
      int slot = slot(state, character);
      known =
          slot < wideKeys.length && wideKeys[slot] == key(state, character) ? wideMoves[slot] : 0;
    }
    return known != 0 ? known : learn(state, character);
  }

  private int learn(int row, int character) {
    State state = states.get(row / ROW - 1);
    if (states.size() >= MOST_STATES || threadCount > MOST_THREADS) {
      forget();
    }
    int from = rowOf(state);
    ImmutableIntArray.Builder survivors = ImmutableIntArray.builder();
    int flags = advance(state, character, survivors) ? MATCHED_BEFORE : 0;
    State next = new State(survivors.build(), sample(kindOf(character)));
    flags |= next.threads().isEmpty() ? HOPELESS : 0;
    int move = flags == 0 ? rowOf(next) : ~(rowOf(next) | flags);
    if (character < 128) {
      table[from + column(character)] = move;
      return move;
    }
    if (wideKeys.length == 0) {
      wideKeys = new long[WIDE_MOVES];
      wideMoves = new int[WIDE_MOVES];
    }
    wideKeys[slot(from, character)] = key(from, character);
    wideMoves[slot(from, character)] = move;
    return move;
  }

  /// Lets each thread try to take the character, and tells whether one matched before it.
  private boolean advance(State state, int character, ImmutableIntArray.Builder survivors) {
    int facts =
        forwards
            ? Program.between(state.behind(), character)
            : Program.between(character, state.behind());
    visited.clear();
    taken.clear();
    boolean matched = false;
    for (int thread = 0; thread < state.threads().length(); thread++) {
      pending[0] = state.threads().get(thread);
      for (int count = 1; count > 0; ) {
        int index = pending[--count];
        if (visited.get(index)) {
          continue;
        }
        visited.set(index);
        Instruction instruction = program.get(index);
        int next = instruction.next();
        switch (instruction.operation()) {
          case FORK -> {
            pending[count++] = instruction.argument();
            pending[count++] = next;
          }
          case CAPTURE, SKIP -> pending[count++] = next;
          case ASSERT -> {
            if ((instruction.argument() & ~facts) == 0) {
              pending[count++] = next;
            }
          }
          case TAKE -> {
            if (character >= 0
                && instruction.characters().contains(character)
                && !taken.get(next)) {
              taken.set(next);
              survivors.add(next);
            }
          }
          case MATCH -> {
            if (forwards) {
              return true; // The other threads are less preferred.
            }
            matched = true;
          }
          case FAIL -> {}
        }
      }
    }
    return matched;
  }

  private int rowOf(State state) {
    Integer known = rows.get(state);
    if (known != null) {
      return known;
    }
    states.add(state);
    threadCount += state.threads().length();
    int row = states.size() * ROW;
    rows.put(state, row);
    if (table.length < row + ROW) {
      table = Arrays.copyOf(table, Math.max(row + ROW, Math.min(2 * row, (MOST_STATES + 8) * ROW)));
    }
    return row;
  }

  private void forget() {
    states.clear();
    rows.clear();
    threadCount = 0;
    Arrays.fill(table, 0);
    Arrays.fill(firstStates, 0);
    Arrays.fill(wideKeys, 0);
  }

  /// Assertions tell four kinds of character apart.
  private int kindOf(int character) {
    if (!hasAssertions || character == Program.EDGE) {
      return 0;
    }
    return character == '\n' ? 1 : Program.isWord(character) ? 2 : 3;
  }

  private static int sample(int kind) {
    return kind == 0 ? Program.EDGE : "\na ".charAt(kind - 1);
  }

  private static int column(int character) {
    return character == Program.EDGE ? END_COLUMN : character;
  }

  private static long key(int state, int character) {
    return (long) state << 32 | character;
  }

  private static int slot(int state, int character) {
    return (state + character) & (WIDE_MOVES - 1);
  }
}
