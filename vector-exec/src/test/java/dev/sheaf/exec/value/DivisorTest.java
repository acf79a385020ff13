package dev.sheaf.exec.value;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;

class DivisorTest {
  @Property(tries = 5000, seed = "1")
  void dividesAsTheOperatorDoes(@ForAll long x, @ForAll @LongRange(min = 1) long value) {
    assertThat(Divisor.of(value).divide(x)).isEqualTo(x / value);
  }
}
