package dev.sheaf.exec.regex;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.format.ValueText;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import org.jspecify.annotations.Nullable;

/// A regular expression in RE2's syntax, and its latest match. Used by one thread.
///
/// RE2/J compiles it, but its matcher follows every thread for every character. So a SIMD search
/// finds the first place where a match may start, one [Automaton] finds its end and another its
/// start, and groups are worked out only if they are asked for. All of it takes time in proportion
/// to the text.
public final class Regex {
  /// A search may read far past the match that it finds, and the next one reads that again.
  private static final int MOST_PASSES = 1000;

  private static final long FREE_BYTES = 100_000_000;

  private static final int UNKNOWN = -2;

  private final Pattern pattern;
  private final Program program;
  private final byte[] prefix;
  private final boolean literal;
  private final boolean anchored;
  private final Automaton forwards;
  private @Nullable Automaton backwards;
  private @Nullable GroupFinder groupFinder;

  /// The start and end of the match, and then of each group.
  private final int[] slots;

  private int searchedFrom;
  private boolean groupsKnown;
  private long readLimit;

  private Regex(Pattern pattern) {
    this.pattern = pattern;
    this.program = LibraryProgram.of(pattern);
    this.prefix = program.prefix();
    this.literal = program.isLiteral();
    this.anchored = program.isAnchored();
    this.forwards = new Automaton(anchored ? program : program.unanchored(), true);
    this.slots = new int[2 * pattern.groupCount() + 2];
  }

  public static Regex compile(String source) {
    String shown = ValueText.describe(Value.of(source), DataType.VARCHAR);
    PatternLimits.check(source, shown);
    try {
      return new Regex(LibraryProgram.compile(source));
    } catch (PatternSyntaxException e) {
      throw new SheafException(
          ErrorCode.INVALID_VALUE,
          shown + " is not a regular expression: " + e.getDescription(),
          e);
    }
  }

  public int groupCount() {
    return slots.length / 2 - 1;
  }

  /// Whether some part of the text matches.
  public boolean test(Text text, Kernels kernels) {
    int from = skipToPrefix(text, 0, kernels);
    return from >= 0 && (literal || forwards.findEnd(text, from, true) >= 0);
  }

  /// Moves to the first match at `from` or later, if there is one.
  public boolean first(Text text, int from, Kernels kernels) {
    readLimit = forwards.bytesRead() + FREE_BYTES + (long) MOST_PASSES * text.length();
    return search(text, from, kernels);
  }

  /// Moves to the next match, if there is one. An empty match does not count straight after
  /// another.
  public boolean next(Text text, Kernels kernels) {
    if (forwards.bytesRead() > readLimit) {
      throw new SheafException(
          ErrorCode.LIMIT_EXCEEDED,
          "Finding every match of %s would read a text more than %d times"
              .formatted(
                  ValueText.describe(Value.of(pattern.pattern()), DataType.VARCHAR), MOST_PASSES));
    }
    int last = end();
    return search(text, last, kernels)
        && (end() > last || (last < text.length() && search(text, text.skip(last, 1), kernels)));
  }

  public int end() {
    return slots[1];
  }

  public int start(Text text) {
    if (slots[0] == UNKNOWN) {
      if (backwards == null) {
        backwards = new Automaton(program.reversed(), false);
      }
      slots[0] = backwards.findStart(text, searchedFrom, end());
    }
    return slots[0];
  }

  /// Where a group starts, or -1 if it took no part. Group 0 is the match.
  public int start(Text text, int group) {
    return group == 0 ? start(text) : groups(text)[2 * group];
  }

  public int end(Text text, int group) {
    return group == 0 ? end() : groups(text)[2 * group + 1];
  }

  private boolean search(Text text, int from, Kernels kernels) {
    searchedFrom = skipToPrefix(text, from, kernels);
    if (searchedFrom < 0) {
      return false;
    }
    groupsKnown = false;
    slots[0] = literal || anchored ? searchedFrom : UNKNOWN;
    // Where there is one start to try, the search for the groups finds the end as well.
    if (anchored && groupCount() > 0 && groupFinder().canHandle(text.length() - searchedFrom)) {
      groupsKnown = groupFinder().find(text, searchedFrom, text.length(), slots);
      return groupsKnown;
    }
    slots[1] = literal ? searchedFrom + prefix.length : forwards.findEnd(text, searchedFrom, false);
    return slots[1] >= 0;
  }

  private int skipToPrefix(Text text, int from, Kernels kernels) {
    return prefix.length == 0 ? from : text.indexOf(prefix, prefix.length, from, kernels);
  }

  private int[] groups(Text text) {
    if (groupsKnown) {
      return slots;
    }
    int start = start(text);
    if (groupFinder().canHandle(end() - start)) {
      var _ = groupFinder().find(text, start, end(), slots);
    } else {
      findGroupsOfLongMatch(text, start);
    }
    groupsKnown = true;
    return slots;
  }

  private GroupFinder groupFinder() {
    if (groupFinder == null) {
      groupFinder = new GroupFinder(program);
    }
    return groupFinder;
  }

  /// The library is given the match and a character on each side, which assertions may look at. On
  /// bytes it would misjudge those that follow a character of four.
  private void findGroupsOfLongMatch(Text text, int start) {
    int from = Math.max(0, text.skipBack(start, 1));
    String part = new Text().at(text.address() + from, text.skip(end(), 1) - from).toString();
    Matcher matcher = pattern.matcher(part);
    matcher.find(from == start ? 0 : part.offsetByCodePoints(0, 1));
    for (int slot = 2; slot < slots.length; slot++) {
      int index = slot % 2 == 0 ? matcher.start(slot / 2) : matcher.end(slot / 2);
      slots[slot] = index < 0 ? -1 : text.skip(from, part.codePointCount(0, index));
    }
  }
}
