package dev.sheaf.exec.regex;

import com.google.re2j.Pattern;
import dev.sheaf.exec.regex.Program.Characters;
import dev.sheaf.exec.regex.Program.Instruction;
import dev.sheaf.exec.regex.Program.Operation;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/// Takes the program out of a pattern that RE2/J has compiled, so that the syntax has one reader.
/// The library keeps its programs private, and `RegexTest` shows whether a new version still fits.
final class LibraryProgram {
  private static final int FOLD_CASE = 1;

  static {
    // The library follows a letter's cases until it is back at the letter. From these nine, which
    // are newer than its tables, it would never get back.
    try {
      Field orbits = Class.forName("com.google.re2j.UnicodeTables").getDeclaredField("CASE_ORBIT");
      orbits.setAccessible(true);
      for (char letter = 0x1C80; letter <= 0x1C88; letter++) {
        ((char[]) orbits.get(null))[letter] = letter;
      }
    } catch (ReflectiveOperationException e) {
      throw misfit(e);
    }
  }

  private LibraryProgram() {}

  static Pattern compile(String source) {
    return Pattern.compile(source, Pattern.DOTALL);
  }

  static Program of(Pattern pattern) {
    try {
      Object program = field(field(pattern, "re2"), "prog");
      Object[] sources = (Object[]) field(program, "inst");
      IdentityHashMap<int[], Characters> sets = new IdentityHashMap<>();
      List<Instruction> instructions = new ArrayList<>();
      for (Object source : Arrays.copyOf(sources, (int) field(program, "instSize"))) {
        Operation operation = operation((int) field(source, "op"));
        int argument = (int) field(source, "arg");
        Characters characters =
            operation == Operation.TAKE
                ? characters((int[]) field(source, "runes"), argument, sets)
                : Characters.NONE;
        instructions.add(
            new Instruction(operation, (int) field(source, "out"), argument, characters));
      }
      return new Program(instructions, (int) field(program, "start"));
    } catch (ReflectiveOperationException e) {
      throw misfit(e);
    }
  }

  private static Operation operation(int code) {
    return switch (code) {
      case 1, 2 -> Operation.FORK;
      case 3 -> Operation.CAPTURE;
      case 4 -> Operation.ASSERT;
      case 5 -> Operation.FAIL;
      case 6 -> Operation.MATCH;
      case 7 -> Operation.SKIP;
      default -> Operation.TAKE;
    };
  }

  /// @param runes the bounds of ranges, or one character
  private static Characters characters(
      int[] runes, int flags, IdentityHashMap<int[], Characters> known)
      throws ReflectiveOperationException {
    if (runes.length != 1) {
      return known.computeIfAbsent(runes, Characters::new);
    }
    Set<Integer> cases = new TreeSet<>();
    int each = runes[0];
    while (cases.add(each) && (flags & FOLD_CASE) != 0) {
      each = otherCase(each);
    }
    return new Characters(cases.stream().flatMapToInt(one -> IntStream.of(one, one)).toArray());
  }

  private static int otherCase(int codePoint) throws ReflectiveOperationException {
    Method fold =
        Class.forName("com.google.re2j.Unicode").getDeclaredMethod("simpleFold", int.class);
    fold.setAccessible(true);
    return (int) fold.invoke(null, codePoint);
  }

  private static Object field(Object owner, String name) throws ReflectiveOperationException {
    Field field = owner.getClass().getDeclaredField(name);
    field.setAccessible(true);
    return field.get(owner);
  }

  private static LinkageError misfit(ReflectiveOperationException cause) {
    return new LinkageError("This version of RE2/J has other fields", cause);
  }
}
