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
      @ForAll @LongRange(max = 200_000_000) long value,
      @ForAll @IntRange(min = 1, max = 10) int width) {
    assertThat(new TextBuilder().appendDigits(value, width))
        .hasToString(Strings.padStart(Long.toString(value), width, '0'));
  }
}
