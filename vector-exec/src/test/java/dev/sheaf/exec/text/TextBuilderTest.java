package dev.sheaf.exec.text;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Strings;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;

class TextBuilderTest {
  @Property(tries = 5000, seed = "1")
  void writesDigitsAsTheJdkDoes(
      @ForAll @LongRange long most,
      @ForAll @IntRange(max = 63) int shift,
      @ForAll @IntRange(min = 1, max = 20) int width) {
    long value = most >> shift;
    assertThat(new TextBuilder().appendDigits(value, width))
        .hasToString(Strings.padStart(Long.toString(value), width, '0'));
  }
}
