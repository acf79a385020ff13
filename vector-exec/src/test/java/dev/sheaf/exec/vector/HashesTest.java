package dev.sheaf.exec.vector;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.testing.SampledTest;
import dev.sheaf.exec.testing.Samples;
import dev.sheaf.exec.type.Value;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class HashesTest extends SampledTest {
  /// Stored buckets and bloom filters depend on these.
  @Example
  void neverChange() {
    List<Value> values =
        List.of(
            Value.NULL,
            Value.of(0),
            Value.of(1),
            Value.of(-1),
            Value.ofHalves(1, 2),
            Value.of(1.5),
            Value.of(""),
            Value.of("purchase"),
            Value.of("a string that is too long to lie within its view, by far"));

    assertThat(values.stream().map(value -> HexFormat.of().toHexDigits(Hashes.of(value))))
        .containsExactly(
            "2545f4914f6cdd1d",
            "0000000000000000",
            "5692161d100b05e5",
            "b4d055fcf2cbbd7b",
            "ef30b01c2974aeeb",
            "e72b41d4576e3468",
            "0409638ee2bde459",
            "524e39b52e9f28e0",
            "13b2d18edd0ffe47");
    assertThat(Hashes.combine(Hashes.combine(0, 7), 9)).isEqualTo(0x3D84B249A9C22A12L);
  }

  @Example
  void equalRealsHashAlike() {
    assertThat(Hashes.of(Value.of(-0.0))).isEqualTo(Hashes.of(Value.of(0.0)));
    assertThat(Hashes.of(Value.of(Double.longBitsToDouble(-1))))
        .isEqualTo(Hashes.of(Value.of(Double.NaN)));
  }

  @Property(seed = "1")
  void ignoreWidthAndEncoding(@ForAll long seed) {
    Samples samples = samples(seed);
    int rows = samples.length();
    long[] hashes = new long[rows];
    long[] expected = new long[rows];
    for (int key = 0; key < 2; key++) {
      Samples.Column column = samples.column(samples.type(), rows);
      Hashes.combine(hashes, column.vector(), Kernels.SIMD);
      Arrays.setAll(
          expected, row -> Hashes.combine(expected[row], Hashes.of(column.values().get(row))));
    }
    assertThat(hashes).isEqualTo(expected);
  }
}
