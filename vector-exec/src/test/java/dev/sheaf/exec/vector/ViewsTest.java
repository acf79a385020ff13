package dev.sheaf.exec.vector;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.memory.ByteArena;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.testing.SampledTest;
import dev.sheaf.exec.testing.Samples;
import dev.sheaf.exec.type.PhysicalType;
import java.util.Arrays;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class ViewsTest extends SampledTest {
  @Property(seed = "1", tries = 3000)
  void compareAsTheirBytesDo(@ForAll long seed) {
    Samples samples = samples(seed);
    byte[] left = samples.bytes();
    byte[] right =
        samples.random.nextBoolean()
            ? Arrays.copyOf(left, left.length + samples.random.nextInt(2))
            : samples.bytes();
    // One view is made from the heap, and the other from memory with rubbish after the string.
    long leftView = samples.allocate(Views.BYTES);
    Views.write(leftView, left, 0, left.length, new ByteArena(samples.workspace.memory()));
    long rightData = samples.allocate(right.length);
    Memory.copy(right, 0, rightData, right.length);
    long rightView = samples.allocate(Views.BYTES);
    Views.write(rightView, rightData, right.length);

    assertThat(Views.toArray(leftView)).isEqualTo(left);
    assertThat(Views.equal(leftView, rightView)).isEqualTo(Arrays.equals(left, right));
    assertThat(Integer.signum(Views.compare(leftView, rightView)))
        .isEqualTo(Integer.signum(Arrays.compareUnsigned(left, right)));

    Views.detach(rightView, new ByteArena(samples.workspace.memory()));
    Memory.fill(rightData, right.length, (byte) '?');
    assertThat(Views.toArray(rightView)).isEqualTo(right);
  }

  @Property(seed = "1")
  void rowsCompareAsTheirValuesDo(@ForAll long seed) {
    Samples samples = samples(seed);
    PhysicalType type = samples.type();
    FlatVector left =
        samples.flat(type, Stream.generate(samples.values(type)).limit(20).toList(), null);
    FlatVector right =
        samples.flat(type, Stream.generate(samples.values(type)).limit(20).toList(), null);
    for (int row = 0; row < 20; row++) {
      assertThat(Integer.signum(Rows.compare(left, row, right, 19 - row)))
          .isEqualTo(Integer.signum(left.get(row).compareTo(right.get(19 - row))));
    }
  }
}
