package dev.sheaf.exec.regex;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.testing.SampledTest;
import dev.sheaf.exec.testing.Samples;
import dev.sheaf.exec.text.Text;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/// RE2/J's own matcher is the oracle.
class RegexTest extends SampledTest {
  private static final List<String> ATOMS =
      List.of(
          "a", "b", "ab", "ё", "𐐨", " ", ".", "(?-s:.)", "[ab]", "[^a]", "\\w", "\\pL", "(?i:Ёk)",
          "^", "$", "(?m:^)", "(?m:$)", "\\b", "\\B", "");
  private static final List<String> REPEATS =
      List.of("*", "+", "?", "*?", "+?", "??", "{2}", "{1,3}");
  private static final List<String> LETTERS =
      List.of("a", "a", "b", "b", "ё", "ёK", "ЁK", "𐐨", " ", "\n");

  @Property(tries = 3000)
  void findsTheSameMatchesAndGroups(@ForAll long seed) {
    Samples samples = samples(seed);
    SplittableRandom random = samples.random;
    String source = pattern(random, 4);
    Regex regex = Regex.compile(source);
    for (int attempt = 0; attempt < 10; attempt++) {
      check(regex, source, text(random, LETTERS, random.nextInt(12)), samples);
    }
  }

  @Property(tries = 3)
  void survivesMoreStatesThanItKeeps(@ForAll long seed) {
    Samples samples = samples(seed);
    String source = "(a[aё]{13}b)|(b[aё]{13}a[aё]*?b)";
    String runs = text(samples.random, List.of("a", "ё"), 20_000);
    check(Regex.compile(source), source, runs.replace("aaaaaaё", "b"), samples);
  }

  @Property(tries = 1)
  void foldsTheCaseOfEveryCharacter(@ForAll long seed) {
    String source = "(?i)[\\x{80}-\\x{10FFFF}]\\x{1C80}";
    check(Regex.compile(source), source, "aᲀ ёᲀ kᲀ", samples(seed));
  }

  private static void check(Regex regex, String source, String string, Samples samples) {
    byte[] bytes = string.getBytes(StandardCharsets.UTF_8);
    long address = samples.allocate(bytes.length);
    Memory.copy(bytes, 0, address, bytes.length);
    Text text = new Text().at(address, bytes.length);
    Kernels kernels = samples.workspace.kernels();

    List<Integer> found = new ArrayList<>();
    for (boolean more = regex.first(text, 0, kernels); more; more = regex.next(text, kernels)) {
      for (int group = 0; group <= regex.groupCount(); group++) {
        found.add(regex.start(text, group));
        found.add(regex.end(text, group));
      }
    }

    List<Integer> expected = new ArrayList<>();
    IntUnaryOperator inBytes =
        index -> index < 0 ? -1 : text.skip(0, string.codePointCount(0, index));
    Matcher matcher = Pattern.compile(source, Pattern.DOTALL).matcher(string);
    for (int from = 0, last = -1; matcher.find(from); ) {
      for (int group = 0; group <= matcher.groupCount() && matcher.end() != last; group++) {
        expected.add(inBytes.applyAsInt(matcher.start(group)));
        expected.add(inBytes.applyAsInt(matcher.end(group)));
      }
      last = matcher.end();
      if (last == string.length()) {
        break;
      }
      from = last > matcher.start() ? last : string.offsetByCodePoints(last, 1);
    }
    assertThat(found).as("%s in '%s'", source, string).isEqualTo(expected);
    assertThat(regex.test(text, kernels)).isEqualTo(!expected.isEmpty());
  }

  private static String pattern(SplittableRandom random, int depth) {
    return switch (depth == 0 ? 0 : random.nextInt(7)) {
      case 0 -> text(random, ATOMS, 1);
      case 1 -> "(" + pattern(random, depth - 1) + ")";
      case 2 -> pattern(random, depth - 1) + "|" + pattern(random, depth - 1);
      case 3 -> "(" + pattern(random, depth - 1) + ")" + text(random, REPEATS, 1);
      case 4 -> "(?:" + pattern(random, depth - 1) + ")" + text(random, REPEATS, 1);
      default -> pattern(random, depth - 1) + pattern(random, depth - 1);
    };
  }

  private static String text(SplittableRandom random, List<String> pieces, int count) {
    return random.ints(count, 0, pieces.size()).mapToObj(pieces::get).collect(Collectors.joining());
  }
}
